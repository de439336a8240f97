tables:
  member:
    name: [eq, order]
    email: [eq]
    fee: [order]
    active: [eq]
    token: [eq]
    seen: [order]
    photo: []
    settings: []
