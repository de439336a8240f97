package dev.cipolla.sql;

import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the statements about a session. */
final class SessionParser {
  private static final Set<String> EXPLAINED =
      Keywords.setOf("SELECT INSERT REPLACE UPDATE DELETE WITH TABLE (");

  private final Tokens in;

  private SessionParser(Tokens in) {
    this.in = in;
  }

  /** Null for any other statement. Placeholders must have their numbers. */
  static @Nullable SessionStatement parse(Tokens in) throws SQLException {
    SessionParser parser = new SessionParser(in);
    SessionStatement statement =
        switch (in.next().key()) {
          case "SET" -> parser.assignments();
          case "SHOW" -> parser.show();
          case "USE" -> new SessionStatement.Use(in.identifier());
          default -> in.syntax().has(Feature.SESSION_STATEMENTS) ? parser.other() : null;
        };
    if (statement != null) {
      in.expectEnd();
    }
    return statement;
  }

  private @Nullable SessionStatement other() throws SQLException {
    return switch (in.peek(-1).key()) {
      case "DO" -> new SessionStatement.Do(expressions());
      case "PREPARE" -> prepare();
      case "EXECUTE" -> execute();
      case "DEALLOCATE", "DROP" ->
          in.accept("PREPARE") ? new SessionStatement.Deallocate(name()) : null;
      case "LOCK" -> in.acceptAny("TABLE", "TABLES") ? locks() : null;
      case "EXPLAIN", "DESCRIBE", "DESC" -> explain();
      case "LOAD" -> in.accept("DATA") ? loadData() : null;
      default -> null;
    };
  }

  private SessionStatement assignments() {
    List<SessionStatement.Assignment> all = new ArrayList<>();
    do {
      String variable = null;
      if (in.syntax().has(Feature.SESSION_STATEMENTS)
          && VariableName.isUser(in.peek())
          && (in.peek(1).is("=") || in.peek(1).is(":="))) {
        variable = VariableName.of(in.next().text());
        in.next();
      }
      int start = in.position();
      in.until(",");
      List<Token> tokens = IntStream.range(start, in.position()).mapToObj(in::get).toList();
      all.add(
          new SessionStatement.Assignment(
              variable, variable == null ? null : readable(tokens), tokens));
    } while (in.accept(","));
    return new SessionStatement.Assignments(all);
  }

  private @Nullable Expr readable(List<Token> tokens) {
    try {
      Tokens value = new Tokens(in.sql(), in.syntax(), tokens);
      Expr expr = Parser.expression(value);
      return value.atEnd() ? expr : null;
    } catch (SQLException leftToTheServer) {
      return null;
    }
  }

  private SessionStatement show() {
    in.accept("COUNT", "(", "*", ")");
    in.accept("EXTENDED");
    in.accept("FULL");
    SessionStatement show = new SessionStatement.Show(in.peek().key());
    skipRest();
    return show;
  }

  private SessionStatement prepare() throws SQLException {
    String name = name();
    in.expect("FROM");
    boolean simple =
        (in.peek().kind() == Token.Kind.STRING || VariableName.isUser(in.peek()))
            && in.peek(1).kind() == Token.Kind.END;
    if (!simple && !in.syntax().has(Feature.EXECUTE_IMMEDIATE)) {
      throw in.unexpected("a string or a user variable");
    }
    return new SessionStatement.Prepare(name, Parser.expression(in));
  }

  private SessionStatement execute() throws SQLException {
    boolean anyValue = in.syntax().has(Feature.EXECUTE_IMMEDIATE);
    if (anyValue && in.peek(1).kind() != Token.Kind.END && in.accept("IMMEDIATE")) {
      Expr text = Parser.expression(in);
      return new SessionStatement.ExecuteImmediate(
          text, in.accept("USING") ? expressions() : List.of());
    }
    String name = name();
    List<Expr> arguments = in.accept("USING") ? expressions() : List.of();
    if (!anyValue && !arguments.stream().allMatch(Expr.Variable.class::isInstance)) {
      throw in.unexpected("user variables alone");
    }
    return new SessionStatement.Execute(name, arguments);
  }

  private SessionStatement locks() throws SQLException {
    Grammar grammar = new Grammar(in);
    List<SessionStatement.Lock> locks = new ArrayList<>();
    do {
      From.Named table = grammar.tables.table();
      String alias = in.at("READ") || in.at("WRITE") ? null : grammar.tables.alias();
      int start = in.position();
      boolean writes = !in.accept("READ");
      if (writes) {
        in.accept("LOW_PRIORITY");
        in.expect("WRITE");
      }
      in.acceptAny("LOCAL", "CONCURRENT");
      locks.add(
          new SessionStatement.Lock(
              new From.Named(table.database(), table.name(), alias),
              in.source(start, in.position()),
              writes));
    } while (in.accept(","));
    int start = in.position();
    if (!in.accept("NOWAIT") && in.accept("WAIT")) {
      in.integer();
    }
    return new SessionStatement.LockTables(locks, in.source(start, in.position()));
  }

  /** Null if it describes a table, or another connection's work. */
  private @Nullable SessionStatement explain() {
    int start = in.position();
    boolean analyzes = in.accept("ANALYZE");
    in.acceptAny("EXTENDED", "PARTITIONS");
    if (in.accept("FORMAT", "=")) {
      in.next();
    }
    if (!EXPLAINED.contains(in.peek().key())) {
      return null;
    }
    int body = in.position();
    skipRest();
    return new SessionStatement.Explain(
        in.source(start, body), analyzes, in.source(body, in.position()));
  }

  /** Null for a file on the server. */
  private @Nullable SessionStatement loadData() throws SQLException {
    in.acceptAny("LOW_PRIORITY", "CONCURRENT");
    if (!in.accept("LOCAL")) {
      return null;
    }
    in.expect("INFILE");
    String file = in.string();
    boolean replaces = !in.accept("IGNORE") && in.accept("REPLACE");
    in.expect("INTO", "TABLE");
    From.Named table = new Grammar(in).tables.table();
    String charset =
        in.accept("CHARACTER", "SET") || in.accept("CHARSET")
            ? in.next().text().toLowerCase(Locale.ROOT)
            : null;
    SessionStatement.TextFormat format = format();
    long skipped = 0;
    if (in.accept("IGNORE")) {
      skipped = in.integer();
      in.expect(in.at("ROWS") ? "ROWS" : "LINES");
    }
    List<Token> fields = new ArrayList<>();
    if (!in.accept("(", ")") && in.accept("(")) {
      do {
        if (!in.peek().isName() && !VariableName.isUser(in.peek())) {
          throw in.unexpected("a column or a user variable");
        }
        fields.add(in.next());
      } while (in.accept(","));
      in.expect(")");
    }
    List<Map.Entry<String, String>> assignments = new ArrayList<>();
    for (boolean more = in.accept("SET"); more; more = in.accept(",")) {
      List<String> column = in.qualifiedName();
      in.expect(in.at(":=") ? ":=" : "=");
      assignments.add(Map.entry(column.get(column.size() - 1), in.until(",")));
    }
    return new SessionStatement.LoadData(
        file, replaces, table, charset, format, skipped, fields, assignments);
  }

  private SessionStatement.TextFormat format() throws SQLException {
    Map<String, String> fields = in.acceptAny("FIELDS", "COLUMNS") ? separators() : Map.of();
    Map<String, String> lines = in.accept("LINES") ? separators() : Map.of();
    return new SessionStatement.TextFormat(
        fields.getOrDefault("TERMINATED", "\t"),
        fields.getOrDefault("ENCLOSED", ""),
        fields.getOrDefault("ESCAPED", in.syntax().backslashEscapes() ? "\\" : ""),
        lines.getOrDefault("STARTING", ""),
        lines.getOrDefault("TERMINATED", "\n"));
  }

  private Map<String, String> separators() throws SQLException {
    Map<String, String> found = new HashMap<>();
    do {
      in.accept("OPTIONALLY");
      String which = in.peek().key();
      if (!in.acceptAny("TERMINATED", "ENCLOSED", "ESCAPED", "STARTING")) {
        throw in.unexpected("TERMINATED, ENCLOSED, ESCAPED or STARTING");
      }
      in.expect("BY");
      boolean digits = in.peek().kind() == Token.Kind.HEX || in.peek().kind() == Token.Kind.BITS;
      found.put(
          which,
          digits ? new String(Literals.bytes(in.next()), StandardCharsets.UTF_8) : in.string());
    } while (in.at("OPTIONALLY") || in.peek(1).is("BY"));
    return found;
  }

  private String name() throws SQLException {
    return in.identifier().toLowerCase(Locale.ROOT);
  }

  private List<Expr> expressions() throws SQLException {
    List<Expr> all = new ArrayList<>();
    do {
      all.add(Parser.expression(in));
    } while (in.accept(","));
    return all;
  }

  private void skipRest() {
    while (!in.atEnd()) {
      in.next();
    }
  }
}
