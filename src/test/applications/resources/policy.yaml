tables:
  customer:
    name: [eq, order]
    email: [eq]
    born: [order]
    tier: []
    active: [eq]
    notes: []
    photo: []
    token: [eq]
    seen: [order]
  purchase:
    item: [search]
    amount: [order]
