# Order entry with everything protected but the serial numbers.
tables:
  item:
    "*": []
    i_id: plain
  warehouse:
    "*": []
    w_id: plain
  stock:
    "*": []
    s_w_id: plain
    s_i_id: plain
    s_quantity: [order]
  district:
    "*": []
    d_w_id: plain
    d_id: plain
    d_next_o_id: plain
  customer:
    "*": []
    c_w_id: plain
    c_d_id: plain
    c_id: plain
    c_last: [eq]
  history:
    h_date: []
    h_amount: []
    h_data: []
  orders:
    o_entry_d: []
    o_carrier_id: []
    o_ol_cnt: []
    o_all_local: []
  order_line:
    ol_delivery_d: []
    ol_quantity: []
    ol_amount: []
    ol_dist_info: []
