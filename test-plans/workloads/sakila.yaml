# A workload for the Sakila sample database. With a plain copy in sakila and an empty sakila_enc:
#
#   ./cipolla encrypt --from "jdbc:mysql://localhost/sakila?user=me" \
#       --to "jdbc:mysql://localhost/sakila_enc?user=me" \
#       --policy test-plans/policies/sakila.yaml --skip-unsupported
#   ./cipolla bench --workload test-plans/workloads/sakila.yaml \
#       --target "plain=jdbc:mysql://localhost/sakila?user=me" \
#       --target "encrypted=jdbc:cipolla:mysql://localhost/sakila_enc?user=me"
title: Sakila video rental

parameters:
  email: {column: customer.email}
  customer: {sample: "SELECT customer_id, last_name, active FROM customer", rows: 500}
  band: {csv: sakila-amounts.csv}
  film: {range: [1, 1000]}
  active: {values: [0, 1]}

queries:
  log-in:
    about: Find a customer by e-mail address
    weight: 30
    sql: SELECT customer_id, first_name, last_name FROM customer WHERE email = :email
  by-name:
    about: Customers of one name, with their addresses
    weight: 15
    sql: >-
      SELECT c.first_name, c.last_name, a.address, a.phone
      FROM customer c JOIN address a ON a.address_id = c.address_id WHERE c.last_name = :customer.last_name
  payments:
    about: A customer's payments of a certain size
    weight: 15
    ordered: true
    sql: >-
      SELECT payment_id, amount, payment_date FROM payment
      WHERE customer_id = :customer.customer_id AND amount BETWEEN :band.low AND :band.high ORDER BY payment_id
  balance:
    about: What a customer has paid
    weight: 10
    sql: SELECT COUNT(*), SUM(amount) FROM payment WHERE customer_id = :customer.customer_id
  film:
    about: A film, from a table that stays plain
    weight: 25
    sql: SELECT title, description, rating FROM film WHERE film_id = :film
  set-active:
    about: Suspend or restore a customer
    group: writes
    weight: 5
    sql: UPDATE customer SET active = :active, last_update = last_update WHERE customer_id = :customer.customer_id
    check: SELECT active FROM customer WHERE customer_id = :customer.customer_id
    after: >-
      UPDATE customer SET active = :customer.active, last_update = last_update
      WHERE customer_id = :customer.customer_id
