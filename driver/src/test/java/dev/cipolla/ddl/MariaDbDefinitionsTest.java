package dev.cipolla.ddl;

import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Definitions in MariaDB's own syntax and form. The build runs it with each of the two drivers. */
@EnabledIfSystemProperty(named = "test.server", matches = "mariadb")
@Tag(OnMariaDb.CONNECTOR_J)
@Tag(OnMariaDb.OWN_DRIVER)
@Tag(OnMariaDb.ONLY)
class MariaDbDefinitionsTest {
  private static final String POLICY =
      "tables: {t: {id: plain, e: [], f: [], g: [], '*': [eq]}, u: {'*': [eq, order]}, v: {'*': [eq]}, s: {name: [search], code: [sealed-eq]}}";

  @Test
  void showsTheDefinitionThatThePlainDatabaseWould() throws SQLException {
    Lines.onMySql(
        POLICY,
        "probation, 4711.25",
        """
        CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, a BOOLEAN DEFAULT TRUE, b DECIMAL(8,2) NOT NULL DEFAULT -4711.25,
          c VARCHAR(20) NOT NULL DEFAULT 'probation' UNIQUE COMMENT 'it''s', d CHAR(3) COLLATE utf8mb4_bin, e TEXT DEFAULT 'x', f BLOB, g JSON,
          h ENUM('s','big') DEFAULT 'big', i DATETIME(3) DEFAULT NOW(3) ON UPDATE NOW(3), j TIMESTAMP NULL, k BIT(3) DEFAULT b'101',
          l DOUBLE DEFAULT 1.5, m DATE DEFAULT '2020-01-02', o BIGINT UNSIGNED, p YEAR, q MEDIUMINT, r SMALLINT UNSIGNED, w INT INVISIBLE, KEY (b, d));
        SHOW CREATE TABLE t;
        SHOW FULL COLUMNS FROM t;
        INSERT INTO t (g, i) VALUES ('{"b":1,  "a":2}', '2024-01-01 10:00:00.9999');
        error: INSERT INTO t (c, g) VALUES ('x', '{b}');
        SELECT a, b, c, e, g, h, i, l, m FROM t;
        CREATE TABLE u (a INT, b DATE, KEY (a));
        SHOW INDEX FROM u""");
  }

  @Test
  void keepsKeysAndChecks() throws SQLException {
    Lines.onMySql(
        POLICY,
        "Zanzibar",
        """
        CREATE TABLE u (a INT PRIMARY KEY, b VARCHAR(9), n INT CHECK (n > 0), CHECK (a < 100), CONSTRAINT named CHECK (b <> 'no'));
        CREATE TABLE v (x INT REFERENCES u (a) ON DELETE CASCADE, y VARCHAR(9));
        INSERT INTO u VALUES (1, 'Zanzibar', 1), (2, 'b', 2);
        error: INSERT INTO u VALUES (100, 'c', 1);
        error: INSERT INTO u VALUES (3, 'NO', 1);
        error: INSERT INTO u VALUES (3, 'c', 0);
        INSERT INTO v VALUES (1, 'Zanzibar'), (2, 'b'), (2, 'b');
        error: INSERT INTO v VALUES (9, 'c');
        DELETE FROM u WHERE b = 'zanzibar';
        SELECT * FROM v;
        ALTER TABLE u DROP CONSTRAINT named;
        ALTER TABLE u DROP CONSTRAINT CONSTRAINT_1;
        INSERT INTO u VALUES (100, 'no', 1);
        SELECT * FROM u ORDER BY a""");
  }

  /** The table starts plain, so that the server holds the CHECKs in the columns' definitions. */
  @Test
  void aColumnsOwnCheckStaysUntilItIsReplaced() throws SQLException {
    Lines.onMySql(
        "tables: {late: {secret: [eq]}}",
        "Zanzibar",
        """
        CREATE TABLE late (id INT PRIMARY KEY, a INT CHECK (a > 0), b INT CHECK (b > 0), c INT CHECK (c > 0));
        ALTER TABLE late ADD secret VARCHAR(9) CHECK (secret <> 'Zanzibar');
        ALTER TABLE late MODIFY id INT AFTER c;
        error: INSERT INTO late (id, a) VALUES (1, 0);
        error: INSERT INTO late (id, c) VALUES (1, 0);
        ALTER TABLE late MODIFY a BIGINT CHECK (a > 0), CHANGE b d INT CHECK (d > 5);
        error: INSERT INTO late (id, a) VALUES (1, 0);
        error: INSERT INTO late (id, d) VALUES (1, 5);
        refused: ALTER TABLE late MODIFY c BIGINT;
        refused: ALTER TABLE late MODIFY secret VARCHAR(20);
        ALTER TABLE late MODIFY c BIGINT, DROP CONSTRAINT IF EXISTS c;
        ALTER TABLE late MODIFY secret VARCHAR(20) CHECK (`secret` <> 'no');
        INSERT INTO late (id, c, secret) VALUES (1, 0, 'Zanzibar');
        error: INSERT INTO late (id, secret) VALUES (2, 'no');
        SHOW CREATE TABLE late;
        SELECT * FROM late""");
  }

  @Test
  void changesColumnsOfAFilledTable() throws SQLException {
    Lines.onMySql(
        POLICY,
        "Zanzibar",
        """
        CREATE TABLE v (x INT, y VARCHAR(9));
        INSERT INTO v VALUES (1, 'Zanzibar'), (2, NULL);
        ALTER TABLE v ADD z DECIMAL(5,2) NOT NULL DEFAULT 1.5 AFTER x, MODIFY x BIGINT;
        ALTER TABLE v RENAME COLUMN y TO w, ADD UNIQUE (x);
        ALTER TABLE v MODIFY w VARCHAR(30) COLLATE utf8mb4_bin;
        error: INSERT INTO v (x) VALUES (1);
        SELECT * FROM v WHERE w = 'Zanzibar';
        SHOW CREATE TABLE v;
        ALTER TABLE v DROP z;
        CREATE OR REPLACE VIEW named AS SELECT w FROM v;
        SELECT * FROM named;
        TRUNCATE v;
        SELECT COUNT(*) FROM v""");
  }

  @Test
  void searchesWithoutBitOperatorsOnBytes() throws SQLException {
    Lines.onMySql(
        POLICY,
        "Zanzibar, anzi",
        """
        CREATE TABLE s (id INT PRIMARY KEY, name VARCHAR(30), code INT);
        INSERT INTO s VALUES (1, 'Zanzibar', 7), (2, 'Tanzania', 8), (3, NULL, 7);
        SELECT id FROM s WHERE name LIKE '%ANZI%';
        SELECT id FROM s WHERE name LIKE '%anz%' AND code = 7;
        DELETE FROM s WHERE name LIKE 'Zanzibar%';
        SELECT * FROM s""");
  }

  @Test
  void readsTheDefinitionOfAPlainTable() throws SQLException {
    Lines.onMySql(
        POLICY,
        "Zanzibar",
        """
        CREATE TABLE other (id INT PRIMARY KEY, j JSON, b BINARY(16) INVISIBLE DEFAULT UNHEX(REPLACE(UUID(), '-', '')),
          n INT CHECK (n > 0), d DATETIME DEFAULT NOW() ON UPDATE NOW(), e INT DEFAULT (1 + 2), g INT AS (n + 1) PERSISTENT,
          h INT AS (n + 2) VIRTUAL, x TEXT COMPRESSED, y UUID, z INET6, KEY (n) IGNORED);
        INSERT INTO other (id, n) VALUES (1, 1);
        CREATE TABLE v (x INT, y VARCHAR(9));
        INSERT INTO v VALUES (2, 'Zanzibar');
        SELECT y.y, o.e, o.h, o.j FROM other o JOIN v y ON y.x = o.g""");
  }

  @Test
  void refusesMariaDbsOwnStatementsOrRunsThemAlike() throws SQLException {
    Lines.onMySql(
        POLICY,
        "Zanzibar",
        """
        CREATE TABLE v (x INT, y VARCHAR(9));
        INSERT INTO v VALUES (2, 'Zanzibar');
        refused: INSERT INTO v VALUES (3, 'Zanzibar') RETURNING y;
        refused: DELETE FROM v WHERE y = 'Zanzibar' RETURNING x;
        refused: CREATE OR REPLACE TABLE v (y VARCHAR(9) DEFAULT 'Zanzibar');
        refused: CREATE TABLE u (a INT DEFAULT 1, b VARCHAR(9) DEFAULT 'Zanzibar') WITH SYSTEM VERSIONING;
        refused: ALTER TABLE v ADD SYSTEM VERSIONING;
        EXECUTE IMMEDIATE 'SELECT * FROM v WHERE y = ''Zanzibar''';
        refused: SET STATEMENT max_statement_time = 9 FOR SELECT * FROM v WHERE y = 'Zanzibar';
        refused: BEGIN NOT ATOMIC INSERT INTO v VALUES (3, 'Zanzibar'); END;
        refused: ANALYZE SELECT * FROM v WHERE y = 'Zanzibar';
        refused: CREATE TABLE u (a VARCHAR(9) COLLATE utf8mb4_myanmar_ci);
        refused: ANALYZE FORMAT=JSON UPDATE v SET y = 'Zanzibar';
        DESCRIBE SELECT * FROM v WHERE y = 'Zanzibar';
        refused: IF 1 THEN DELETE FROM v WHERE y = 'Zanzibar'; END IF;
        refused: SELECT * FROM v FOR SYSTEM_TIME ALL WHERE y = 'Zanzibar';
        ALTER TABLE v ADD COLUMN IF NOT EXISTS y VARCHAR(9), ADD COLUMN IF NOT EXISTS z INT;
        ALTER TABLE v DROP COLUMN IF EXISTS nothing;
        CREATE INDEX IF NOT EXISTS i ON v (x);
        CREATE INDEX IF NOT EXISTS i ON v (x);
        DROP INDEX IF EXISTS j ON v;
        CREATE SEQUENCE q;
        CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(9));
        INSERT INTO t VALUES (NEXT VALUE FOR q, 'Zanzibar'), (NEXT VALUE FOR q, 'b');
        SELECT * FROM t;
        SELECT y FROM v ORDER BY x OFFSET 0 ROWS FETCH FIRST 1 ROWS ONLY;
        SELECT x FROM v WHERE x > 0 /*M! AND y = 'Zanzibar' */;
        SELECT * FROM v""");
  }
}
