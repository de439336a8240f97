package dev.cipolla.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.dialect.Sql;
import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(OnMariaDb.CONNECTOR_J)
class TemporaryTablesTest {
  @Test
  void aQueryFillsOne() throws SQLException {
    Clients.check(
        """
        CREATE TEMPORARY TABLE t (PRIMARY KEY (name)) ENGINE=MEMORY AS SELECT name, owed * 2 AS twice, region, since FROM clients
        error: INSERT INTO t (name) VALUES ('marrowby')
        INSERT INTO t (name, twice) VALUES ('Marrowby', 1) ON DUPLICATE KEY UPDATE twice = twice + 1
        REPLACE INTO t (name, twice) VALUES ('Quillfeather', 3)
        UPDATE regions JOIN t ON region = code SET title = region
        refused: UPDATE regions JOIN t ON region = code SET title = name
        SELECT COUNT(*) FROM information_schema.columns WHERE table_schema = DATABASE()
        error: CREATE TEMPORARY TABLE t (a INT)
        CREATE TEMPORARY TABLE IF NOT EXISTS t (a INT)
        DELETE FROM t WHERE twice > 1000
        CREATE TEMPORARY TABLE u SELECT region, SUM(twice) AS s FROM t GROUP BY region
        SELECT * FROM t, u
        TRUNCATE t
        SELECT * FROM t
        DROP TABLE t
        error: SELECT * FROM t
        DROP TEMPORARY TABLE IF EXISTS t, u
        error: SELECT * FROM u
        """);
  }

  @Test
  void aCopyStagesRowsAndCanBeAltered() throws SQLException {
    Clients.check(
        """
        CREATE TEMPORARY TABLE s LIKE clients
        INSERT INTO s (name, owed) VALUES ('Marrowby', 3), ('New', 4)
        UPDATE clients c JOIN s USING (name) SET c.owed = c.owed + s.owed
        INSERT INTO clients (name, owed) SELECT name, owed FROM s WHERE name NOT IN (SELECT name FROM clients)
        ALTER TABLE s ADD INDEX (name), ADD x INT NOT NULL, DROP since, CHANGE owed due DECIMAL(5,1)
        CREATE UNIQUE INDEX u ON s (name)
        error: INSERT INTO s (name, x) VALUES ('NEW', 1)
        DROP INDEX u ON s
        LOCK TABLES s WRITE, clients WRITE
        UPDATE s JOIN clients USING (name) SET due = owed
        UNLOCK TABLES
        ALTER TABLE s RENAME TO staged
        SELECT * FROM staged
        refused: CREATE TABLE kept LIKE staged
        """);
  }

  @Test
  void aBareDefinitionIsReadyForProtectedValues() throws SQLException {
    Clients.check(
        """
        CREATE TEMPORARY TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, who VARCHAR(60) NOT NULL DEFAULT 'x', amount DECIMAL(9,2), paid INT, grid INT)
        DESCRIBE t
        SHOW CREATE TABLE t
        INSERT INTO t (who, amount) VALUES ('Marrowby', 1)
        START TRANSACTION
        INSERT INTO t (who, amount) SELECT name, owed FROM clients
        refused: UPDATE t JOIN clients c ON c.name = who SET paid = c.owed
        ROLLBACK
        UPDATE t JOIN clients c ON c.name = who SET paid = c.owed
        SELECT name INTO @n FROM clients WHERE id = 1
        INSERT INTO t (id, who) VALUES (50, @n)
        SELECT * FROM t
        refused: UPDATE regions, t SET n = paid
        START TRANSACTION
        DELETE FROM regions
        CREATE TEMPORARY TABLE ids (id INT PRIMARY KEY)
        INSERT INTO ids SELECT LENGTH(name) FROM clients WHERE id < 3
        SELECT * FROM ids
        ROLLBACK
        SELECT * FROM ids
        """);
  }

  @Test
  void plainValuesStayFreeToGoAnywhere() throws SQLException {
    Clients.check(
        """
        START TRANSACTION
        CREATE TEMPORARY TABLE t (code CHAR(2) PRIMARY KEY, title VARCHAR(30), k INT)
        INSERT INTO t VALUES ('de', 'Germany', 1), ('at', 'Oesterreich', 2)
        INSERT INTO t VALUES ('de', 'y', 1) ON DUPLICATE KEY UPDATE k = k + 1, title = CONCAT(title, VALUES(title))
        UPDATE t SET k = k + 1
        INSERT INTO regions SELECT * FROM t ON DUPLICATE KEY UPDATE title = VALUES(title)
        UPDATE regions r JOIN t USING (code) SET r.n = t.k
        COMMIT
        SELECT HEX(COMPRESS(title)) FROM t
        CREATE PROCEDURE show_all() SELECT * FROM v
        CREATE TEMPORARY TABLE v (code CHAR(2), title VARCHAR(30))
        INSERT INTO v VALUES ('de', 'Germany')
        CALL show_all()
        INSERT INTO v SELECT region, name FROM clients
        SELECT * FROM v
        refused: CALL show_all()
        CREATE TEMPORARY TABLE w (title VARCHAR(30))
        CREATE TABLE kept LIKE w
        SELECT * FROM kept
        """);
  }

  @Test
  void aChangeOfEncryptionKeepsTheCounterAndShowsNoMoreThanItMust() throws SQLException {
    Clients.check(
        """
        CREATE TEMPORARY TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, grid INT, title VARCHAR(9), name VARCHAR(60)) AUTO_INCREMENT=10
        INSERT INTO t (title, name) VALUES ('a', 'Marrowby'), ('b', NULL), ('c', NULL)
        DELETE FROM t WHERE id = 12
        SELECT HEX(COMPRESS(title)) FROM t
        INSERT INTO t (grid) SELECT owed FROM clients WHERE id = 1
        ALTER TABLE t ADD note TEXT
        UPDATE t SET note = 'Quillfeather'
        CREATE TEMPORARY TABLE ids AS SELECT id FROM clients WHERE name = 'Marrowby'
        ALTER TABLE ids ADD name VARCHAR(60)
        ALTER TABLE regions ADD motto TEXT
        UPDATE ids SET name = 'Marrowby'
        SELECT c.id FROM ids JOIN clients c USING (name)
        SELECT * FROM t
        """);
  }

  @Test
  void aProcedureFillsOneStepByStep() throws SQLException {
    Clients.check(
        """
        CREATE PROCEDURE wide() BEGIN DROP TEMPORARY TABLE IF EXISTS w; CREATE TEMPORARY TABLE w AS SELECT id, name, CAST(NULL AS CHAR(60)) AS note FROM clients; UPDATE w SET note = UPPER(name); SELECT * FROM w; END
        CALL wide()
        CALL wide()
        CREATE PROCEDURE kept() BEGIN CREATE TEMPORARY TABLE IF NOT EXISTS k (who VARCHAR(60), grid INT); DELETE FROM k; INSERT INTO k SELECT name, LENGTH(name) FROM clients; END
        CALL kept()
        CALL kept()
        SELECT * FROM k
        """);
  }

  @Test
  void eachConnectionHasItsOwn() throws SQLException {
    try (Twins twins = Clients.open("");
        Connection other = twins.anotherEncrypted("")) {
      twins.same("CREATE TEMPORARY TABLE t AS SELECT name FROM clients WHERE name = ?", "Marrowby");
      assertThatThrownBy(() -> Sql.column(other, "SELECT * FROM t"))
          .hasMessageContaining("doesn't exist");
      Sql.execute(other, "CREATE TEMPORARY TABLE t AS SELECT owed FROM clients WHERE id = 1");
      Sql.execute(other, "ALTER TABLE clients ADD x INT");
      assertThat(Sql.column(other, "SELECT * FROM t")).containsExactly("120.50");
      twins.run("SELECT * FROM t");
      ResultSet listed =
          other.getMetaData().getTables(other.getCatalog(), null, "t", new String[] {"TABLE"});
      assertThat(listed.next()).isFalse();
    }
  }
}
