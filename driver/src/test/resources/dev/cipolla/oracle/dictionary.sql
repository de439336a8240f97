-- The parts of Oracle's data dictionary that the driver reads, as views on H2's own. What H2 cannot
-- have, a test puts into the tables.
CREATE SCHEMA dict;
SET SCHEMA dict;
CREATE TABLE notes (name VARCHAR, note VARCHAR);
CREATE TABLE all_source (owner VARCHAR, name VARCHAR, type VARCHAR, line INT, text VARCHAR);
CREATE TABLE all_triggers (owner VARCHAR, trigger_name VARCHAR, table_owner VARCHAR, table_name VARCHAR, status VARCHAR, triggering_event VARCHAR);
CREATE TABLE all_synonyms (owner VARCHAR, synonym_name VARCHAR, table_owner VARCHAR, table_name VARCHAR, db_link VARCHAR);
CREATE TABLE all_mviews (owner VARCHAR, mview_name VARCHAR);
CREATE TABLE all_mview_logs (log_owner VARCHAR, log_table VARCHAR);
CREATE TABLE all_external_tables (owner VARCHAR, table_name VARCHAR);
CREATE TABLE all_ind_expressions (index_owner VARCHAR, index_name VARCHAR, column_position INT, column_expression VARCHAR);
CREATE TABLE all_tab_identity_cols (owner VARCHAR, table_name VARCHAR, column_name VARCHAR, sequence_name VARCHAR);
CREATE TABLE session_privs (privilege VARCHAR) AS VALUES 'CREATE TABLE';
CREATE TABLE nls_database_parameters (parameter VARCHAR, value VARCHAR) AS VALUES ('NLS_CHARACTERSET', 'AL32UTF8');
CREATE TABLE nls_session_parameters (parameter VARCHAR, value VARCHAR) AS VALUES ('NLS_SORT', 'BINARY'), ('NLS_COMP', 'BINARY'),
  ('NLS_LENGTH_SEMANTICS', 'BYTE'), ('NLS_DATE_FORMAT', 'DD-MON-RR'), ('NLS_TIMESTAMP_FORMAT', 'DD-MON-RR HH.MI.SSXFF AM'),
  ('NLS_DATE_LANGUAGE', 'AMERICAN'), ('NLS_NUMERIC_CHARACTERS', '.,'), ('NLS_CALENDAR', 'GREGORIAN'), ('NLS_TERRITORY', 'AMERICA');
CREATE VIEW all_views AS SELECT table_schema owner, table_name view_name, view_definition text FROM information_schema.views;
CREATE VIEW all_tables AS SELECT table_schema owner, table_name, 'NO' dropped, 'NO' nested, 'N' secondary, CAST(NULL AS VARCHAR) iot_name,
    NVL2(note, 'Y', 'N') temporary, note duration
  FROM information_schema.tables LEFT JOIN dict.notes ON name = table_name WHERE table_type = 'BASE TABLE';
CREATE VIEW all_objects AS SELECT owner, table_name object_name, 'TABLE' object_type FROM dict.all_tables
  UNION SELECT owner, name, type FROM dict.all_source UNION SELECT owner, synonym_name, 'SYNONYM' FROM dict.all_synonyms;
CREATE VIEW all_sequences AS SELECT sequence_schema sequence_owner, sequence_name, base_value last_number, increment increment_by,
  minimum_value min_value, maximum_value max_value, 'N' cycle_flag, 0 cache_size FROM information_schema.sequences;
CREATE VIEW all_tab_cols AS SELECT table_schema owner, table_name, column_name,
    CASE data_type WHEN 'NUMERIC' THEN 'NUMBER' WHEN 'DECFLOAT' THEN 'NUMBER' WHEN 'CHARACTER VARYING' THEN 'VARCHAR2' WHEN 'CHARACTER' THEN 'CHAR'
      WHEN 'BINARY VARYING' THEN 'RAW' WHEN 'BINARY LARGE OBJECT' THEN 'BLOB' WHEN 'CHARACTER LARGE OBJECT' THEN 'CLOB'
      WHEN 'TIMESTAMP' THEN DECODE(datetime_precision, 0, 'DATE', 'TIMESTAMP(' || datetime_precision || ')')
      WHEN 'DOUBLE PRECISION' THEN 'BINARY_DOUBLE' WHEN 'INTERVAL' THEN 'INTERVAL ' || interval_type ELSE data_type END data_type,
    numeric_precision data_precision, numeric_scale data_scale, character_maximum_length data_length, character_maximum_length char_length,
    'B' char_used, LEFT(is_nullable, 1) nullable, 'NO' identity_column, 'NO' virtual_column, CASE WHEN is_visible THEN 'NO' ELSE 'YES' END hidden_column,
    'NO' default_on_null, NVL(note, column_default) data_default, 'YES' user_generated, ordinal_position column_id, ordinal_position internal_column_id
  FROM information_schema.columns LEFT JOIN dict.notes ON name = table_name || '.' || column_name;
CREATE VIEW all_constraints AS SELECT t.table_schema owner, t.table_name, t.constraint_name, TRANSLATE(LEFT(constraint_type, 1), 'F', 'R') constraint_type,
    'ENABLED' status, t.index_name, unique_constraint_schema r_owner, unique_constraint_name r_constraint_name,
    REPLACE(delete_rule, 'RESTRICT', 'NO ACTION') delete_rule, check_clause search_condition,
    NVL2(note, 'DEFERRABLE', 'NOT DEFERRABLE') deferrable, NVL(note, 'IMMEDIATE') deferred
  FROM information_schema.table_constraints t
  LEFT JOIN information_schema.referential_constraints r ON r.constraint_schema = t.constraint_schema AND r.constraint_name = t.constraint_name
  LEFT JOIN information_schema.check_constraints c ON c.constraint_schema = t.constraint_schema AND c.constraint_name = t.constraint_name
  LEFT JOIN dict.notes ON name = t.constraint_name;
CREATE VIEW all_cons_columns AS SELECT constraint_schema owner, constraint_name, column_name, ordinal_position position FROM information_schema.key_column_usage;
CREATE VIEW all_indexes AS SELECT index_schema owner, index_name, table_schema table_owner, table_name, 'NORMAL' index_type,
  DECODE(index_type_name, 'INDEX', 'NONUNIQUE', 'UNIQUE') uniqueness FROM information_schema.indexes WHERE NOT is_generated;
CREATE VIEW all_ind_columns AS SELECT index_schema index_owner, index_name, column_name, ordinal_position column_position,
  ordering_specification descend FROM information_schema.index_columns;
