package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.dialect.Sql;
import dev.cipolla.differential.WireTap;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/** An encrypted database with a table of staff, on which an operator goes to work. */
abstract class OperatorTestBase extends CommandTestBase {
  static final String POLICY = "tables: {staff: {name: [eq], pay: [order]}, cards: {pan: [eq]}}";
  static final String STAFF =
      "CREATE TABLE staff (id INT PRIMARY KEY, name VARCHAR(30) NOT NULL DEFAULT '', pay INT, dept INT)";
  static final String SECRET = "Quillfeather";

  String url;

  @BeforeEach
  void createStaff() throws Exception {
    url = terminal.database("mysql");
    terminal.succeed(
        "sql",
        "--db",
        url,
        "--policy",
        terminal.policy(POLICY),
        "-e",
        STAFF,
        "-e",
        "INSERT INTO staff VALUES (1, 'Ada', 100, 1), (2, 'Bo', 200, 2)");
  }

  /** Gives the rows of the last statement, without their labels. */
  List<String> sql(String statement) {
    return terminal.succeed("sql", "--db", url, "--tabs", "-e", statement).lines().skip(1).toList();
  }

  void migrate(String policy) throws IOException {
    terminal.succeed("migrate", "--db", url, "--policy", terminal.policy(policy), "--yes");
  }

  /** A tapped connection of another process: URLs that spell the port otherwise share nothing. */
  Connection application(int process, String options) throws SQLException {
    String own = url.replaceFirst(":(\\d+)/", ":" + "0".repeat(process) + "$1/");
    return DriverManager.getConnection(Terminal.throughDriver(own) + WireTap.OPTION + options);
  }

  /** Asserts that the statement is refused before the secret is sent, and gives the message. */
  static String refusal(Connection application, String statement) {
    WireTap.leaked(List.of());
    SQLException error =
        assertThrows(SQLException.class, () -> Sql.execute(application, statement));
    assertThat(WireTap.leaked(List.of(SECRET))).isEmpty();
    assertThat(error.getSQLState()).as(error.getMessage()).isEqualTo("0A000");
    return error.getMessage();
  }

  static void waitOutLease() throws InterruptedException {
    Thread.sleep(CatalogStore.LEASE.toMillis() + 50);
  }
}
