ALTER TABLE customer
  ADD COLUMN notes LONGTEXT,
  ADD COLUMN photo LONGBLOB,
  ADD COLUMN token BINARY(16),
  ADD COLUMN seen DATETIME(6);
CREATE INDEX customer_born ON customer (born);
UPDATE customer SET notes = CONCAT('Customer since ', YEAR(born) + 20);

CREATE VIEW spending AS
SELECT c.name, SUM(p.amount) AS total
FROM customer c JOIN purchase p ON p.customer_id = c.id
GROUP BY c.name;

DELIMITER //
CREATE PROCEDURE total_of(IN who VARCHAR(255), OUT total DECIMAL(12, 2))
BEGIN
  SELECT SUM(p.amount) INTO total
  FROM purchase p JOIN customer c ON c.id = p.customer_id
  WHERE c.email = who;
END //
DELIMITER ;
