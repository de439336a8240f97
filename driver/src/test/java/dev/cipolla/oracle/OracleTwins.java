package dev.cipolla.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.Cipolla;
import dev.cipolla.error.Errors;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** A plain schema and an encrypted one, which get the same statements. */
final class OracleTwins implements AutoCloseable {
  /** Text that stands only in protected values, and so must never reach the server. */
  private static final String MARKER = "SECRET";

  private static final String POLICY =
      """
      tables:
        staff:
          name: [eq, search]
          grade: [eq]
          pay: [eq, order]
          bonus: [order]
          hired: [eq, order]
          seen: [order]
          team: [eq]
          notes: []
          story: [eq]
          badge: [eq]
        teams:
          code: [eq]
          title: []
          budget: []
        ledger:
          "*": [eq]
          rate: [sum]
        vault:
          word: [eq]
          amount: [order]
      """;

  final Connection plain;
  final Connection encrypted;
  private final boolean real;
  private final List<String> sent = new ArrayList<>();

  /** {@code real} is false on H2, whose classes, labels and digits are not Oracle's. */
  OracleTwins(Connection plain, Connection raw, boolean real, Path keystore)
      throws SQLException, IOException {
    this.plain = plain;
    this.real = real;
    Properties settings = new Properties();
    settings.setProperty("cipolla.keystore", keystore.toString());
    settings.setProperty("cipolla.keystorePassword", OracleSuite.PASSWORD);
    settings.setProperty(
        "cipolla.policy",
        Files.writeString(keystore.resolveSibling("policy.yaml"), POLICY).toString());
    encrypted = Cipolla.wrap(tapped(Connection.class, raw), settings);
  }

  /** Records all text that passes through a connection and its statements. */
  private <T> T tapped(Class<T> type, Object target) {
    return type.cast(
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              Stream.ofNullable(arguments)
                  .flatMap(Stream::of)
                  .filter(String.class::isInstance)
                  .forEach(text -> sent.add((String) text));
              try {
                Object result = method.invoke(target, arguments);
                return java.sql.Statement.class.isAssignableFrom(method.getReturnType())
                    ? tapped(method.getReturnType(), result)
                    : result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }

  /**
   * Runs a script with one statement on each line. Both sides must answer alike, or give what
   * follows {@code =>}. That is Oracle's documented answer, which plain H2 is not asked for. A line
   * that starts with ? may fail on both sides, and one with ! must be refused.
   */
  void run(String script) throws IOException {
    List<String> failures = new ArrayList<>();
    try (java.io.InputStream in = getClass().getResourceAsStream(script + ".txt")) {
      for (String line : new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().toList()) {
        String problem = line.isBlank() || line.startsWith("#") ? "" : check(line) + leaks();
        if (!problem.isEmpty()) {
          failures.add(line + "\n    " + problem);
        }
      }
    }
    assertThat(String.join("\n", failures)).isEmpty();
  }

  private String check(String line) {
    String[] parts = line.replaceFirst("^[!?] ", "").split(" => ", 2);
    Answer actual = answer(encrypted, parts[0], false);
    if (line.startsWith("!")) {
      return actual.text().equals("refused") ? "" : "not refused: " + actual;
    } else if (parts.length > 1) {
      Answer server = real ? answer(plain, parts[0], false) : actual;
      return actual.matches(parts[1]) && server.matches(parts[1])
          ? ""
          : "gave " + actual + (real ? ", and plain " + server : "");
    }
    Answer expected = answer(plain, parts[0], false);
    boolean fails = expected.error() != null;
    return actual.text().equals(expected.text())
            && actual.shape().equals(expected.shape())
            && fails == line.startsWith("?")
        ? ""
        : "gave " + actual + "\n    plain " + expected;
  }

  /** Asserts that a prepared statement succeeds alike on both sides. */
  void same(String sql, Object... parameters) {
    Answer expected = answer(plain, sql, true, parameters);
    assertThat((Throwable) expected.error()).as(sql).isNull();
    assertThat(answer(encrypted, sql, true, parameters)).as(sql).isEqualTo(expected);
  }

  String query(String sql) {
    return query(encrypted, sql);
  }

  String query(Connection connection, String sql) {
    return answer(connection, sql, false).text();
  }

  /** What the server has been sent since this was last asked. */
  String sent() {
    String all = String.join("\n", sent);
    sent.clear();
    return all;
  }

  private String leaks() {
    return sent().toUpperCase(Locale.ROOT).contains(MARKER) ? "leaked" : "";
  }

  /** {@code shape} has the labels and classes, on a real server. */
  private record Answer(String text, String shape, SQLException error) {
    @Override
    public String toString() {
      return text
          + " "
          + shape
          + (error == null ? "" : error.getMessage().lines().findFirst().orElse(""));
    }

    boolean matches(String expected) {
      return switch (expected) {
        case "ok" -> error == null;
        case "fails" -> error != null;
        default -> text.equals(expected);
      };
    }
  }

  private Answer answer(Connection connection, String sql, boolean prepared, Object... parameters) {
    try (java.sql.Statement statement =
        prepared ? connection.prepareStatement(sql) : connection.createStatement()) {
      for (int i = 0; i < parameters.length; i++) {
        ((PreparedStatement) statement).setObject(i + 1, parameters[i]);
      }
      if (prepared ? ((PreparedStatement) statement).execute() : statement.execute(sql)) {
        return rows(statement.getResultSet(), sql.matches("(?is).*ORDER (SIBLINGS )?BY[^)]*"));
      }
      return new Answer(
          sql.matches("(INSERT|UPDATE|DELETE|MERGE).*")
              ? "count " + statement.getUpdateCount()
              : "done",
          "",
          null);
    } catch (SQLException e) {
      return new Answer(
          Errors.REFUSED.equals(e.getSQLState()) ? "refused" : "error " + e.getErrorCode(), "", e);
    }
  }

  private Answer rows(ResultSet rows, boolean ordered) throws SQLException {
    ResultSetMetaData columns = rows.getMetaData();
    StringJoiner shape = new StringJoiner(",");
    for (int i = 1; real && i <= columns.getColumnCount(); i++) {
      shape.add(columns.getColumnLabel(i) + " " + columns.getColumnType(i));
    }
    List<String> lines = new ArrayList<>();
    while (rows.next()) {
      StringJoiner line = new StringJoiner("|");
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        line.add(cell(rows, i));
      }
      lines.add(line.toString());
    }
    if (!ordered) {
      Collections.sort(lines);
    }
    return new Answer(lines.isEmpty() ? "none" : String.join("; ", lines), shape.toString(), null);
  }

  /** Numbers keep eight decimals, as H2 divides to other lengths than Oracle. */
  private static String cell(ResultSet rows, int column) throws SQLException {
    int type = rows.getMetaData().getColumnType(column);
    if (rows.getObject(column) == null) {
      return "NULL";
    } else if (type == Types.TIMESTAMP || type == Types.DATE) {
      return rows.getTimestamp(column).toString().replaceFirst("( 00:00:00)?\\.0$", "");
    } else if (type == Types.VARBINARY || type == Types.BLOB) {
      return HexFormat.of().formatHex(rows.getBytes(column));
    }
    return rows.getObject(column) instanceof Number
        ? rows.getBigDecimal(column)
            .setScale(8, RoundingMode.HALF_UP)
            .stripTrailingZeros()
            .toPlainString()
        : rows.getString(column);
  }

  @Override
  public void close() throws SQLException {
    try (plain;
        encrypted) {
      assertThat(leaks()).isEmpty();
    }
  }
}
