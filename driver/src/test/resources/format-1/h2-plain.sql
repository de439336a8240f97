CREATE TABLE kinds (
  id INT PRIMARY KEY, c_bool BOOLEAN, c_decimal NUMERIC(12, 2), c_double DOUBLE PRECISION, c_date DATE, c_stamp TIMESTAMP(6),
  c_varchar VARCHAR(40) UNIQUE, c_varbinary VARBINARY(20));
CREATE TABLE notes (
  kind INT REFERENCES kinds (id) ON DELETE CASCADE, state VARCHAR(9) DEFAULT 'new', amount INT CHECK (amount < 1000),
  body VARCHAR(99), label VARCHAR(9));
INSERT INTO kinds VALUES
  (1, FALSE, -9999999999.99, -1.25E-30, DATE '1000-01-01', TIMESTAMP '1971-01-01 00:00:01', 'Ärger', X''),
  (2, TRUE, 12.50, 314.15, DATE '9999-12-31', TIMESTAMP '2024-02-29 23:59:59.999999', 'zebra 🧅 with a long tail', X'0102');
INSERT INTO kinds (id) VALUES (3);
INSERT INTO notes VALUES (1, 'done', 5, 'first', 'x'), (2, 'open', -7, NULL, 'y'), (2, 'Done', 9, 'third', NULL);
CREATE VIEW totals AS SELECT k.id, SUM(n.amount) AS total FROM kinds k JOIN notes n ON n.kind = k.id GROUP BY k.id;
