package dev.cipolla.jdbc;

import dev.cipolla.testkit.OnMariaDb;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(OnMariaDb.CONNECTOR_J)
class UpdatableResultsTest {
  private static Twins open(String policy) throws Exception {
    return new Twins(true, policy)
        .execute(
            "CREATE TABLE people (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(9) NOT NULL, pay DECIMAL(7,2) DEFAULT 5, born DATE, photo BLOB)",
            "INSERT INTO people (name, pay, born) VALUES ('Ada', 10, '1985-01-02'), ('Bo', 20, NULL), ('Cy', 30, NULL)");
  }

  private static ResultSet query(Connection connection, int type, String sql) throws SQLException {
    return connection.createStatement(type, ResultSet.CONCUR_UPDATABLE).executeQuery(sql);
  }

  private static void noteRow(ResultSet rows, Transcript seen) {
    for (String column : List.of("id", "name", "pay", "born", "photo")) {
      seen.note(column, () -> rows.getObject(column));
    }
    seen.note("row", rows::getRow);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "&useServerPrepStmts=true"})
  void rowsAreChangedAddedAndDeleted(String options) throws Exception {
    try (Twins twins = open("people")) {
      twins.compare(
          options,
          (connection, seen) -> {
            ResultSet rows =
                query(
                    connection,
                    ResultSet.TYPE_SCROLL_INSENSITIVE,
                    "SELECT * FROM people ORDER BY name");
            seen.note("concurrency", rows::getConcurrency);
            rows.next();
            rows.updateString("name", "Ida");
            seen.note("pending", () -> rows.getString("name"));
            rows.updateBigDecimal(3, new BigDecimal("1.239"));
            rows.updateNull("born");
            rows.updateBinaryStream("photo", new ByteArrayInputStream(new byte[] {1, -1}), 2);
            rows.updateRow();
            noteRow(rows, seen);
            rows.next();
            rows.updateInt("id", 20);
            rows.updateObject("born", LocalDate.of(2001, 2, 3));
            rows.updateRow();
            connection.createStatement().execute("UPDATE people SET pay = 7 WHERE id = 20");
            rows.refreshRow();
            noteRow(rows, seen);
            rows.updateString("name", "Not this");
            rows.cancelRowUpdates();
            rows.updateRow();
            rows.moveToInsertRow();
            rows.updateString("name", "Di");
            seen.note("new", () -> rows.getString("name"));
            rows.insertRow();
            rows.moveToCurrentRow();
            seen.note("back", rows::getRow);
            rows.absolute(3);
            rows.deleteRow();
            seen.note("after deleting", rows::getRow);
            rows.last();
            noteRow(rows, seen);
            rows.updateString("name", "Much too long");
            seen.attempt("too long", rows::updateRow);
            seen.note(
                "table",
                () ->
                    connection.createStatement().executeQuery("SELECT * FROM people ORDER BY id"));
          });
    }
  }

  @Test
  void onlyOneTableWithItsKeyIsUpdatable() throws Exception {
    try (Twins twins = open("people")) {
      twins.compare(
          "",
          (connection, seen) -> {
            for (String sql :
                List.of(
                    "SELECT id, name AS n FROM people p WHERE pay > 15 ORDER BY id",
                    "SELECT pay, name FROM people",
                    "SELECT id, UPPER(name) FROM people")) {
              ResultSet rows = query(connection, ResultSet.TYPE_FORWARD_ONLY, sql);
              seen.note(sql, rows::getConcurrency);
              seen.attempt("too early", rows::deleteRow);
              rows.next();
              seen.attempt("change", () -> rows.updateString(2, "Zed"));
              seen.attempt("write", rows::updateRow);
              seen.attempt("insert", rows::insertRow);
              seen.attempt("scroll", rows::first);
            }
            seen.note(
                "table",
                () ->
                    connection.createStatement().executeQuery("SELECT * FROM people ORDER BY id"));
          });
    }
  }
}
