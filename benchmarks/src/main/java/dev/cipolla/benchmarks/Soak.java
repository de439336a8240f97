package dev.cipolla.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** A long mixed load through a pool, which shows whether anything grows. Any error ends it. */
final class Soak {
  private static final int EMPLOYEES = 10_000;
  private static final int THREADS = 4;

  private Soak() {}

  static void run(Lab lab, int minutes) throws Exception {
    String encrypted = lab.database();
    lab.encrypt(lab.hr(EMPLOYEES), encrypted, Lab.ENCRYPTED);
    LongAdder requests = new LongAdder();
    long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(minutes);
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(Lab.withServerPrepares(Lab.throughDriver(encrypted)));
      pool.setMaximumPoolSize(THREADS);
      pool.setMaxLifetime(TimeUnit.MINUTES.toMillis(2));
      List<Future<?>> workers = new ArrayList<>();
      for (int i = 0; i < THREADS; i++) {
        workers.add(
            threads.submit(
                () -> {
                  for (; System.nanoTime() < end; requests.increment()) {
                    try (Connection connection = pool.getConnection()) {
                      request(connection);
                    }
                  }
                  return null;
                }));
      }
      Lab.print("minute   requests  heap MB  threads  server statements");
      for (int minute = 1; minute <= minutes; minute++) {
        for (Future<?> worker : workers) {
          if (worker.isDone()) {
            worker.get();
          }
        }
        TimeUnit.MINUTES.sleep(1);
        System.gc();
        Lab.print(
            "%6d %10d %8d %8d %18d",
            minute,
            requests.sum(),
            ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20,
            Thread.activeCount(),
            serverStatements(encrypted));
      }
      for (Future<?> worker : workers) {
        worker.get();
      }
    } finally {
      threads.shutdownNow();
    }
    Lab.print("Server statements after closing the pool: %d", serverStatements(encrypted));
    lab.java(
        "-Xmx256m", dev.cipolla.cli.Main.class, List.of("audit", "--db", encrypted, "--verify"));
  }

  private static void request(Connection connection) throws SQLException {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    int id = random.nextInt(1, EMPLOYEES);
    try (Statement statement = connection.createStatement()) {
      switch (random.nextInt(10)) {
        // A constant in the select list makes a new plan, so that the caches fill and turn over.
        case 0 ->
            Race.read(
                statement.executeQuery(
                    "SELECT salary + "
                        + random.nextInt()
                        + " FROM employees WHERE employee_id = "
                        + id));
        case 1 -> {
          statement.setFetchSize(Integer.MIN_VALUE);
          // This stream is left unread, for its statement to close.
          statement.executeQuery("SELECT * FROM employees LIMIT 50").next();
        }
        case 2, 3 -> {
          connection.setAutoCommit(false);
          statement.executeUpdate(
              "UPDATE employees SET salary = salary + 0.01 WHERE employee_id = " + id);
          if (random.nextBoolean()) {
            connection.commit();
          }
        }
        default -> {
          try (PreparedStatement query =
              connection.prepareStatement("SELECT * FROM emp_details_view WHERE employee_id = ?")) {
            query.setQueryTimeout(60);
            query.setInt(1, id);
            Race.read(query.executeQuery());
          }
        }
      }
    }
  }

  private static long serverStatements(String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet status =
            statement.executeQuery("SHOW GLOBAL STATUS LIKE 'Prepared_stmt_count'")) {
      status.next();
      return status.getLong(2);
    }
  }
}
