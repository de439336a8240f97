-- policy: tables:
-- policy:   kinds: {"*": ONIONS, id: plain, span: plain}
CREATE TABLE kinds (id int PRIMARY KEY, b boolean, s smallint, i integer, l bigint, n numeric, d decimal(12,4), r real, f double precision, c char(5), v varchar(8), t text, y bytea, u uuid, day date, clock time, ts timestamp, t0 timestamp(0) without time zone, tz timestamp(3) with time zone, j json, jb jsonb, span interval)
INSERT INTO kinds VALUES (1, 'on', -32768, 2147483647, -9223372036854775808, 1.500, 0.00005, 1.1, 1e100, 'ab', 'ab  ', 'Quillfeather ü😀', '\x00ff', '{A0EEBC99-9C0B4EF8-BB6D6BB9-BD380A11}', '0001-01-01', '24:00', '1999-12-31 23:59:59.999999', '1999-12-31 23:59:59.5', '2024-03-31 01:30:00.1236+01', '{"b": 1,  "a" : [1.0, "x"]}', '{"name": "Marrowby", "b": [1, 2.50, null, {"k": true}], "aa": 1e2, "b": [1, 2.50, null, {"k": false}]}', '1 year 2 mons -3 days 04:05:06.5')
INSERT INTO kinds VALUES (2, false, 7, -7, 73519, 1.5, -12345678.12345, -0.0, 1.0000000000000002, 'abcde   ', 'ab', '', 'a\\b\001', '00000000-0000-0000-0000-000000000001', '9999-12-31', '00:00:00.000001', '2024-02-29T12:00', '2000-01-01 00:00:00.5', '1900-01-01 Europe/Rome', '[]', '"text"', '-1 hour'), (4, true, 2.5, 3.5, 2.5::float8, 12345678901234567890.123456789, 5, 1e10, 1e-5, 12, 1.50, true, '', 'ffffffff-ffff-ffff-ffff-ffffffffffff', timestamp '2020-02-29 13:00', '13:14:15', date '2020-01-31', now() - now() + '2020-01-01'::timestamp, '2024-10-27 02:30', 'null', '[1, "a"]', 'P1DT2H')
INSERT INTO kinds (id) VALUES (3)
SELECT * FROM kinds ORDER BY id
SELECT id FROM kinds WHERE n = 1.50000
SELECT count(*) FROM kinds GROUP BY n
SELECT id, n FROM kinds WHERE n > 1.4999999999999999999999999999999999999999999999 ORDER BY n, id
SELECT id, r = 1.1, r = '1.1', r IN (1.1, 2), r = 0, f > 1 FROM kinds
SELECT id FROM kinds WHERE r = 1.1 OR r = 0 OR f < 'Infinity' AND f > 5
SELECT id FROM kinds WHERE r IN (1.1, 2)
SELECT id FROM kinds WHERE c = 'ab ' AND c = v AND c <> 'ab '::text AND v = 'ab'::bpchar
SELECT id FROM kinds WHERE v = 'ab' OR c LIKE 'ab' OR c > 'abcd'
SELECT id FROM kinds WHERE u = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' OR y = '\x'
SELECT u FROM kinds WHERE u > '00000000-0000-0000-0000-000000000000' ORDER BY u
SELECT y FROM kinds ORDER BY y
SELECT id FROM kinds WHERE tz > '2024-03-31 00:30:00.1239Z' AND tz < 'infinity' ORDER BY tz
SELECT id FROM kinds WHERE clock > '13:00' AND t0 < '2030-01-01' AND ts >= day
SELECT id FROM kinds WHERE l < -9223372036854775807 OR s > 99999
SELECT b, count(*), min(clock), max(tz), min(c), max(r), sum(l), sum(s), avg(d), sum(f), sum(span), avg(span) FROM kinds GROUP BY b
SELECT s + s / 2, i::bigint + 1, l / 7, n * d, n / 3, d / 7, 1 / n, n % 0.7, d - n, r * r, r + 1, f / 3, i & 12, abs(d), sign(n), mod(i, 5), div(n, 0.4) FROM kinds WHERE id > 1
SELECT round(n), round(d, 2), round(d, -3), trunc(d, 1), ceil(d), floor(n), round(f), round(i), ceil(r), sqrt(n), sqrt(abs(i)), power(s, 2), s ^ 3 FROM kinds
SELECT n::int8, d::int, d::float8, r::numeric, r::float8, f::numeric, i::bool, b::int, b::text, n::text, f::text, r::text, d::numeric(10,1), c::text, v::char(3), y::text, u::text FROM kinds WHERE id < 4
SELECT c || v, t || i, length(c), octet_length(c), length(t), octet_length(t), length(y), upper(t), lower(t), concat(c, b, n, day), concat_ws('-', v, NULL, i), y || '\x01' FROM kinds
SELECT substring(t FROM 2 FOR 3), substr(t, 0, 3), substr(t, 14), left(t, -1), right(t, 2), position('ll' IN t), strpos(t, '😀'), trim(v), trim(LEADING 'Qa' FROM t), rtrim(v, 'b '), lpad(v, 7, 'xy'), rpad(t, 3), replace(t, 'l', 'L'), translate(t, 'le', '1'), reverse(t), repeat(v, 2), split_part(t, ' ', -1), overlay(t PLACING 'X' FROM 2 FOR 3), initcap(v), ascii(v), starts_with(t, 'Q'), regexp_replace(t, '[aeiou]+', '*', 'g') FROM kinds
SELECT md5(t), sha256(y), encode(y, 'hex'), encode(y, 'base64'), convert_to(t, 'UTF8'), decode(encode(y, 'base64'), 'base64'), substring(y FROM 2) FROM kinds
SELECT day - 1, day - '2000-01-01', day - interval '1 month', day + time '01:00', ts + span, ts - t0, ts - '1 day'::interval, tz + interval '1 mon 1 day 1 hour', clock + '13 hours', clock - time '01:00', age(ts, t0), age(t0, ts), span * 1.5, span / 7, -span FROM kinds WHERE id IN (3, 4)
SELECT extract(year FROM ts), extract(second FROM ts), extract(milliseconds FROM tz), extract(epoch FROM tz), extract(epoch FROM day), extract(dow FROM day), extract(week FROM ts), extract(hour FROM clock), extract(epoch FROM ts - t0), extract(day FROM ts - t0), date_part('second', ts), date_part('epoch', tz), date_part('quarter', day) FROM kinds
SELECT date_trunc('week', ts), date_trunc('hour', tz), date_trunc('quarter', day), ts::date, ts::time, ts::timestamp(1), tz::date, date(ts), tz AT TIME ZONE 'America/New_York', ts AT TIME ZONE 'UTC', to_char(ts, 'YYYY-MM-DD"T"HH24:MI:SS.US FMMonth Mon DY Day HH12 am DDD Q'), make_date(2020, 1, s + 1), to_timestamp(i), ts + interval '3' month FROM kinds WHERE id > 1
SET TIME ZONE 'Europe/Rome'
INSERT INTO kinds (id, tz) VALUES (5, '2024-10-27 02:30'), (6, '2024-10-27 02:30+02'), (7, '2024-03-31 02:30')
SELECT tz, tz::timestamp, tz + interval '1 day', tz + interval '24 hours', date_trunc('day', tz), tz::text, to_jsonb(tz) FROM kinds ORDER BY kinds.tz, id
SELECT id FROM kinds WHERE tz = '2024-10-27 02:30' OR tz = timestamp '2024-03-31 03:30' OR tz < date '1901-01-01'
BEGIN
SET LOCAL TIME ZONE -3
SELECT tz, tz::date FROM kinds WHERE id > 3
COMMIT
SELECT tz, tz::time FROM kinds WHERE id > 3
RESET TIME ZONE
SELECT j -> 'a', j ->> 'b', j -> 'a' ->> 0, j #> '{a,1}', jb -> 'b' -> -1, jb ->> 'name', jb #>> '{b,1}', (jb -> 'aa')::int, jsonb_typeof(jb), jb -> 0, j::jsonb, jb::text FROM kinds
SELECT id, jb @> '{"b": [2.5]}', jb @> '"a"', jb ? 'name', jb ?? 'a', jb = '[1.0, "a"]', jb || '{"z": 1}', jsonb_build_object('k', t, 'n', n, 'd', ts), json_build_array(b, jb) FROM kinds
SELECT jb - 'b', jsonb_set(jb, '{name}', '"x"'), jsonb_array_length(jb -> 'b') FROM kinds WHERE jb ->> 'name' = 'Marrowby'
SELECT e FROM kinds, jsonb_array_elements(jb -> 'b') e
error: INSERT INTO kinds (id, s) VALUES (9, 32768)
error: INSERT INTO kinds (id, i) VALUES (9, '1.5')
error: INSERT INTO kinds (id, i) VALUES (9, 'Marrowby'::text)
error: INSERT INTO kinds (id, b) VALUES (9, 1)
error: INSERT INTO kinds (id, d) VALUES (9, 99999999.99995)
error: INSERT INTO kinds (id, r) VALUES (9, 1e39)
error: INSERT INTO kinds (id, v) VALUES (9, 'Quillfeather')
error: INSERT INTO kinds (id, u) VALUES (9, 'Quillfeather')
error: INSERT INTO kinds (id, day) VALUES (9, 'Quillfeather')
error: INSERT INTO kinds (id, ts) VALUES (9, '2021-01-01 25:00')
error: INSERT INTO kinds (id, jb) VALUES (9, '{"Quillfeather"}')
error: SELECT t::int FROM kinds
error: SELECT day::int FROM kinds
error: SELECT -l FROM kinds
error: SELECT round(f, 2) FROM kinds
refused: INSERT INTO kinds (id, n) VALUES (9, 'NaN')
refused: INSERT INTO kinds (id, day) VALUES (9, 'infinity')
refused: INSERT INTO kinds (id, day) VALUES (9, '01/02/2024')
refused: INSERT INTO kinds (id, n) VALUES (9, 1.00000000000000000000000000000000000000001)
