package dev.cipolla.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.differential.WireTap;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.jdbc.Settings;
import dev.cipolla.keys.KeySource;
import dev.cipolla.policy.Policy;
import dev.cipolla.testkit.PostgresServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A plain PostgreSQL database and an encrypted one, which get the same statements. */
final class PgTwins implements AutoCloseable {
  static final KeySource KEYS = KeySource.throwaway();

  /** Work on one of the two connections, which gives all that it has seen. */
  interface Action {
    Object on(Connection connection) throws SQLException;
  }

  final PostgresServer.Database plainDatabase;
  final PostgresServer.Database encryptedDatabase;
  final Connection plain;
  final Connection encrypted;

  private final Policy policy;
  private final List<String> secrets;
  private boolean comparesSizes = true;

  PgTwins(String policy, String... secrets) throws SQLException {
    this("", "", policy, List.of(secrets));
  }

  PgTwins(String databaseOptions, String urlOptions, String policy, List<String> secrets)
      throws SQLException {
    this.plainDatabase = PostgresServer.shared().createDatabase(databaseOptions);
    this.encryptedDatabase = PostgresServer.shared().createDatabase(databaseOptions);
    this.policy = Policy.parse(policy, "policy");
    this.secrets = secrets;
    this.plain = DriverManager.getConnection(plainDatabase.url() + urlOptions);
    this.encrypted = connect(urlOptions);
    WireTap.leaked(secrets);
  }

  /** A further connection to the encrypted database. Each option starts with an ampersand. */
  Connection connect(String options) throws SQLException {
    return connect(encryptedDatabase.url() + options, KEYS);
  }

  /**
   * With other keys than {@link #KEYS}, or another spelling of the URL, it shares nothing with this
   * JVM's other connections.
   */
  Connection connect(String url, KeySource keys) throws SQLException {
    return Connections.open(
        Settings.of(
            url + "&sslmode=disable&socketFactory=" + WireTap.ForMariaDb.class.getName(),
            new Properties()),
        keys,
        policy);
  }

  static String seen(Connection connection, Action action) {
    try {
      return String.valueOf(action.on(connection));
    } catch (SQLException e) {
      return "error " + e.getSQLState() + "\t" + e.getMessage();
    }
  }

  static Action statement(String sql, Object... parameters) {
    boolean sorted =
        sql.toLowerCase(Locale.ROOT)
            .matches("(?s).*order by [^()]*(\\([^()]*(\\([^()]*\\)[^()]*)*\\)[^()]*)*");
    return connection -> {
      try (Statement statement =
          parameters.length == 0
              ? connection.createStatement()
              : connection.prepareStatement(sql)) {
        for (int i = 0; i < parameters.length; i++) {
          ((PreparedStatement) statement).setObject(i + 1, parameters[i]);
        }
        boolean rows =
            parameters.length == 0
                ? statement.execute(sql)
                : ((PreparedStatement) statement).execute();
        StringJoiner all = new StringJoiner(" / ");
        for (; rows || statement.getUpdateCount() >= 0; rows = statement.getMoreResults()) {
          all.add(
              rows
                  ? rows(statement.getResultSet(), sorted)
                  : "count " + statement.getUpdateCount());
        }
        return all;
      }
    };
  }

  /** The labels, types, texts and classes of a result. */
  static String rows(ResultSet results, boolean sorted) throws SQLException {
    ResultSetMetaData columns = results.getMetaData();
    StringJoiner heading = new StringJoiner(", ");
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      heading.add(
          columns.getColumnLabel(i)
              + " "
              + columns.getColumnTypeName(i)
              + "("
              + columns.getPrecision(i)
              + ","
              + columns.getScale(i)
              + ")");
    }
    List<String> rows = new ArrayList<>();
    while (results.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        Object value = results.getObject(i);
        row.add(
            value == null
                ? "null"
                : (value instanceof byte[] bytes ? Arrays.toString(bytes) : results.getString(i))
                    + ":"
                    + value.getClass().getSimpleName());
      }
      rows.add(row.toString());
    }
    if (!sorted) {
      Collections.sort(rows);
    }
    return heading + " = " + rows;
  }

  /**
   * For statements in which the server may fold a CASE of constants, and then reports the size of
   * the branch that is left.
   */
  void ignoreSizes() {
    comparesSizes = false;
  }

  private String withoutMessage(String seen) {
    return seen.startsWith("error ")
        ? seen.split("\t", 2)[0]
        : comparesSizes ? seen : seen.replaceAll("\\(\\d+,\\d+\\)", "");
  }

  /** Says how the two outcomes differ, and what has leaked; empty if all is well. */
  String compare(String expected, String actual) {
    List<String> leaked = WireTap.leaked(secrets);
    return (withoutMessage(expected).equals(withoutMessage(actual))
            ? ""
            : "\n  plain:     "
                + near(expected, actual)
                + "\n  encrypted: "
                + near(actual, expected))
        + (leaked.isEmpty() ? "" : "\n  leaked: " + leaked);
  }

  private static String near(String text, String other) {
    int from = Math.max(0, Arrays.mismatch(text.toCharArray(), other.toCharArray()) - 60);
    return text.substring(from, Math.min(text.length(), from + 260));
  }

  /**
   * A line starts with "error: " if it must fail on both sides, and with "refused: " if the driver
   * must refuse it.
   */
  String difference(String line, Object... parameters) {
    Action action = statement(line.replaceFirst("^(error|refused): ", ""), parameters);
    String expected = line.startsWith("refused: ") ? "error 0A000" : seen(plain, action);
    String actual = seen(encrypted, action);
    boolean asMeant = expected.startsWith("error ") == line.matches("(?s)(error|refused): .*");
    String difference =
        compare(expected, actual) + (asMeant ? "" : "\n  in the clear: " + expected);
    return difference.isEmpty() ? "" : line + difference + "\n";
  }

  void run(String... lines) {
    String differences =
        Stream.of(lines).map(line -> difference(line)).collect(Collectors.joining());
    if (!differences.isEmpty()) {
      throw new AssertionError(differences);
    }
  }

  void same(String line, Object... parameters) {
    assertThat(difference(line, parameters)).isEmpty();
  }

  /** Gives what both sides have seen. */
  String same(Action action) {
    String expected = seen(plain, action);
    assertThat(compare(expected, seen(encrypted, action))).isEmpty();
    return expected;
  }

  @Override
  public void close() throws SQLException {
    try (plainDatabase;
        encryptedDatabase;
        plain;
        encrypted) {
      assertThat(WireTap.leaked(secrets)).isEmpty();
    }
  }
}
