package dev.cipolla.admin.train;

import dev.cipolla.error.Errors;
import dev.cipolla.sql.Masking;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Syntax;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads a general or slow query log as MySQL and MariaDB write it, and keeps one statement of each
 * shape.
 */
final class ServerLog {
  private static final int MAX_SHAPES = 100_000;
  private static final int MAX_STATEMENT = 64 << 20;
  private static final int LINES_TO_TELL = 50;
  private static final Pattern HEADER =
      Pattern.compile(
          "\\S.*, Version: .* started with:|Tcp port: \\d+ .*|TCP Port: \\d+,.*|Time\\s+Id\\s+Command\\s+Argument");
  private static final Pattern GENERAL =
      Pattern.compile(
          "(?:\\d{4}-\\d\\d-\\d\\dT\\S+|\\d{6} +\\d+:\\d\\d:\\d\\d|\\t)\\s+(\\d+) ([A-Z][a-z]+(?: DB| stmt| user| option| List| Connection| Dump| Data)?)(?:\\s+(.*))?",
          Pattern.DOTALL);
  private static final Pattern SLOW = Pattern.compile("# (Time|User@Host|Query_time): .*");
  private static final Pattern SLOW_SETTING =
      Pattern.compile("SET (last_insert_id=\\d+,)?(insert_id=\\d+,)?timestamp=[\\d.]+;");
  private static final Pattern USE = Pattern.compile("(?i)use\\s+`?([^`;]+)`?;?\\s*");
  private static final Pattern CONNECT = Pattern.compile(".*? on (\\S*)( using .*)?");

  /** The log leaves out the text here, and has it where the statement runs. */
  private static final Pattern ABRIDGED = Pattern.compile("PREPARE \\S+ FROM \\.\\.\\.;?");

  /** {@code database} is empty where the log does not say. */
  private record Kind(String database, String shape) {}

  private final String name;
  private final Syntax syntax;
  private final Map<Kind, Workload.Entry> found = new LinkedHashMap<>();
  private final Map<String, String> databases = new HashMap<>();
  private final StringBuilder statement = new StringBuilder();
  private String connection = "";
  private int line;
  private int firstLine;
  private boolean slow;
  private boolean isGeneral;

  /** Whether the lines since the last entry's start are a statement's. */
  private boolean collects;

  private ServerLog(String name, Syntax syntax) {
    this.name = name;
    this.syntax = syntax;
  }

  static boolean isOne(Path file) {
    try (BufferedReader in = open(file)) {
      return in.lines()
          .limit(LINES_TO_TELL)
          .anyMatch(
              line -> Stream.of(GENERAL, SLOW).anyMatch(form -> form.matcher(line).matches()));
    } catch (IOException | UncheckedIOException reportedByTheNextReader) {
      return false;
    }
  }

  /** A log holds the bytes that clients sent, so what is no UTF-8 in it is replaced. */
  private static BufferedReader open(Path file) throws IOException {
    return new BufferedReader(
        new InputStreamReader(Files.newInputStream(file), StandardCharsets.UTF_8));
  }

  /** If the log has statements in this database, those in others are left out. */
  static List<Workload.Entry> read(Path file, Syntax syntax, String database) throws SQLException {
    ServerLog log = new ServerLog(String.valueOf(file.getFileName()), syntax);
    try (BufferedReader in = open(file)) {
      for (String text = in.readLine(); text != null; text = in.readLine()) {
        log.add(text);
      }
    } catch (IOException e) {
      throw Errors.setup(
          "The log " + file + " cannot be read: " + e.getMessage(), "Check the path.");
    }
    log.finishStatement();
    boolean known = log.found.keySet().stream().anyMatch(kind -> kind.database().equals(database));
    Map<String, Workload.Entry> byShape = new LinkedHashMap<>();
    log.found.forEach(
        (kind, entry) -> {
          if (!known || kind.database().isEmpty() || kind.database().equals(database)) {
            byShape.merge(kind.shape(), entry, Workload.Entry::plus);
          }
        });
    return List.copyOf(byShape.values());
  }

  private void add(String text) throws SQLException {
    line++;
    Matcher general = GENERAL.matcher(text);
    Matcher use = USE.matcher(text);
    boolean betweenStatements = slow && collects && statement.isEmpty();
    if (HEADER.matcher(text).matches()) {
      finishStatement();
      isGeneral = false;
    } else if (!isGeneral && SLOW.matcher(text).matches()) {
      finishStatement();
      slow = true;
      collects = true;
    } else if (!slow && general.matches()) {
      finishStatement();
      isGeneral = true;
      connection = general.group(1);
      command(general.group(2), Objects.requireNonNullElse(general.group(3), ""));
    } else if (betweenStatements && use.matches()) {
      databases.put(connection, use.group(1));
    } else if (!(betweenStatements
        && (text.startsWith("#") || SLOW_SETTING.matcher(text).matches()))) {
      append(text);
    }
  }

  /** A statement that the server prepares is logged again, with its values, whenever it runs. */
  private void command(String command, String argument) throws SQLException {
    Matcher connect = CONNECT.matcher(argument);
    switch (command) {
      case "Connect" -> databases.put(connection, connect.matches() ? connect.group(1) : "");
      case "Init DB" -> databases.put(connection, argument.strip());
      case "Quit" -> databases.remove(connection);
      case "Query", "Execute" -> {
        Matcher use = USE.matcher(argument);
        if (use.matches()) {
          databases.put(connection, use.group(1).strip());
        } else {
          collects = true;
          append(argument);
        }
      }
      default -> {}
    }
  }

  private void append(String text) throws SQLException {
    if (collects) {
      firstLine = statement.isEmpty() ? line : firstLine;
      statement.append(text).append('\n');
      if (statement.length() > MAX_STATEMENT) {
        throw Errors.setup(
            name
                + ", line "
                + firstLine
                + ": the statement has more than "
                + MAX_STATEMENT
                + " characters",
            "Take it out of the log.");
      }
    }
  }

  private void finishStatement() throws SQLException {
    String sql = statement.toString().strip();
    statement.setLength(0);
    collects = false;
    if (!sql.isEmpty() && !ABRIDGED.matcher(sql).matches()) {
      Kind kind = new Kind(databases.getOrDefault(connection, ""), shape(sql));
      found.merge(
          kind,
          new Workload.Entry(name + ":" + firstLine, sql, firstLine, 1),
          Workload.Entry::plus);
      if (found.size() > MAX_SHAPES) {
        throw Errors.setup(
            "The log " + name + " has more than " + MAX_SHAPES + " kinds of statement",
            "Give a shorter part of it.");
      }
    }
  }

  private String shape(String sql) {
    try {
      return Shape.split(sql, syntax).stream()
          .map(Masking::withoutValues)
          .collect(Collectors.joining(";"));
    } catch (SQLException unreadable) {
      return sql;
    }
  }
}
