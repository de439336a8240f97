package dev.cipolla.jmeter.traffic;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.lang3.StringUtils;

/** Streams the statements of MySQL's or MariaDB's general or slow log, or of an SQL script. */
final class LogReader {
  /** Stands for the end of a connection. */
  static final String QUIT = "QUIT";

  private static final Pattern GENERAL =
      Pattern.compile(
          "(?:\\d{4}-\\d\\d-\\d\\dT\\S+|\\d{6} [ \\d]\\d:\\d\\d:\\d\\d|\\t)\\s*(?<=\\s)(\\d+) ([A-Z][A-Za-z ]*?)(?:\\t(.*))?",
          Pattern.DOTALL);
  private static final Pattern BANNER =
      Pattern.compile(
          "\\S.*, Version: .*started with:|(?i:tcp port): .*|Time\\s+Id\\s+Command\\s+Argument");
  private static final Pattern SLOW_CONNECTION =
      Pattern.compile("# (?:User@Host: .*\\sId|Thread_id):\\s*(\\d+).*");
  private static final Pattern SLOW_COMMENT =
      Pattern.compile("# (?:[A-Z]\\w+|User@Host|explain|administrator command):.*|#\\s*");
  private static final Pattern SCHEMA = Pattern.compile("\\sSchema: (\\S+) ");
  private static final Pattern CONNECTED_TO = Pattern.compile(" on (\\S*)(?: using .*)?$");
  private static final Pattern USE = Pattern.compile("(?i)use\\s+`?([^`;\\s]+)`?;?");

  private final Consumer<Entry> sink;
  private final Map<String, String> databases = new HashMap<>();
  private final StringBuilder text = new StringBuilder();
  private Format format = Format.SCRIPT;
  private String connection = "";
  private String slowDatabase = "";
  private long line;
  private long firstLine;
  private boolean wanted = true;

  private enum Format {
    SCRIPT,
    GENERAL,
    SLOW
  }

  /**
   * One or more statements.
   *
   * @param database the connection's, or empty if the log does not tell
   */
  record Entry(long line, String connection, String database, String sql) {}

  private LogReader(Consumer<Entry> sink) {
    this.sink = sink;
  }

  /** Logs hold binary values, so bytes that are not text are replaced, and are no error. */
  static void read(Path file, Consumer<Entry> sink) {
    LogReader reader = new LogReader(sink);
    try (BufferedReader lines = new BufferedReader(decoded(file))) {
      lines.lines().forEach(reader::take);
      reader.flush();
    } catch (NoSuchFileException e) {
      throw new UsageException("There is no file " + file);
    } catch (IOException | UncheckedIOException e) {
      throw new UsageException("Cannot read " + file + ": " + RunFailure.describe(e));
    }
  }

  /** UTF-8, or the UTF-16 that a byte order mark names, as after a redirection in PowerShell. */
  private static InputStreamReader decoded(Path file) throws IOException {
    BOMInputStream bytes =
        BOMInputStream.builder()
            .setPath(file)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    return new InputStreamReader(
        bytes, Objects.requireNonNullElse(bytes.getBOMCharsetName(), UTF_8.name()));
  }

  private void take(String read) {
    line++;
    // Only spaces, because a tab ends a command of the general log.
    String next = StringUtils.stripEnd(read, " ");
    Matcher general = GENERAL.matcher(next);
    if (BANNER.matcher(next).matches()) {
      flush();
    } else if (format != Format.SLOW && general.matches()) {
      begin(Format.GENERAL);
      command(general.group(1), general.group(2), Objects.requireNonNullElse(general.group(3), ""));
    } else if (format == Format.SLOW
        ? SLOW_COMMENT.matcher(next).matches()
        : format == Format.SCRIPT && next.matches("# (Time|User@Host): .*")) {
      begin(Format.SLOW);
      slowHeader(next);
    } else if (format == Format.SLOW && text.isEmpty() && USE.matcher(next).matches()) {
      // The slow log names the database whenever it differs from the last entry's.
      slowDatabase = USE.matcher(next).replaceFirst("$1");
    } else if (format != Format.SLOW
        || !text.isEmpty()
        || !next.matches("SET (\\w+=\\d+,)*timestamp=[\\d.]+;")) {
      append(next);
      if (format == Format.SCRIPT && Lexer.endsStatement(text)) {
        flush();
      }
    }
  }

  /** What came before a log's first entry is the rest of one that was cut off. */
  private void begin(Format seen) {
    wanted &= format == seen;
    flush();
    format = seen;
    wanted = true;
  }

  private void command(String id, String command, String argument) {
    connection = id;
    wanted = command.equals("Query") || command.equals("Execute");
    Matcher on = CONNECTED_TO.matcher(argument);
    if (wanted) {
      append(argument);
    } else if (command.equals("Init DB")) {
      databases.put(id, argument.strip());
    } else if (command.matches("Quit|Connect|Change user|Reset connection")) {
      sink.accept(new Entry(line, id, "", QUIT));
      if (on.find()) {
        databases.put(id, on.group(1));
      } else if (command.equals("Quit")) {
        databases.remove(id);
      }
    }
  }

  private void slowHeader(String header) {
    Matcher id = SLOW_CONNECTION.matcher(header);
    Matcher schema = SCHEMA.matcher(header);
    connection = id.matches() ? id.group(1) : connection;
    slowDatabase = schema.find() ? schema.group(1) : slowDatabase;
    if (header.startsWith("# administrator command: Quit")) {
      sink.accept(new Entry(line, connection, "", QUIT));
    }
  }

  private void append(String more) {
    if (!text.isEmpty()
        || !(more.isBlank() || (format == Format.SCRIPT && more.startsWith("-- ")))) {
      firstLine = text.isEmpty() ? line : firstLine;
      text.append(more).append('\n');
    }
  }

  private void flush() {
    String sql = text.toString().strip();
    text.setLength(0);
    Matcher use = USE.matcher(sql);
    if (wanted && use.matches()) {
      databases.put(connection, use.group(1));
    } else if (wanted && !sql.isEmpty()) {
      sink.accept(
          new Entry(
              firstLine,
              connection,
              format == Format.SLOW ? slowDatabase : databases.getOrDefault(connection, ""),
              sql));
    }
  }
}
