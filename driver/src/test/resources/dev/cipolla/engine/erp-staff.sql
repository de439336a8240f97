CREATE TABLE department (id INT PRIMARY KEY, name VARCHAR(30) NOT NULL, budget DECIMAL(12,2) NOT NULL DEFAULT 0, heads INT NOT NULL DEFAULT 0, per_head DECIMAL(12,2) AS (budget / NULLIF(heads, 0)) VIRTUAL)
CREATE TABLE employee (id INT(5) ZEROFILL AUTO_INCREMENT PRIMARY KEY, login VARCHAR(30) NOT NULL, name VARCHAR(40) NOT NULL, boss VARCHAR(30), department_id INT, pay DECIMAL(10,2) NOT NULL,
  yearly DECIMAL(12,2) AS (pay * 12) VIRTUAL, born DATE, iban VARBINARY(64), skills JSON, deleted BOOL NOT NULL DEFAULT 0, version INT NOT NULL DEFAULT 0,
  live_login VARCHAR(30) AS (IF(deleted, NULL, login)) STORED, UNIQUE KEY (live_login), KEY (login), FOREIGN KEY (department_id) REFERENCES department (id) ON DELETE SET NULL)
CREATE TABLE pay_history (employee_id INT, valid_from DATE, valid_to DATE NOT NULL DEFAULT '9999-12-31', pay DECIMAL(10,2), PRIMARY KEY (employee_id, valid_from))
CREATE TABLE shift (id INT AUTO_INCREMENT PRIMARY KEY, employee_id INT NOT NULL, began DATETIME NOT NULL, ended DATETIME, pause TIME NOT NULL DEFAULT '00:30:00',
  minutes INT AS (TIMESTAMPDIFF(MINUTE, began, ended) - TIME_TO_SEC(pause) DIV 60) STORED, remark TEXT, FULLTEXT (remark))
CREATE TABLE payslip (employee_id INT, month CHAR(7), gross DECIMAL(10,2), tax DECIMAL(10,2), net DECIMAL(10,2) AS (gross - tax) STORED, detail JSON, seal CHAR(64), PRIMARY KEY (employee_id, month))
CREATE TABLE bracket (above DECIMAL(10,2) PRIMARY KEY, percent DECIMAL(4,1))
CREATE TABLE outbox (id INT AUTO_INCREMENT PRIMARY KEY, topic VARCHAR(20), payload JSON, state VARCHAR(10) NOT NULL DEFAULT 'new', error TEXT)
CREATE FUNCTION tax_on(amount DECIMAL(10,2)) RETURNS DECIMAL(10,2) READS SQL DATA BEGIN DECLARE total, lower_end, rate DECIMAL(12,4) DEFAULT 0; DECLARE done INT DEFAULT 0;
  DECLARE steps CURSOR FOR SELECT above, percent FROM bracket WHERE above < amount ORDER BY above DESC; DECLARE CONTINUE HANDLER FOR SQLSTATE '02000' SET done = 1; OPEN steps;
  REPEAT FETCH steps INTO lower_end, rate; IF NOT done THEN SET total = total + (amount - lower_end) * rate / 100; SET amount = lower_end; END IF; UNTIL done END REPEAT; CLOSE steps; RETURN total; END
CREATE FUNCTION slug(words VARCHAR(40)) RETURNS VARCHAR(30) DETERMINISTIC RETURN LEFT(TRIM(BOTH '.' FROM REGEXP_REPLACE(LOWER(words), '[^a-z0-9]+', '.')), 30)
CREATE FUNCTION pay_on(who INT, on_day DATE) RETURNS DECIMAL(10,2) READS SQL DATA RETURN (SELECT pay FROM pay_history WHERE employee_id = who AND on_day BETWEEN valid_from AND valid_to)
CREATE FUNCTION current_department() RETURNS INT NO SQL RETURN @department
CREATE PROCEDURE publish(kind VARCHAR(20), body JSON) INSERT INTO outbox (topic, payload) VALUES (kind, body)
CREATE TRIGGER employee_bi BEFORE INSERT ON employee FOR EACH ROW BEGIN DECLARE n INT DEFAULT 1; IF NEW.login IS NULL OR NEW.login = '' THEN SET NEW.login = slug(NEW.name);
  WHILE EXISTS (SELECT * FROM employee WHERE login = NEW.login) DO SET n = n + 1; SET NEW.login = CONCAT(slug(NEW.name), n); END WHILE; END IF; END
CREATE TRIGGER employee_ai AFTER INSERT ON employee FOR EACH ROW BEGIN INSERT INTO pay_history (employee_id, valid_from, pay) VALUES (NEW.id, @today, NEW.pay);
  UPDATE department SET heads = heads + 1, budget = budget + NEW.yearly WHERE id = NEW.department_id; END
CREATE TRIGGER employee_told AFTER INSERT ON employee FOR EACH ROW FOLLOWS employee_ai CALL publish('hired', JSON_OBJECT('id', NEW.id + 0, 'login', NEW.live_login, 'skills', NEW.skills))
CREATE TRIGGER employee_bu BEFORE UPDATE ON employee FOR EACH ROW BEGIN SET NEW.version = OLD.version + 1;
  IF NEW.pay < OLD.pay * 0.9 THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'Too deep a cut', MYSQL_ERRNO = 5001; END IF; END
CREATE TRIGGER employee_au AFTER UPDATE ON employee FOR EACH ROW IF NEW.pay <> OLD.pay THEN
  UPDATE pay_history SET valid_to = @today - INTERVAL 1 DAY WHERE employee_id = OLD.id AND valid_to = '9999-12-31' AND valid_from < @today;
  REPLACE INTO pay_history (employee_id, valid_from, pay) VALUES (NEW.id, @today, NEW.pay); UPDATE department SET budget = budget + NEW.yearly - OLD.yearly WHERE id = NEW.department_id; END IF
CREATE TRIGGER department_bu BEFORE UPDATE ON department FOR EACH ROW SET @per_head = OLD.per_head
CREATE TRIGGER shift_bi BEFORE INSERT ON shift FOR EACH ROW IF (SELECT COUNT(*) FROM shift s WHERE s.employee_id = NEW.employee_id AND s.began < IFNULL(NEW.ended, '2099-01-01') AND s.ended > NEW.began) > 0
  THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'Shifts overlap'; END IF
CREATE TRIGGER payslip_bi BEFORE INSERT ON payslip FOR EACH ROW SET NEW.tax = tax_on(NEW.gross), NEW.seal = SHA2(CONCAT_WS('|', NEW.employee_id, NEW.month, NEW.gross, NEW.tax), 256)
CREATE TRIGGER payslip_bd BEFORE DELETE ON payslip FOR EACH ROW CALL publish('void', JSON_ARRAY(OLD.month, OLD.net, OLD.detail))
SET @today = DATE '2024-01-01', @department = 1
INSERT INTO bracket VALUES (1000, 14), (3000, 30), (6000, 42)
INSERT INTO department (id, name) VALUES (1, 'Works'), (2, 'Sales')
INSERT INTO employee (login, name, boss, department_id, pay, born, iban, skills) VALUES ('', 'Ada Quillon', NULL, 1, 7341.25, '1980-02-29', 'DE02Vanadium', JSON_ARRAY('weld', 'cad')),
  ('', 'Ada Quillon', 'ada.quillon', 1, 2900, '1999-12-31', NULL, '[]'), ('', 'Kit O''Marlowe', 'ada.quillon2', 2, 3500.5, NULL, UNHEX('00FF'), '["cad"]')
error: INSERT INTO employee (login, name, pay) VALUES ('ADA.QUILLON', 'Twin', 1)
SET @today = '2024-03-01'
UPDATE employee e JOIN (SELECT department_id, AVG(pay) mean FROM employee GROUP BY department_id) d USING (department_id) SET e.pay = e.pay * 1.04 WHERE e.pay <= d.mean
error: UPDATE employee SET pay = LEAST(pay, 4000)
UPDATE employee SET deleted = 1 WHERE login = 'ada.quillon2' AND version = 1
INSERT INTO employee (login, name, pay, department_id) VALUES ('ada.quillon2', 'Ada Quillon jr', 1500, 2)
UPDATE employee SET skills = JSON_REMOVE(skills, JSON_UNQUOTE(JSON_SEARCH(skills, 'one', 'cad'))) WHERE JSON_CONTAINS(skills, '"weld"')
INSERT INTO shift (employee_id, began, ended, remark) VALUES (1, '2024-03-04 08:00', '2024-03-04 17:15', 'Vanadium frames welded'), (1, '2024-03-05 22:00', '2024-03-06 06:00', 'night'), (3, '2024-03-04 09:00', NULL, NULL)
error: INSERT INTO shift (employee_id, began, ended) VALUES (1, '2024-03-06 05:00', '2024-03-06 09:00')
UPDATE shift SET ended = ADDTIME(began, '08:00:00'), pause = SEC_TO_TIME(45 * 60) WHERE ended IS NULL
SELECT e.id, CONCAT(e.id, ' ', e.name) label, YEARWEEK(s.began, 3) week, TIME_FORMAT(SEC_TO_TIME(SUM(s.minutes) * 60), '%H:%i') hours, SUM(GREATEST(s.minutes - 480, 0)) extra
  FROM shift s JOIN employee e ON e.id = s.employee_id GROUP BY e.id, e.name, week HAVING SUM(s.minutes) > 0 ORDER BY 1
SELECT id FROM shift WHERE MATCH (remark) AGAINST ('+vanad* -night' IN BOOLEAN MODE) AND minutes > 60
WITH RECURSIVE days (d) AS (SELECT DATE '2024-03-03' UNION ALL SELECT d + INTERVAL 1 DAY FROM days WHERE d < '2024-03-06')
  SELECT d, DAYNAME(d) n, COALESCE(SUM(minutes), 0) m FROM days LEFT JOIN shift ON DATE(began) = d GROUP BY d ORDER BY d
SELECT name, TIMESTAMPDIFF(YEAR, born, @today) age, DATE_FORMAT(born, '%m-%d') = '02-29' leap, INSERT(HEX(iban), 3, 4, '****') masked, tax_on(pay) / pay share,
  RANK() OVER (PARTITION BY department_id ORDER BY tax_on(pay) DESC) place FROM employee WHERE NOT deleted ORDER BY id
SELECT e.login, b.name FROM employee e LEFT JOIN employee b ON b.live_login = e.boss WHERE e.pay > ALL (SELECT pay FROM pay_history WHERE employee_id = e.id AND valid_to < @today) ORDER BY e.id
SELECT employee_id, pay - LAG(pay, 1) OVER (PARTITION BY employee_id ORDER BY valid_from) raise, pay_on(employee_id, valid_from - INTERVAL 1 DAY) was FROM pay_history ORDER BY 1, valid_from
SELECT login, @n := IF(@last = department_id, @n + 1, 1) n, @last := department_id d FROM (SELECT login, department_id FROM employee ORDER BY department_id, pay DESC LIMIT 99) x, (SELECT @n := 0, @last := 0) v
CREATE VIEW my_staff AS SELECT id, name, pay, yearly, department_id FROM employee WHERE department_id = current_department() AND NOT deleted
SELECT * FROM my_staff
UPDATE my_staff SET pay = pay + 10 WHERE yearly > 50000
CREATE PROCEDURE run_payroll(IN period CHAR(7), OUT total DECIMAL(12,2)) body: BEGIN DECLARE first_day DATE DEFAULT CONCAT(period, '-01'); DECLARE why TEXT; DECLARE twice CONDITION FOR 1062;
  DECLARE EXIT HANDLER FOR twice BEGIN GET DIAGNOSTICS CONDITION 1 why = RETURNED_SQLSTATE; ROLLBACK; INSERT INTO outbox (topic, state, error) VALUES ('payroll', 'failed', why); SET total = NULL; END;
  IF period NOT REGEXP '^[0-9]{4}-[0-9]{2}$' THEN LEAVE body; END IF; DROP TEMPORARY TABLE IF EXISTS work;
  CREATE TEMPORARY TABLE work AS SELECT id, pay_on(id, first_day) base, CAST(0 AS DECIMAL(10,2)) extra FROM employee WHERE NOT deleted;
  DELETE FROM work WHERE base IS NULL; UPDATE work w SET extra = IFNULL((SELECT SUM(GREATEST(minutes - 480, 0)) FROM shift WHERE employee_id = w.id AND began >= first_day AND began < first_day + INTERVAL 1 MONTH), 0) * base / 9600;
  START TRANSACTION;
  INSERT INTO payslip (employee_id, month, gross, detail) SELECT id, period, base + extra, JSON_OBJECT('base', base, 'extra', extra) FROM work; SET @slips = ROW_COUNT();
  SELECT SUM(net) INTO total FROM payslip WHERE month = period; COMMIT; END
CALL run_payroll('2024-02', @february)
CALL run_payroll('2024-03', @march)
SELECT @march, @march + 0 r, @march * 2 m, @march / 3 d, -@march n, ABS(@march) a, IFNULL(@march, 0) i, @march % 1 o, ROUND(@march, 1) u, (SELECT SUM(@march - net) FROM payslip) s
SELECT @slips, @march, ROUND((@march - @february) / @february * 100, 1) growth
CALL run_payroll('2024-03', @march)
INSERT INTO payslip (employee_id, month, gross) VALUES (1, '2024-03', 8000), (3, '2024-04', 100) ON DUPLICATE KEY UPDATE gross = VALUES(gross), tax = VALUES(tax), detail = JSON_SET(detail, '$.was', net)
DELETE FROM payslip WHERE net < 2000 OR seal <> SHA2(CONCAT_WS('|', employee_id, month, gross, tax), 256) ORDER BY employee_id, month
SELECT month, JSON_LENGTH(JSON_OBJECTAGG(employee_id, net)) n, SUM(JSON_VALUE(detail, '$.extra')) extra, ROUND(STDDEV_POP(net), 2) spread FROM payslip GROUP BY month ORDER BY month
START TRANSACTION
SELECT id, JSON_UNQUOTE(JSON_EXTRACT(payload, '$.login')) INTO @message, @login FROM outbox WHERE state = 'new' AND topic = 'hired' ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED
UPDATE outbox SET state = 'sent', payload = JSON_INSERT(payload, '$.to', CONCAT(@login, '@erp.test')) WHERE id = @message
COMMIT
CREATE TRIGGER payslip_sum AFTER INSERT ON payslip FOR EACH ROW SET @sum = @sum + NEW.net
SET @sum = 0
INSERT INTO payslip (employee_id, month, gross) VALUES (1, '2024-05', 1937.5), (3, '2024-05', 14.98)
SELECT @sum
SELECT @sum := @sum + pay running FROM employee ORDER BY id
CREATE FUNCTION share_of(who INT) RETURNS DECIMAL(14,9) READS SQL DATA RETURN (SELECT pay FROM employee WHERE id = who) / 7
CREATE PROCEDURE digits(given DECIMAL(14,9)) BEGIN DECLARE v DECIMAL(10,2); DECLARE fine, chosen, fetched DECIMAL(14,9); DECLARE d DOUBLE; DECLARE t, u VARCHAR(30);
  DECLARE c CURSOR FOR SELECT pay / 7 FROM employee WHERE id = 1; SELECT pay, pay / 7, pay / 7 INTO v, chosen, u FROM employee WHERE id = 1;
  SET fine = v / 7, d = v / 7, t = v / 7, @third = v / 7; OPEN c; FETCH c INTO fetched; CLOSE c; SELECT given, fine, chosen, fetched, d, t, u, @third, share_of(1); END
CALL digits((SELECT pay FROM employee WHERE id = 1) / 7)
SET @per_head = NULL
RENAME TABLE shift TO attendance
error: INSERT INTO attendance (employee_id, began) VALUES (2, '2024-03-09')
DROP TRIGGER shift_bi
ALTER TABLE employee MODIFY pay DECIMAL(12,3) NOT NULL, DROP COLUMN born
UPDATE employee SET pay = pay + 0.125, name = CONCAT('Anonymous ', id), iban = NULL, skills = NULL WHERE deleted
SELECT trigger_name, action_order FROM information_schema.triggers WHERE trigger_schema = DATABASE() AND event_object_table = 'employee' ORDER BY 1
DELETE FROM department WHERE per_head < 40000
SELECT * FROM department
SELECT * FROM employee
SELECT * FROM pay_history
SELECT * FROM attendance
SELECT * FROM payslip
SELECT topic, payload, state, error FROM outbox
CREATE PROCEDURE guarded(k INT) BEGIN DECLARE code INT; DECLARE CONTINUE HANDLER FOR SQLEXCEPTION BEGIN GET DIAGNOSTICS CONDITION 1 code = MYSQL_ERRNO; END;
  CASE k WHEN 1 THEN INSERT INTO employee (login, name, pay) VALUES ('x', NULL, 1); WHEN 2 THEN UPDATE employee SET name = NULL; WHEN 3 THEN INSERT INTO attendance (employee_id, began) VALUES (1, NULL);
  WHEN 4 THEN UPDATE attendance SET began = NULL; WHEN 5 THEN UPDATE employee SET pay = 1; END CASE; SELECT code; END
CALL guarded(1)
CALL guarded(2)
CALL guarded(3)
CALL guarded(4)
CALL guarded(5)
CREATE FUNCTION again(k INT) RETURNS INT READS SQL DATA BEGIN IF k <= 0 THEN RETURN (SELECT MAX(pay) FROM employee); END IF; RETURN again(k - 1); END
SELECT again(0)
error: SELECT again(1)
