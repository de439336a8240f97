# Order entry, written from the TPC-C specification (revision 5.11), for the data of `cipolla bench --suite orders`.
# It gives no audited TPC result. docs/orders.md lists where it departs from the specification.
title: Order entry, derived from TPC-C (no audited TPC result)

parameters:
  w: {column: warehouse.w_id, rows: 10000}
  d: {range: [1, 10]}
  customer:
    sample: SELECT c_id FROM customer WHERE c_w_id = 1 AND c_d_id = 1 ORDER BY c_id
    rows: 3000
    nurand: [1023, 259]
  # A district's first third has each name once.
  last:
    sample: >-
      SELECT c_last FROM customer WHERE c_w_id = 1 AND c_d_id = 1
      AND c_id * 3 <= (SELECT MAX(c_id) FROM customer WHERE c_w_id = 1 AND c_d_id = 1) ORDER BY c_id
    nurand: [255, 223]
  now: {range: [2025-01-02 00:00:00, 2025-12-31 23:59:59]}

queries:
  new-order:
    about: Enter an order of 5 to 15 lines
    weight: 45
    rollback: 0.01
    parameters:
      lines: {range: [5, 15]}
    steps:
      - SELECT c_discount, c_last, c_credit FROM customer WHERE c_w_id = :w AND c_d_id = :d AND c_id = :customer
      - SELECT w_tax FROM warehouse WHERE w_id = :w
      - sql: SELECT d_next_o_id, d_tax FROM district WHERE d_w_id = :w AND d_id = :d FOR UPDATE
        as: next
      - UPDATE district SET d_next_o_id = d_next_o_id + 1 WHERE d_w_id = :w AND d_id = :d
      - INSERT INTO orders VALUES (:w, :d, :next.d_next_o_id, :customer, :now, NULL, :lines, 1)
      - INSERT INTO new_order VALUES (:w, :d, :next.d_next_o_id)
      - repeat: :lines
        counter: number
        parameters:
          item: {sample: SELECT i_id FROM item ORDER BY i_id, rows: 100000, nurand: [8191, 7911]}
          quantity: {range: [1, 10]}
          elsewhere: {column: warehouse.w_id, rows: 10000}
        steps:
          - {chance: 0.01, let: {supplier: ":elsewhere"}, else: {let: {supplier: ":w"}}}
          - if: :supplier != :w
            sql: UPDATE orders SET o_all_local = 0 WHERE o_w_id = :w AND o_d_id = :d AND o_id = :next.d_next_o_id
          - sql: SELECT i_price, i_name, i_data FROM item WHERE i_id = :item
            as: i
          - sql: >-
              SELECT s_quantity, s_data, s_dist_01, s_dist_02, s_dist_03, s_dist_04, s_dist_05, s_dist_06, s_dist_07,
              s_dist_08, s_dist_09, s_dist_10 FROM stock WHERE s_w_id = :supplier AND s_i_id = :item FOR UPDATE
            as: s
          - let:
              amount: :quantity * :i.i_price
              left: ":s.s_quantity - :quantity + (:s.s_quantity - :quantity < 10 ? 91 : 0)"
              remote: ":supplier == :w ? 0 : 1"
              info: >-
                :d == 1 ? :s.s_dist_01 : :d == 2 ? :s.s_dist_02 : :d == 3 ? :s.s_dist_03 : :d == 4 ? :s.s_dist_04 :
                :d == 5 ? :s.s_dist_05 : :d == 6 ? :s.s_dist_06 : :d == 7 ? :s.s_dist_07 : :d == 8 ? :s.s_dist_08 :
                :d == 9 ? :s.s_dist_09 : :s.s_dist_10
          - batch: true
            sql: >-
              INSERT INTO order_line
              VALUES (:w, :d, :next.d_next_o_id, :number, :item, :supplier, NULL, :quantity, :amount, :info)
          - batch: true
            sql: >-
              UPDATE stock SET s_quantity = :left, s_ytd = s_ytd + :quantity, s_order_cnt = s_order_cnt + 1,
              s_remote_cnt = s_remote_cnt + :remote WHERE s_w_id = :supplier AND s_i_id = :item

  payment:
    about: Take a customer's payment
    weight: 43
    parameters:
      amount: {range: [1.00, 5000.00]}
      other_w: {column: warehouse.w_id, rows: 10000}
      other_d: {range: [1, 10]}
    steps:
      - UPDATE warehouse SET w_ytd = w_ytd + :amount WHERE w_id = :w
      - sql: SELECT w_name, w_street_1, w_street_2, w_city, w_state, w_zip FROM warehouse WHERE w_id = :w
        as: house
      - UPDATE district SET d_ytd = d_ytd + :amount WHERE d_w_id = :w AND d_id = :d
      - sql: SELECT d_name, d_street_1, d_street_2, d_city, d_state, d_zip FROM district WHERE d_w_id = :w AND d_id = :d
        as: area
      - {chance: 0.85, let: {cw: ":w", cd: ":d"}, else: {let: {cw: ":other_w", cd: ":other_d"}}}
      - chance: 0.6
        sql: >-
          SELECT c_id, c_first, c_middle, c_last, c_street_1, c_street_2, c_city, c_state, c_zip, c_phone, c_since,
          c_credit, c_credit_lim, c_discount, c_balance, c_ytd_payment, c_payment_cnt FROM customer
          WHERE c_w_id = :cw AND c_d_id = :cd AND c_last = :last ORDER BY c_first FOR UPDATE
        as: c
        row: middle
        else:
          sql: >-
            SELECT c_id, c_first, c_middle, c_last, c_street_1, c_street_2, c_city, c_state, c_zip, c_phone, c_since,
            c_credit, c_credit_lim, c_discount, c_balance, c_ytd_payment, c_payment_cnt FROM customer
            WHERE c_w_id = :cw AND c_d_id = :cd AND c_id = :customer FOR UPDATE
          as: c
      - let:
          balance: :c.c_balance - :amount
          paid: :c.c_ytd_payment + :amount
          payments: :c.c_payment_cnt + 1
          names: :house.w_name + '    ' + :area.d_name
      - if: :c.c_credit == 'BC'
        steps:
          - sql: SELECT c_data FROM customer WHERE c_w_id = :cw AND c_d_id = :cd AND c_id = :c.c_id
            as: old
          - let:
              notes: left(:c.c_id + ' ' + :cd + ' ' + :cw + ' ' + :d + ' ' + :w + ' ' + :amount + ' ' + :old.c_data, 500)
          - >-
            UPDATE customer SET c_balance = :balance, c_ytd_payment = :paid, c_payment_cnt = :payments,
            c_data = :notes WHERE c_w_id = :cw AND c_d_id = :cd AND c_id = :c.c_id
        else: >-
          UPDATE customer SET c_balance = :balance, c_ytd_payment = :paid, c_payment_cnt = :payments
          WHERE c_w_id = :cw AND c_d_id = :cd AND c_id = :c.c_id
      - INSERT INTO history VALUES (:cw, :cd, :c.c_id, :w, :d, :now, :amount, :names)

  order-status:
    about: Show a customer's last order
    weight: 4
    steps:
      - chance: 0.6
        sql: >-
          SELECT c_id, c_first, c_middle, c_last, c_balance FROM customer
          WHERE c_w_id = :w AND c_d_id = :d AND c_last = :last ORDER BY c_first
        as: c
        row: middle
        else:
          sql: >-
            SELECT c_id, c_first, c_middle, c_last, c_balance FROM customer
            WHERE c_w_id = :w AND c_d_id = :d AND c_id = :customer
          as: c
      - sql: >-
          SELECT o_id, o_entry_d, o_carrier_id FROM orders
          WHERE o_w_id = :w AND o_d_id = :d AND o_c_id = :c.c_id ORDER BY o_id DESC LIMIT 1
        as: o
      - >-
        SELECT ol_i_id, ol_supply_w_id, ol_quantity, ol_amount, ol_delivery_d FROM order_line
        WHERE ol_w_id = :w AND ol_d_id = :d AND ol_o_id = :o.o_id

  delivery:
    about: Deliver each district's oldest order
    weight: 4
    # Alone it would soon run out of orders.
    alone: false
    parameters:
      carrier: {range: [1, 10]}
    steps:
      - repeat: 10
        counter: district
        steps:
          - sql: SELECT no_o_id FROM new_order WHERE no_w_id = :w AND no_d_id = :district ORDER BY no_o_id LIMIT 1 FOR UPDATE
            as: oldest
          - if: :oldest.count > 0
            steps:
              - DELETE FROM new_order WHERE no_w_id = :w AND no_d_id = :district AND no_o_id = :oldest
              - UPDATE orders SET o_carrier_id = :carrier WHERE o_w_id = :w AND o_d_id = :district AND o_id = :oldest
              - sql: SELECT o_c_id FROM orders WHERE o_w_id = :w AND o_d_id = :district AND o_id = :oldest
                as: buyer
              - UPDATE order_line SET ol_delivery_d = :now WHERE ol_w_id = :w AND ol_d_id = :district AND ol_o_id = :oldest
              - sql: SELECT SUM(ol_amount) AS total FROM order_line WHERE ol_w_id = :w AND ol_d_id = :district AND ol_o_id = :oldest
                as: total
              - >-
                UPDATE customer SET c_balance = c_balance + :total, c_delivery_cnt = c_delivery_cnt + 1
                WHERE c_w_id = :w AND c_d_id = :district AND c_id = :buyer

  stock-level:
    about: Count recently sold items that are running low
    weight: 4
    parameters:
      threshold: {range: [10, 20]}
    steps:
      - sql: SELECT d_next_o_id FROM district WHERE d_w_id = :w AND d_id = :d
        as: next
      - let: {first: ":next - 20"}
      - >-
        SELECT COUNT(DISTINCT s_i_id) AS low FROM order_line JOIN stock ON s_w_id = ol_w_id AND s_i_id = ol_i_id
        WHERE ol_w_id = :w AND ol_d_id = :d AND ol_o_id >= :first AND ol_o_id < :next AND s_quantity < :threshold

# The consistency conditions of clause 3.3.2. Condition 11 holds only until the first delivery.
invariants:
  1, a warehouse has what its districts have: >-
    SELECT w FROM (
      SELECT w_id AS w, w_ytd AS x FROM warehouse
      UNION ALL SELECT d_w_id, -d_ytd FROM district
    ) t GROUP BY w HAVING SUM(x) <> 0
  2, a district knows its last order: >-
    SELECT w, d FROM (
      SELECT d_w_id AS w, d_id AS d, d_next_o_id - 1 AS x FROM district
      UNION ALL SELECT o_w_id, o_d_id, MAX(o_id) FROM orders GROUP BY o_w_id, o_d_id
      UNION ALL SELECT no_w_id, no_d_id, MAX(no_o_id) FROM new_order GROUP BY no_w_id, no_d_id
    ) t GROUP BY w, d HAVING MIN(x) <> MAX(x)
  3, new orders have no gaps: >-
    SELECT no_w_id, no_d_id FROM new_order GROUP BY no_w_id, no_d_id HAVING MAX(no_o_id) - MIN(no_o_id) + 1 <> COUNT(*)
  4 and 6, an order has its number of lines: >-
    SELECT w, d, o FROM (
      SELECT o_w_id AS w, o_d_id AS d, o_id AS o, o_ol_cnt AS x FROM orders
      UNION ALL SELECT ol_w_id, ol_d_id, ol_o_id, -COUNT(*) FROM order_line GROUP BY ol_w_id, ol_d_id, ol_o_id
    ) t GROUP BY w, d, o HAVING SUM(x) <> 0
  5, only new orders lack a carrier: >-
    SELECT w, d, o FROM (
      SELECT o_w_id AS w, o_d_id AS d, o_id AS o, 1 AS x FROM orders WHERE o_carrier_id IS NULL
      UNION ALL SELECT no_w_id, no_d_id, no_o_id, -1 FROM new_order
    ) t GROUP BY w, d, o HAVING SUM(x) <> 0
  7, only their lines lack a delivery date: >-
    SELECT w, d, o FROM (
      SELECT o_w_id AS w, o_d_id AS d, o_id AS o, o_ol_cnt AS x FROM orders WHERE o_carrier_id IS NULL
      UNION ALL SELECT ol_w_id, ol_d_id, ol_o_id, -COUNT(*) FROM order_line
        WHERE ol_delivery_d IS NULL GROUP BY ol_w_id, ol_d_id, ol_o_id
    ) t GROUP BY w, d, o HAVING SUM(x) <> 0
  8 and 9, a district has what was paid to it: >-
    SELECT w, d FROM (
      SELECT d_w_id AS w, d_id AS d, d_ytd AS x FROM district
      UNION ALL SELECT h_w_id, h_d_id, -SUM(h_amount) FROM history GROUP BY h_w_id, h_d_id
    ) t GROUP BY w, d HAVING SUM(x) <> 0
  10 less 12, a customer has paid what the history says: >-
    SELECT w, d, c FROM (
      SELECT c_w_id AS w, c_d_id AS d, c_id AS c, c_ytd_payment AS x FROM customer
      UNION ALL SELECT h_c_w_id, h_c_d_id, h_c_id, -SUM(h_amount) FROM history GROUP BY h_c_w_id, h_c_d_id, h_c_id
    ) t GROUP BY w, d, c HAVING SUM(x) <> 0
  12, balance and payments make up what was delivered: >-
    SELECT w, d, c FROM (
      SELECT c_w_id AS w, c_d_id AS d, c_id AS c, c_balance + c_ytd_payment AS x FROM customer
      UNION ALL SELECT o_w_id, o_d_id, o_c_id, -SUM(ol_amount) FROM orders JOIN order_line
        ON ol_w_id = o_w_id AND ol_d_id = o_d_id AND ol_o_id = o_id
        WHERE ol_delivery_d IS NOT NULL GROUP BY o_w_id, o_d_id, o_c_id
    ) t GROUP BY w, d, c HAVING SUM(x) <> 0
