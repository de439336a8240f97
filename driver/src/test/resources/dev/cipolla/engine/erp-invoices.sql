CREATE TABLE customer (id INT AUTO_INCREMENT PRIMARY KEY, code VARCHAR(12) NOT NULL UNIQUE, first_name VARCHAR(30), last_name VARCHAR(30) NOT NULL,
  full_name VARCHAR(61) AS (CONCAT_WS(' ', first_name, last_name)) VIRTUAL, credit DECIMAL(12,2) NOT NULL DEFAULT 10000, balance DECIMAL(12,2) NOT NULL DEFAULT 0,
  prefs JSON, tier VARCHAR(10) AS (JSON_UNQUOTE(JSON_EXTRACT(prefs, '$.tier'))) STORED, since DATE, status ENUM('open','held','closed') NOT NULL DEFAULT 'open', CHECK (credit >= 0))
CREATE TABLE item (sku VARCHAR(16) PRIMARY KEY, title VARCHAR(60) NOT NULL, cost DECIMAL(12,4) NOT NULL DEFAULT 0, stock INT NOT NULL DEFAULT 0, parent VARCHAR(16), tags SET('a','b','c'))
CREATE TABLE invoice (id INT AUTO_INCREMENT PRIMARY KEY, number VARCHAR(20) UNIQUE, customer VARCHAR(12) NOT NULL, issued DATE NOT NULL, due DATE, net DECIMAL(12,2) NOT NULL DEFAULT 0,
  tax DECIMAL(12,2) AS (ROUND(net * 0.19, 2)) STORED, gross DECIMAL(12,2) AS (net + tax) VIRTUAL, paid DECIMAL(12,2) NOT NULL DEFAULT 0, note TEXT,
  FOREIGN KEY (customer) REFERENCES customer (code) ON UPDATE CASCADE ON DELETE CASCADE)
CREATE TABLE line (invoice_id INT NOT NULL, pos SMALLINT NOT NULL, sku VARCHAR(16), qty INT NOT NULL, price DECIMAL(12,4), discount DECIMAL(5,2) NOT NULL DEFAULT 0,
  amount DECIMAL(12,2) AS (qty * price * (1 - discount / 100)) STORED, PRIMARY KEY (invoice_id, pos),
  FOREIGN KEY (invoice_id) REFERENCES invoice (id) ON DELETE CASCADE, FOREIGN KEY (sku) REFERENCES item (sku) ON UPDATE CASCADE ON DELETE SET NULL)
CREATE TABLE history (id BIGINT AUTO_INCREMENT PRIMARY KEY, entity VARCHAR(20), entity_id INT, actor VARCHAR(30), old_data JSON, new_data JSON)
CREATE TABLE ledger (account VARCHAR(12), period CHAR(7), debit DECIMAL(14,2) NOT NULL DEFAULT 0, entries INT NOT NULL DEFAULT 0, PRIMARY KEY (account, period))
CREATE TABLE counter (name VARCHAR(20) PRIMARY KEY, last_value_ INT NOT NULL)
CREATE TABLE rate (currency CHAR(3), valid_from DATE, factor DECIMAL(12,6), PRIMARY KEY (currency, valid_from))
CREATE FUNCTION next_number(kind VARCHAR(20)) RETURNS VARCHAR(20) READS SQL DATA BEGIN
  UPDATE counter SET last_value_ = LAST_INSERT_ID(last_value_ + 1) WHERE name = kind; RETURN CONCAT(UPPER(kind), '-', LPAD(LAST_INSERT_ID(), 5, '0')); END
CREATE FUNCTION converted(amount DECIMAL(14,2), cur CHAR(3), on_day DATE) RETURNS DECIMAL(14,2) READS SQL DATA BEGIN DECLARE f DECIMAL(12,6) DEFAULT 1;
  DECLARE CONTINUE HANDLER FOR NOT FOUND SET f = 1; SELECT factor INTO f FROM rate WHERE currency = cur AND valid_from <= on_day ORDER BY valid_from DESC LIMIT 1; RETURN amount * f; END
CREATE FUNCTION age_band(due DATE, today DATE) RETURNS VARCHAR(8) DETERMINISTIC RETURN CASE WHEN DATEDIFF(today, due) <= 0 THEN 'current' WHEN DATEDIFF(today, due) <= 30 THEN '1-30' ELSE '30+' END
CREATE FUNCTION item_path(start VARCHAR(16)) RETURNS TEXT READS SQL DATA BEGIN DECLARE path TEXT DEFAULT ''; DECLARE cur VARCHAR(16) DEFAULT start;
  WHILE cur IS NOT NULL DO SET path = CONCAT('/', cur, path); SET cur = (SELECT parent FROM item WHERE sku = cur); END WHILE; RETURN path; END
CREATE TRIGGER customer_bi BEFORE INSERT ON customer FOR EACH ROW SET NEW.code = UPPER(TRIM(NEW.code)), NEW.prefs = COALESCE(NEW.prefs, JSON_OBJECT('tier', 'basic'))
CREATE TRIGGER customer_au AFTER UPDATE ON customer FOR EACH ROW BEGIN
  IF @no_audit IS NULL AND NOT (OLD.full_name <=> NEW.full_name AND OLD.credit <=> NEW.credit AND OLD.tier <=> NEW.tier) THEN
  INSERT INTO history (entity, entity_id, actor, old_data, new_data) VALUES ('customer', OLD.id, COALESCE(@actor, 'system'),
  JSON_OBJECT('name', OLD.full_name, 'credit', OLD.credit, 'tier', OLD.tier), JSON_OBJECT('name', NEW.full_name, 'credit', NEW.credit, 'prefs', NEW.prefs)); END IF; END
CREATE TRIGGER invoice_bi BEFORE INSERT ON invoice FOR EACH ROW BEGIN IF NEW.number IS NULL THEN SET NEW.number = next_number('inv'); END IF;
  SET NEW.due = IFNULL(NEW.due, NEW.issued + INTERVAL IFNULL((SELECT JSON_EXTRACT(prefs, '$.days') FROM customer WHERE code = NEW.customer), 14) DAY); END
CREATE TRIGGER invoice_au AFTER UPDATE ON invoice FOR EACH ROW BEGIN DECLARE msg VARCHAR(100);
  UPDATE customer SET balance = balance + (NEW.gross - NEW.paid) - (OLD.gross - OLD.paid) WHERE code = NEW.customer;
  IF EXISTS (SELECT 1 FROM customer WHERE code = NEW.customer AND balance > credit) THEN SET msg = CONCAT('Over the limit: ', NEW.number); SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = msg; END IF;
  INSERT INTO ledger VALUES (NEW.customer, DATE_FORMAT(NEW.issued, '%Y-%m'), NEW.net - OLD.net, 1) ON DUPLICATE KEY UPDATE debit = debit + VALUES(debit), entries = entries + 1; END
CREATE TRIGGER line_bi BEFORE INSERT ON line FOR EACH ROW BEGIN IF NEW.pos = 0 THEN SET NEW.pos = (SELECT COALESCE(MAX(pos), 0) + 10 FROM line WHERE invoice_id = NEW.invoice_id); END IF;
  IF NEW.price IS NULL THEN SELECT cost * 1.25 INTO @list_price FROM item WHERE sku = NEW.sku; SET NEW.price = @list_price; END IF; END
CREATE TRIGGER line_ai AFTER INSERT ON line FOR EACH ROW BEGIN UPDATE item SET stock = stock - NEW.qty WHERE sku = NEW.sku;
  UPDATE invoice SET net = (SELECT SUM(amount) FROM line WHERE invoice_id = NEW.invoice_id) WHERE id = NEW.invoice_id; END
CREATE TRIGGER line_au AFTER UPDATE ON line FOR EACH ROW UPDATE invoice i SET i.net = i.net + NEW.amount - OLD.amount WHERE i.id = NEW.invoice_id
CREATE TRIGGER line_ad AFTER DELETE ON line FOR EACH ROW UPDATE invoice i JOIN item t ON t.sku = OLD.sku SET i.net = i.net - OLD.amount, t.stock = t.stock + OLD.qty WHERE i.id = OLD.invoice_id
INSERT INTO counter VALUES ('inv', 41)
INSERT INTO rate VALUES ('USD', '2024-01-01', 1.08), ('USD', '2024-03-01', 1.11)
SET @actor = 'clerk'
INSERT INTO customer (code, first_name, last_name, prefs, since) VALUES (' c-zeph ', 'Ada', 'Quillon', '{"tier": "gold", "days": 30, "mail": ["ada@quillon.test"]}', '2019-02-28'), ('c-two', NULL, 'Marlowe', NULL, '2023-12-31')
INSERT INTO customer SET code = 'c-three', last_name = 'Norrell', first_name = 'Gil', credit = 200, full_name = DEFAULT
INSERT INTO item VALUES ('BIKE', 'Touring bike', 412.5, 10, NULL, 'a'), ('WHEEL', 'Wheel 28"', 38.125, 50, 'BIKE', 'a,b'), ('SPOKE', 'Vanadium spoke', 0.4375, 900, 'WHEEL', NULL)
INSERT INTO invoice (customer, issued) VALUES ('C-ZEPH', '2024-01-31'), ('C-TWO', '2024-02-29'), ('C-THREE', '2024-03-15')
SET @invoice = LAST_INSERT_ID()
INSERT INTO line (invoice_id, pos, sku, qty, price, discount) VALUES (@invoice, 0, 'BIKE', 2, NULL, 5), (@invoice, 0, 'SPOKE', 36, 0.99, 0), (2, 0, 'WHEEL', 3, NULL, 12.5)
error: INSERT INTO line (invoice_id, pos, sku, qty) VALUES (3, 0, 'SPOKE', 1), (3, 0, 'BIKE', 1)
INSERT INTO line (invoice_id, pos, sku, qty, price) SELECT 3, 0, j.sku, j.qty, j.price FROM JSON_TABLE('[{"sku": "SPOKE", "qty": 4, "price": 1.5}, {"sku": "WHEEL", "qty": 1}]',
  '$[*]' COLUMNS (sku VARCHAR(16) PATH '$.sku', qty INT PATH '$.qty', price DECIMAL(12,4) PATH '$.price')) j
UPDATE line SET discount = discount + 2.5 WHERE amount > 100 ORDER BY invoice_id, pos
UPDATE line l JOIN item t ON t.sku = l.sku SET l.price = ROUND(t.cost * 1.3, 2) WHERE t.title LIKE '%spoke%'
DELETE FROM line WHERE invoice_id = 3 ORDER BY amount DESC LIMIT 1
UPDATE customer SET prefs = JSON_SET(prefs, '$.tier', 'silver', '$.limit', credit), credit = credit * 1.1 WHERE tier = 'basic' AND balance < credit / 2
UPDATE customer SET prefs = JSON_ARRAY_APPEND(prefs, '$.mail', CONCAT(LOWER(last_name), '@erp.test')) WHERE JSON_CONTAINS_PATH(prefs, 'one', '$.mail')
UPDATE customer SET code = REPLACE(code, 'C-', 'K-') WHERE since IS NOT NULL
UPDATE item SET sku = CONCAT(sku, '-2') WHERE sku = 'SPOKE'
SELECT c.full_name, age_band(i.due, '2024-04-01') band, SUM(i.gross - i.paid) open_amount, SUM(converted(i.gross, 'USD', i.issued)) usd FROM invoice i JOIN customer c ON c.code = i.customer GROUP BY c.full_name, band ORDER BY 1, 2
SELECT sku, item_path(sku) p FROM item ORDER BY p
WITH RECURSIVE bom AS (SELECT sku, cost, 0 depth, CAST(title AS CHAR(200)) trail FROM item WHERE parent IS NULL UNION ALL
  SELECT i.sku, i.cost, depth + 1, CONCAT(trail, ' > ', i.title) FROM item i JOIN bom b ON i.parent = b.sku) SELECT sku, trail, cost FROM bom ORDER BY depth
SELECT number, gross, @running := @running + gross AS running FROM invoice, (SELECT @running := 0) start ORDER BY id
SELECT number, @rank := @rank + 1 AS place FROM (SELECT number FROM invoice ORDER BY gross DESC LIMIT 100) x, (SELECT @rank := 0) start
SELECT customer, period, debit, SUM(debit) OVER (ORDER BY period, customer) total FROM (SELECT account customer, period, debit FROM ledger) l ORDER BY 2, 1
SELECT IFNULL(customer, 'all') who, CONCAT(FORMAT(SUM(net), 2), ' EUR') shown FROM invoice GROUP BY customer WITH ROLLUP
SELECT JSON_OBJECT('number', i.number, 'due', i.due, 'lines', (SELECT JSON_ARRAYAGG(JSON_OBJECT('sku', l.sku, 'amount', l.amount)) FROM line l WHERE l.invoice_id = i.id AND l.pos = 10)) doc FROM invoice i ORDER BY i.id
SELECT c.code, m.address FROM customer c, JSON_TABLE(c.prefs, '$.mail[*]' COLUMNS (address VARCHAR(60) PATH '$')) m WHERE m.address LIKE '%erp%'
SELECT entity_id, JSON_UNQUOTE(JSON_EXTRACT(old_data, '$.name')) name FROM history WHERE JSON_EXTRACT(new_data, '$.credit') > 500 ORDER BY id
SELECT SQL_CALC_FOUND_ROWS number, gross FROM invoice WHERE converted(gross, 'USD', issued) > 1 ORDER BY gross DESC LIMIT 1
SELECT FOUND_ROWS()
SELECT sku FROM item WHERE FIND_IN_SET('b', tags) OR stock * cost BETWEEN 100 AND 400 ORDER BY FIELD(sku, 'WHEEL', 'BIKE'), sku
SELECT YEAR(issued) y, QUARTER(issued) q, SUM(IF(due < '2024-03-10', gross, 0)) late, ROUND(100 * SUM(tax) / NULLIF(SUM(net), 0), 1) share, MAX(LAST_DAY(due)) closing FROM invoice GROUP BY y, q
SELECT MAX(CAST(SUBSTRING(number FROM 5) AS SIGNED)) last_number FROM invoice WHERE number LIKE 'INV-_____'
SELECT GROUP_CONCAT(DISTINCT CONCAT('SUM(IF(period = ''', period, ''', debit, 0)) AS `', period, '`') ORDER BY period) INTO @columns FROM ledger
SET @pivot = CONCAT('SELECT account, ', @columns, ' FROM ledger GROUP BY account ORDER BY account')
PREPARE pivot FROM @pivot
EXECUTE pivot
DEALLOCATE PREPARE pivot
CREATE TEMPORARY TABLE aging (PRIMARY KEY (customer)) SELECT customer, SUM(gross - paid) owed, MIN(due) oldest FROM invoice GROUP BY customer
ALTER TABLE aging ADD COLUMN fee DECIMAL(10,2) NOT NULL DEFAULT 0, ADD INDEX (oldest)
UPDATE aging SET fee = GREATEST(5, ROUND(owed * 0.015, 2)) WHERE age_band(oldest, '2024-04-01') <> 'current'
UPDATE customer c JOIN aging a ON a.customer = c.code SET c.status = IF(a.fee > 10, 'held', c.status), c.credit = c.credit - a.fee
INSERT INTO invoice (customer, issued, note) SELECT customer, '2024-04-01', CONCAT('Reminder fee ', fee) FROM aging WHERE fee > 0 ORDER BY customer
SELECT * FROM aging ORDER BY owed
DROP TEMPORARY TABLE aging
CREATE TEMPORARY TABLE staging LIKE item
LOAD DATA LOCAL INFILE '$ITEMS' INTO TABLE staging FIELDS TERMINATED BY ';' OPTIONALLY ENCLOSED BY '"' IGNORE 1 LINES (sku, @title, @cost, stock) SET title = TRIM(@title), cost = REPLACE(@cost, ',', '.')
INSERT INTO item (sku, title, cost, stock) SELECT sku, title, cost, stock FROM staging s
  ON DUPLICATE KEY UPDATE cost = (item.cost * item.stock + s.cost * s.stock) / (item.stock + s.stock), stock = item.stock + s.stock
DELETE s FROM staging s JOIN item i USING (sku) WHERE i.cost = s.cost
SELECT * FROM staging
LOAD DATA LOCAL INFILE '$CUSTOMERS' INTO TABLE customer FIELDS TERMINATED BY ',' (code, last_name, @since, @tier) SET since = STR_TO_DATE(NULLIF(@since, ''), '%d.%m.%Y'), prefs = JSON_OBJECT('tier', @tier)
ALTER TABLE customer AUTO_INCREMENT = 100
LOAD DATA LOCAL INFILE '$ITEMS' REPLACE INTO TABLE staging FIELDS TERMINATED BY ';' OPTIONALLY ENCLOSED BY '"' IGNORE 1 LINES (sku, title, @cost, stock) SET cost = REPLACE(@cost, ',', '.') / stock, parent = stock * 2
SELECT * FROM staging
CREATE PROCEDURE allocate(IN who VARCHAR(12), IN payment DECIMAL(12,2), OUT rest DECIMAL(12,2)) BEGIN DECLARE done BOOL DEFAULT FALSE; DECLARE one INT; DECLARE owed, part DECIMAL(12,2);
  DECLARE open_ones CURSOR FOR SELECT id, gross - paid FROM invoice WHERE customer = who AND gross > paid ORDER BY due, id FOR UPDATE;
  DECLARE CONTINUE HANDLER FOR NOT FOUND SET done = TRUE; DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;
  DROP TEMPORARY TABLE IF EXISTS allocated; CREATE TEMPORARY TABLE allocated (invoice_id INT, amount DECIMAL(12,2)) ENGINE = MEMORY;
  START TRANSACTION; SET rest = payment; OPEN open_ones; each_one: LOOP FETCH open_ones INTO one, owed; IF done OR rest = 0 THEN LEAVE each_one; END IF;
  SET part = LEAST(rest, owed), rest = rest - part; UPDATE invoice SET paid = paid + part WHERE id = one; INSERT INTO allocated VALUES (one, part); END LOOP; CLOSE open_ones; COMMIT;
  SELECT i.number, a.amount FROM allocated a JOIN invoice i ON i.id = a.invoice_id ORDER BY 1; END
CALL allocate('K-ZEPH', 7341.25, @rest)
SELECT @rest
CALL allocate('K-TWO', @rest / 100, @rest)
CREATE PROCEDURE place(IN doc JSON, IN on_day DATE, OUT made INT) BEGIN DECLARE n INT DEFAULT 0;
  INSERT INTO invoice (customer, issued) VALUES (JSON_UNQUOTE(JSON_EXTRACT(doc, '$.customer')), on_day); SET made = LAST_INSERT_ID();
  WHILE n < JSON_LENGTH(doc, '$.lines') DO INSERT INTO line (invoice_id, pos, sku, qty) VALUES (made, 0, JSON_UNQUOTE(JSON_EXTRACT(doc, CONCAT('$.lines[', n, '].sku'))),
  JSON_EXTRACT(doc, CONCAT('$.lines[', n, '].qty'))); SET n = n + 1; END WHILE; END
CALL place('{"customer": "K-ZEPH", "lines": [{"sku": "WHEEL", "qty": 2}, {"sku": "BELL", "qty": 1}]}', '2024-05-02', @made)
SELECT number, net FROM invoice WHERE id = @made
CREATE PROCEDURE find(IN term VARCHAR(40), IN sorted VARCHAR(20), IN size INT) BEGIN SET @term = CONCAT('%', term, '%'), @size = size;
  SET @query = CONCAT('SELECT code, full_name FROM customer WHERE full_name LIKE ? ORDER BY ', sorted, ' LIMIT ?'); PREPARE s FROM @query; EXECUTE s USING @term, @size; DEALLOCATE PREPARE s; END
CALL find('Quillon', 'balance DESC', 5)
CREATE VIEW open_invoice AS SELECT i.id, i.number, c.full_name, i.gross - i.paid owed, i.note, age_band(i.due, '2024-06-01') band FROM invoice i JOIN customer c ON c.code = i.customer WHERE i.gross > i.paid
SELECT band, COUNT(*) n, SUM(owed) s FROM open_invoice GROUP BY band ORDER BY band
CREATE VIEW active AS SELECT id, code, last_name, credit, status FROM customer WHERE status <> 'closed' AND credit > 0 WITH CHECK OPTION
UPDATE active SET credit = credit + 1, last_name = CONCAT(last_name, '-Ode') WHERE code = 'K-TWO'
error: UPDATE active SET credit = 0 WHERE code = 'K-TWO'
INSERT INTO customer (code, last_name, credit) VALUES ('k-two', 'Marlowe', 7341.25) ON DUPLICATE KEY UPDATE id = LAST_INSERT_ID(id), credit = VALUES(credit), prefs = JSON_MERGE_PATCH(prefs, '{"days": 7}')
SELECT LAST_INSERT_ID()
INSERT IGNORE INTO customer (code, last_name) VALUES ('k-two', 'Twice'), ('k-new', 'Fresh')
REPLACE INTO line (invoice_id, pos, sku, qty, price) VALUES (1, 10, 'BIKE', 1, 499)
START TRANSACTION
SELECT stock INTO @stock FROM item WHERE sku = 'WHEEL' FOR UPDATE
SAVEPOINT before_count
UPDATE item SET stock = @stock - 3 WHERE sku = 'WHEEL' AND stock = @stock
ROLLBACK TO SAVEPOINT before_count
COMMIT
SET @position = 0
UPDATE line SET pos = (@position := @position + 1) WHERE invoice_id = 1 ORDER BY amount
SET @no_audit = 1
LOCK TABLES customer WRITE, invoice i READ
UPDATE customer SET balance = (SELECT IFNULL(SUM(i.gross - i.paid), 0) FROM invoice i WHERE i.customer = customer.code)
UNLOCK TABLES
SET @no_audit = NULL
CREATE TABLE invoice_2024 LIKE invoice
INSERT INTO invoice_2024 (id, number, customer, issued, due, net, paid, note) SELECT id, number, customer, issued, due, net, paid, note FROM invoice WHERE paid >= gross AND issued < '2024-04-01'
DELETE i FROM invoice i JOIN invoice_2024 a USING (id) WHERE a.gross = i.gross
ALTER TABLE customer ADD COLUMN vat_id VARCHAR(20) AFTER code, ADD COLUMN headroom DECIMAL(13,2) AS (credit - balance) VIRTUAL, MODIFY last_name VARCHAR(40) NOT NULL
UPDATE customer SET vat_id = CONCAT('DE', LPAD(CRC32(code) MOD 1000000, 6, '0')), first_name = IFNULL(first_name, 'N.')
CREATE INDEX by_tier ON customer (tier, since)
DELETE FROM item WHERE sku = 'WHEEL'
DELETE FROM customer WHERE headroom < 500
SELECT * FROM customer
SELECT * FROM item
SELECT * FROM invoice
SELECT * FROM invoice_2024
SELECT * FROM line
SELECT entity, entity_id, actor, old_data, new_data FROM history
SELECT * FROM ledger
SELECT * FROM counter
