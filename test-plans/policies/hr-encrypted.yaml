# The `encrypted` target: the server may learn only what Q1-Q18 need.
tables:
  employees:
    "*": [eq]
    phone_number: [search]
    hire_date: []
    salary: [order]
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
