CREATE TABLE regions (
  region_id INT,
  region_name VARCHAR(25),
  CONSTRAINT regions_key PRIMARY KEY (region_id)
);

CREATE TABLE countries (
  country_id CHAR(2),
  country_name VARCHAR(60),
  region_id INT,
  CONSTRAINT countries_key PRIMARY KEY (country_id)
);

CREATE TABLE locations (
  location_id INT,
  street_address VARCHAR(40),
  postal_code VARCHAR(12),
  city VARCHAR(30) NOT NULL,
  state_province VARCHAR(25),
  country_id CHAR(2),
  CONSTRAINT locations_key PRIMARY KEY (location_id)
);

CREATE TABLE departments (
  department_id INT,
  department_name VARCHAR(30) NOT NULL,
  manager_id INT,
  location_id INT,
  CONSTRAINT departments_key PRIMARY KEY (department_id)
);

CREATE TABLE jobs (
  job_id VARCHAR(10),
  job_title VARCHAR(35) NOT NULL,
  min_salary INT,
  max_salary INT,
  CONSTRAINT jobs_key PRIMARY KEY (job_id)
);

CREATE TABLE employees (
  employee_id INT,
  first_name VARCHAR(20),
  last_name VARCHAR(25) NOT NULL,
  email VARCHAR(25) NOT NULL,
  phone_number VARCHAR(20),
  hire_date DATE NOT NULL,
  job_id VARCHAR(10) NOT NULL,
  salary DECIMAL(8, 2),
  commission_pct DECIMAL(2, 2),
  manager_id INT,
  department_id INT,
  CONSTRAINT employee_email UNIQUE (email),
  CONSTRAINT employee_is_paid CHECK (salary > 0),
  CONSTRAINT employees_key PRIMARY KEY (employee_id)
);

CREATE TABLE job_history (
  employee_id INT,
  start_date DATE,
  end_date DATE NOT NULL,
  job_id VARCHAR(10) NOT NULL,
  department_id INT,
  CONSTRAINT job_history_key PRIMARY KEY (employee_id, start_date)
);

CREATE INDEX location_by_city ON locations (city);
CREATE INDEX department_by_name ON departments (department_name);
CREATE INDEX employee_by_manager ON employees (manager_id, job_id, salary);
CREATE INDEX employee_by_job ON employees (job_id, department_id, salary);
CREATE INDEX employee_by_first_name ON employees (first_name, job_id);
CREATE INDEX employee_by_last_name ON employees (last_name, department_id);

ALTER TABLE countries ADD CONSTRAINT countries_region
  FOREIGN KEY (region_id) REFERENCES regions (region_id);
ALTER TABLE locations ADD CONSTRAINT locations_country
  FOREIGN KEY (country_id) REFERENCES countries (country_id);
ALTER TABLE departments ADD CONSTRAINT departments_location
  FOREIGN KEY (location_id) REFERENCES locations (location_id);
ALTER TABLE departments ADD CONSTRAINT departments_manager
  FOREIGN KEY (manager_id) REFERENCES employees (employee_id);
ALTER TABLE employees ADD CONSTRAINT employees_department
  FOREIGN KEY (department_id) REFERENCES departments (department_id);
ALTER TABLE employees ADD CONSTRAINT employees_job
  FOREIGN KEY (job_id) REFERENCES jobs (job_id);
ALTER TABLE employees ADD CONSTRAINT employees_manager
  FOREIGN KEY (manager_id) REFERENCES employees (employee_id);
ALTER TABLE job_history ADD CONSTRAINT job_history_employee
  FOREIGN KEY (employee_id) REFERENCES employees (employee_id);
ALTER TABLE job_history ADD CONSTRAINT job_history_job
  FOREIGN KEY (job_id) REFERENCES jobs (job_id);
ALTER TABLE job_history ADD CONSTRAINT job_history_department
  FOREIGN KEY (department_id) REFERENCES departments (department_id);

CREATE VIEW emp_details_view AS
SELECT e.employee_id, e.first_name, e.last_name, e.email, e.phone_number, e.hire_date, e.job_id,
  e.salary, e.commission_pct, e.manager_id, e.department_id, d.department_name, l.city
FROM employees e
JOIN departments d ON d.department_id = e.department_id
JOIN locations l ON l.location_id = d.location_id;
