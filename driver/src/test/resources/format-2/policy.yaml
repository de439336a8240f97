tables:
  kinds:
    "*": [eq, order, search]
    c_decimal: [eq, buckets(0.5), sum]
    c_date: [buckets(1 month)]
    c_datetime: [eq, order(1 day)]
  notes:
    kind: [eq]
    state: [sealed-eq]
    amount: [sealed-order, sum]
    body: []
bound: [kinds]
