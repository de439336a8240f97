package dev.cipolla.databases.postgresql;

import dev.cipolla.schema.Column;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.View;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds what in a statement or a function's body would need protected values on the server. */
final class PgObstacles {
  private static final Pattern ROW =
      Pattern.compile("\\b(?:new|old)\\b(?:\\s*\\.\\s*(?:\"([^\"]+)\"|([\\w$[^\\x00-\\x7F]]+)))?");
  private static final Pattern HANDED_BACK =
      Pattern.compile("\\breturn\\s+(new|old|coalesce\\s*\\(\\s*new\\s*,\\s*old\\s*\\))\\s*;");
  private static final Set<String> PROGRAMS =
      Set.of(
          "FUNCTION",
          "PROCEDURE",
          "MATERIALIZED",
          "RULE",
          "PUBLICATION",
          "RECURSIVE",
          "SCHEMA",
          "FOREIGN");

  private static final Set<String> MODIFIERS =
      Set.of(
          "OR",
          "REPLACE",
          "UNIQUE",
          "TEMP",
          "TEMPORARY",
          "GLOBAL",
          "LOCAL",
          "UNLOGGED",
          "CONSTRAINT");

  private PgObstacles() {}

  /** The word for what a CREATE, ALTER or DROP is about. */
  static String objectOf(Tokens in) {
    in.next();
    while (MODIFIERS.contains(in.peek().key())) {
      in.next();
    }
    return in.next().key();
  }

  /** The protected table or column that keeps this SQL off the server, if any does. */
  static Optional<String> of(Schema schema, String sql, Syntax syntax) throws SQLException {
    StringBuilder bodies = new StringBuilder();
    for (Shape shape : Shape.split(sql, syntax)) {
      String object = objectOf(shape.tokens());
      for (Tokens in = shape.tokens(); !in.atEnd(); in.next()) {
        bodies.append(in.peek().kind() == Token.Kind.STRING ? in.peek().text() + "\n" : "");
      }
      Optional<String> found =
          shape.verb().equals("DO") || (shape.verb().equals("CREATE") && PROGRAMS.contains(object))
              ? named(schema, shape.words())
              : shape.verb().equals("CREATE")
                      || (shape.verb().equals("ALTER")
                          && Set.of("TABLE", "POLICY", "PUBLICATION").contains(object))
                  ? column(schema, shape)
                  : Optional.empty();
      if (found.isEmpty() && object.equals("TRIGGER") && shape.verb().equals("CREATE")) {
        found = trigger(schema, shape, bodies.toString());
      }
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** A body can read a whole row without naming a column, so the table's name is enough. */
  private static Optional<String> named(Schema schema, Set<String> words) {
    return Stream.of(
            schema.tables().stream().filter(Table::hasProtectedColumns).map(Table::name),
            schema.views().stream().map(View::name),
            schema.policy().tableNames().stream().filter(schema.policy()::protects))
        .flatMap(names -> names)
        .filter(name -> words.contains(name.toLowerCase(Locale.ROOT)))
        .findFirst();
  }

  private static Stream<Table> tablesIn(Schema schema, Shape shape) {
    return schema.tables().stream()
        .filter(
            table ->
                table.hasProtectedColumns()
                    && shape.words().contains(table.name().toLowerCase(Locale.ROOT)));
  }

  static Optional<String> column(Schema schema, Shape shape) {
    return tablesIn(schema, shape)
        .flatMap(
            table ->
                table.columns().stream()
                    .filter(
                        column ->
                            column.isProtected()
                                && shape.words().contains(column.name().toLowerCase(Locale.ROOT)))
                    .map(column -> table.name() + "." + column.name()))
        .findFirst();
  }

  static Optional<String> trigger(Schema schema, Shape definition, String body) {
    boolean wholeRows = definition.words().contains("referencing");
    String text = definition.text() + "\n" + body;
    return tablesIn(schema, definition)
        .map(table -> wholeRows ? Optional.of(table.name()) : inRows(table, text))
        .flatMap(Optional::stream)
        .findFirst();
  }

  /** What a trigger's body reads of a protected table's row, besides plain columns. */
  static Optional<String> inRows(Table table, String body) {
    Matcher use = ROW.matcher(HANDED_BACK.matcher(body.toLowerCase(Locale.ROOT)).replaceAll(";"));
    while (use.find()) {
      String column = use.group(1) != null ? use.group(1) : use.group(2);
      if (column == null) {
        return Optional.of(table.name());
      } else if (table.column(column).filter(Column::isProtected).isPresent()) {
        return Optional.of(table.name() + "." + column);
      }
    }
    return Optional.empty();
  }
}
