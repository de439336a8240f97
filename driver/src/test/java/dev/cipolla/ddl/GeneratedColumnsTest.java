package dev.cipolla.ddl;

import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(OnMariaDb.CONNECTOR_J)
class GeneratedColumnsTest {
  private static final String POLICY =
      "tables: {t: {name: [eq], pay: [order], born: [], token: [], yearly: [order]}, copy: {name: [eq], pay: []}}";
  private static final String TABLE =
      """
      CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20), pay DECIMAL(8,2), born DATE, n INT DEFAULT 2);
      INSERT INTO t VALUES (1, 'Zanzibar', 100.50, '1990-02-03', 3), (2, 'Bo', 7, NULL, 4), (3, NULL, NULL, '2001-01-01', NULL);
      """;

  private static void check(String script) throws SQLException {
    Lines.onMySql(
        POLICY, "Zanzibar, ZANZIBAR, Quillon", script.replace("look;\n", "SELECT * FROM t;\n"));
  }

  @Test
  void followEveryKindOfWrite() throws SQLException {
    check(
        """
        CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20) DEFAULT 'Quillon', pay DECIMAL(8,2), born DATE, n INT DEFAULT 2,
          twice INT AS (n * 2), shown VARCHAR(30) AS (CONCAT(UPPER(name), '/', twice)) STORED, yearly DECIMAL(9,2) AS (pay * 12) VIRTUAL,
          year SMALLINT GENERATED ALWAYS AS (YEAR(born)) STORED, total INT AS (yearly * n) STORED, CHECK (total < 100000), KEY (yearly));
        INSERT INTO t (id, name, pay, born) VALUES (1, 'Zanzibar', 100.55, '1990-02-03'), (2, NULL, NULL, NULL);
        INSERT INTO t VALUES (3, DEFAULT, 1, NULL, 1 + 4, DEFAULT, DEFAULT, DEFAULT, DEFAULT, DEFAULT);
        INSERT INTO t (id, name, pay, n) SELECT id + 10, shown, yearly, id FROM t WHERE id < 3;
        look;
        UPDATE t SET n = n + 1;
        UPDATE t SET pay = pay * 1.1, name = CONCAT(name, yearly) WHERE id = 1;
        UPDATE t SET born = '2020-05-05', year = DEFAULT WHERE yearly IS NULL;
        UPDATE t a JOIN t b ON a.id = b.id + 10 SET a.n = b.twice % 7;
        look;
        INSERT INTO t (id, pay) VALUES (1, 5), (4, 6) ON DUPLICATE KEY UPDATE pay = VALUES(pay);
        INSERT INTO t (id) VALUES (1), (1) ON DUPLICATE KEY UPDATE n = n + 1;
        REPLACE INTO t (id, name, pay) VALUES (2, 'Zanzibar', 9);
        look;
        SELECT id FROM t WHERE yearly > 70 AND shown LIKE 'Z%' ORDER BY total;
        error: UPDATE t SET shown = 'x';
        error: INSERT INTO t (id, yearly) VALUES (9, 1);
        mariadb: INSERT INTO t (id, pay, yearly) VALUES (9, 1, NULL);
        error: UPDATE t SET pay = 999999 WHERE id = 1;
        error: UPDATE t SET n = 5000 WHERE id = 1;
        UPDATE IGNORE t SET n = 5000 WHERE id = 1;
        look;
        SHOW COLUMNS FROM t;
        CREATE TABLE copy LIKE t;
        INSERT INTO copy (id, name, pay) SELECT id, name, pay FROM t;
        SELECT * FROM copy;
        """);
  }

  @Test
  void agreeWithTheTimesThatTheirPlainSourcesGet() throws SQLException {
    check(
        """
        CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20), n INT, made DATETIME(6) DEFAULT NOW(6) ON UPDATE NOW(6), code VARCHAR(36),
          shown VARCHAR(99) AS (CONCAT_WS('/', name, made, code)) STORED);
        INSERT INTO t (id, name, code) VALUES (1, 'Zanzibar', UUID()), (2, 'Bo', UUID());
        SELECT shown = CONCAT_WS('/', name, made, code) AS right_ FROM t;
        UPDATE t SET made = '2001-01-01';
        UPDATE t SET n = IF(id = 1, 1, NULL);
        SELECT id, shown = CONCAT_WS('/', name, made, code) AS right_, YEAR(made) = 2001 AS still FROM t;
        INSERT INTO t (id) VALUES (2) ON DUPLICATE KEY UPDATE code = UUID();
        SELECT id, shown = CONCAT_WS('/', name, made, code) AS right_, YEAR(made) = 2001 AS still FROM t;
        """);
  }

  @Test
  void areComputedForTheRowsThatExist() throws SQLException {
    check(
        TABLE
            + """
            ALTER TABLE t ADD shown VARCHAR(30) AS (CONCAT(name, ':', n)) STORED AFTER id, ADD yearly DECIMAL(9,2) AS (pay * 12);
            look;
            ALTER TABLE t ADD k INT DEFAULT 5, ADD z INT AS (k + 1) STORED, ADD sum INT AS (z + yearly) STORED, MODIFY pay INT;
            look;
            ALTER TABLE t MODIFY shown VARCHAR(30) AS (UPPER(name)) STORED, ADD UNIQUE (shown);
            look;
            error: INSERT INTO t (id, name) VALUES (4, 'bo');
            error: ALTER TABLE t ADD tiny TINYINT AS (pay * 100) STORED, ADD extra INT;
            error: ALTER TABLE t ADD one INT AS (LEAST(pay, 1)) STORED UNIQUE;
            ALTER TABLE t ADD tiny TINYINT AS (pay * 100) VIRTUAL;
            look;
            ALTER TABLE t DROP tiny;
            ALTER TABLE t MODIFY shown VARCHAR(30);
            UPDATE t SET shown = 'Quillon', name = 'x' WHERE id = 1;
            ALTER TABLE t MODIFY n INT AS (LENGTH(name)) STORED;
            look;
            error: ALTER TABLE t DROP pay;
            mysql: error: ALTER TABLE t RENAME COLUMN name TO token;
            mariadb: ALTER TABLE t RENAME COLUMN name TO token;
            mariadb: UPDATE t SET token = 'four';
            error: ALTER TABLE t MODIFY yearly INT;
            ALTER TABLE t RENAME COLUMN sum TO total;
            UPDATE t SET k = 50;
            look;
            SHOW COLUMNS FROM t;
            """);
  }

  @Test
  void fillingThemFiresNoTrigger() throws SQLException {
    check(
        TABLE
            + """
            CREATE TRIGGER shout BEFORE UPDATE ON t FOR EACH ROW SET NEW.name = UPPER(NEW.name);
            ALTER TABLE t ADD shown VARCHAR(30) AS (CONCAT(name, '!')) STORED;
            UPDATE t SET n = 9 WHERE id = 2;
            look;
            """);
  }

  @Test
  void haveTheServersRules() throws SQLException {
    check(
        """
        CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, pay INT, at TIMESTAMP NULL);
        error: ALTER TABLE t ADD g INT AS (pay + RAND()) STORED;
        error: ALTER TABLE t ADD g INT AS (pay + YEAR(NOW())) STORED;
        error: ALTER TABLE t ADD g INT AS (pay + @x) STORED;
        error: ALTER TABLE t ADD g INT AS (pay + (SELECT 1));
        error: ALTER TABLE t ADD g INT AS (SUM(pay));
        error: ALTER TABLE t ADD g INT AS (pay + id) STORED;
        error: ALTER TABLE t ADD g INT AS (pay + h), ADD h INT AS (pay);
        error: ALTER TABLE t ADD g INT AS (pay + nothing);
        error: ALTER TABLE t ADD g INT AS (pay) DEFAULT 3;
        error: CREATE TABLE copy (pay INT, g INT AS (pay) PRIMARY KEY);
        refused: ALTER TABLE t ADD g INT AS (pay + HOUR(at));
        SHOW COLUMNS FROM t;
        """);
  }

  @Test
  void keysOnExpressionsHold() throws SQLException {
    check(
        (TABLE
                + """
                CREATE UNIQUE INDEX one ON t ((CONCAT(name, n)), id DESC);
                ALTER TABLE t DROP INDEX one, ADD UNIQUE ((CONCAT(name, n))), ADD KEY low ((LOWER(name)), n);
                error: CREATE UNIQUE INDEX few ON t ((pay > 0));
                error: INSERT INTO t (id, name, n) VALUES (4, 'ZANZIBAR', 3);
                error: UPDATE t SET name = 'Bo', n = 4 WHERE id = 1;
                INSERT IGNORE INTO t (id, name, n) VALUES (4, 'Bo', 4), (5, 'Bo', 5), (6, NULL, 4);
                INSERT INTO t (id, name, n) VALUES (7, 'bo', 5) ON DUPLICATE KEY UPDATE pay = 1;
                REPLACE INTO t (id, name, n) VALUES (8, 'BO', 4);
                look;
                ALTER TABLE t RENAME INDEX functional_index TO two, MODIFY n BIGINT, ADD z INT;
                error: INSERT INTO t (id, name, n) VALUES (9, 'Zanzibar', 3);
                error: ALTER TABLE t DROP name;
                error: ALTER TABLE t RENAME COLUMN name TO token;
                error: CREATE INDEX bad ON t ((name));
                error: CREATE INDEX bad ON t ((pay + RAND()));
                CREATE INDEX short ON t ((CAST(name AS CHAR(8))));
                error: INSERT INTO t (id, name) VALUES (9, 'Zanzibar and more');
                SELECT index_name, CONCAT(non_unique) AS n, seq_in_index, column_name FROM information_schema.statistics WHERE table_schema = DATABASE() AND table_name = 't';
                SHOW COLUMNS FROM t;
                DROP INDEX two ON t;
                INSERT INTO t VALUES (9, 'Zanzibar', 1, NULL, 3, NULL);
                look;
                """)
            .replaceAll("(?m)^", "mysql: "));
  }

  @Test
  void keysOnPrefixesHold() throws SQLException {
    check(
        """
        CREATE TABLE t (name VARCHAR(20) NOT NULL, token TEXT, pay INT, born VARBINARY(9), PRIMARY KEY (name(3)), UNIQUE (token(8), born(1)));
        INSERT INTO t VALUES ('Zanzibar', 'Quillon-one', 1, 'ab'), ('Bo', 'Quillon-two', 2, 'Ab');
        error: INSERT INTO t (name) VALUES ('ZÄNE');
        error: INSERT INTO t VALUES ('Cy', 'QUILLON-', 3, 'ac');
        INSERT INTO t (name, pay) VALUES ('zan', 5) ON DUPLICATE KEY UPDATE pay = pay + VALUES(pay);
        UPDATE t SET name = CONCAT(name, 'x'), pay = pay * 2;
        REPLACE INTO t (name) VALUES ('boxer');
        SELECT * FROM t WHERE name = 'zanzibarx';
        look;
        SHOW CREATE TABLE t;
        INSERT INTO t (name, token) VALUES ('Di', 'Quillon');
        error: ALTER TABLE t ADD UNIQUE (token(3));
        ALTER TABLE t ADD UNIQUE late (token(9)), RENAME COLUMN name TO yearly;
        error: INSERT INTO t (yearly, token) VALUES ('Ed', 'Quillon-other');
        error: INSERT INTO t (yearly) VALUES ('di');
        ALTER TABLE t DROP KEY token, DROP token;
        look;
        SHOW CREATE TABLE t;
        """);
  }
}
