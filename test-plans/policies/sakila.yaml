# Protects Sakila's personal data and payments, for workloads/sakila.yaml.
tables:
  customer:
    first_name: []
    last_name: [eq]
    email: [eq]
  address:
    address: []
    phone: []
  payment:
    amount: [order]
