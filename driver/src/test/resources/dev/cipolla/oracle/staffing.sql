Rem A script for SQL*Plus in the manner of Oracle's sample schemas
SET FEEDBACK 1
SET NUMWIDTH 10
ALTER SESSION SET NLS_LANGUAGE=American;

Prompt ****** Creating the tables ....

CREATE TABLE units
    ( unit_id  NUMBER(4) CONSTRAINT unit_id_nn NOT NULL
    , title    VARCHAR2(30)
    , head_id  NUMBER(6)
    , CONSTRAINT unit_pk PRIMARY KEY (unit_id)
    )
    ORGANIZATION INDEX;

CREATE TABLE people
    ( person_id NUMBER(6)
    , mail      VARCHAR2(25) CONSTRAINT person_mail_nn NOT NULL
    , joined    DATE
    , wage      NUMBER(8,2)
    , boss_id   NUMBER(6)
    , unit_id   NUMBER(4)
    , CONSTRAINT person_wage_min CHECK (wage > 0)
    , CONSTRAINT person_mail_uk UNIQUE (mail)
    );

CREATE UNIQUE INDEX person_pk ON people (person_id);

ALTER TABLE people
ADD ( CONSTRAINT person_pk PRIMARY KEY (person_id)
    , CONSTRAINT person_unit_fk FOREIGN KEY (unit_id) REFERENCES units
    , CONSTRAINT person_boss_fk FOREIGN KEY (boss_id) REFERENCES people
    );

ALTER TABLE units ADD (CONSTRAINT unit_head_fk FOREIGN KEY (head_id) REFERENCES people (person_id));

CREATE OR REPLACE VIEW wages (mail, title, wage)
AS SELECT p.mail, u.title, p.wage FROM people p, units u WHERE p.unit_id = u.unit_id
WITH READ ONLY;

COMMENT ON TABLE people IS 'Who works here; one row each';
COMMENT ON COLUMN people.wage IS 'For a month';

ALTER TABLE units DISABLE CONSTRAINT unit_head_fk;

BEGIN
  INSERT INTO units VALUES (10, 'Office', 100);
  INSERT INTO people VALUES (100, 'first', TO_DATE('17-06-2013', 'dd-MM-yyyy'), 2400, NULL, 10);
  INSERT INTO people VALUES (101, 'second', TO_DATE('21-09-2015', 'dd-MM-yyyy'), 1700, 100, 10);
END;
/

ALTER TABLE units ENABLE CONSTRAINT unit_head_fk;
COMMIT;

CREATE OR REPLACE TRIGGER keep_wage
  BEFORE UPDATE OF wage ON people
  FOR EACH ROW
BEGIN
  -- No wage goes down.
  :new.wage := GREATEST(:new.wage, :old.wage);
END;
/

UPDATE people SET wage = 2000;
SELECT LISTAGG(mail || ':' || wage, ',') WITHIN GROUP (ORDER BY mail) FROM wages;
