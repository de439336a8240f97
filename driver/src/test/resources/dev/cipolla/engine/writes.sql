-- INSERT
INSERT INTO emp (id, name) VALUES (7, 'Tarquin'), (8, CONCAT('Tar', 'quin'))
INSERT INTO emp SET id = 7, name = 'Tarquin', pay = 1.005, grade = DEFAULT, hired = CURDATE()
INSERT INTO emp (id, name, dept) VALUES (7, 'Tarquin', (SELECT id FROM dept WHERE name = 'Saltings'))
INSERT INTO emp (id, name, pay) SELECT id + 100, CONCAT(name, 'Tarquin'), budget / 3 FROM dept
INSERT INTO emp (id, name, pay) SELECT id + 100, name, pay * 2 FROM emp WHERE pay > 1000
INSERT INTO log SELECT name, COUNT(*) FROM emp GROUP BY name
INSERT INTO log VALUES ()
error: INSERT INTO emp (id) VALUES (7)
error: INSERT INTO emp (id, name) VALUES (7, NULL)
error: INSERT INTO emp (id, name) VALUES (7, 'Tarquin'), (1, 'Tarquin')
error: INSERT INTO emp (id, name, pay) VALUES (7, 'Tarquin', 950000)
error: INSERT INTO emp (id, name, dept) VALUES (7, 'Tarquin', 99)
error: INSERT INTO emp (id, name, id) VALUES (7, 'Tarquin', 8)
error: INSERT INTO emp VALUES (7)
error: INSERT INTO stock (code, qty, hits) VALUES ('Tarquin', 1, 500)
INSERT IGNORE INTO emp (id, name, pay) VALUES (1, 'Tarquin', 1), (7, NULL, 2), (8, 'Tarquin', 950000), (9, REPEAT('x', 40), -99999999)
-- Upserts and REPLACE
INSERT INTO stock (code, qty) VALUES ('KESTREL', 3) ON DUPLICATE KEY UPDATE qty = qty + VALUES(qty)
INSERT INTO stock (code, qty) VALUES ('Kestrel', 3) AS new ON DUPLICATE KEY UPDATE hits = stock.hits + 1, label = new.code
INSERT INTO stock (code, label) VALUES ('Kestrel', 'one') ON DUPLICATE KEY UPDATE label = VALUES(label)
INSERT INTO stock (code, hits) VALUES ('Kestrel', 4) ON DUPLICATE KEY UPDATE hits = hits + VALUES(hits), qty = hits + VALUES(hits)
error: INSERT INTO stock (code) VALUES ('Kestrel') ON DUPLICATE KEY UPDATE hits = 500
error: INSERT INTO stock (code) VALUES ('Kestrel') ON DUPLICATE KEY UPDATE code = 'Lapwing'
INSERT INTO dept (id, name, budget) VALUES (10, 'Tarquin', 1), (40, 'Tarquin', 2), (40, 'x', 3), (50, 'Ropewalk', 4) ON DUPLICATE KEY UPDATE budget = budget + VALUES(budget)
INSERT INTO dept (id, name, budget) SELECT dept, MIN(name), SUM(pay) FROM emp WHERE dept IS NOT NULL GROUP BY dept ON DUPLICATE KEY UPDATE budget = VALUES(budget)
REPLACE INTO stock VALUES (1, 'Tarquin', 1, 1, NULL)
REPLACE INTO stock VALUES (1, 'Lapwing', 1, 1, NULL)
REPLACE INTO visit VALUES (1, 'Osprey', '2024-03-31 01:30:00', '2001-01-01 00:00:00'), (3, 'Tarquin', NULL, '2001-01-01 00:00:00')
-- UPDATE
UPDATE emp SET pay = 10, name = 'Tarquin' WHERE dept = 10
UPDATE emp SET pay = pay * 1.1, rate = pay WHERE name LIKE '%o%'
error: UPDATE emp SET pay = pay * 150
UPDATE emp SET pay = 950000 WHERE id = 99
error: UPDATE emp SET pay = 950000 WHERE id = 1
UPDATE emp SET name = NULL WHERE id = 99
error: UPDATE emp SET pay = pay / 0
UPDATE emp SET grade = DEFAULT, name = CASE id WHEN 1 THEN 'Tarquin' ELSE name END
UPDATE emp SET pay = 1 ORDER BY pay DESC, id LIMIT 2
UPDATE emp SET pay = (SELECT budget FROM dept WHERE id = emp.dept)
mysql error: UPDATE emp SET pay = (SELECT MAX(pay) FROM emp)
UPDATE emp SET pay = 0 WHERE id IN (SELECT boss FROM (SELECT boss FROM emp) x)
UPDATE IGNORE emp SET pay = pay * 150
UPDATE stock SET hits = hits + 1, qty = hits * 2
error: UPDATE stock SET hits = hits + 106
UPDATE stock SET hits = CASE WHEN qty > 5 THEN 1 ELSE 2 END
UPDATE log SET amount = amount + 1 WHERE what = 'merlin'
UPDATE visit SET id = id + 10, seen = seen
UPDATE visit SET who = 'Osprey' WHERE id = 1
UPDATE emp e JOIN dept d ON d.id = e.dept SET e.pay = e.pay + d.budget, d.opened = '2000-01-01' WHERE d.name = 'Ropewalk'
UPDATE emp e JOIN dept d ON d.id = e.dept SET e.name = 'Tarquin' WHERE d.name = 'Ropewalk'
UPDATE note n JOIN emp e ON e.id = n.emp SET n.n = n.n + 1 WHERE e.pay > 1000
UPDATE dept d LEFT JOIN emp e ON e.dept = d.id AND e.id = 1 SET e.pay = 5, d.budget = 6
-- DELETE
DELETE FROM emp WHERE name LIKE '%lse%'
error: DELETE FROM emp WHERE id IN (3, 4)
DELETE FROM emp WHERE id > 2 ORDER BY id DESC
DELETE FROM emp WHERE pay < 5000 ORDER BY pay LIMIT 1
DELETE FROM log WHERE what = 'Merlin' LIMIT 1
DELETE FROM dept WHERE NOT EXISTS (SELECT 1 FROM emp WHERE dept = dept.id)
DELETE FROM note WHERE n IN (SELECT pay FROM emp)
DELETE n FROM note n JOIN emp e ON e.id = n.emp WHERE e.name = 'Zanzibar'
DELETE n, s FROM note n, stock s WHERE n.n = s.qty
DELETE FROM stock
-- Through views of emp
UPDATE rich AS emp SET money = money + 1, who = CONCAT(who, money) WHERE nr > 1
UPDATE rich AS emp SET money = 7
UPDATE team AS emp SET name = 'Tarquin' WHERE dept = 'Ropewalk'
DELETE FROM rich AS emp WHERE nr = 4 OR nr = 5
INSERT INTO rich /* emp */ VALUES ('Tarquin', 7, 1)
-- Upserts that the server finishes, and those that read their SELECT
INSERT INTO dept (id, name, opened) VALUES (10, 'Quayside', '2001-02-03'), (20, 'Tarquin', NULL), (40, 'x', NULL) ON DUPLICATE KEY UPDATE name = VALUES(name), opened = VALUES(opened)
INSERT INTO stock (code, qty) SELECT * FROM (SELECT 'Kestrel' AS c, 4 AS q) s ON DUPLICATE KEY UPDATE qty = qty + s.q
INSERT INTO stock (code, hits) SELECT CONCAT('Lap', 'wing'), n FROM note WHERE id = 2 ON DUPLICATE KEY UPDATE hits = hits + note.n
INSERT INTO log VALUES ('x', (SELECT MAX(amount) + 1 FROM log l))
mysql error: INSERT INTO log VALUES ('x', (SELECT MAX(amount) + 1 FROM log))
INSERT INTO stock (id, code, hits, label) VALUES (9, 'Kestrel', 4, 'n') AS new ON DUPLICATE KEY UPDATE label = IF(new.hits > stock.hits, new.label, stock.label), hits = GREATEST(stock.hits, new.hits)
INSERT INTO stock (id, code, qty) VALUES (8, 'Kestrel', 4), (9, 'Lapwing', 7) ON DUPLICATE KEY UPDATE hits = IF(qty <> VALUES(qty), hits + 1, hits), qty = VALUES(qty)
INSERT INTO stock (id, code, hits) VALUES (9, 'Kestrel', 4) ON DUPLICATE KEY UPDATE qty = qty + hits, hits = VALUES(hits)
INSERT INTO stock (id, code) VALUES (9, 'Kestrel') ON DUPLICATE KEY UPDATE qty = qty + hits, hits = DEFAULT
INSERT INTO note (id, n) SELECT id + 20, size FROM note WHERE size IS NOT NULL AND emp IN (SELECT id FROM emp)
UPDATE stock s JOIN note n ON n.id = s.id SET s.qty = s.qty + 1, s.hits = n.size
INSERT INTO log SELECT GROUP_CONCAT(tag ORDER BY id SEPARATOR 'Tarquin'), 1 FROM note WHERE id < 3
