tables:
  kinds:
    "*": [eq, order, search]
    c_decimal: [eq, order, sum]
  notes:
    kind: [eq]
    state: [sealed-eq]
    amount: [sealed-order, sum]
    body: []
