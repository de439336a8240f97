package dev.cipolla.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.dialect.Sql;
import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(OnMariaDb.CONNECTOR_J)
@Tag(OnMariaDb.OWN_DRIVER)
class CreateTableTest {
  private static final String ALL =
      "tables: {t: {'*': [eq], id: plain}, u: {'*': [eq]}, v: {'*': [eq]}}";

  @Test
  void showsTheDefinitionThatThePlainDatabaseWould() throws SQLException {
    Lines.onMySql(
        ALL,
        "probation, smallish, 4711.25",
        """
        CREATE TABLE t (id INT(11) AUTO_INCREMENT PRIMARY KEY COMMENT 'row', a BOOLEAN DEFAULT TRUE, b DECIMAL(8,2) NOT NULL DEFAULT -4711.25,
          c VARCHAR(20) NOT NULL DEFAULT 'probation' UNIQUE COMMENT 'it''s', d CHAR(3) COLLATE utf8mb4_bin, e TEXT, f BLOB, g JSON,
          h ENUM('smallish','big') DEFAULT 'big', i DATETIME(3) DEFAULT NOW(3) ON UPDATE NOW(3), j TIMESTAMP NULL, k BIT(3) DEFAULT 5,
          l DOUBLE DEFAULT 1.5, m DATE DEFAULT '2020-1-2', n VARBINARY(4) DEFAULT 'ab', o BIGINT UNSIGNED, p YEAR, q TIME(2), r FLOAT(53),
          s VARCHAR(5) CHARSET latin1, w INT INVISIBLE, KEY (b, d), KEY (b), UNIQUE (o, p), KEY named (e(10) DESC)) ENGINE=InnoDB COMMENT 'x';
        SHOW CREATE TABLE t;
        SHOW FULL COLUMNS FROM t;
        DESCRIBE t;
        SHOW COLUMNS FROM t LIKE 'B%';
        SHOW INDEX FROM t;
        INSERT INTO t (o, i) VALUES (1, NULL);
        SELECT * FROM t;
        CREATE TABLE u (a VARCHAR(3), b INT NOT NULL, UNIQUE (b)) COLLATE utf8mb4_general_ci;
        SHOW CREATE TABLE u;
        DESCRIBE u;
        """);
  }

  @Test
  void raisesTheErrorsOfThePlainDatabase() throws SQLException {
    Lines.onMySql(
        ALL,
        "",
        """
        error: CREATE TABLE u (a INT, A INT);
        error: CREATE TABLE u (a INT PRIMARY KEY, b INT PRIMARY KEY);
        error: CREATE TABLE u (a INT, KEY (b));
        error: CREATE TABLE u (a INT, KEY k (a), KEY k (a));
        error: CREATE TABLE u (a INT DEFAULT 'x');
        error: CREATE TABLE u (a INT NOT NULL DEFAULT NULL);
        error: CREATE TABLE u (a CHAR(2) DEFAULT 'abc');
        mysql: error: CREATE TABLE u (a INT DEFAULT CURRENT_TIMESTAMP);
        mysql: error: CREATE TABLE u (a TEXT DEFAULT 'x');
        mysql: error: CREATE TABLE u (a TEXT, KEY (a));
        error: CREATE TABLE u (a DECIMAL(70,2));
        error: CREATE TABLE u (a CHAR(300));
        mysql: error: CREATE TABLE u (a INT NULL PRIMARY KEY);
        error: CREATE TABLE u (a INT, CHECK (a > b));
        error: CREATE TABLE u (a INT, FOREIGN KEY (a) REFERENCES v (a));
        CREATE TABLE v (a INT PRIMARY KEY, b INT);
        error: CREATE TABLE v (a INT);
        CREATE TABLE IF NOT EXISTS v (z INT);
        error: CREATE TABLE u (a BIGINT, FOREIGN KEY (a) REFERENCES v (a));
        error: CREATE TABLE u (a INT, FOREIGN KEY (a) REFERENCES v (z));
        error: CREATE TABLE u (a INT, FOREIGN KEY (a) REFERENCES v (b));
        error: SELECT * FROM u;
        error: DROP TABLE v, u;
        mysql: SELECT * FROM v;
        mariadb: error: SELECT * FROM v;
        DROP TABLE IF EXISTS v, u;
        error: SELECT * FROM v;
        """);
  }

  @Test
  void refusesWhatTheServerCannotUphold() throws SQLException {
    Lines.onMySql(
        "tables: {t: {a: [eq], rnd: [], name: [eq], salary: [order]}, p: {name: [eq], a: [eq]}}",
        "Zanzibar",
        """
        refused: CREATE TABLE t (a INT AUTO_INCREMENT PRIMARY KEY);
        refused: CREATE TABLE t (rnd INT UNIQUE);
        error: CREATE TABLE t (name INT, FULLTEXT (name));
        refused: CREATE TABLE t (name VARCHAR(20) COLLATE utf8mb4_ja_0900_as_cs);
        refused: CREATE TABLE t (a INT PRIMARY KEY) PARTITION BY HASH (a);
        refused: CREATE TABLE t (a POINT);
        refused: CREATE TABLE t (a INT, slary INT);
        CREATE TEMPORARY TABLE t (name VARCHAR(20));
        INSERT INTO t VALUES ('Zanzibar');
        DROP TEMPORARY TABLE t;
        CREATE TABLE p (a INT PRIMARY KEY, name VARCHAR(20) UNIQUE, z INT UNIQUE);
        refused: CREATE TABLE t (a INT, FOREIGN KEY (a) REFERENCES p (z));
        refused: CREATE TABLE other (a INT, FOREIGN KEY (a) REFERENCES p (a));
        refused: CREATE TABLE other AS SELECT name FROM p;
        refused: CREATE TRIGGER g BEFORE INSERT ON p FOR EACH ROW SET NEW.z = (NEW.name = 'Zanzibar');
        refused: CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO DELETE FROM p WHERE a = 1;
        refused: DROP TABLE cipolla_catalog;
        refused: TRUNCATE cipolla_catalog;
        CREATE TABLE other (z INT, FOREIGN KEY (z) REFERENCES p (z));
        CREATE TRIGGER g BEFORE INSERT ON p FOR EACH ROW SET NEW.z = 7;
        INSERT INTO p VALUES (1, 'Zanzibar', 1);
        SELECT * FROM p;
        """);
  }

  @Test
  void linksCircularAndForwardForeignKeys() throws SQLException {
    Lines.onMySql(
        ALL,
        "",
        """
        SET FOREIGN_KEY_CHECKS = 0;
        CREATE TABLE u (a INT PRIMARY KEY, b VARCHAR(9), c INT, FOREIGN KEY (b) REFERENCES v (b), FOREIGN KEY (c) REFERENCES u (a) ON UPDATE CASCADE ON DELETE SET NULL);
        INSERT INTO u VALUES (1, 'x', NULL), (2, 'X', 1);
        SET FOREIGN_KEY_CHECKS = 1;
        error: INSERT INTO u VALUES (3, 'x', NULL);
        CREATE TABLE v (b VARCHAR(20) PRIMARY KEY, a INT, CONSTRAINT back FOREIGN KEY (a) REFERENCES u (a) ON DELETE CASCADE);
        INSERT INTO v VALUES ('x', NULL), ('y', 2);
        INSERT INTO u VALUES (3, 'x', 1);
        error: INSERT INTO u VALUES (4, 'z', NULL);
        error: DELETE FROM v WHERE b = 'x';
        DELETE FROM u WHERE a < 3;
        SELECT * FROM u JOIN v USING (b);
        SELECT * FROM v;
        SHOW CREATE TABLE u;
        SHOW CREATE TABLE v;
        error: DROP TABLE v;
        SET FOREIGN_KEY_CHECKS = 0;
        DROP TABLE v;
        CREATE TABLE v (b VARCHAR(20) PRIMARY KEY);
        SET FOREIGN_KEY_CHECKS = 1;
        error: INSERT INTO u VALUES (4, 'x', NULL);
        INSERT INTO v VALUES ('x');
        INSERT INTO u VALUES (4, 'x', NULL);
        DROP TABLE u, v;
        """);
  }

  @Test
  void theSessionsChecksApplyToPlainColumnsOfAProtectedTable() throws SQLException {
    Lines.onMySql(
        "tables: {u: {pay: []}}",
        "",
        """
        error: CREATE TABLE u (pay INT, b INT, FOREIGN KEY (b) REFERENCES nowhere (b));
        error: CREATE TABLE u (pay INT, day DATE DEFAULT '2020-02-31');
        CREATE TABLE u (id INT PRIMARY KEY, pay INT);
        CREATE TABLE child (u INT, FOREIGN KEY (u) REFERENCES u (id));
        error: DROP TABLE u;
        error: TRUNCATE TABLE u;
        SELECT * FROM u;
        """);
  }

  @Test
  void aRoutineOnTheServerNeverComesToNameAProtectedColumn() throws SQLException {
    Lines.onMySql(
        "tables: {t: {a: [], b: []}}",
        "",
        """
        CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(30));
        CREATE PROCEDURE early(n VARCHAR(30)) INSERT INTO future (id, a) VALUES (1, n);
        CREATE PROCEDURE wider(n INT) UPDATE t SET b = n;
        refused: CREATE TABLE future LIKE t;
        refused: RENAME TABLE t TO future;
        refused: ALTER TABLE t ADD b INT;
        DROP PROCEDURE early;
        CREATE TABLE future LIKE t;
        """);
  }

  @Test
  void aDefinitionThatChangesNothingStillCommits() throws SQLException {
    Lines.onMySql(
        ALL,
        "",
        """
        CREATE TABLE t (a INT);
        START TRANSACTION;
        INSERT INTO t VALUES (1);
        CREATE TABLE IF NOT EXISTS t (a INT);
        ROLLBACK;
        START TRANSACTION;
        INSERT INTO t VALUES (2);
        error: CREATE TABLE t (a INT);
        ROLLBACK;
        START TRANSACTION;
        INSERT INTO t VALUES (3);
        error: ALTER TABLE t DROP b;
        ROLLBACK;
        START TRANSACTION;
        INSERT INTO t VALUES (4);
        DROP TEMPORARY TABLE IF EXISTS t;
        ROLLBACK;
        SELECT * FROM t;
        """);
  }

  @Test
  void copiesTables() throws SQLException {
    Lines.onMySql(
        ALL,
        "Zanzibar",
        """
        CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(10) DEFAULT 'Zanzibar' UNIQUE, b INT CHECK (b > 0));
        INSERT INTO t VALUES (1, 'Zanzibar', 5), (2, NULL, 6);
        CREATE TABLE copy LIKE t;
        INSERT INTO copy SELECT * FROM t;
        error: INSERT INTO copy VALUES (3, 'zanzibar', 1);
        error: INSERT INTO copy VALUES (3, 'z', 0);
        SELECT * FROM copy;
        CREATE TABLE u AS SELECT a, b + 1 AS c FROM t;
        SELECT * FROM u;
        CREATE TABLE ids AS SELECT id FROM t WHERE a = 'Zanzibar';
        SELECT * FROM ids;
        error: CREATE TABLE v (c INT PRIMARY KEY) SELECT 1 AS c FROM t;
        error: SELECT * FROM v;
        TRUNCATE TABLE copy;
        SELECT * FROM copy;
        """);
  }

  @Test
  void keepsViewsAndProceduresInTheCatalog() throws SQLException {
    Lines.onMySql(
        ALL,
        "Zanzibar",
        """
        CREATE TABLE u (a VARCHAR(10), b INT);
        CREATE TABLE v (b INT, c INT);
        INSERT INTO u VALUES ('Zanzibar', 1), ('b', 2);
        INSERT INTO v VALUES (1, 7);
        CREATE VIEW w AS SELECT * FROM u JOIN v USING (b) WHERE a = 'Zanzibar';
        CREATE ALGORITHM=MERGE VIEW x (p, q) AS SELECT u.* FROM u UNION SELECT * FROM (SELECT a, c FROM w) d;
        ALTER TABLE u ADD z INT FIRST;
        SELECT * FROM w;
        SELECT * FROM x;
        error: CREATE VIEW w AS SELECT a FROM u;
        error: CREATE VIEW y AS SELECT a, a FROM u;
        error: CREATE VIEW y (p) AS SELECT a, b FROM u;
        error: CREATE VIEW y AS SELECT nothing FROM u;
        error: CREATE TABLE w (a INT);
        error: CREATE OR REPLACE VIEW v AS SELECT a FROM u;
        CREATE OR REPLACE VIEW w AS SELECT a, b AS c FROM u;
        SELECT * FROM x;
        RENAME TABLE x TO y;
        SELECT * FROM y;
        ALTER VIEW y AS SELECT 1 AS one;
        SELECT * FROM y;
        DROP VIEW w, y;
        error: DROP VIEW w;
        error: SELECT * FROM w;
        CREATE PROCEDURE p() SELECT b FROM u WHERE a = 'Zanzibar';
        error: CREATE PROCEDURE p() SELECT 1;
        CALL p();
        DROP PROCEDURE p;
        error: CALL p();
        """);
  }

  @Test
  void keepsDefinitionsApartFromTheSessionsSettings() throws SQLException {
    Lines.onMySql(
        ALL,
        "",
        """
        SET time_zone = '+05:00', sql_mode = CONCAT(@@sql_mode, ',ANSI_QUOTES,NO_BACKSLASH_ESCAPES');
        CREATE TABLE "t" (id INT COMMENT 'a\\', "a b" VARCHAR(9) DEFAULT 'x\\n' CHECK ("a b" <> 'no'), c TIMESTAMP DEFAULT '2001-01-01 00:00:00');
        CREATE VIEW w AS SELECT "a b" FROM t WHERE "a b" = 'x\\n';
        ALTER TABLE t ADD d INT;
        SET time_zone = '-03:00', sql_mode = DEFAULT;
        INSERT INTO t (id) VALUES (1);
        error: INSERT INTO t (`a b`) VALUES ('no');
        SELECT * FROM t, w;
        SET autocommit = 0;
        INSERT INTO t (id) VALUES (2);
        ALTER TABLE t DROP d;
        INSERT INTO t (id) VALUES (3);
        ROLLBACK;
        SELECT id FROM t;
        """);
  }

  @Test
  void indexesOnCellsMergeTheirPagesLateWithoutShowingIt() throws SQLException {
    try (Twins own = new Twins("tables: {t: {a: [eq], b: [eq]}}", "", List.of());
        Connection raw = DriverManager.getConnection(own.serverUrl())) {
      own.run(
          "CREATE TABLE t (a INT PRIMARY KEY, b INT, c INT, KEY told (b) COMMENT 'mine', KEY clear (c))",
          "CREATE INDEX later ON t (c, b)");
      String comments =
          "SELECT DISTINCT CONCAT(index_name, ' ', index_comment) FROM information_schema.statistics"
              + " WHERE table_schema = DATABASE() AND table_name = 't'";
      own.run(comments, "SHOW CREATE TABLE t");
      assertThat(Sql.column(raw, comments))
          .containsExactlyInAnyOrder(
              "PRIMARY MERGE_THRESHOLD=25", "later MERGE_THRESHOLD=25", "told mine", "clear ");
    }
  }
}
