package dev.cipolla.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.testkit.MySqlServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.sql.BatchUpdateException;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;

/** What a series of JDBC calls gave: values with their classes, or SQLStates. */
final class Transcript {
  /** The wrapped driver failed without an SQLException, so any error of ours will do. */
  private static final String CRASH = "error";

  /** MariaDB converts between numbers, loose text and times in ways of its own. */
  private static final Pattern REFUSED_ON_MARIADB =
      Pattern.compile(
          "refuses to (store a (\\w+ value in the TIME|(DATE|TIME|DATETIME) value in)"
              + "|compute \\? with a number between 0 and 1 as a date|compute \\? with a date or time that is not written)");

  private final Map<String, String> outcomes = new LinkedHashMap<>();

  interface Action {
    void run() throws Exception;
  }

  void note(String call, Callable<?> result) {
    String outcome;
    try {
      outcome = show(result.call());
    } catch (Exception e) {
      Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
      outcome = cause instanceof SQLException error ? CRASH + " " + error.getSQLState() : CRASH;
      if (cause instanceof BatchUpdateException batch) {
        outcome += Arrays.toString(batch.getUpdateCounts());
      }
      outcome += " // " + cause;
    }
    outcomes.put(
        outcomes.containsKey(call) ? call + " #" + outcomes.size() : call,
        outcome.replaceAll("(?i)\\bt_[0-9a-f]{8,}", "db"));
  }

  void attempt(String call, Action action) {
    note(
        call,
        () -> {
          action.run();
          return "done";
        });
  }

  void assertSameAs(Transcript expected) {
    List<String> differences = new ArrayList<>();
    expected.outcomes.forEach(
        (call, outcome) -> {
          String want = outcome.replaceFirst("(?s) // .*", "");
          String got = outcomes.getOrDefault(call, "nothing");
          boolean same =
              want.equals(CRASH)
                  ? got.startsWith(CRASH + " ")
                  : want.equals(got.replaceFirst("(?s) // .*", ""));
          if (!same && !(MySqlServer.isMariaDb() && REFUSED_ON_MARIADB.matcher(got).find())) {
            differences.add(
                String.format(Locale.ROOT, "%s: want %.300s, got %.300s", call, want, got));
          }
        });
    assertThat(outcomes).isNotEmpty();
    if (!differences.isEmpty()) {
      throw new AssertionError(
          differences.size()
              + " of "
              + outcomes.size()
              + " differ:\n"
              + String.join("\n", differences.subList(0, Math.min(differences.size(), 40))));
    }
    assertThat(outcomes.keySet()).isEqualTo(expected.outcomes.keySet());
  }

  static String show(Object value) throws IOException, SQLException {
    if (value instanceof byte[] bytes) {
      return "x" + HexFormat.of().formatHex(bytes);
    } else if (value instanceof int[] counts) {
      return Arrays.toString(counts);
    } else if (value instanceof InputStream stream) {
      return "stream " + show(stream.readAllBytes());
    } else if (value instanceof Reader reader) {
      StringWriter text = new StringWriter();
      reader.transferTo(text);
      return "reader " + text;
    } else if (value instanceof Blob blob) {
      return "blob " + show(blob.getBinaryStream());
    } else if (value instanceof Clob clob) {
      return "clob " + show(clob.getCharacterStream());
    } else if (value instanceof Calendar calendar) {
      return calendar.toInstant() + " " + calendar.getTimeZone().getID();
    } else if (value instanceof java.util.Date date) {
      return date + "@" + date.getTime() + ":" + date.getClass().getName();
    } else if (value instanceof ResultSet rows) {
      return rows(rows);
    }
    return value == null ? "null" : value + ":" + value.getClass().getSimpleName();
  }

  private static String rows(ResultSet rows) throws IOException, SQLException {
    StringBuilder text = new StringBuilder();
    try (rows) {
      ResultSetMetaData meta = rows.getMetaData();
      while (rows.next()) {
        for (int i = 1; i <= meta.getColumnCount(); i++) {
          text.append(meta.getColumnLabel(i))
              .append('=')
              .append(show(rows.getObject(i)))
              .append(' ');
        }
        text.append("| ");
      }
    }
    return text.toString();
  }
}
