package dev.cipolla.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.OnMariaDb;
import java.math.BigDecimal;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTimeoutException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Statements and result sets behave alike on protected tables, plain ones and without the driver.
 */
@Tag(OnMariaDb.CONNECTOR_J)
class StatementsTest {
  private static Twins twins;

  @BeforeAll
  static void create() throws Exception {
    twins = new Twins(true, "secret: {name: [eq], pay: [order]}");
    for (String table : List.of("secret", "open")) {
      twins.execute(
          "CREATE TABLE "
              + table
              + " (id INT PRIMARY KEY AUTO_INCREMENT, name VARCHAR(9) UNIQUE, pay INT)",
          "INSERT INTO " + table + " (name, pay) VALUES ('a', 1), ('b', 2), ('c', NULL)",
          "CREATE PROCEDURE on_"
              + table
              + " (IN who VARCHAR(9), OUT paid INT, INOUT total DECIMAL(8,2)) BEGIN"
              + " SELECT pay INTO paid FROM "
              + table
              + " WHERE name = who; SET total = total + paid;"
              + " SELECT name FROM "
              + table
              + " ORDER BY id; SELECT COUNT(*) n FROM "
              + table
              + "; END");
    }
  }

  @AfterAll
  static void drop() throws Exception {
    twins.close();
  }

  static Stream<String[]> setUps() {
    return Stream.of("secret", "open")
        .flatMap(
            table ->
                Stream.of("", "&useServerPrepStmts=true")
                    .map(options -> new String[] {table, options}));
  }

  @ParameterizedTest
  @MethodSource("setUps")
  void cursorsMove(String table, String options) throws Exception {
    twins.compare(
        options,
        (connection, seen) -> {
          for (int type :
              new int[] {ResultSet.TYPE_FORWARD_ONLY, ResultSet.TYPE_SCROLL_INSENSITIVE}) {
            for (int count : new int[] {0, 1, 3}) {
              String sql =
                  "SELECT name, pay FROM " + table + " WHERE id <= " + count + " ORDER BY id";
              ResultSet rows =
                  connection.prepareStatement(sql, type, ResultSet.CONCUR_READ_ONLY).executeQuery();
              for (String move :
                  "getType next next next next next previous first last beforeFirst afterLast previous close next"
                      .split(" ")) {
                String name = type + " " + count + " " + move;
                seen.note(name, () -> ResultSet.class.getMethod(move).invoke(rows));
                seen.note(
                    name + " place",
                    () ->
                        List.of(
                            rows.isBeforeFirst(),
                            rows.isFirst(),
                            rows.isLast(),
                            rows.isAfterLast(),
                            rows.getRow()));
                seen.note(
                    name + " cells",
                    () -> rows.getString("NAME") + rows.getInt(2) + rows.wasNull());
              }
            }
          }
          ResultSet rows =
              connection
                  .createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY)
                  .executeQuery("SELECT name n, x.* FROM " + table + " x ORDER BY id");
          for (int step : new int[] {2, -1, -3, -4, 0, 4, 1}) {
            seen.note("absolute " + step, () -> rows.absolute(step) + " " + rows.getRow());
            seen.note("relative " + step, () -> rows.relative(step) + " " + rows.getRow());
          }
          rows.first();
          for (String label : List.of("n", "name", "x.pay", "none")) {
            seen.note(label, () -> rows.findColumn(label));
          }
          seen.note("column 0", () -> rows.getString(0));
          seen.note("column 9", () -> rows.getMetaData().getColumnName(9));
          seen.attempt("update", () -> rows.updateInt(4, 1));
        });
  }

  @ParameterizedTest
  @MethodSource("setUps")
  void executeMethodsGiveCountsKeysAndErrors(String table, String options) throws Exception {
    String select = "SELECT name FROM " + table + " ORDER BY id";
    String update = "UPDATE " + table + " SET pay = 7 WHERE id < 3";
    twins.compare(
        options,
        (connection, seen) -> {
          connection.setAutoCommit(false);
          Statement statement = connection.createStatement();
          seen.note("before", () -> statement.getResultSet() + " " + statement.getUpdateCount());
          seen.note("update as query", () -> statement.executeQuery(update));
          seen.note("query as update", () -> statement.executeUpdate(select));
          seen.note(
              "update",
              () ->
                  List.of(
                      statement.execute(update),
                      statement.getUpdateCount(),
                      statement.getMoreResults(),
                      statement.getUpdateCount()));
          seen.note("keys not asked for", statement::getGeneratedKeys);
          Savepoint savepoint = connection.setSavepoint();
          seen.note(
              "insert",
              () ->
                  statement.executeUpdate(
                      "INSERT INTO " + table + " (name) VALUES ('d'), ('e')",
                      Statement.RETURN_GENERATED_KEYS));
          seen.note("keys", statement::getGeneratedKeys);
          PreparedStatement insert =
              connection.prepareStatement(
                  "INSERT INTO " + table + " (name) VALUES (?)", new String[] {"id"});
          seen.note(
              "parameters",
              () -> insert.getParameterMetaData().getParameterCount() + " " + insert.getMetaData());
          insert.setString(1, "f");
          seen.note("prepared insert", insert::executeLargeUpdate);
          seen.note("prepared keys", insert::getGeneratedKeys);
          seen.note("duplicate", insert::execute);
          connection.rollback(savepoint);
          statement.setMaxRows(2);
          ResultSet first = statement.executeQuery(select);
          seen.note("max rows", () -> statement.executeQuery(select));
          seen.note("closed by the next", first::isClosed);
          seen.attempt("negative", () -> statement.setQueryTimeout(-1));
          statement.closeOnCompletion();
          statement.executeQuery(select).close();
          seen.note("completed", statement::isClosed);
          seen.note("closed", () -> statement.execute(select));
          PreparedStatement query =
              connection.prepareStatement(
                  "SELECT pay + ?, ?, CONCAT(name, ?), '?' FROM " + table + " WHERE id = ?");
          query.setInt(1, 5);
          query.setString(2, "it's");
          query.setString(3, "it's");
          query.setInt(4, 1);
          seen.note(
              "labels",
              () -> {
                ResultSetMetaData meta = query.executeQuery().getMetaData();
                return List.of(
                    meta.getColumnLabel(1),
                    meta.getColumnLabel(2),
                    meta.getColumnLabel(3),
                    meta.getColumnLabel(4));
              });
          seen.note("other SQL", () -> query.executeQuery(select));
          seen.note("other plain SQL", () -> query.executeQuery("SELECT 1"));
          seen.note("its own again", () -> query.executeQuery().next());
          seen.note(
              "described",
              () -> connection.prepareStatement(select).getMetaData().getColumnTypeName(1));
          connection.rollback();
        });
  }

  @ParameterizedTest
  @CsvSource({
    "secret,&useSSL=false",
    "secret,&rewriteBatchedStatements=true",
    "secret,&continueBatchOnError=false",
    "open,&rewriteBatchedStatements=true"
  })
  void batchesGiveCountsAndFailures(String table, String options) throws Exception {
    twins.compare(
        options,
        (connection, seen) -> {
          connection.setAutoCommit(false);
          PreparedStatement insert =
              connection.prepareStatement("INSERT INTO " + table + " (id, name) VALUES (?, ?)");
          seen.note("empty", insert::executeBatch);
          int id = 100;
          for (String names : List.of("pq", "raz")) {
            for (String name : names.split("")) {
              insert.setInt(1, id++);
              insert.setString(2, name);
              insert.addBatch();
            }
            seen.note(names, insert::executeBatch);
          }
          Statement mixed = connection.createStatement();
          mixed.addBatch("UPDATE " + table + " SET pay = 9 WHERE name = 'p'");
          mixed.addBatch("INSERT INTO " + table + " (id, name) VALUES (200, 'a')");
          mixed.addBatch("DELETE FROM open WHERE id = 2");
          seen.note("mixed", mixed::executeBatch);
          seen.note("rows", () -> mixed.executeQuery("SELECT * FROM " + table + " ORDER BY id"));
          connection.rollback();
        });
  }

  @ParameterizedTest
  @MethodSource("setUps")
  void proceduresGiveResultsAndOutputs(String table, String options) throws Exception {
    twins.compare(
        options,
        (connection, seen) -> {
          CallableStatement call = connection.prepareCall("{call on_" + table + "(?, ?, ?)}");
          call.setString("who", "b");
          call.registerOutParameter(2, Types.INTEGER);
          call.setBigDecimal(3, new BigDecimal("1.5"));
          call.registerOutParameter("total", Types.DECIMAL);
          seen.attempt("an input as output", () -> call.registerOutParameter(1, Types.VARCHAR));
          seen.attempt("unknown name", () -> call.setInt("none", 1));
          seen.note("execute", call::execute);
          ResultSet first = call.getResultSet();
          seen.note("more", () -> call.getMoreResults(Statement.KEEP_CURRENT_RESULT));
          seen.note("first", () -> first);
          seen.note("second", call::getResultSet);
          seen.note(
              "end",
              () -> List.of(call.getMoreResults(), call.getMoreResults(), call.getUpdateCount()));
          seen.note(
              "outputs",
              () ->
                  List.of(
                      call.getInt(2),
                      call.wasNull(),
                      call.getString("paid"),
                      call.getBigDecimal(3)));
          seen.note("object", () -> call.getObject(2));
          ParameterMetaData meta = call.getParameterMetaData();
          // On MariaDB, Connector/J gives the text a precision.
          for (int index : MySqlServer.isMariaDb() ? new int[] {2, 3} : new int[] {1, 2, 3}) {
            seen.note(
                "parameter " + index,
                () ->
                    List.of(
                        meta.getParameterMode(index),
                        meta.getParameterTypeName(index),
                        meta.getPrecision(index),
                        meta.getScale(index)));
          }
        });
  }

  @Test
  void severalStatementsGiveSeveralResults() throws Exception {
    twins.compare(
        "&allowMultiQueries=true",
        (connection, seen) -> {
          Statement statement = connection.createStatement();
          statement.execute(
              "SELECT name FROM secret WHERE id = 1; UPDATE secret SET pay = 1 WHERE id = 1; SELECT name FROM open WHERE id = 2");
          for (int i = 0; i < 4; i++) {
            seen.note("rows", statement::getResultSet);
            seen.note("count", () -> statement.getUpdateCount() + " " + statement.getMoreResults());
          }
        });
  }

  @ParameterizedTest
  @MethodSource("setUps")
  void aStreamedResultStaysStreamed(String table, String options) throws Exception {
    twins.compare(
        options,
        (connection, seen) -> {
          PreparedStatement statement =
              connection.prepareStatement("SELECT name FROM " + table + " ORDER BY id");
          statement.setFetchSize(Integer.MIN_VALUE);
          ResultSet rows = statement.executeQuery();
          rows.next();
          // MySQL takes no other statement while rows are still on their way.
          seen.note("meanwhile", () -> connection.createStatement().execute("DO 1"));
          seen.note("rest", () -> rows);
          seen.note("afterwards", () -> connection.createStatement().execute("DO 1"));
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aWaitingStatementEndsByTimeoutOrCancel(boolean cancel) throws Exception {
    try (Connection holder = twins.encrypted("");
        Connection waiter = twins.encrypted("")) {
      holder.setAutoCommit(false);
      holder.createStatement().executeUpdate("UPDATE secret SET pay = 5 WHERE id = 1");
      Statement statement = waiter.createStatement();
      statement.setQueryTimeout(cancel ? 0 : 1);
      ExecutorService thread = Executors.newSingleThreadExecutor();
      Future<SQLException> failure =
          thread.submit(
              () ->
                  catchThrowableOfType(
                      SQLException.class,
                      () -> statement.executeUpdate("UPDATE secret SET pay = pay + 1")));
      while (cancel && !failure.isDone()) {
        Thread.sleep(200);
        statement.cancel();
      }
      // Connector/J passes on the server's own words if they arrive before it has noted its cancel.
      assertThat(failure.get().getMessage())
          .containsPattern(cancel ? "cancelled|interrupted" : "timeout");
      assertThat(failure.get() instanceof SQLTimeoutException).isEqualTo(!cancel);
      thread.shutdown();
      holder.rollback();
      assertThat(Transcript.show(statement.executeQuery("SELECT SUM(pay) s FROM secret")))
          .startsWith("s=3:");
    }
  }

  @Test
  void aSlowReaderDoesNotTimeOut() throws Exception {
    try (Connection connection = twins.encrypted("")) {
      Statement statement = connection.createStatement();
      statement.setQueryTimeout(2);
      ResultSet rows =
          statement.executeQuery(
              "SELECT UPPER(name) n FROM secret WHERE LENGTH(name) = 1 ORDER BY id");
      Thread.sleep(2100);
      assertThat(Transcript.show(rows)).isEqualTo("n=A:String | n=B:String | n=C:String | ");
    }
  }

  @Test
  void anOversizedResultIsRefused() throws Exception {
    try (Connection connection = twins.encrypted("&cipolla.maxLocalRows=2")) {
      Statement scrolling =
          connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
      assertThatThrownBy(() -> scrolling.executeQuery("SELECT * FROM secret"))
          .isInstanceOf(SQLFeatureNotSupportedException.class)
          .hasMessageContaining("cipolla.maxLocalRows");
    }
  }
}
