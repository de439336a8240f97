package dev.cipolla.admin;

import dev.cipolla.sql.Feature;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Cuts lines of SQL into statements as the mysql client does, DELIMITER included, or on Oracle as
 * SQL*Plus does.
 */
public final class SqlScript {
  /** A statement, and the line of its first token. */
  public record Entry(String sql, int line) {
    @Override
    public String toString() {
      return "Statement at line " + line;
    }
  }

  private static final Pattern DELIMITER = Pattern.compile("(?i)\\s*DELIMITER\\s+(\\S+)\\s*");

  /** The commands of SQL*Plus that only shape its output. */
  private static final Pattern SQL_PLUS =
      Pattern.compile(
          "(?i)\\s*(REM(ARK)?|PROMPT|SET\\s+(ECHO|FEEDBACK|LINESIZE|NUMWIDTH|PAGESIZE|TAB|TRIMSPOOL|VERIFY))(\\s.*)?");

  /** Any other semicolon is in a string or before more SQL, and needs no look at all the lines. */
  private static final Pattern MAY_END = Pattern.compile(";\\s*+(\\z|--|#|//|/\\*|\\*/)");

  /** Stands alone after the text only if the text's last statement is complete. */
  private static final String PROBE = "\nCOMMIT";

  private final StringBuilder pending = new StringBuilder();
  private String delimiter = ";";
  private int lines;
  private int pendingLine = 1;

  /** All the statements of a text. */
  public static List<Entry> split(String text, Syntax syntax) {
    SqlScript script = new SqlScript();
    List<Entry> entries = new ArrayList<>();
    lines(text).forEach(line -> entries.addAll(script.add(line, syntax)));
    entries.addAll(script.finish(syntax));
    return entries;
  }

  /** Like the mysql client, reads CR LF as one line end, also inside a string. */
  public static List<String> lines(String text) {
    return List.of(text.split(text.contains("\n") ? "\r?\n" : "\r", -1));
  }

  /** True in the middle of a statement. */
  public boolean isPending() {
    return !pending.toString().isBlank();
  }

  /** Takes a line, and gives the statements that it completes. */
  public List<Entry> add(String line, Syntax syntax) {
    lines++;
    if (syntax.has(Feature.SLASH_ENDS_STATEMENT)) {
      if (line.strip().equals("/")) {
        return finish(syntax);
      } else if (SQL_PLUS.matcher(line).matches() && holdsNoToken(pending.toString(), syntax)) {
        reset();
        return List.of();
      }
    }
    Matcher command = DELIMITER.matcher(line);
    if (command.matches() && holdsNoToken(pending.toString(), syntax)) {
      delimiter = command.group(1);
      reset();
      return List.of();
    }
    pending.append(line).append('\n');
    if (!line.contains(delimiter)) {
      return List.of();
    }
    String text = pending.toString();
    try {
      if (delimiter.equals(";")) {
        if (!MAY_END.matcher(line).find()) {
          return List.of();
        }
        List<Shape> shapes = Shape.split(text + PROBE, syntax);
        Tokens last = shapes.get(shapes.size() - 1).tokens();
        return last.peek().start() >= text.length() ? finish(syntax) : List.of();
      }
      String body = text.stripTrailing();
      if (!body.endsWith(delimiter)) {
        return List.of();
      }
      body = body.substring(0, body.length() - delimiter.length());
      Lexer.tokenize(body, syntax);
      pending.setLength(body.length());
      return finish(syntax);
    } catch (SQLException insideQuoteOrComment) {
      return List.of();
    }
  }

  /** Gives what is left at the end. Text that does not lex is left for the driver to reject. */
  public List<Entry> finish(Syntax syntax) {
    String text = pending.toString();
    List<Entry> entries = new ArrayList<>();
    try {
      int line = pendingLine;
      int counted = 0;
      for (Shape shape : Shape.split(text, syntax)) {
        Tokens tokens = shape.tokens();
        for (; counted < tokens.peek().start(); counted++) {
          line += text.charAt(counted) == '\n' ? 1 : 0;
        }
        if (!tokens.atEnd()) {
          entries.add(new Entry(shape.text().strip(), line));
        }
      }
    } catch (SQLException e) {
      String blank = text.substring(0, text.length() - text.stripLeading().length());
      int line = pendingLine + (int) blank.chars().filter(c -> c == '\n').count();
      entries.add(new Entry(text.strip(), line));
    }
    reset();
    return entries;
  }

  private void reset() {
    pending.setLength(0);
    pendingLine = lines + 1;
  }

  private static boolean holdsNoToken(String text, Syntax syntax) {
    try {
      return Lexer.tokenize(text, syntax).isEmpty();
    } catch (SQLException insideQuoteOrComment) {
      return false;
    }
  }
}
