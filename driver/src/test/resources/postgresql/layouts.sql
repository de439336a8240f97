-- policy: tables:
-- policy:   staff: {name: [sealed-eq], mail: [eq], pay: [buckets(100), sum], born: [buckets(1 month)], seen: [buckets(1 day)], visits: [sum], came: [order(1 hour)]}
CREATE TABLE staff (id int PRIMARY KEY, name text, mail text UNIQUE, pay numeric(10,2), born date, seen timestamptz, visits int, came timestamptz DEFAULT '2024-05-05 10:30+02')
INSERT INTO staff VALUES (1, 'Quillfeather', 'q@corp.test', 73519, '1980-01-01', '2024-01-01 23:00-05', 1), (2, 'Bo', NULL, 150, '1990-01-01', '2020-01-01 10:00Z', 2)
SELECT name, sum(pay), sum(visits) FROM staff WHERE pay BETWEEN 100 AND 200 OR born < '1980-01-02' GROUP BY name
SELECT sum(visits), avg(pay) FROM staff WHERE seen > '2024-01-02 03:00Z' AND name <> 'x'
SELECT id FROM staff WHERE seen < '2024-01-02 14:00+09' AND seen >= DATE '2020-01-01'
UPDATE staff SET visits = visits + 1, pay = pay + 1 WHERE name = 'Bo' RETURNING *
INSERT INTO staff (id, mail, pay) VALUES (3, 'q@corp.test', 5) ON CONFLICT (mail) DO UPDATE SET pay = excluded.pay RETURNING id, pay
SELECT * FROM staff WHERE pay < 10
SELECT id FROM staff WHERE seen < '2024-01-03 00:00Z' AND seen > '-infinity' AND came < 'infinity'
SELECT id FROM staff WHERE seen >= '2024-01-02 04:00Z' AND seen < '2024-01-02 04:00:00.000001Z'
SELECT id FROM staff WHERE came BETWEEN '2024-05-05 08:29Z' AND '2024-05-05 08:31Z' ORDER BY came, id
SELECT id FROM staff WHERE came > '2024-05-05 08:31Z' OR came < '2024-05-05 08:00Z' OR seen < '-infinity'
