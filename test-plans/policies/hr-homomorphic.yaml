# The `homomorphic` target, as in the paper: like `encrypted`, and salary also has a Paillier form.
tables:
  employees:
    "*": [eq]
    phone_number: [search]
    hire_date: []
    salary: [order, sum]
    commission_pct: []
  departments:
    "*": [eq]
  locations:
    "*": []
    location_id: [eq]
    city: [eq]
    country_id: plain
  jobs:
    "*": []
    job_id: [eq]
  job_history:
    "*": [eq]
    end_date: []
