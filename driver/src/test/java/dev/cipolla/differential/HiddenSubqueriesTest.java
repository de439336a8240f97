package dev.cipolla.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Wherever a query on a protected table stands, its values stay off the server. */
class HiddenSubqueriesTest extends TwinsSuite {
  private static final String QUERY = "SELECT id FROM staff WHERE surname = 'Quillfeather'";

  @BeforeAll
  void load() throws SQLException {
    open("tables: {staff: {surname: [eq]}}", "Quillfeather");
    twins.run(
        "CREATE TABLE staff (id INT PRIMARY KEY, surname VARCHAR(40))",
        "INSERT INTO staff VALUES (1, 'Quillfeather')",
        "CREATE TABLE shops (id INT PRIMARY KEY, opened DATE, staff INT)",
        "INSERT INTO shops VALUES (1, '2020-01-01', 3)",
        "CREATE PROCEDURE plain(n INT) SELECT n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM shops WINDOW w AS (PARTITION BY (#))",
        "SELECT id, RANK() OVER v AS r FROM shops WINDOW v AS (ORDER BY id), w AS (ORDER BY (#))",
        "SELECT id FROM shops /*!50000 WHERE id = (#) */",
        "SELECT id FROM shops ORDER BY (#)",
        "DO (#)",
        "CALL plain((#))",
        "SET @id = (#)"
      })
  void isAnswered(String sql) {
    twins.same(sql.replace("#", QUERY));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT COUNT(*) OVER (ORDER BY opened RANGE INTERVAL (#) DAY PRECEDING) FROM shops",
        "SHOW VARIABLES WHERE EXISTS (#)",
        "SHOW STATUS WHERE 1 IN ((SELECT 2) UNION #)",
        "SHOW COLUMNS FROM shops WHERE EXISTS (#)",
        "SHOW INDEX FROM staff WHERE EXISTS (#)",
        "SHOW TABLES /*!50000 WHERE EXISTS (#) */",
        "ANALYZE #",
        "ANALYZE FORMAT=JSON #",
        "SET sql_select_limit = (#)",
        "SET STATEMENT max_sort_length = 99 FOR #",
        "SHOW STATUS WHERE 1 IN (VALUES ROW((#)))",
        "KILL QUERY (#)",
        "SIGNAL SQLSTATE '01000' SET MYSQL_ERRNO = (#)",
        "HANDLER shops READ FIRST WHERE id = (#)",
        "FLUSH TABLES shops WHERE (#)",
        "BEGIN NOT ATOMIC #; END",
        "BEGIN NOT ATOMIC EXECUTE IMMEDIATE \"#\"; END",
        "SET STATEMENT max_sort_length = 99 FOR PREPARE s FROM \"#\"",
        "CREATE TABLE more (a INT DEFAULT ((#)))",
        "CREATE TABLE more (a INT) PARTITION BY HASH ((#))",
        "CREATE INDEX i ON shops (((#)))",
        "ALTER TABLE shops ADD event INT AS ((#))",
        "ALTER TABLE shops ADD CHECK (id > (#))"
      })
  void isRefused(String sql) throws SQLException {
    twins.refusedIfValid(sql.replace("#", QUERY));
  }

  @Test
  void aColumnMayHaveAProtectedTablesName() {
    twins.same("SELECT staff, SUM(staff) OVER w AS n FROM shops WINDOW w AS (ORDER BY staff)");
    twins.same(
        "SHOW VARIABLES WHERE Variable_name = 'autocommit' AND EXISTS (SELECT staff FROM shops)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"DESCRIBE #", "DESCRIBE FORMAT=JSON #", "EXPLAIN #"})
  void isExplained(String sql) {
    Outcome plan = Outcome.of(twins.encrypted(), Probe.of(sql.replace("#", QUERY)));
    assertThat(plan.lines().toString()).contains("staff");
    assertThat(twins.leaks()).isEmpty();
  }
}
