package dev.cipolla.applications;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.cipolla.testkit.LocalMySql;
import dev.cipolla.testkit.ServerPrograms;
import dev.cipolla.testkit.TestDatabase;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.sql.SQLTransientConnectionException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Money moves between purchases while the test's own server deadlocks, times out, loses connections
 * and is killed. Every write keeps the total, so one that is half done would show.
 */
class FaultsIT {
  private static final int ROWS = 6;
  private static final int THREADS = 4;
  private static final String ADD =
      "UPDATE purchase SET amount = amount + ?, item = CONCAT('Worth ', amount) WHERE id = ?";

  private final HikariDataSource pool = new HikariDataSource();
  private final Set<String> errors = ConcurrentHashMap.newKeySet();
  private final AtomicInteger writes = new AtomicInteger();
  private final List<Future<?>> workers = new ArrayList<>();
  private volatile boolean running = true;

  @Test
  void noWriteIsHalfDoneAndErrorsKeepTheirStates() throws Exception {
    Path mysqld = ServerPrograms.mySql();
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try (LocalMySql server = LocalMySql.create(mysqld);
        pool) {
      TestDatabase database = server.start().createDatabase();
      fill(database);
      for (int i = 0; i < THREADS; i++) {
        workers.add(threads.submit(this::work));
      }
      until("a deadlock", () -> errors.contains("40001 1213"));
      try (Connection blocker = database.connect()) {
        blocker.setAutoCommit(false);
        until("the locks", () -> lockRows(blocker));
        until("a timeout", () -> errors.contains("timeout"));
      }
      errors.remove("lost");
      until("a lost connection", () -> cutConnections(database) && errors.contains("lost"));
      awaitWrites();
      errors.remove("lost");
      server.kill();
      until("the server's death", () -> errors.contains("lost"));
      server.start();
      awaitWrites();
      running = false;
      for (Future<?> worker : workers) {
        worker.get();
      }
      assertThat(errors).isSubsetOf("40001 1213", "timeout", "lost");
      try (Connection connection = pool.getConnection()) {
        check(connection, 0);
      }
      String path =
          Deployment.JAR + File.pathSeparator + Deployment.jarOf("com.mysql.cj.jdbc.Driver");
      Deployment.java(
          System.getProperty("java.home"),
          "-cp",
          path,
          "dev.cipolla.cli.Main",
          "audit",
          "--db",
          database.url(),
          "--verify");
    } finally {
      running = false;
      threads.shutdownNow();
    }
  }

  private void fill(TestDatabase database) throws Exception {
    pool.setJdbcUrl(Deployment.encrypted(database.cipollaUrl() + "&useServerPrepStmts=true").url());
    pool.setMaximumPoolSize(THREADS);
    pool.setConnectionTimeout(2000);
    try (Connection connection = pool.getConnection()) {
      connection
          .createStatement()
          .execute("CREATE TABLE purchase (id INT PRIMARY KEY, item VARCHAR(40), amount INT)");
      for (int id = 0; id < ROWS; id++) {
        connection
            .createStatement()
            .execute("INSERT INTO purchase VALUES (" + id + ", 'Worth 100', 100)");
      }
    }
  }

  private void work() {
    Random random = ThreadLocalRandom.current();
    while (running) {
      try (Connection connection = pool.getConnection()) {
        int amount = random.nextInt(50);
        switch (random.nextInt(3)) {
          case 0 -> check(connection, 1);
          case 1 ->
              update(
                  connection,
                  "UPDATE purchase SET amount = amount + IF(id % 2, ?, -?), item = CONCAT('Worth ', amount)",
                  amount,
                  amount);
          default -> {
            connection.setAutoCommit(false);
            update(connection, ADD, amount, random.nextInt(ROWS));
            update(connection, ADD, -amount, random.nextInt(ROWS));
            connection.commit();
            writes.incrementAndGet();
          }
        }
      } catch (SQLException e) {
        errors.add(classify(e));
      }
    }
  }

  private static String classify(SQLException error) {
    String state = String.valueOf(error.getSQLState());
    if (error instanceof SQLTimeoutException) {
      return "timeout";
    } else if (state.startsWith("08")
        || error instanceof SQLTransientConnectionException
        || state.equals("70100")
        || error.getErrorCode() == 3169
        || lostWhileCancelling(error)) {
      return "lost";
    }
    return state.equals("40001") ? state + " " + error.getErrorCode() : state + " " + error;
  }

  /** Connector/J cancels over a second connection, and itself gives S1000 if that one is cut. */
  private static boolean lostWhileCancelling(SQLException error) {
    return "S1000".equals(error.getSQLState())
        && error.getStackTrace()[0].getClassName().startsWith("com.mysql.")
        && Stream.<Throwable>iterate(error, Objects::nonNull, Throwable::getCause)
            .flatMap(cause -> Stream.of(cause.getStackTrace()))
            .anyMatch(frame -> frame.getClassName().startsWith("com.mysql.cj.CancelQueryTask"));
  }

  private static void update(Connection connection, String sql, int... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setQueryTimeout(1);
      for (int i = 0; i < values.length; i++) {
        statement.setInt(i + 1, values[i]);
      }
      statement.executeUpdate();
    }
  }

  private static void check(Connection connection, int timeout) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(timeout);
      ResultSet rows =
          statement.executeQuery(
              "SELECT SUM(amount), SUM(item = CONCAT('Worth ', amount)) FROM purchase");
      rows.next();
      assertThat(List.of(rows.getInt(1), rows.getInt(2))).containsExactly(100 * ROWS, ROWS);
    }
  }

  private static boolean lockRows(Connection connection) throws SQLException {
    try {
      return connection.createStatement().execute("SELECT id FROM purchase FOR UPDATE");
    } catch (SQLTransactionRollbackException lostADeadlock) {
      return false;
    }
  }

  private static boolean cutConnections(TestDatabase database) throws SQLException {
    try (Connection admin = DriverManager.getConnection(database.server().url())) {
      ResultSet victims =
          admin
              .createStatement()
              .executeQuery(
                  "SELECT id FROM performance_schema.processlist WHERE db = '"
                      + database.name()
                      + "'");
      boolean any = false;
      while (victims.next()) {
        try {
          admin.createStatement().execute("KILL CONNECTION " + victims.getLong(1));
          any = true;
        } catch (SQLException goneAlready) {
          assertThat(goneAlready.getErrorCode()).isEqualTo(1094);
        }
      }
      return any;
    }
  }

  private void awaitWrites() throws Exception {
    int before = writes.get();
    until("further writes", () -> writes.get() > before + 30);
  }

  private void until(String event, Callable<Boolean> happened) throws Exception {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
    while (!happened.call()) {
      for (Future<?> worker : workers) {
        if (worker.isDone()) {
          worker.get();
        }
      }
      assertThat(System.nanoTime() - deadline)
          .as("Waiting for %s; errors so far: %s", event, errors)
          .isNegative();
      Thread.sleep(100);
    }
  }
}
