package dev.cipolla.benchmarks;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;

/** The cost of {@code cipolla encrypt}, and of working on what it made. */
final class Bulk {
  private static final int BATCH = 1000;

  private Bulk() {}

  static void atScale(Lab lab, int employees) throws Exception {
    String plain = lab.hr(employees);
    double copy = copy(plain, lab.database());
    String encrypted = lab.database();
    double encrypt = lab.encrypt(plain, encrypted, Lab.ENCRYPTED);
    Lab.print(
        "%d employees: plain copy %.1f s, encrypt %.1f s, %.2f times as long",
        employees, copy, encrypt, encrypt / copy);
    lab.java("-Xmx64m", Streaming.class, List.of(Lab.throughDriver(encrypted)));
    Queries.compare(plain, encrypted);
  }

  static void withSums(Lab lab, int employees) throws Exception {
    for (int size : List.of(employees, 2 * employees, 4 * employees)) {
      String plain = lab.hr(size);
      double two = lab.encrypt(plain, lab.database(), Lab.HOMOMORPHIC, "--threads", "2");
      Lab.print("%d employees: 2 threads %.1f s", size, two);
      if (size == 4 * employees) {
        double one = lab.encrypt(plain, lab.database(), Lab.HOMOMORPHIC, "--threads", "1");
        Lab.print(
            "%d employees: 1 thread %.1f s; two are %.2f times as fast", size, one, one / two);
      }
    }
  }

  /**
   * Copies all tables in rewritten batches into tables with the same indexes, and gives the
   * seconds.
   */
  private static double copy(String from, String to) throws SQLException {
    long start = System.nanoTime();
    try (Connection source = DriverManager.getConnection(from);
        Connection target = DriverManager.getConnection(to + "&rewriteBatchedStatements=true");
        Statement definitions = target.createStatement()) {
      definitions.execute("SET foreign_key_checks = 0");
      target.setAutoCommit(false);
      for (String table :
          List.of(
              "regions",
              "countries",
              "locations",
              "departments",
              "jobs",
              "employees",
              "job_history")) {
        try (Statement reader = source.createStatement();
            ResultSet definition = reader.executeQuery("SHOW CREATE TABLE " + table)) {
          definition.next();
          definitions.execute(definition.getString(2));
        }
        copyRows(source, "SELECT * FROM " + table, target, "INSERT INTO " + table);
      }
    }
    return (System.nanoTime() - start) / 1e9;
  }

  /** The target must not commit by itself. */
  static void copyRows(Connection source, String query, Connection target, String insertInto)
      throws SQLException {
    try (Statement reader = source.createStatement()) {
      reader.setFetchSize(Integer.MIN_VALUE);
      ResultSet rows = reader.executeQuery(query);
      int columns = rows.getMetaData().getColumnCount();
      try (PreparedStatement writer =
          target.prepareStatement(
              insertInto
                  + " VALUES ("
                  + String.join(", ", Collections.nCopies(columns, "?"))
                  + ")")) {
        for (long count = 1; rows.next(); count++) {
          for (int i = 1; i <= columns; i++) {
            writer.setObject(i, rows.getObject(i));
          }
          writer.addBatch();
          if (count % BATCH == 0) {
            writer.executeBatch();
            target.commit();
          }
        }
        writer.executeBatch();
        target.commit();
      }
    }
  }
}
