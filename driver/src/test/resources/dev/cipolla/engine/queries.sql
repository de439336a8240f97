-- Filters, order and limits
SELECT * FROM emp WHERE name = 'xenophon'
SELECT id FROM emp WHERE name <> 'Wolsey' AND NOT (pay < 1000 OR pay IS NULL)
SELECT id FROM emp WHERE pay BETWEEN 800.001 AND 4500.5 OR hired NOT BETWEEN '2019-01-01' AND '2021-01-01'
SELECT id FROM emp WHERE name > 'W' AND name <= 'yarrowby'
SELECT id FROM emp WHERE NOT (name >= 'Wolsey')
SELECT id FROM emp WHERE name LIKE '%ANZI%' OR name LIKE 'y_r%'
SELECT id FROM emp WHERE name NOT LIKE '%anzi%'
SELECT id FROM emp WHERE pay IN (800, 4500.50, 1.234, NULL) OR id NOT IN (1, 2, 3, 4, 5)
SELECT id FROM emp WHERE pay <=> NULL OR dept <=> 20
SELECT id FROM emp WHERE boss AND rate
SELECT id FROM emp WHERE grade > 'low' OR grade = 3
SELECT id FROM emp WHERE (dept, pay) IN ((10, 9000), (20, 800)) OR (dept, id) > (20, 3)
SELECT id FROM emp WHERE hired > CURDATE() - INTERVAL 100 YEAR AND pay > 100 * 8
SELECT id FROM emp WHERE 'Zanzibar' IS NULL OR name = 'Zanzibar'
SELECT id FROM emp WHERE boss < id AND dept > boss
SELECT id, name FROM emp ORDER BY pay DESC, id LIMIT 2, 3
SELECT id, pay * 2 AS twice FROM emp ORDER BY twice, 1 DESC LIMIT 4
SELECT name FROM emp ORDER BY name LIMIT 2
SELECT id FROM emp ORDER BY grade, hired DESC, id
SELECT id FROM emp LIMIT 0
SELECT id, 'k' AS k FROM emp ORDER BY k, id
SELECT pay / 7, pay / 7 * 7, -pay, pay > 1000, id + 1, NULL, 'text', 2.50 FROM emp
SELECT SOUNDEX(n.tag), INET_NTOA(n.n), n.f, n.size, n.n / 7 FROM note n JOIN emp e ON e.id = n.emp
SELECT n.id FROM note n JOIN emp e ON e.id = n.emp ORDER BY n.size, n.f, n.id
-- Joins
SELECT * FROM emp e JOIN dept d ON d.id = e.dept WHERE d.name = 'quayside'
SELECT e.id, n.id FROM emp e JOIN note n ON n.n = e.pay
SELECT e.id, n.id FROM emp e, note n WHERE n.tag = e.name
SELECT e.id, n.id FROM emp e JOIN note n ON n.n < e.pay AND n.id > 1
SELECT e.id, n.id FROM emp e JOIN note n ON e.pay BETWEEN n.n AND n.n + 5000
SELECT d.name, e.name FROM dept d LEFT JOIN emp e ON e.dept = d.id AND e.pay > 1000
SELECT d.name, e.name FROM dept d LEFT JOIN emp e ON e.dept = d.id AND d.budget > e.pay WHERE e.id IS NULL OR e.id > 1
SELECT d.name, e.name FROM emp e RIGHT JOIN dept d ON e.dept = d.id AND e.name LIKE '%o%'
SELECT * FROM emp JOIN dept USING (id)
SELECT * FROM note RIGHT JOIN emp USING (id)
SELECT * FROM (SELECT id AS dept, budget FROM dept) d NATURAL LEFT JOIN emp
SELECT d.id, x.one, x.twice, x.pay FROM dept d LEFT JOIN (SELECT dept, 1 AS one, COALESCE(pay, 0) * 2 AS twice, pay FROM emp) x ON x.dept = d.id
SELECT d.id, e.id, b.name FROM dept d LEFT JOIN (emp e JOIN emp b ON b.id = e.boss) ON e.dept = d.id
SELECT COUNT(*) FROM emp, dept, note
SELECT e.id, d.id FROM emp e, dept d WHERE (e.dept = d.id AND e.pay > 5000) OR (e.dept = d.id AND d.budget < 2000)
SELECT d.id, top.name FROM dept d, LATERAL (SELECT name FROM emp WHERE dept = d.id ORDER BY pay DESC, id LIMIT 1) top
SELECT d.id, top.n FROM dept d LEFT JOIN LATERAL (SELECT id AS n FROM emp WHERE pay > d.budget) top ON TRUE
SELECT * FROM team WHERE yearly > 50000 AND dept = 'Quayside'
SELECT t.name, n.tag FROM team t LEFT JOIN note n ON n.emp = t.id ORDER BY t.id, n.id
SELECT e.id, n.id FROM (SELECT * FROM emp ORDER BY pay DESC, id LIMIT 3) e JOIN note n ON n.emp = e.id ORDER BY e.pay, n.id
-- Groups
SELECT COUNT(*), COUNT(pay), SUM(pay), AVG(pay), MIN(pay), MAX(hired), MIN(name), MAX(grade), COUNT(DISTINCT pay) FROM emp
SELECT COUNT(*), SUM(pay), MIN(pay), 1 FROM emp WHERE id > 99
SELECT dept, COUNT(*), MIN(pay), MAX(pay) - MIN(pay) FROM emp GROUP BY dept
SELECT dept, COUNT(*) AS n FROM emp GROUP BY dept HAVING n > 1 AND MAX(pay) > 5000
SELECT dept, AVG(pay) AS mean FROM emp GROUP BY 1 HAVING SUM(pay) > 0 ORDER BY mean DESC
SELECT d.name, d.budget, COUNT(e.id) FROM dept d LEFT JOIN emp e ON e.dept = d.id GROUP BY d.id ORDER BY COUNT(e.id), d.name
SELECT YEAR(hired) AS y, COUNT(*), SUM(pay / 7) FROM emp GROUP BY y
SELECT grade, COUNT(*) FROM emp GROUP BY grade ORDER BY grade
SELECT UPPER(n.tag), MAX(e.pay), SUM(n.n), AVG(n.n) FROM note n JOIN emp e ON e.id = n.emp GROUP BY UPPER(n.tag)
SELECT dept, grade, SUM(pay), GROUPING(dept), GROUPING(dept, grade) FROM emp GROUP BY dept, grade WITH ROLLUP
SELECT IFNULL(dept, -1) AS d, COUNT(*) FROM emp GROUP BY dept WITH ROLLUP HAVING COUNT(*) > 1
SELECT dept, GROUP_CONCAT(name ORDER BY pay DESC, id SEPARATOR '; '), GROUP_CONCAT(DISTINCT hired) FROM emp GROUP BY dept
SELECT SUM(CASE WHEN name = 'Wolsey' THEN 1 ELSE 0 END), SUM(DISTINCT pay), COUNT(DISTINCT dept, grade) FROM emp
SELECT DISTINCT dept, grade FROM emp
SELECT DISTINCT pay + 1, 'k' FROM emp ORDER BY 1 LIMIT 3
SELECT DISTINCT COUNT(*) FROM emp GROUP BY dept
SELECT MAX(n) FROM (SELECT COUNT(*) AS n FROM emp GROUP BY dept) x
SELECT COUNT(*) FROM (SELECT MAX(pay) FROM emp) x
SELECT 1 FROM emp HAVING COUNT(*) > 1
SELECT x.dept, d.name FROM (SELECT dept, MAX(pay) AS top FROM emp GROUP BY dept) x JOIN dept d ON d.id = x.dept WHERE x.top > 5000
-- Subqueries
SELECT id FROM emp WHERE pay = (SELECT MAX(pay) FROM emp)
SELECT id FROM emp e WHERE pay > (SELECT AVG(pay) FROM emp WHERE dept = e.dept)
SELECT id, (SELECT name FROM dept WHERE id = e.dept), (SELECT COUNT(*) FROM emp x WHERE x.pay < e.pay) FROM emp e
SELECT id FROM dept d WHERE EXISTS (SELECT 1 FROM emp WHERE dept = d.id AND pay > d.budget)
SELECT id FROM dept WHERE id NOT IN (SELECT dept FROM emp)
SELECT id, id IN (SELECT dept FROM emp), budget > ALL (SELECT pay FROM emp WHERE pay IS NOT NULL), budget < ANY (SELECT pay FROM emp) FROM dept
SELECT id FROM emp WHERE (dept, pay) IN (SELECT dept, MAX(pay) FROM emp GROUP BY dept)
SELECT id, (dept, boss) NOT IN (SELECT dept, boss FROM emp WHERE id > 4 OR id = 1) FROM emp
SELECT id FROM emp WHERE (dept, pay) = (SELECT dept, pay FROM emp WHERE id = 4)
SELECT id FROM note WHERE tag IN (SELECT name FROM emp) OR n IN (SELECT pay FROM emp)
SELECT id FROM note WHERE 'Wolsey' IN (SELECT name FROM emp)
SELECT id FROM emp WHERE name IN (SELECT 'Zanzibar' FROM note)
SELECT e.id FROM emp e JOIN (SELECT 'Zanzibar' AS who) w ON w.who = e.name
SELECT (SELECT COUNT(*) FROM emp), EXISTS (SELECT * FROM dept WHERE name LIKE 'Rope%')
SELECT dept, (SELECT name FROM dept WHERE id = dept), COUNT(*) FROM emp GROUP BY dept
SELECT id FROM dept d WHERE EXISTS (SELECT 1 FROM emp e WHERE e.dept = d.id AND EXISTS (SELECT 1 FROM note n WHERE n.emp = e.id AND n.n > d.budget))
SELECT id, (SELECT name FROM emp x WHERE x.boss = e.id ORDER BY pay DESC LIMIT 1) FROM emp e
SELECT id, (SELECT e.pay + 1) FROM emp e
SELECT dept FROM emp GROUP BY dept HAVING SUM(pay) > (SELECT MIN(budget) FROM dept)
-- Sets, common table expressions and windows
SELECT name FROM emp UNION SELECT name FROM dept UNION SELECT 'Zanzibar' ORDER BY 1
SELECT pay FROM emp UNION ALL SELECT n FROM note
(SELECT id FROM emp ORDER BY pay DESC, id LIMIT 2) UNION ALL (SELECT id FROM dept ORDER BY name LIMIT 1) ORDER BY id
SELECT dept FROM emp INTERSECT SELECT id FROM dept
SELECT dept FROM emp EXCEPT ALL SELECT id FROM dept
SELECT * FROM (SELECT id, name FROM emp UNION ALL SELECT id, name FROM dept) u WHERE name = 'Saltings' OR id = 2
WITH rich AS (SELECT * FROM emp WHERE pay > 1000) SELECT a.id, b.id FROM rich a JOIN rich b ON b.boss = a.id
WITH RECURSIVE chain (id, name, depth) AS (SELECT id, name, 0 FROM emp WHERE boss IS NULL UNION ALL SELECT e.id, e.name, depth + 1 FROM emp e JOIN chain c ON e.boss = c.id) SELECT * FROM chain
WITH RECURSIVE n (i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 7) SELECT i, name FROM n LEFT JOIN emp ON id = i
SELECT id, ROW_NUMBER() OVER w, RANK() OVER (ORDER BY pay), DENSE_RANK() OVER (ORDER BY pay DESC), NTILE(4) OVER w FROM emp WINDOW w AS (ORDER BY pay, id)
SELECT id, SUM(pay) OVER (PARTITION BY dept), AVG(pay) OVER (ORDER BY pay), COUNT(*) OVER (), PERCENT_RANK() OVER (ORDER BY hired), CUME_DIST() OVER (ORDER BY hired) FROM emp
SELECT id, LAG(name) OVER w, LEAD(pay, 2, 0) OVER w, FIRST_VALUE(hired) OVER w, NTH_VALUE(pay, 2) OVER w FROM emp WINDOW w AS (ORDER BY id)
SELECT id, SUM(pay) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING), MAX(pay) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING) FROM emp
SELECT id, COUNT(*) OVER (ORDER BY pay DESC RANGE BETWEEN 4000 PRECEDING AND CURRENT ROW), COUNT(*) OVER (ORDER BY hired RANGE INTERVAL 2 MONTH PRECEDING) FROM emp
SELECT dept, SUM(pay), RANK() OVER (ORDER BY SUM(pay) DESC), SUM(SUM(pay)) OVER () FROM emp GROUP BY dept
-- The database's own errors
error: SELECT nothing FROM emp
error: SELECT id FROM emp, dept
error: SELECT * FROM emp, nowhere
error: SELECT name, COUNT(*) FROM emp
error: SELECT name FROM emp GROUP BY dept
error: SELECT id FROM emp WHERE COUNT(*) > 1
error: SELECT (SELECT pay FROM emp) FROM dept
error: SELECT id FROM emp WHERE id IN (SELECT id, name FROM dept)
error: SELECT id FROM emp UNION SELECT id, name FROM dept
error: SELECT DISTINCT dept FROM emp ORDER BY pay
error: SELECT * FROM (SELECT id, id FROM emp) x
error: SELECT dept FROM emp GROUP BY dept HAVING pay > 1
error: SELECT id FROM emp ORDER BY 3
-- Digits and types through temporary tables
SELECT x.a * 3 FROM (SELECT pay / 7 AS a FROM emp) x
SELECT x.a * 3 FROM (SELECT pay / 7 AS a FROM emp LIMIT 100) x
SELECT x.a * 3 FROM (SELECT DISTINCT pay / 7 AS a FROM emp) x
SELECT x.a * 3 FROM (SELECT AVG(pay) AS a FROM emp GROUP BY dept) x
SELECT YEAR(hired) AS y, MONTH(hired) AS m, COUNT(*) FROM emp GROUP BY y, m WITH ROLLUP
SELECT y, COUNT(*) FROM (SELECT EXTRACT(YEAR FROM hired) AS y FROM emp) x GROUP BY y
-- Locking reads, and constants of other types
SELECT e.id FROM emp e JOIN note n ON n.n = e.pay FOR UPDATE
SELECT id FROM emp WHERE pay > (SELECT AVG(pay) FROM emp) FOR SHARE
SELECT id FROM emp WHERE name = 0 AND pay = '4500.50' OR hired = 20200115 OR BINARY name = 'vane'
SELECT id AS x, (SELECT COUNT(*) FROM note WHERE emp = x) AS n FROM emp
SELECT pay * 2 AS twice, (SELECT twice + 1) AS more, EXISTS (SELECT 1 FROM dept WHERE budget < twice) AS e FROM emp
SELECT id + 1 AS dept, (SELECT name FROM dept d WHERE d.id = dept) AS n FROM emp
SELECT n.id FROM note n JOIN emp e ON e.id = n.emp WHERE WEIGHT_STRING(tag) > x'1c60' OR name LIKE 'X%'
SELECT n.id FROM note n JOIN emp e ON e.id = n.emp WHERE NOT (JSON_CONTAINS(JSON_ARRAY(n), '3') OR name LIKE 'X%')
SELECT n.id, IF(WEIGHT_STRING(tag) > x'1c60', name, 'x') AS v, WEIGHT_STRING(tag) IS NULL AS w FROM note n JOIN emp e ON e.id = n.emp
SELECT id FROM emp WHERE CASE WHEN id = 99 THEN (SELECT name FROM emp) ELSE 'x' END = name
SELECT dept, CASE WHEN (SELECT COUNT(*) FROM emp i WHERE i.dept = o.dept) = 1 THEN (SELECT name FROM emp i WHERE i.dept = o.dept) END AS n FROM emp o
SELECT COALESCE(name, (SELECT tag FROM note)) AS v FROM emp
WITH p AS (SELECT 'Zanzibar' q FROM note LIMIT 1) SELECT id FROM emp WHERE name = (SELECT q FROM p) AND EXISTS (SELECT 1 FROM note, p WHERE tag <> q)
SELECT CAST(SOUNDEX(tag) AS CHAR) s, SUM(pay) FROM note n JOIN emp e ON e.id = n.emp GROUP BY s
SELECT CAST(JSON_LENGTH(JSON_ARRAY(tag)) AS SIGNED) s, SUM(pay) FROM note n JOIN emp e ON e.id = n.emp GROUP BY s
SELECT s, SUM(pay) FROM (SELECT emp, CAST(SOUNDEX(tag) AS CHAR(9)) s FROM note) n JOIN emp e ON e.id = n.emp GROUP BY s
SELECT CONCAT(name, CAST(SOUNDEX(tag) AS CHAR(9))) x FROM note n JOIN emp e ON e.id = n.emp
SELECT DISTINCT CAST(WEIGHT_STRING(tag) AS BINARY) b, CAST(JSON_EXTRACT(JSON_ARRAY(f), '$[0]') AS DECIMAL(12,1)) d, CAST(JSON_LENGTH(JSON_ARRAY(tag)) AS UNSIGNED) u FROM note n JOIN emp e ON e.id = n.emp
