# The queries of Foltz and Simpson, "ERP Homomorphic Encryption Performance Evaluation" (2019),
# on the HR data that `cipolla bench` generates. docs/method.md says how we read their wording.
title: ERP evaluation on the HR schema

parameters:
  # A real employee, so that every search finds at least that one.
  e:
    sample: >-
      SELECT employee_id, first_name, last_name, job_id, manager_id, department_id, department_name, city,
        salary, salary - 250 AS near_low, salary + 250 AS near_high, salary - 2000 AS wide_low,
        salary + 2000 AS wide_high, SUBSTR(phone_number, 11, 4) AS digits
      FROM emp_details_view WHERE manager_id > 1
  phone: {text: "%{e.digits}%"}
  raise: {range: [50.00, 500.00]}
  pay: {range: [3000.00, 9000.00]}
  hired: {range: [2020-01-01, 2024-12-31]}
  new_id: {sequence: 200000000}
  new_email: {text: "NEW{new_id}"}

queries:
  Q1:
    about: Everyone in a department
    group: large
    weight: 0
    sql: SELECT * FROM employees WHERE department_id = :e.department_id
  Q2:
    about: Everyone with a job
    group: large
    weight: 0
    sql: SELECT * FROM employees WHERE job_id = :e.job_id
  Q3:
    about: Everyone in a city, through the view
    group: large
    weight: 0
    sql: SELECT * FROM emp_details_view WHERE city = :e.city
  Q4:
    about: A job's salary band, sorted
    group: large
    weight: 0
    ordered: true
    sql: >-
      SELECT employee_id, last_name, salary FROM employees
      WHERE job_id = :e.job_id AND salary BETWEEN :e.wide_low AND :e.wide_high ORDER BY salary, employee_id
  Q5:
    about: A department's job history, with names
    group: large
    weight: 0
    sql: >-
      SELECT h.*, e.first_name, e.last_name FROM job_history h JOIN employees e ON e.employee_id = h.employee_id
      WHERE h.department_id = :e.department_id
  Q6:
    about: A job's payroll for each manager
    group: large
    weight: 0
    sql: SELECT manager_id, COUNT(*), SUM(salary) FROM employees WHERE job_id = :e.job_id GROUP BY manager_id

  Q7:
    about: Department name, job and manager, on the view
    group: reads
    sql: >-
      SELECT * FROM emp_details_view
      WHERE department_name = :e.department_name AND job_id = :e.job_id AND manager_id = :e.manager_id
  Q8:
    about: Job, manager and salary range, on the view
    group: reads
    sql: >-
      SELECT * FROM emp_details_view
      WHERE job_id = :e.job_id AND manager_id = :e.manager_id AND salary BETWEEN :e.wide_low AND :e.wide_high
  Q9:
    about: City, job and manager, on the view
    group: reads
    sql: SELECT * FROM emp_details_view WHERE city = :e.city AND job_id = :e.job_id AND manager_id = :e.manager_id
  Q10:
    about: Job, department name and salary range, on the view
    group: reads
    sql: >-
      SELECT * FROM emp_details_view
      WHERE job_id = :e.job_id AND department_name = :e.department_name AND salary BETWEEN :e.near_low AND :e.near_high
  Q11:
    about: Department name, job and manager, on the tables
    group: reads
    sql: >-
      SELECT e.* FROM employees e JOIN departments d ON d.department_id = e.department_id
      WHERE d.department_name = :e.department_name AND e.job_id = :e.job_id AND e.manager_id = :e.manager_id
  Q12:
    about: Job, manager and salary range, sorted, on the table
    group: reads
    ordered: true
    sql: >-
      SELECT * FROM employees
      WHERE job_id = :e.job_id AND manager_id = :e.manager_id AND salary BETWEEN :e.wide_low AND :e.wide_high
      ORDER BY salary DESC, employee_id
  Q13:
    about: First name, job and part of the phone number
    group: reads
    sql: SELECT * FROM employees WHERE first_name = :e.first_name AND job_id = :e.job_id AND phone_number LIKE :phone
  Q14:
    about: Last name, department name and part of the phone number
    group: reads
    sql: >-
      SELECT * FROM emp_details_view
      WHERE last_name = :e.last_name AND department_name = :e.department_name AND phone_number LIKE :phone
  Q15:
    about: Salary plus a raise, by job, manager and salary range
    group: reads
    sql: >-
      SELECT employee_id, salary, salary + :raise AS raised FROM employees
      WHERE job_id = :e.job_id AND manager_id = :e.manager_id AND salary BETWEEN :e.wide_low AND :e.wide_high

  Q16:
    about: Insert an employee
    group: writes
    sql: &insert >-
      INSERT INTO employees VALUES (:new_id, :e.first_name, :e.last_name, :new_email, '1.555.010.0199', :hired,
        :e.job_id, :pay, NULL, :e.manager_id, :e.department_id)
    check: &find SELECT * FROM employees WHERE employee_id = :new_id
    after: &delete DELETE FROM employees WHERE employee_id = :new_id
  Q17:
    about: Update an employee's salary
    group: writes
    sql: UPDATE employees SET salary = :pay WHERE employee_id = :e.employee_id
    check: SELECT * FROM employees WHERE employee_id = :e.employee_id
    after: UPDATE employees SET salary = :e.salary WHERE employee_id = :e.employee_id
  Q18:
    about: Delete an employee
    group: writes
    before: *insert
    sql: *delete
    check: *find
    after: *delete

  # For the start-up plot. Both return about the same rows; Q10R has a million forms.
  Q10F:
    about: Q10 with the same values every time
    group: start-up
    weight: 0
    sql: &band >-
      SELECT * FROM emp_details_view
      WHERE job_id = 'SA_REP' AND department_name = 'Sales' AND salary BETWEEN :low AND :high
    parameters:
      low: {values: [7005.00]}
      high: {values: [8005.00]}
  Q10R:
    about: Q10 with a random salary range
    group: start-up
    weight: 0
    sql: *band
    parameters:
      low: {range: [7000.00, 7009.99]}
      high: {range: [8000.00, 8009.99]}
