package dev.cipolla.ddl;

import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.View;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import dev.cipolla.sql.VariableName;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Asks the server which columns CREATE TABLE would make of a query. It gets the query on empty
 * temporary tables, with a dummy of the same form for each constant. Only arguments that shape a
 * result, such as a length or a date's format, are sent as they are.
 */
final class SelectedTypes implements AutoCloseable {
  /** In these, every argument after the first shapes the result. */
  private static final Set<String> SHAPED =
      Set.of(
          "LEFT",
          "RIGHT",
          "SUBSTR",
          "SUBSTRING",
          "MID",
          "ROUND",
          "TRUNCATE",
          "FORMAT",
          "REPEAT",
          "DATE_FORMAT",
          "TIME_FORMAT",
          "STR_TO_DATE",
          "FROM_UNIXTIME",
          "SHA2");

  /** In these, the second argument does. */
  private static final Set<String> PADDING = Set.of("LPAD", "RPAD");

  /** In these, every argument does. */
  private static final Set<String> SIZED =
      Set.of(
          "DECIMAL",
          "DEC",
          "NCHAR",
          "DATETIME",
          "FLOAT",
          "NOW",
          "SYSDATE",
          "CURTIME",
          "SPACE",
          "CURRENT_TIMESTAMP",
          "CURRENT_TIME",
          "UTC_TIMESTAMP",
          "UTC_TIME",
          "LOCALTIME",
          "LOCALTIMESTAMP");

  private static final Set<String> CLAUSES =
      Set.of("SELECT", "FROM", "WHERE", "HAVING", "BY", "WINDOW", "LIMIT", "UNION");

  /** A parenthesis, or the whole query. */
  private static final class Level {
    final String function;
    int argument;
    String clause = "";

    Level(String function) {
      this.function = function;
    }
  }

  private final DdlContext ddl;
  private final List<String> temporary = new ArrayList<>();

  private SelectedTypes(DdlContext ddl) {
    this.ddl = ddl;
  }

  static List<Column> of(DdlContext ddl, Tokens query) throws SQLException {
    try (SelectedTypes probe = new SelectedTypes(ddl)) {
      String sql = probe.withDummies(query);
      try {
        String name = probe.create("AS " + sql);
        return ddl.schemas.describe(ddl.raw, null, name).orElseThrow().columns();
      } catch (SQLException e) {
        throw refusal(e);
      }
    }
  }

  private static SQLException refusal(SQLException cause) {
    return String.valueOf(cause.getSQLState()).startsWith("08")
        ? cause
        : Errors.refusal(
            "to derive the types of computed columns, which failed in a temporary table with error "
                + cause.getErrorCode(),
            "Define those columns in the statement, or grant CREATE TEMPORARY TABLES.");
  }

  private String create(String definition) throws SQLException {
    String name = "cipolla_types_" + Names.random(8);
    Sql.execute(ddl.raw, "CREATE TEMPORARY TABLE " + name + " " + definition);
    temporary.add(name);
    return name;
  }

  private String withDummies(Tokens tokens) throws SQLException {
    StringBuilder sql = new StringBuilder();
    Deque<Level> levels = new ArrayDeque<>(List.of(new Level("")));
    while (!tokens.atEnd()) {
      Level level = levels.element();
      if (levels.size() == 1
          && (tokens.at("LIMIT")
              || tokens.at("FOR", "UPDATE")
              || tokens.at("FOR", "SHARE")
              || tokens.at("LOCK"))) {
        break;
      }
      Token before = tokens.peek(-1);
      sql.append(before.end() == tokens.peek().start() ? "" : " ");
      String table =
          level.clause.equals("FROM")
                  && Stream.of("FROM", "JOIN", "STRAIGHT_JOIN", ",", "(").anyMatch(before::is)
              ? emptyTable(tokens)
              : null;
      if (table != null) {
        sql.append(table);
        continue;
      }
      String written = tokens.source(tokens.position(), tokens.position() + 1);
      Token token = tokens.next();
      SqlType held =
          VariableName.isUser(token)
              ? ddl.runner.variables().heldType(VariableName.of(token.text()))
              : null;
      sql.append(
          held != null ? valueOf(held) : shapes(tokens, level) ? written : dummy(token, written));
      if (token.is("(")) {
        boolean cast = tokens.peek(-3).is("AS") || level.function.equals("CONVERT");
        Level inner =
            new Level(
                cast && !before.is("(") && level.clause.isEmpty() && isType(before)
                    ? "DECIMAL"
                    : before.key());
        inner.clause =
            level.clause.equals("FROM") && Stream.of("FROM", "JOIN", ",", "(").anyMatch(before::is)
                ? "FROM"
                : "";
        levels.push(inner);
      } else if (token.is(")")) {
        levels.pop();
      } else if (token.is(",") || (token.is("FROM") && SHAPED.contains(level.function))) {
        level.argument++;
      } else if (CLAUSES.contains(token.key()) && !(token.is("FROM") && level.clause.isEmpty())) {
        level.clause = token.key();
      }
    }
    return sql.append(" LIMIT 0").toString();
  }

  /** Stands for a variable that the server does not have. */
  private String valueOf(SqlType type) throws SQLException {
    Column column = DdlContext.columnFor(new ResultColumn("v", type, true, null, false));
    try {
      return "(SELECT v FROM " + create("(v " + definition(column) + ")") + ")";
    } catch (SQLException e) {
      throw refusal(e);
    }
  }

  private static boolean isType(Token word) {
    return word.is("CHAR") || word.is("BINARY") || word.is("TIME");
  }

  /** Whether the token just taken must be sent as it is. */
  private static boolean shapes(Tokens tokens, Level level) {
    Token token = tokens.peek(-1);
    Token before = tokens.peek(-2);
    boolean position =
        token.kind() == Token.Kind.INTEGER
            && level.clause.equals("BY")
            && (before.is("BY") || before.is(","))
            && (tokens.peek().kind() != Token.Kind.SYMBOL || tokens.at(",") || tokens.at(")"));
    boolean path =
        token.text().startsWith("$")
            && (level.function.startsWith("JSON_") || before.is("->") || before.is("->>"));
    return position
        || path
        || SIZED.contains(level.function)
        || (level.argument > 0 && SHAPED.contains(level.function))
        || (level.argument == 1 && PADDING.contains(level.function));
  }

  private static String dummy(Token token, String written) {
    return switch (token.kind()) {
      case STRING -> "'" + dummyText(token.text()) + "'";
      case INTEGER, DECIMAL -> written.replaceAll("\\d", "1");
      case FLOAT -> "1e0";
      case HEX -> "x'" + "31".repeat((token.text().length() + 1) / 2) + "'";
      case BITS -> "b'" + "1".repeat(token.text().length()) + "'";
      default -> written;
    };
  }

  /** A date or number stays one, as the server converts some constants while it reads the query. */
  private static String dummyText(String text) {
    return text.matches("[-\\d:. ]*")
        ? text.replaceAll("\\d", "1")
        : "x".repeat(text.codePointCount(0, text.length()));
  }

  /** Takes the name of a table or view of the catalog, and gives an empty table in its place. */
  private @Nullable String emptyTable(Tokens tokens) throws SQLException {
    int start = tokens.position();
    String name = tokens.atIdentifier() ? ddl.tableName(tokens) : "";
    Optional<View> view = ddl.schema().view(name);
    List<Column> columns =
        view.isPresent()
            ? Views.outputs(ddl, view.get()).stream().map(Views.Output::column).toList()
            : ddl.schema().table(name).map(Table::columns).orElse(List.of());
    if (columns.isEmpty()) {
      tokens.seek(start);
      return null;
    }
    List<String> definitions = new ArrayList<>();
    for (Column column : columns) {
      definitions.add(ddl.dialect.quote(column.name()) + " " + definition(column));
    }
    try {
      String table = create("(" + String.join(", ", definitions) + ")");
      return tokens.at("AS") || tokens.atIdentifier()
          ? table
          : table + " " + ddl.dialect.quote(name);
    } catch (SQLException e) {
      throw refusal(e);
    }
  }

  private String definition(Column column) {
    SqlType type = column.type();
    if (type.kind() == Kind.OPAQUE) {
      return column.definition().isEmpty() ? "TEXT" : column.definition();
    }
    SqlType shown =
        type.members().isEmpty()
            ? type
            : SqlType.of(Kind.VARCHAR, type.length(), 0).withCollation(type.collation(), 2);
    return ddl.schemas
        .writer()
        .definition(
            Column.plain(column.name(), shown, column.nullable(), "")
                .withInvisible(column.invisible()),
            null);
  }

  @Override
  public void close() throws SQLException {
    if (!temporary.isEmpty()) {
      Sql.execute(ddl.raw, "DROP TEMPORARY TABLE " + String.join(", ", temporary));
    }
  }
}
