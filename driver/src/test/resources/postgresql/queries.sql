-- policy: tables:
-- policy:   staff: {"*": ONIONS, team: plain, tags: plain, mood: plain, note: plain}
CREATE TYPE mood AS ENUM ('low', 'high')
CREATE TABLE teams (id serial PRIMARY KEY, title text, bonus integer, budget numeric, founded date)
CREATE TABLE staff (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, team integer REFERENCES teams, name text NOT NULL, mail varchar(40), pay numeric(9,2), age integer, hired date, remote boolean, seen timestamptz, tags text[], mood mood, note varchar(20))
INSERT INTO teams (title, bonus, budget, founded) VALUES ('north', 7, 1.50, '2001-01-01'), ('south', 2, 'NaN', 'infinity'), ('east', NULL, NULL, NULL)
INSERT INTO staff (team, name, mail, pay, age, hired, remote, seen, tags, mood, note) VALUES (1, 'Quillfeather', 'q@corp.test', 73519.25, 41, '2021-03-04', true, '2024-05-01 23:30+02', '{a,b}', 'low', 'x'), (1, 'Marrowby', 'm@corp.test', 4100, 29, NULL, false, NULL, '{}', 'high', 'y'), (2, 'Oakhollow ', NULL, NULL, 29, '2019-11-30', NULL, '1969-07-20 20:17:40Z', NULL, NULL, NULL), (2, 'émile', 'e@corp.test', 4100, NULL, '2019-01-31', true, '2030-01-01Z', '{b}', 'low', 'x'), (NULL, 'Zed', '', -3.5, 63, '2021-12-31', false, '2024-05-01 21:30Z', '{c}', 'high', 'z')
SELECT * FROM staff ORDER BY id
TABLE staff
SELECT s.*, t.* FROM staff s LEFT JOIN teams t ON t.id = s.team ORDER BY s.id
SELECT name FROM public.staff ORDER BY name
SELECT name FROM "staff" WHERE "name" = $tag$Quillfeather$tag$ OR NAME = E'Marrow\142y' OR name = U&'\00e9mile'
SELECT name, pay FROM staff ORDER BY pay DESC, id
SELECT name, pay FROM staff ORDER BY pay NULLS FIRST, id LIMIT 3
SELECT name FROM staff ORDER BY age DESC NULLS LAST, id OFFSET 1 LIMIT 1 + 1
SELECT name FROM staff ORDER BY hired, id OFFSET 1 ROW FETCH FIRST 2 ROWS ONLY
SELECT name FROM staff ORDER BY name LIMIT ALL
SELECT name FROM staff ORDER BY name LIMIT NULL
error: SELECT name FROM staff ORDER BY name LIMIT -1
SELECT id FROM staff WHERE name = 'Oakhollow'
SELECT id FROM staff WHERE name = 'quillfeather'
SELECT id FROM staff WHERE name > 'Marrowby' AND name <= 'émile'
SELECT id FROM staff WHERE pay BETWEEN 4100 AND 73519.249
SELECT id FROM staff WHERE pay NOT BETWEEN SYMMETRIC 5000 AND '0'
SELECT id FROM staff WHERE age IN (29, '41') OR age NOT IN (63, NULL)
SELECT id FROM staff WHERE age IN ('29', 2.5)
SELECT id FROM staff WHERE age > 28.5 AND age < 1e2 AND age <> 41::float8
SELECT id FROM staff WHERE age=-1 OR pay<-1 OR age != 29
SELECT id FROM staff WHERE remote
SELECT id FROM staff WHERE NOT remote OR remote IS UNKNOWN
SELECT id, remote IS NOT TRUE, pay ISNULL, age NOTNULL, age IS DISTINCT FROM 29, age = 29 IS NULL, remote = 'yes' FROM staff
SELECT id FROM staff WHERE mail IS NOT DISTINCT FROM NULL
SELECT id FROM staff WHERE (age, pay) = (29, 4100) OR (age, id) > (41, 1)
SELECT id FROM staff WHERE hired >= '2021-01-01' AND hired < DATE '2021-12-31'
SELECT id FROM staff WHERE hired < TIMESTAMP '2019-11-30 00:00:01' OR hired > 'infinity' OR hired = timestamptz '2021-03-04'
SELECT id FROM staff WHERE seen = '2024-05-01 17:30-04' OR seen < '1970-01-01'
SELECT id FROM staff WHERE seen > now() - interval '100 years' AND hired < current_date
SELECT id FROM staff WHERE name LIKE '%feather' OR name LIKE 'Ma_r%' OR name ~~ 'Z%'
SELECT id FROM staff WHERE name ILIKE '%QUILLFEATHER%' OR name NOT ILIKE 'ÉM%'
SELECT id FROM staff WHERE name LIKE 'Quillfeather!%' ESCAPE '!' OR name LIKE ANY (ARRAY['Mar%', 'Z%'])
SELECT id, name ~ '^[A-Z][a-z]+$', mail !~* 'CORP\.(test|org)' FROM staff
SELECT id FROM staff WHERE mail = ANY (ARRAY['q@corp.test', 'x']) OR age <> ALL ('{29,41}') OR age > ANY ('{60,70}'::int[])
SELECT id FROM staff WHERE mail::text = ANY ((ARRAY['m@corp.test'::character varying])::text[])
SELECT name FROM staff WHERE 'b' = ANY (tags) AND mood = 'low' AND tags[1] = 'a' AND tags && ARRAY['a']
SELECT name, tags, mood, array_length(tags, 1) FROM staff WHERE pay > 0
SELECT DISTINCT age FROM staff
SELECT DISTINCT pay, remote FROM staff ORDER BY 1, 2
SELECT DISTINCT ON (team) team, name FROM staff ORDER BY team, pay DESC, id
SELECT DISTINCT ON (age) age, name AS select FROM staff ORDER BY age DESC, name LIMIT 3
SELECT * FROM (SELECT DISTINCT ON (1) remote, id FROM staff ORDER BY 1, 2) d WHERE id > 1
error: SELECT DISTINCT ON (team) name FROM staff ORDER BY name
SELECT count(*), count(pay), count(DISTINCT age), sum(pay), sum(age), avg(pay), avg(age), min(name), max(mail), min(hired), max(seen), max(pay), min(age) FROM staff
SELECT count(*), sum(pay), max(name), array_agg(age), string_agg(name, ',') FROM staff WHERE age > 100
SELECT team, count(*) FILTER (WHERE remote), sum(pay) FILTER (WHERE age < 40), bool_and(remote), bool_or(age > 30), every(pay > 0) FROM staff GROUP BY team ORDER BY team
SELECT string_agg(name, ', ' ORDER BY pay DESC, id), string_agg(DISTINCT mail, ';'), array_agg(name ORDER BY id), array_agg(DISTINCT age), jsonb_agg(hired ORDER BY id), json_agg(pay ORDER BY id) FROM staff
SELECT stddev(pay), stddev_pop(age), variance(age), var_pop(pay), round(avg(pay), 2) FROM staff
SELECT age, count(*), max(pay) FROM staff GROUP BY age HAVING count(*) > 1 OR max(pay) < 0 ORDER BY 1
SELECT extract(year FROM hired) AS y, count(*) FROM staff GROUP BY y ORDER BY y
SELECT s.id, s.name, s.tags, count(t.id) FROM staff s JOIN teams t ON t.id >= s.team GROUP BY s.id
SELECT mood, tags, count(*) FROM staff GROUP BY mood, tags
SELECT remote, age, grouping(age), sum(pay) FROM staff GROUP BY ROLLUP (remote, age)
SELECT age, count(*) FROM staff WHERE age > 100 GROUP BY ROLLUP (age)
error: SELECT name FROM staff WHERE name = 'Zed' GROUP BY age
error: SELECT age FROM staff GROUP BY age HAVING pay > 0
SELECT id, rank() OVER (ORDER BY pay DESC), row_number() OVER w, sum(pay) OVER w, lag(name) OVER w, ntile(2) OVER w, count(*) FILTER (WHERE remote) OVER () FROM staff WINDOW w AS (PARTITION BY team ORDER BY id)
SELECT id, avg(age) OVER (ORDER BY hired, id ROWS BETWEEN 1 PRECEDING AND CURRENT ROW), count(*) OVER (ORDER BY age RANGE BETWEEN 12 PRECEDING AND 1 FOLLOWING), percent_rank() OVER (ORDER BY age) FROM staff
SELECT name FROM staff WHERE pay > (SELECT avg(pay) FROM staff)
SELECT name, (SELECT title FROM teams WHERE id = team), (SELECT max(pay) FROM staff o WHERE o.team = s.team), EXISTS (SELECT 1 FROM staff WHERE age > s.age) FROM staff s
SELECT title FROM teams t WHERE NOT EXISTS (SELECT * FROM staff WHERE team = t.id AND pay > 5000)
SELECT name FROM staff WHERE age IN (SELECT bonus + 22 FROM teams) OR pay >= ALL (SELECT pay FROM staff WHERE pay IS NOT NULL)
error: SELECT (SELECT name FROM staff) FROM teams
SELECT a.name, b.name FROM staff a JOIN staff b ON a.pay = b.pay AND a.id < b.id
SELECT name, title, budget, founded, tags FROM staff s RIGHT JOIN teams t ON t.bonus * 100 < s.pay AND s.team = t.id
SELECT t.title, best.name FROM teams t, LATERAL (SELECT name FROM staff WHERE team = t.id ORDER BY pay DESC, id LIMIT 1) best
SELECT name FROM staff UNION SELECT title FROM teams UNION ALL SELECT 'x' ORDER BY 1
SELECT age FROM staff EXCEPT SELECT bonus + 22 FROM teams
SELECT pay FROM staff INTERSECT SELECT 4100::numeric(9,2)
SELECT v.*, name FROM staff JOIN (VALUES (29, 'young'), (63, 'old')) v (years) ON years = age
WITH rich AS MATERIALIZED (SELECT * FROM staff WHERE pay > 0) SELECT id, name FROM rich
WITH RECURSIVE n (i) AS (SELECT min(age) FROM staff UNION ALL SELECT i + 10 FROM n WHERE i < 60) SELECT * FROM n
SELECT g, count(id) FROM generate_series(20, 60, 20) g LEFT JOIN staff ON age BETWEEN g AND g + 19 GROUP BY g
SELECT d::date, name FROM staff, generate_series(hired, hired + 1, '1 day') AS days (d)
SELECT name, tag FROM staff, unnest(tags) tag WHERE pay > 0
SELECT * FROM (SELECT 1, 2, name FROM staff) d
SELECT name FROM staff WHERE age = 29 ORDER BY id FOR UPDATE
SELECT name FROM staff WHERE pay > 0 ORDER BY id LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED
SELECT name, title FROM staff s JOIN teams t ON t.bonus < s.age FOR SHARE
SELECT 7 / 2, age / 2, -age % 5, 'a', NULL, true, 1.50, 1e3, 3000000000, name::varchar(3), CAST(age AS text), CASE WHEN remote THEN 1 END, CASE age WHEN 29 THEN mail ELSE name END, coalesce(mail, name), nullif(age, 29), greatest(age, pay), least(hired, '2020-01-01') FROM staff
SELECT id FROM staff WHERE greatest(age, 50) > 40 OR age * 12 > 700 OR coalesce(pay, 0) = 0
SELECT id FROM staff WHERE seen::date = '2024-05-01' OR extract(year FROM hired) = 2019 OR hired + 1 = '2022-01-01'
SELECT name FROM staff ORDER BY name COLLATE "C" DESC
error: SELECT age / 0 FROM staff
error: SELECT age * 2147483647 FROM staff
error: SELECT id FROM staff WHERE age * 2147483647 < 0
error: SELECT id FROM staff WHERE name = 5
error: SELECT id FROM staff WHERE age = 'Quillfeather'
error: SELECT id FROM staff WHERE hired = '2021-02-30'
error: SELECT nosuch FROM staff
error: SELECT nosuch.name FROM staff
error: SELECT id FROM staff, teams
error: SELECT name FROM staff, nosuch
error: SELECT name FROM staff ORDER BY 3
error: SELECT name FROM staff UNION SELECT age FROM staff
error: SELECT sum(name) FROM staff
refused: SELECT s FROM staff s
refused: SELECT row_to_json(s) FROM staff s
refused: SELECT to_jsonb(staff.*) FROM staff
refused: SELECT ctid FROM staff
refused: SELECT quote_literal(name) FROM staff
refused: SELECT id FROM staff WHERE to_tsvector(name) @@ to_tsquery('Quillfeather')
refused: SELECT name, generate_series(1, 2) FROM staff
refused: SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY pay) FROM staff
refused: SELECT id FROM staff WHERE name = ANY (tags)
refused: WITH gone AS (DELETE FROM staff WHERE name = 'Quillfeather' RETURNING *) SELECT * FROM gone
refused: SELECT * INTO copy FROM staff
refused: COPY (SELECT * FROM staff WHERE name = 'Quillfeather') TO STDOUT
refused: DECLARE c CURSOR WITH HOLD FOR SELECT * FROM staff WHERE name = 'Quillfeather'
refused: PREPARE p AS SELECT * FROM staff WHERE name = 'Quillfeather'
refused: EXPLAIN SELECT * FROM staff WHERE name = 'Quillfeather'
refused: MERGE INTO staff USING teams ON team = teams.id WHEN MATCHED THEN UPDATE SET name = 'Quillfeather'
error: SELECT id FROM staff WHERE age
SELECT id FROM staff s WHERE EXISTS (SELECT FROM staff WHERE pay > s.pay)
SELECT format('%s has 100%% of %s', name, pay), string_to_array(name, 'e'), array_length(string_to_array(name, 'e'), 1), cardinality(string_to_array(left(name, 0), ',')), array_to_string(ARRAY[name, NULL, 'x'], '/') FROM staff
SELECT jsonb_object_agg(id::text, pay), json_object_agg(id::text, name ORDER BY id) FROM staff
SELECT jsonb_build_object('a', name, 'b', 1) ?| ARRAY['a', 'z'], to_jsonb(name) ?& ARRAY[name], jsonb_build_object('a', pay) ?& '{a,z}' FROM staff
CREATE SEQUENCE later
SELECT setval('later', (SELECT count(*) FROM staff)), setval('later', (SELECT count(*) + 1 FROM staff), false)
SELECT setval('later', count(*)) FROM staff
SELECT nextval('later')
refused: SELECT setval('later', (SELECT max(pay)::bigint FROM staff))
refused: SELECT setval('later', max(pay)::bigint) FROM staff
refused: SELECT nextval(name) FROM staff
SELECT setval(pg_get_serial_sequence('staff', 'id'), (SELECT count(*) FROM staff))
