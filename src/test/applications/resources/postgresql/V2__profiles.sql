ALTER TABLE member
  ADD COLUMN token uuid,
  ADD COLUMN seen timestamptz,
  ADD COLUMN photo bytea,
  ADD COLUMN settings jsonb;
CREATE INDEX ON member (seen);
UPDATE member SET settings = jsonb_build_object('signs', name);
CREATE VIEW income AS SELECT active, sum(fee) AS total FROM member GROUP BY active;
