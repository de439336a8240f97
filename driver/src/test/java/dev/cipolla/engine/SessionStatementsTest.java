package dev.cipolla.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cipolla.dialect.Sql;
import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.OnMariaDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(OnMariaDb.CONNECTOR_J)
@Tag(OnMariaDb.OWN_DRIVER)
class SessionStatementsTest {
  @Test
  void countersAreThoseOfTheApplicationsStatement() throws SQLException {
    Clients.check(
        """
        SELECT name FROM clients WHERE UPPER(name) <> 'X'
        SELECT FOUND_ROWS(), ROW_COUNT()
        SELECT FOUND_ROWS(), ROW_COUNT()
        SELECT name FROM clients ORDER BY name LIMIT 1, 2
        SELECT FOUND_ROWS()
        SELECT name FROM clients ORDER BY id LIMIT 2
        SELECT FOUND_ROWS()
        SELECT DISTINCT SQL_CALC_FOUND_ROWS name, owed FROM clients ORDER BY owed LIMIT 1, 2
        SET @n = FOUND_ROWS()
        SELECT @n
        SELECT SQL_CALC_FOUND_ROWS name FROM clients WHERE owed * 2 > 100 LIMIT 7, 2
        SELECT FOUND_ROWS() + 1
        CREATE PROCEDURE page(n INT) BEGIN SELECT SQL_CALC_FOUND_ROWS name FROM clients ORDER BY owed LIMIT n; SET @all = FOUND_ROWS(); PREPARE s FROM 'SELECT SQL_CALC_FOUND_ROWS name FROM clients WHERE id > 1 ORDER BY name LIMIT 1'; EXECUTE s; END
        CALL page(2)
        SELECT FOUND_ROWS(), @all
        UPDATE clients SET owed = owed + 1
        INSERT INTO regions VALUES ('rc', 'x', ROW_COUNT())
        INSERT INTO clients (name, owed) VALUES ('n', ROW_COUNT())
        DELETE FROM clients WHERE LENGTH(name) = 1
        SELECT name, ROW_COUNT() FROM clients
        SET @x = 'a'
        SELECT ROW_COUNT()
        UPDATE clients SET owed = owed + 1
        GET DIAGNOSTICS @n = NUMBER, @r = ROW_COUNT
        error: INSERT INTO clients (name) VALUES (NULL)
        GET DIAGNOSTICS CONDITION 1 @s = RETURNED_SQLSTATE, @e = MYSQL_ERRNO
        SELECT @n, @r, @s, @e
        error: SELECT nope FROM clients
        SELECT ROW_COUNT()
        """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "&useServerPrepStmts=true"})
  void preparedTextTakesTheOrdinaryPath(String options) throws SQLException {
    Clients.check(
        options,
        """
        PREPARE s FROM 'SELECT name, owed FROM clients WHERE name = ? OR owed > ? ORDER BY id LIMIT ?'
        SET @a = 'Marrowby', @b = 500.5, @l = 5, @c = 'at'
        EXECUTE s USING @a, @b, @l
        SELECT name INTO @a FROM clients WHERE id = 1
        EXECUTE S USING @a, @b, @l
        error: EXECUTE s USING @a
        DROP PREPARE s
        error: EXECUTE s
        error: EXECUTE s USING @a
        error: DEALLOCATE PREPARE s
        error: PREPARE s FROM 'SELECT nope FROM clients'
        error: PREPARE s FROM 'SELECT nope FROM regions'
        error: PREPARE s FROM 'SELECT name FROM clients WHERE name = ''Marrowby'' AND'
        error: PREPARE s FROM @nothing
        error: PREPARE s FROM 'SELECT 1; SELECT 2'
        error: PREPARE s FROM 'EXECUTE t'
        PREPARE p FROM 'SELECT ?, title FROM regions WHERE code = ?'
        EXECUTE p USING @c, @c
        PREPARE i FROM 'INSERT INTO clients (name) VALUES (''Quillfeather'')'
        EXECUTE i
        SELECT LAST_INSERT_ID(), ROW_COUNT()
        CREATE PROCEDURE most(INOUT k DECIMAL(9,2)) SELECT MAX(owed) + k INTO k FROM clients
        CREATE PROCEDURE two(OUT v INT) SET v = 2
        PREPARE c FROM 'CALL most(?)'
        EXECUTE c USING @b
        PREPARE c FROM 'CALL two(?)'
        EXECUTE c USING @l
        SELECT ROUND(@b, 2), @l
        PREPARE leak FROM 'UPDATE regions SET title = ?'
        refused: EXECUTE leak USING @a
        SELECT GROUP_CONCAT(CONCAT('SUM(IF(name = ''', name, ''', owed, 0)) AS `', name, '`') ORDER BY name) INTO @cols FROM clients WHERE id < 3
        SET @sql = CONCAT('SELECT region, ', @cols, ' FROM clients GROUP BY region')
        PREPARE pivot FROM @sql
        EXECUTE pivot
        SET @sql = CONCAT('SELECT id FROM clients WHERE region = ''', @a, '''')
        PREPARE leak FROM @sql
        refused: EXECUTE leak
        """);
  }

  @Test
  void aMigrationGuardsItsChanges() throws SQLException {
    Clients.check(
        """
        SET @t = 'clients'
        SET @ddl = (SELECT IF(COUNT(*) = 0, 'ALTER TABLE clients ADD INDEX byname (name)', 'DO 0') FROM information_schema.statistics WHERE table_schema = DATABASE() AND table_name = @t AND index_name = 'byname')
        PREPARE step FROM @ddl
        EXECUTE step
        SELECT COUNT(*) INTO @has FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = @t AND column_name = 'owed'
        SET @ddl = IF(@has > 0, 'ALTER TABLE clients DROP COLUMN owed', 'DO 0')
        PREPARE step FROM @ddl
        EXECUTE step
        SET @n = (SELECT COUNT(*) FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'clients')
        SELECT @n, @has
        SELECT MAX(column_name) INTO @column FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = @t
        SET @q = CONCAT('SELECT ', @column, ' FROM clients WHERE name = ''Marrowby''')
        PREPARE step FROM @q
        EXECUTE step
        SELECT MIN(table_name) INTO @q FROM information_schema.tables WHERE table_schema = DATABASE()
        SELECT @q
        """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "&useServerPrepStmts=true"})
  void locksHoldForRewrittenStatements(String options) throws SQLException {
    Clients.check(
        options,
        """
        CREATE VIEW rich AS SELECT name FROM clients WHERE owed > 100
        LOCK TABLES clients WRITE, clients AS c READ, regions READ
        ALTER TABLE clients DISABLE KEYS
        SELECT name FROM clients WHERE owed > 100
        SELECT c.name, title FROM clients c JOIN regions ON code = region WHERE UPPER(name) LIKE 'M%'
        UPDATE clients SET owed = owed * 2 WHERE name = 'Marrowby'
        INSERT INTO clients (id, name, owed) SELECT 9, name, owed + 1 FROM clients c WHERE id = 1
        INSERT INTO clients (id, name) VALUES (1, 'x') ON DUPLICATE KEY UPDATE owed = owed + 1
        DELETE FROM clients WHERE LENGTH(name) = 9
        error: SELECT name FROM clients x
        error: UPDATE regions SET n = 1
        error: SELECT * FROM rich
        refused: ALTER TABLE clients ADD z INT
        ALTER TABLE clients ENABLE KEYS
        LOCK TABLE rich READ
        SELECT * FROM rich
        LOCK TABLES clients READ LOCAL
        error: UPDATE clients SET owed = owed + 1
        error: SELECT * FROM regions
        LOCK TABLES regions WRITE
        error: SELECT name FROM clients
        LOCK TABLES clients READ
        START TRANSACTION
        SELECT name FROM clients x
        COMMIT
        LOCK TABLES clients WRITE
        UNLOCK TABLES
        FLUSH TABLES clients WITH READ LOCK
        SELECT name FROM clients
        UNLOCK TABLES
        """);
  }

  @Test
  void aMistakeIsASyntaxErrorAndUnknownSqlARefusal() throws SQLException {
    Clients.check(
        """
        error: SELEKT name FROM clients
        error: SELECT name FORM clients WHERE name = 'Marrowby'
        error: SELECT name FROM clients WHERE (name = 'Marrowby'
        error: INSERT INTO clients (name) VALUE 'Marrowby'
        error: INSERT clients (name) VALUES ('O'Marrowby'x')
        error: UPDATE clients SET WHERE id = 1
        error: ALTER TABLE clients ADDD x INT
        error: SELECT name FROM clients WHERE name = Marrowby Quillfeather
        error: SELECT name FROM clients LIMIT 'Marrowby'
        error: SET @x = (SELECT name FROM clients WHERE)
        error: SET @x = 'Marrowby' +
        error: SELECT CAST(name AS TEXT) FROM clients
        mysql error: SELECT CAST(owed AS INT) + 0.5 FROM clients
        error: SELECT name, * FROM clients
        error: SELECT name FROM clients WHERE name = ?
        error: MERGE INTO clients USING regions ON (1 = 1) WHEN MATCHED THEN UPDATE SET name = 'Marrowby'
        error: CREATE INDEX ON clients (name)
        error: LOCK TABLES clients
        refused: SELECT name FROM clients PARTITION (p0)
        refused: SELECT COUNT(*), CAST(id AS CHAR(3)) FROM clients INTO OUTFILE 'x'
        refused: SELECT c.name, r.title FROM clients PARTITION (p0) c JOIN regions r ON c.region = r.code
        refused: HANDLER clients OPEN
        """);
  }

  @Test
  void executeImmediateIsOneStep() throws SQLException {
    Clients.check(
        """
        mysql error: EXECUTE IMMEDIATE CONCAT('UPDATE clients SET owed = ? ', 'WHERE name = ?') USING 1 + 1, 'Marrowby'
        mysql error: EXECUTE IMMEDIATE 'UPDATE regions SET n = ?' USING 7
        """);
  }

  @Test
  void explainShowsTheServersPlanAndChangesNothing() throws SQLException {
    try (Twins twins = Clients.open("");
        Statement statement = twins.encrypted().createStatement()) {
      twins.run(
          "EXPLAIN SELECT name FROM clients c WHERE id = 1",
          "CREATE INDEX byname ON clients (name)");
      for (String sql :
          List.of(
              "SELECT id FROM clients",
              "UPDATE clients SET owed = owed * 2",
              "DELETE FROM clients")) {
        ResultSet plan = statement.executeQuery("EXPLAIN " + sql + " WHERE name = 'Marrowby'");
        assertThat(plan.next()).isTrue();
        assertThat(plan.getString("table") + " " + plan.getString("key"))
            .isEqualTo("clients byname");
      }
      statement.execute("EXPLAIN SELECT id FROM clients WHERE UPPER(name) = 'X'");
      assertThat(statement.getWarnings().getMessage()).isNotBlank();
      statement.execute("EXPLAIN INSERT INTO clients (name) VALUES ('Marrowby')");
      twins.run("SELECT * FROM clients");
    }
  }

  @Test
  void aLocalFileIsReadByTheDriver(@TempDir Path folder) throws SQLException, IOException {
    Path csv =
        Files.writeString(
            folder.resolve("a.csv"),
            """
            id,name,owed,since,region
            10,"Marrowby, Jr",1.5,2020-01-01,no
            11,"a ""b"" c",\\N,NULL,at
            1,duplicate,1,2020-01-01,x
            12,short
            13,"two
            lines",2,2020-01-01,de,extra
            14,bad,abc,2020-01-01,toolong
            """);
    Path tabs =
        Files.writeString(
            folder.resolve("b.txt"),
            "1\tQuillfeather\t12.5\t03/04/2021\r\n20\tZoë\\tx\t\\N\t01/01/2000");
    try (Twins twins = Clients.open("&allowLoadLocalInfile=true")) {
      String load =
          "LOAD DATA LOCAL INFILE '" + csv + "' INTO TABLE clients FIELDS TERMINATED BY ','";
      assumeTrue(
          Sql.column(twins.plain(), "SELECT @@local_infile + 0").contains("1"),
          "local_infile is off");
      twins.run(
          load + " OPTIONALLY ENCLOSED BY '\"' IGNORE 1 LINES",
          "SELECT ROW_COUNT()",
          "LOAD DATA LOCAL INFILE '"
              + tabs
              + "' REPLACE INTO TABLE clients CHARACTER SET utf8mb4"
              + " LINES TERMINATED BY '\\r\\n' (id, name, @o, @d) SET owed = @o * 2, since = STR_TO_DATE(@d, '%d/%m/%Y'), region = 'xx'",
          "SELECT ROW_COUNT(), @d",
          "SELECT * FROM clients");
      try (Connection other = twins.anotherEncrypted("&allowLocalInfile=false")) {
        assertThatThrownBy(() -> other.createStatement().execute(load))
            .hasMessageContaining("disabled");
      }
    }
  }

  @Test
  void withNothingProtectedNothingIsRefused() throws SQLException {
    try (Twins twins = new Twins("tables: {}", "", List.of())) {
      Clients.run(
          twins,
          """
          CREATE TABLE t (id INT PRIMARY KEY)
          CREATE PROCEDURE run(s TEXT) BEGIN SET @s = s; PREPARE p FROM @s; EXECUTE p; END
          CALL run('INSERT INTO t VALUES (1)')
          error: EXECUTE p
          """);
      twins.run("HANDLER t OPEN", "HANDLER t READ FIRST", "HANDLER t CLOSE");
      String home = twins.encrypted().getCatalog();
      twins.run("USE mysql", "SELECT DATABASE()");
      twins.plain().setCatalog("information_schema");
      twins.encrypted().setCatalog("information_schema");
      twins.run("SELECT DATABASE()");
      twins.encrypted().setCatalog(home);
      assertThat(Sql.column(twins.encrypted(), "SELECT id FROM t")).containsExactly("1");
    }
  }
}
