package dev.cipolla.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.catalog.TestKeys;
import dev.cipolla.policy.ColumnName;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.OnMariaDb;
import dev.cipolla.testkit.TestDatabase;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Every key and CHECK holds between any two statements of a live change, and of its undoing. */
@Tag(OnMariaDb.CONNECTOR_J)
class RulesDuringChangeTest {
  private static final String PLAIN =
      "tables: {parent: {mail: plain, age: plain}, child: {mail: plain}, pet: {mail: plain}}";
  private static final String PROTECTED =
      "tables: {parent: {mail: [eq], age: []}, child: {mail: [eq]}, pet: {mail: [eq]}}";
  private static final List<String> VIOLATIONS =
      List.of(
          "INSERT INTO child VALUES (90, 'orphan')",
          "INSERT INTO pet VALUES (90, 'orphan')",
          "UPDATE child SET mail = 'orphan' WHERE id = 1",
          "DELETE FROM parent WHERE mail = 'a'",
          "INSERT INTO parent VALUES (90, 'A', 1)",
          "INSERT INTO parent VALUES (90, 'young', -1)",
          "INSERT INTO parent VALUES (90, NULL, 1)",
          "UPDATE parent SET age = -1");

  private final List<String> faults = new CopyOnWriteArrayList<>();
  private int steps;
  private int stopAt = -1;

  @Test
  void onMySql() throws SQLException {
    try (TestDatabase database = MySqlServer.shared().createDatabase();
        Connection server = database.connect();
        Connection application = create(database.url())) {
      Connection watched = watch(Connection.class, server, application);
      Bank.migrate(Bank.commands(watched), PROTECTED);
      Bank.commands(watched).rotate(new ColumnName("parent", "mail"));
      Bank.migrate(Bank.commands(watched), PLAIN);
      // A step fails once the parent has its new columns, and the command undoes the others.
      stopAt = steps + 7;
      assertThatThrownBy(() -> Bank.migrate(Bank.commands(watched), PROTECTED))
          .hasMessage("stopped");
      assertThat(Bank.cells(server, "parent")).containsExactly("id", "mail", "age");
      assertThat(faults).isEmpty();
      assertThat(steps).isGreaterThan(40);
    }
  }

  /** H2 keeps other sessions out while foreign keys move, so its table here has none. */
  @Test
  void onH2() throws SQLException {
    String url = "jdbc:h2:mem:" + UUID.randomUUID();
    try (Connection server = DriverManager.getConnection(url);
        Connection application = Bank.connect(url, TestKeys.owner(), "tables: {}")) {
      Bank.run(
          application,
          "CREATE TABLE t (id INT PRIMARY KEY, mail VARCHAR(9) UNIQUE, age INT CHECK (age >= 0))",
          "INSERT INTO t VALUES (1, 'a', 1)");
      Queue<Connection> idle = new ConcurrentLinkedQueue<>();
      for (int i = 0; i < 50; i++) {
        idle.add(Bank.connect(url, TestKeys.owner(), "tables: {}"));
      }
      List<CompletableFuture<Void>> writes = new ArrayList<>();
      Connection watched =
          watch(
              Connection.class,
              server,
              step -> {
                for (String row : List.of("(1, 'b', 1)", "(2, 'a', 1)", "(2, 'b', -1)")) {
                  writes.add(startViolation(idle, "INSERT INTO t VALUES " + row, step));
                }
              });
      Bank.migrate(Bank.commands(watched), "tables: {t: {'*': [eq]}}");
      Bank.commands(watched).rotate(new ColumnName("t", "id"));
      Bank.migrate(Bank.commands(watched), "tables: {t: {id: plain, mail: plain, age: plain}}");
      writes.forEach(CompletableFuture::join);
      for (Connection writer : idle) {
        writer.close();
      }
      assertThat(faults).isEmpty();
      assertThat(steps).isGreaterThan(20);
    }
  }

  /** A write that meets a half-done change waits for its end, so the change must be let go on. */
  private CompletableFuture<Void> startViolation(Queue<Connection> idle, String sql, String step) {
    Connection writer = idle.remove();
    CompletableFuture<Void> write =
        CompletableFuture.runAsync(
            () -> {
              mustFail(writer, sql, step, false);
              idle.add(writer);
            },
            task -> new Thread(task).start());
    write.copy().completeOnTimeout(null, 200, TimeUnit.MILLISECONDS).join();
    return write;
  }

  private static Connection create(String url) throws SQLException {
    Connection application = Bank.connect(url, TestKeys.owner(), "tables: {}");
    Bank.run(
        application,
        "CREATE TABLE parent (id INT PRIMARY KEY, mail VARCHAR(30) NOT NULL UNIQUE, age INT, CHECK (age >= 0))",
        "CREATE TABLE child (id INT PRIMARY KEY, mail VARCHAR(30), FOREIGN KEY (mail) REFERENCES parent (mail) ON DELETE CASCADE)",
        "CREATE TABLE pet (id INT PRIMARY KEY, mail VARCHAR(30), FOREIGN KEY (mail) REFERENCES parent (mail))",
        "INSERT INTO parent VALUES (1, 'a', 1), (2, 'b', 2)",
        "INSERT INTO child VALUES (1, 'a'), (2, 'b')",
        "INSERT INTO pet VALUES (1, 'a')");
    return application;
  }

  private void violate(Connection application, String step) {
    try {
      application.setAutoCommit(false);
      for (String sql : VIOLATIONS) {
        mustFail(application, sql, step, true);
        application.rollback();
      }
      Bank.run(
          application,
          "INSERT INTO parent VALUES (3, 'c', 3)",
          "INSERT INTO child VALUES (3, 'c')",
          "DELETE FROM parent WHERE id > 1");
      if (!Bank.rows(application, "SELECT id FROM child").equals(List.of("1"))) {
        faults.add("no cascade after " + step);
      }
      application.rollback();
      application.setAutoCommit(true);
    } catch (SQLException e) {
      throw new AssertionError("after " + step, e);
    }
  }

  private void mustFail(Connection application, String sql, String step, boolean byTheRule) {
    try {
      Bank.run(application, sql);
      faults.add(sql + " passed after " + step);
    } catch (SQLException e) {
      if (byTheRule && !e.getSQLState().startsWith("23") && e.getErrorCode() != 3819) {
        faults.add(sql + " gave " + e + " after " + step);
      }
    }
  }

  private <T> T watch(Class<T> type, T target, Connection application) {
    return watch(type, target, step -> violate(application, step));
  }

  /** Calls back after each statement that changes a table. */
  private <T> T watch(Class<T> type, Object target, Consumer<String> afterStep) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> call(target, method, arguments, afterStep)));
  }

  private Object call(Object target, Method method, Object[] arguments, Consumer<String> afterStep)
      throws Throwable {
    String sql = arguments != null && arguments[0] instanceof String text ? text : "";
    boolean step = method.getName().equals("execute") && sql.startsWith("ALTER TABLE");
    if (step && ++steps == stopAt) {
      throw new SQLException("stopped");
    }
    Object result;
    try {
      result = method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
    if (step) {
      afterStep.accept(sql);
    }
    return method.getName().equals("createStatement")
        ? watch(Statement.class, result, afterStep)
        : result;
  }
}
