CREATE TABLE dept (id INT PRIMARY KEY, name VARCHAR(30) NOT NULL UNIQUE, budget DECIMAL(10,2), opened DATE)
CREATE TABLE emp (id INT PRIMARY KEY, dept INT, boss INT, name VARCHAR(30) NOT NULL, pay DECIMAL(8,2) CHECK (pay < 900000), hired DATE, grade ENUM('low','mid','high') NOT NULL DEFAULT 'mid', rate DOUBLE, KEY (pay), FOREIGN KEY (dept) REFERENCES dept (id), FOREIGN KEY (boss) REFERENCES emp (id))
CREATE TABLE note (id INT AUTO_INCREMENT PRIMARY KEY, emp INT, tag VARCHAR(20), n INT NOT NULL DEFAULT 0, f FLOAT, size ENUM('s','m','l'))
CREATE TABLE stock (id INT AUTO_INCREMENT PRIMARY KEY, code VARCHAR(12) NOT NULL UNIQUE, qty INT NOT NULL DEFAULT 0, hits INT NOT NULL DEFAULT 0, label VARCHAR(20), CHECK (qty >= hits - 100))
CREATE TABLE log (what VARCHAR(20), amount INT)
CREATE TABLE visit (id INT PRIMARY KEY, who VARCHAR(20), at TIMESTAMP NULL, seen TIMESTAMP NOT NULL DEFAULT '2001-01-01 00:00:00' ON UPDATE CURRENT_TIMESTAMP)
INSERT INTO dept VALUES (10, 'Quayside', 50000, '2001-02-03'), (20, 'Ropewalk', 1200.5, '2010-12-31'), (30, 'Saltings', NULL, NULL)
INSERT INTO emp VALUES (1, 10, NULL, 'Zanzibar', 9000, '2020-01-15', 'high', 1.5), (2, 10, 1, 'yarrowby', 4500.5, '2018-06-01', 'mid', -0.25), (3, 20, 1, 'Xénophon', 800, '2022-11-30', 'low', NULL), (4, 20, 3, 'Wolsey', 4500.5, NULL, 'mid', 1e10), (5, NULL, 2, 'Vane', NULL, '2020-01-15', 'low', 0), (6, 10, 2, 'Ulm', -20.75, '2020-02-29', 'high', 2)
INSERT INTO note (emp, tag, n, f, size) VALUES (1, 'a', 800, 1.1, 'l'), (1, 'b', 3, 16777216, 's'), (3, 'a', 9000, NULL, 'm'), (NULL, NULL, 0, 0, NULL), (9, 'Ulm', 7, 2.5, 's')
INSERT INTO stock (code, qty, label) VALUES ('Kestrel', 5, 'one'), ('Lapwing', 7, NULL)
INSERT INTO log VALUES ('Merlin', 1), ('Merlin', 1), ('Nightjar', 2)
INSERT INTO visit (id, who, at) VALUES (1, 'Osprey', '2024-03-31 01:30:00'), (2, 'Petrel', NULL)
CREATE VIEW team AS SELECT e.id, e.name, e.pay * 12 AS yearly, d.name AS dept FROM emp e JOIN dept d ON d.id = e.dept
CREATE VIEW rich (who, nr, money) AS SELECT name, id, pay FROM emp WHERE pay > 1000
