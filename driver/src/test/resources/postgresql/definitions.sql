-- policy: tables:
-- policy:   staff: {name: ONIONS, mail: [eq], pay: [order], grade: [eq], since: [], key: ONIONS}
-- policy:   copy: {"*": ONIONS}
BEGIN
CREATE TABLE staff (id serial PRIMARY KEY, name text)
INSERT INTO staff (name) VALUES ('Quillfeather')
ROLLBACK
error: SELECT * FROM staff
CREATE TABLE teams (id int PRIMARY KEY, title text)
CREATE TABLE IF NOT EXISTS public.staff (id serial, name character varying(20) COLLATE "C" NOT NULL DEFAULT 'Marrowby'::character varying, mail text CONSTRAINT one_mail UNIQUE, pay numeric(9,2) CHECK (pay > (0)::numeric), key text, index int[] DEFAULT ARRAY[1, 2], team int REFERENCES teams ON DELETE CASCADE, twice int GENERATED ALWAYS AS (team * 2) STORED, touched int, PRIMARY KEY (id)) WITH (fillfactor = 90)
CREATE TABLE IF NOT EXISTS staff (id int)
error: CREATE TABLE staff (id int)
INSERT INTO teams VALUES (1, 'north')
INSERT INTO staff (mail, pay, team) VALUES ('q@corp.test', 73519, 1), ('m@corp.test', 2.5, NULL)
CREATE INDEX ON staff (pay DESC)
CREATE UNIQUE INDEX CONCURRENTLY IF NOT EXISTS by_mail ON staff USING btree (mail, team)
CREATE INDEX by_team ON staff (team) WHERE team > 0
CREATE INDEX by_index ON staff USING gin (index)
error: CREATE INDEX by_mail ON staff (pay)
refused: CREATE INDEX ON staff (lower(name))
refused: CREATE INDEX ON staff (team) WHERE name = 'Quillfeather'
ALTER INDEX by_mail RENAME TO by_mail_and_team
DROP INDEX staff_pay_idx, by_mail_and_team, by_index
error: DROP INDEX one_mail
ALTER TABLE staff ADD COLUMN grade smallint NOT NULL DEFAULT 3, ADD since date DEFAULT '2020-01-01'::date, ADD COLUMN IF NOT EXISTS extra boolean DEFAULT true
ALTER TABLE ONLY staff ALTER COLUMN grade SET DEFAULT 4, ALTER grade DROP NOT NULL, ALTER extra SET NOT NULL
ALTER TABLE staff ALTER COLUMN pay TYPE numeric(12,0), ALTER COLUMN grade SET DATA TYPE bigint USING grade::bigint
ALTER TABLE staff ALTER COLUMN name TYPE text COLLATE "C"
ALTER TABLE staff ALTER touched TYPE bigint
error: ALTER TABLE staff ALTER COLUMN mail TYPE varchar(3)
error: ALTER TABLE staff ALTER COLUMN key SET NOT NULL
error: ALTER TABLE staff ADD CONSTRAINT rich CHECK (pay > 100)
error: ALTER TABLE staff ADD COLUMN pay int
error: ALTER TABLE staff DROP COLUMN nosuch
ALTER TABLE staff RENAME pay TO wage
ALTER TABLE staff RENAME COLUMN extra TO more
error: UPDATE staff SET wage = 0
ALTER TABLE staff DROP CONSTRAINT staff_pay_check, DROP CONSTRAINT staff_team_fkey
ALTER TABLE staff ADD CONSTRAINT later FOREIGN KEY (team) REFERENCES teams DEFERRABLE INITIALLY DEFERRED
error: INSERT INTO staff (team) VALUES (5)
ALTER TABLE staff DROP CONSTRAINT later
INSERT INTO staff (wage, team) VALUES (0, 5)
SELECT * FROM staff ORDER BY id
COMMENT ON COLUMN staff.name IS 'Who it is'
COMMENT ON TABLE staff IS 'Everybody'
ANALYZE staff
VACUUM staff
GRANT SELECT ON staff TO PUBLIC
BEGIN
LOCK TABLE staff IN SHARE MODE
ALTER TABLE staff DROP COLUMN mail
SAVEPOINT s
ALTER TABLE staff ALTER COLUMN grade TYPE text
UPDATE staff SET grade = grade || '!'
ALTER TABLE staff RENAME TO people
SELECT * FROM people ORDER BY id
ROLLBACK TO s
SELECT * FROM staff ORDER BY id
ROLLBACK
SELECT * FROM staff ORDER BY id
CREATE VIEW paid (who) AS SELECT name, id, wage FROM staff WHERE wage > 5 AND name <> 'Quillfeather'
CREATE OR REPLACE VIEW paid (who) AS SELECT name, id, wage, mail FROM staff WHERE wage > 1 WITH CHECK OPTION
error: CREATE OR REPLACE VIEW paid AS SELECT mail FROM staff
CREATE VIEW paid_teams AS SELECT who, title FROM paid, teams
UPDATE paid SET wage = wage + 1
error: UPDATE paid SET wage = 0
SELECT * FROM paid
SELECT * FROM paid_teams
SELECT table_name, table_type FROM information_schema.tables WHERE table_schema = 'public'
SELECT tablename FROM pg_catalog.pg_tables t WHERE t.schemaname = current_schema()
SELECT relname, relkind::text FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'v')
SELECT table_name, column_name, data_type, udt_name, is_nullable, character_maximum_length, numeric_precision, numeric_scale, datetime_precision FROM information_schema.columns WHERE table_schema = 'public' ORDER BY table_name, ordinal_position
refused: SELECT column_default FROM information_schema.columns
refused: SELECT attname FROM pg_attribute WHERE attrelid = 'staff'::regclass
error: DROP TABLE staff
error: DROP TABLE teams
error: DROP VIEW paid
error: ALTER TABLE staff DROP COLUMN wage
refused: ALTER TABLE staff RENAME wage TO pay
DROP VIEW paid CASCADE
error: SELECT * FROM paid_teams
CREATE TABLE copy AS SELECT id, name, wage * 2 AS doubled FROM staff
INSERT INTO copy (id) VALUES (9)
SELECT * FROM copy
refused: CREATE TABLE bare AS SELECT name FROM staff
refused: CREATE TEMP TABLE staff (name text)
refused: CREATE MATERIALIZED VIEW kept AS SELECT * FROM staff WHERE name = 'Quillfeather'
refused: CREATE POLICY own ON staff USING (name = 'Quillfeather')
refused: DO $$ BEGIN UPDATE staff SET name = 'Quillfeather'; END $$
refused: CREATE FUNCTION top() RETURNS text LANGUAGE sql AS 'SELECT max(id)::text FROM staff WHERE name = ''Quillfeather'''
refused: CREATE FUNCTION top() RETURNS bigint BEGIN ATOMIC SELECT 1; SELECT count(*) FROM staff WHERE name = 'Quillfeather'; END
CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.touched := coalesce(OLD.touched, 0) + 1; RETURN NEW; END $$
CREATE TRIGGER touches BEFORE UPDATE ON staff FOR EACH ROW EXECUTE FUNCTION touch()
UPDATE staff SET wage = wage + 1 RETURNING wage, touched
refused: CREATE OR REPLACE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.name := 'Quillfeather'; RETURN NEW; END $$
CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE NOTICE '%', to_jsonb(NEW); RETURN NEW; END $$
refused: CREATE TRIGGER tells AFTER INSERT ON staff FOR EACH ROW EXECUTE FUNCTION tell()
-- Each schema has a catalog of its own.
CREATE SCHEMA tenant
refused: CREATE TABLE tenant.staff (name text)
SET search_path TO tenant
CREATE TABLE staff (name text, pay int)
INSERT INTO staff VALUES ('Quillfeather', 73519)
SELECT * FROM staff, public.teams
refused: SELECT * FROM public.staff WHERE name = 'Quillfeather'
BEGIN
SET LOCAL search_path = public
SELECT name FROM staff
COMMIT
SELECT * FROM staff
RESET search_path
DROP SCHEMA tenant CASCADE
DROP TABLE IF EXISTS staff, copy, nosuch CASCADE
error: SELECT * FROM staff
