package dev.cipolla.jdbc;

import dev.cipolla.testkit.OnMariaDb;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Session statements through JDBC's other ways to run SQL. */
@Tag(OnMariaDb.CONNECTOR_J)
class SessionCallsTest {
  @ParameterizedTest
  @ValueSource(strings = {"", "&useServerPrepStmts=true&rewriteBatchedStatements=true"})
  void preparedStatementsAndBatchesFollowTheSession(String options) throws Exception {
    try (Twins twins = new Twins(true, "people")) {
      twins.execute(
          "CREATE TABLE people (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(9))",
          "CREATE TABLE notes (id INT AUTO_INCREMENT PRIMARY KEY, said VARCHAR(30))");
      twins.compare(
          options + "&allowMultiQueries=true",
          (connection, seen) -> {
            Statement statement = connection.createStatement();
            PreparedStatement read = connection.prepareStatement("SELECT CAST(@x AS CHAR) AS x");
            PreparedStatement set = connection.prepareStatement("SET @x = ?");
            PreparedStatement note =
                connection.prepareStatement("INSERT INTO notes (said) VALUES (CONCAT(@x, ?))");
            for (Object value :
                List.of("Ada", 7, new BigDecimal("1.50"), LocalDate.of(2020, 1, 2))) {
              set.setObject(1, value);
              seen.note("set", set::executeUpdate);
              seen.note("read", read::executeQuery);
              seen.note("columns", () -> read.getMetaData().getColumnLabel(1));
              note.setString(1, "!");
              note.addBatch();
              seen.note("note", note::executeBatch);
              seen.note("read again", read::executeQuery);
            }
            statement.addBatch("SET @x = 'Bo'");
            statement.addBatch("INSERT INTO people (name) VALUES (@x)");
            statement.addBatch("INSERT INTO notes (said) VALUES (@x)");
            seen.note("batch", statement::executeBatch);
            statement.execute(
                "SET @x = 'Cy'; INSERT INTO people (name) VALUES (@x); SET @id = LAST_INSERT_ID()");
            seen.note(
                "several", () -> statement.executeQuery("SELECT name FROM people WHERE id = @id"));
            PreparedStatement page =
                connection.prepareStatement(
                    "SELECT SQL_CALC_FOUND_ROWS name FROM people ORDER BY name LIMIT ?, ?");
            PreparedStatement found = connection.prepareStatement("SELECT FOUND_ROWS()");
            page.setInt(1, 1);
            page.setInt(2, 5);
            seen.note("page", page::executeQuery);
            seen.note("found", found::executeQuery);
            seen.note("counter", () -> found.getMetaData().getColumnLabel(1));
            seen.note(
                "notes",
                () ->
                    statement.executeQuery(
                        "SELECT SQL_CALC_FOUND_ROWS * FROM notes ORDER BY id LIMIT 9"));
            seen.note("found", found::executeQuery);
            statement.execute("PREPARE s FROM 'SELECT name FROM people WHERE id = 1'");
            seen.note("execute", () -> statement.executeQuery("EXECUTE s"));
          });
    }
  }
}
