CREATE TABLE kinds (
  id INT PRIMARY KEY, c_tiny TINYINT, c_small SMALLINT UNSIGNED, c_medium MEDIUMINT, c_big BIGINT, c_huge BIGINT UNSIGNED,
  c_bool BOOLEAN, c_bit BIT(9), c_year YEAR, c_decimal DECIMAL(12, 2), c_wide DECIMAL(65, 20), c_float FLOAT, c_double DOUBLE,
  c_date DATE, c_time TIME(3), c_datetime DATETIME(6), c_stamp TIMESTAMP(2) NULL, c_char CHAR(5) COLLATE utf8mb4_general_ci,
  c_varchar VARCHAR(40), c_text TEXT COLLATE utf8mb4_bin, c_enum ENUM('small', 'large'), c_set SET('a', 'b'),
  c_binary BINARY(3), c_varbinary VARBINARY(20), c_blob BLOB, c_json JSON, UNIQUE (c_varchar), KEY (c_date));
CREATE TABLE notes (
  kind INT, state VARCHAR(9) DEFAULT 'new', amount INT CHECK (amount < 1000), body TEXT, label VARCHAR(9),
  FOREIGN KEY (kind) REFERENCES kinds (id) ON DELETE CASCADE);
INSERT INTO kinds VALUES
  (1, -128, 0, -8388608, -9223372036854775808, 0, FALSE, 0, 1901, -9999999999.99, -1.00000000000000000001, -1.5, -1e300,
   '1000-01-01', '-838:59:59', '1000-01-01 00:00:00', '1971-01-01 00:00:01', '', 'Ärger', 'one onion', 'small', '',
   X'00', X'', X'00FF', '{"a": [1, 2]}'),
  (2, 127, 65535, 8388607, 9223372036854775807, 18446744073709551615, TRUE, 511, 2155, 12.50, 1e44, 0.25, 0.1,
   '9999-12-31', '12:34:56.789', '2024-02-29 23:59:59.999999', '2037-01-19 03:14:07.25', 'Straß', 'zebra 🧅 with a long tail',
   'two onions', 'large', 'a,b', X'FFFFFF', X'0102030405060708090A0B0C0D0E0F1011', X'7F', '"text"');
INSERT INTO kinds (id) VALUES (3);
INSERT INTO notes VALUES (1, 'done', 5, 'first', 'x'), (2, 'open', -7, NULL, 'y'), (2, 'Done', 9, 'third', NULL);
CREATE VIEW totals AS SELECT k.id, SUM(n.amount) AS total FROM kinds k JOIN notes n ON n.kind = k.id GROUP BY k.id;
CREATE PROCEDURE notes_of(wanted INT) SELECT body FROM notes WHERE kind = wanted ORDER BY amount;
