package dev.cipolla.jmeter.web;

import dev.cipolla.jmeter.workload.InputType;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What passed between the encrypting driver and the database during one request, on one thread. */
final class Wire {
  private static final int MOST_STATEMENTS = 40;
  private static final int MOST_ROWS = 10;
  private static final int MOST_BYTES = 24;
  private static final int MOST_CHARACTERS = 200;

  /** The driver's questions about the session, the tables and its catalog. */
  private static final Pattern CHECK =
      Pattern.compile("(?is)^(SHOW |SELECT @@)|cipolla_catalog|information_schema|WEIGHT_STRING");

  private final List<Sent> statements = new ArrayList<>();
  private final List<Sent> checks = new ArrayList<>();
  private int omitted;

  /** One statement, with the first of its rows. The fields are those of the JSON. */
  static final class Sent {
    final String sql;
    final List<String> parameters;
    final List<String> columns = new ArrayList<>();
    final List<List<String>> rows = new ArrayList<>();
    long count;

    private Sent(String sql, List<String> parameters) {
      this.sql = sql;
      this.parameters = parameters;
    }

    void nextRow() {
      if (++count <= MOST_ROWS) {
        rows.add(new ArrayList<>(Collections.nCopies(columns.size(), "")));
      }
    }

    void cell(int column, @Nullable Object value) {
      if (count <= MOST_ROWS && !rows.isEmpty() && column <= columns.size()) {
        rows.get(rows.size() - 1).set(column - 1, shown(value));
      }
    }
  }

  Sent sent(String sql, Collection<String> parameters) {
    Sent sent = new Sent(sql, List.copyOf(parameters));
    List<Sent> kind = CHECK.matcher(sql).find() ? checks : statements;
    if (kind.size() < MOST_STATEMENTS) {
      kind.add(sent);
    } else {
      omitted++;
    }
    return sent;
  }

  List<Sent> statements() {
    return statements;
  }

  List<Sent> checks() {
    return checks;
  }

  /** How many statements there were beyond those that are kept. */
  int omitted() {
    return omitted;
  }

  static String shown(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      String start = "0x" + HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, MOST_BYTES));
      return bytes.length > MOST_BYTES ? start + "… (" + bytes.length + " bytes)" : start;
    }
    String text =
        value == null
            ? "NULL"
            : value instanceof InputStream || value instanceof java.io.Reader
                ? "(a stream)"
                : value instanceof Object[] items
                    ? Stream.of(items).map(Wire::shown).toList().toString()
                    : InputType.write(value);
    return text.length() > MOST_CHARACTERS ? text.substring(0, MOST_CHARACTERS) + "…" : text;
  }
}
