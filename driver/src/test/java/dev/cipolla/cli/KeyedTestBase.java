package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.dialect.Sql;
import dev.cipolla.engine.Session;
import dev.cipolla.jdbc.Connections;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.BeforeEach;

/** A small encrypted database, whose keys the tests change. */
abstract class KeyedTestBase extends CommandTestBase {
  String url;
  private int zeros;

  @BeforeEach
  void encrypt() throws Exception {
    String plain =
        terminal.database(
            "mysql",
            "CREATE TABLE dept (id INT PRIMARY KEY)",
            "CREATE TABLE emp (dept INT, pay INT, FOREIGN KEY (dept) REFERENCES dept (id))",
            "INSERT INTO dept VALUES (1)",
            "INSERT INTO emp VALUES (1, 900)");
    url = terminal.encrypted(plain, "tables: {dept: {id: [eq]}, emp: {dept: [eq], pay: [order]}}");
    System.setProperty("cipolla.newKeystorePassword", Terminal.PASSWORD);
  }

  /** With one more zero before its port, the database is as new to this JVM as to a new process. */
  String afresh() {
    return url.replaceFirst(":(\\d+)/", ":" + "0".repeat(++zeros) + "$1/");
  }

  /** The words are split at spaces. */
  String succeed(String words) {
    return terminal.succeed((words + " --db " + afresh()).split(" "));
  }

  String fail(String words) {
    return terminal.fail((words + " --db " + afresh()).split(" "));
  }

  /** The settings are names after "cipolla." and values in turn. */
  static Connection connect(String url, String... settings) throws SQLException {
    Properties properties = new Properties();
    for (int i = 0; i < settings.length; i += 2) {
      properties.setProperty("cipolla." + settings[i], settings[i + 1]);
    }
    return DriverManager.getConnection(Terminal.throughDriver(url), properties);
  }

  void assertOpens(String... settings) throws SQLException {
    try (Connection connection = connect(afresh(), settings)) {
      assertReads(connection);
    }
  }

  AbstractThrowableAssert<?, ? extends Throwable> assertFails(String... settings) {
    return assertThatThrownBy(() -> connect(afresh(), settings).close());
  }

  /** Also has the connection look for a newer catalog, as it does within a second anyway. */
  static void assertReads(Connection connection) throws SQLException {
    Session session = Connections.session(connection);
    session.store().refresh(session.raw());
    assertThat(Sql.column(connection, "SELECT pay FROM emp JOIN dept ON dept = id WHERE pay > 5"))
        .containsExactly("900");
  }

  static String valueOf(String variable, String output) {
    return output.replaceFirst("(?s).*" + variable + "=(\\w+).*", "$1");
  }
}
