-- policy: tables:
-- policy:   staff: {"*": ONIONS, mail: [eq], team: plain, visits: plain, tags: plain}
-- policy:   codes: {code: [eq], parent: [eq], label: ONIONS}
-- policy:   uses: {code: [eq, order], times: []}
-- policy:   notes: {"*": ONIONS}
CREATE TABLE teams (id serial PRIMARY KEY, title text, bonus integer)
CREATE TABLE staff (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name text NOT NULL, mail varchar(40) UNIQUE, pay numeric(9,2) DEFAULT 73519 CHECK (pay > 0), low integer, high integer, team integer REFERENCES teams, visits integer NOT NULL DEFAULT 0, tags text[], badge uuid DEFAULT gen_random_uuid(), made timestamptz DEFAULT now(), CHECK (low <= high))
INSERT INTO teams (title, bonus) VALUES ('north', 7), ('south', 2)
INSERT INTO staff (name, mail, team) VALUES ('Quillfeather', 'q@corp.test', 1) RETURNING id, name, pay, visits, badge IS NOT NULL AS has_badge, made <= now()
INSERT INTO staff VALUES (DEFAULT, 'Marrowby', 'm@corp.test', 10.005, 1, 2), (DEFAULT, 'Oak', NULL, DEFAULT, 3, 3)
INSERT INTO staff AS s (id, name, tags) OVERRIDING SYSTEM VALUE VALUES (100, 'Hundred', ARRAY['a']) RETURNING s.id, upper(s.name), tags
error: INSERT INTO staff (id, name) VALUES (5, 'Marrowby')
error: INSERT INTO staff DEFAULT VALUES
error: INSERT INTO staff (name, pay) VALUES ('Marrowby', 0)
error: INSERT INTO staff (name) VALUES ('a', 'b')
ALTER TABLE staff ALTER COLUMN id RESTART WITH 10
error: INSERT INTO staff (name, mail) VALUES ('Marrowby', 'q@corp.test')
error: INSERT INTO staff (name, team) VALUES ('Marrowby', 9)
INSERT INTO staff (name, mail, low, team) SELECT 'n' || g, g || '@corp.test', g, g % 2 + 1 FROM generate_series(1, 5) g RETURNING id, mail
WITH chosen AS (SELECT * FROM staff WHERE low = 5) INSERT INTO staff (name, pay, team, tags) SELECT name || '!', pay / 2, team, tags FROM chosen
UPDATE staff SET low = high, high = low WHERE low = high
UPDATE staff SET (low, high) = (low - 1, low + 1), visits = visits + 1 WHERE low > 3 RETURNING id, low, high, visits
error: UPDATE staff SET low = 7 WHERE name = 'Marrowby'
error: UPDATE staff SET name = NULL WHERE id = 1
error: UPDATE staff SET pay = 1, pay = 2
error: UPDATE staff SET pay = pay / (low - 1)
error: UPDATE staff SET mail = 'q@corp.test' || left(name, 0)
error: UPDATE staff SET pay = 5 WHERE id = 1 RETURNING 1 / (pay - 5)
UPDATE staff SET pay = DEFAULT, visits = DEFAULT WHERE mail = 'm@corp.test' RETURNING pay
UPDATE staff SET pay = -1 WHERE id = 999 RETURNING id
UPDATE staff s SET pay = s.pay + t.bonus, visits = t.bonus FROM teams t WHERE t.id = s.team AND s.pay IS NOT NULL RETURNING s.id, s.pay
UPDATE staff SET high = o.low, low = staff.high FROM staff o WHERE o.id = staff.id + 1 AND staff.high IS NULL
UPDATE staff SET pay = v.pay FROM (VALUES ('q@corp.test', 1.5), ('x', 2)) v (mail, pay) WHERE v.mail = staff.mail
UPDATE staff SET pay = a.top FROM (SELECT team, max(visits) AS top FROM staff GROUP BY team) a LEFT JOIN teams t ON t.id = a.team WHERE staff.team = a.team AND low = 2
UPDATE teams SET title = 'rich' WHERE id IN (SELECT team FROM staff WHERE pay > 73519) RETURNING *
INSERT INTO staff (name, mail) VALUES ('a', 'q@corp.test'), ('b', 'b@corp.test'), ('c', 'b@corp.test') ON CONFLICT DO NOTHING RETURNING id, name
INSERT INTO staff (name, mail) VALUES ('a', 'q@corp.test') ON CONFLICT (mail) DO NOTHING
INSERT INTO staff (name, mail, pay) VALUES ('Quillfeather II', 'q@corp.test', 10), ('d', 'd@corp.test', 4) ON CONFLICT ON CONSTRAINT staff_mail_key DO UPDATE SET name = excluded.name, pay = EXCLUDED.pay, visits = staff.visits + 1 RETURNING id, name, pay, visits
INSERT INTO staff AS s (name, mail, pay, visits) VALUES ('x', 'q@corp.test', 10, 3), ('e', 'e@corp.test', 4, 1), ('x', 'd@corp.test', 1, 1) ON CONFLICT (mail) DO UPDATE SET pay = s.pay + excluded.pay, visits = s.visits + excluded.visits, name = 'Marrowby' WHERE excluded.pay > 1 RETURNING id, name, pay, visits
INSERT INTO staff (name, mail, low) SELECT name, mail, 0 FROM staff WHERE id < 3 ON CONFLICT (mail) DO UPDATE SET low = excluded.low
error: INSERT INTO staff (name, mail) VALUES ('x', 'z@corp.test'), ('y', 'z@corp.test') ON CONFLICT (mail) DO UPDATE SET name = excluded.name
error: INSERT INTO staff (name, mail) VALUES ('x', 'q@corp.test'), ('y', 'q@corp.test') ON CONFLICT (mail) DO UPDATE SET pay = staff.pay + 1
error: INSERT INTO staff (name, mail) VALUES ('x', 'q@corp.test') ON CONFLICT (mail) DO UPDATE SET pay = pay + 1
error: INSERT INTO staff (name, mail) VALUES ('x', 'q@corp.test') ON CONFLICT (mail) DO UPDATE SET pay = -staff.pay
error: INSERT INTO staff (name) VALUES ('x') ON CONFLICT (name) DO NOTHING
refused: INSERT INTO staff (name, mail) VALUES ('x', 'q@corp.test') ON CONFLICT (mail) DO UPDATE SET visits = staff.pay
refused: UPDATE teams SET title = name FROM staff WHERE team = teams.id
refused: UPDATE staff SET low = 0 FROM teams t WHERE t.id = team RETURNING t.title
refused: UPDATE staff SET low = 0 FROM teams t WHERE t.id = team RETURNING *
SELECT id, name, mail, pay, low, high, team, visits, tags FROM staff ORDER BY id
DELETE FROM staff s USING teams t WHERE t.id = s.team AND t.bonus = 2 AND s.pay > 10 RETURNING s.name, s.id
DELETE FROM staff WHERE length(name) = 1 RETURNING name || '.', mail
-- An error fails the whole transaction, whoever finds it.
BEGIN
DELETE FROM staff WHERE id = 1
error: UPDATE staff SET pay = -1
error: SELECT 1
error: SELECT nosuch FROM staff
COMMIT
BEGIN ISOLATION LEVEL REPEATABLE READ
UPDATE staff SET pay = pay + 1
SAVEPOINT a
error: UPDATE staff SET pay = pay - 100
ROLLBACK TO a
error: SELECT name FROM staff, nosuch
ROLLBACK TO SAVEPOINT a
END
UPDATE staff SET low = NULL WHERE id = 1; SELECT name FROM staff WHERE id = 1; SELECT 2
error: DELETE FROM staff; INSERT INTO staff (name) VALUES (NULL)
SELECT id, name, pay, low FROM staff ORDER BY id
-- Protected keys
CREATE TABLE codes (code text PRIMARY KEY, parent text REFERENCES codes, label text)
CREATE TABLE uses (code varchar(20) REFERENCES codes ON UPDATE CASCADE ON DELETE SET NULL, times int)
INSERT INTO codes VALUES ('child', 'Quillfeather', 'x'), ('Quillfeather', NULL, 'x'), ('Marrowby', NULL, 'y')
INSERT INTO uses VALUES ('Marrowby', 1), ('child', 2), ('child', 2)
error: INSERT INTO uses VALUES ('none', 1)
UPDATE codes SET code = code || '2' WHERE label = 'y'
DELETE FROM codes WHERE upper(label) = 'X'
UPDATE uses SET times = times + 1
SELECT code::text, times, label FROM uses LEFT JOIN codes USING (code)
SELECT * FROM (SELECT times AS n FROM uses) u JOIN (SELECT 2.00 AS n) v USING (n)
SELECT * FROM (SELECT times AS n FROM uses) u LEFT JOIN (SELECT 2::bigint AS n) v USING (n)
CREATE SEQUENCE numbers START 5
CREATE TABLE notes (n bigint, body text)
INSERT INTO notes VALUES (nextval('numbers'), 'Quillfeather'), (nextval('numbers'), 'b')
SELECT * FROM notes
TRUNCATE staff, notes RESTART IDENTITY
INSERT INTO staff (name) VALUES ('again') RETURNING id
