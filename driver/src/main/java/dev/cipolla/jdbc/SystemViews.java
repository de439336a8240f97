package dev.cipolla.jdbc;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.View;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes MySQL's information_schema list the tables, views and procedures that the application made.
 * Migration tools such as Flyway look there to see whether a database is empty, and what to drop.
 */
final class SystemViews {
  private static final String SCHEMA = "information_schema";
  private static final String FILTER =
      " WHERE table_schema <> DATABASE() OR table_name NOT IN ('"
          + Names.CATALOG
          + "', '"
          + Names.LOCK
          + "')";
  private static final Set<String> BY_TABLE =
      Set.of(
          "tables", "columns", "statistics", "table_constraints", "key_column_usage", "partitions");
  private static final Set<String> NO_ALIAS =
      Set.of(
          "WHERE",
          "GROUP",
          "HAVING",
          "ORDER",
          "LIMIT",
          "UNION",
          "EXCEPT",
          "INTERSECT",
          "WINDOW",
          "INTO",
          "FOR",
          "LOCK",
          "ON",
          "USING",
          "JOIN",
          "INNER",
          "CROSS",
          "LEFT",
          "RIGHT",
          "NATURAL",
          "STRAIGHT_JOIN");

  private SystemViews() {}

  /** Quick, for it sees every statement. */
  static boolean mayBeNamed(String sql) {
    int underscore = SCHEMA.indexOf('_');
    for (int at = sql.indexOf('_', underscore); at >= 0; at = sql.indexOf('_', at + 1)) {
      if ((sql.charAt(at - 1) | ' ') == 'n'
          && sql.regionMatches(true, at - underscore, SCHEMA, 0, SCHEMA.length())) {
        return true;
      }
    }
    return false;
  }

  /** Puts a corrected copy in the place of each system view that needs one. */
  static String correct(String sql, Syntax syntax, Catalog catalog, Connection raw)
      throws SQLException {
    List<Token> tokens = Lexer.tokenize(sql, syntax);
    Set<String> columns = new HashSet<>();
    StringBuilder corrected = new StringBuilder();
    int copied = 0;
    for (int i = 1; i + 2 < tokens.size(); i++) {
      if (!tokens.get(i).isName()
          || !tokens.get(i).text().equalsIgnoreCase(SCHEMA)
          || !tokens.get(i + 1).is(".")) {
        continue;
      }
      Token next = i + 3 < tokens.size() ? tokens.get(i + 3) : null;
      if (next != null && next.is(".")) {
        return sql; // A column named with its schema would not find the copy.
      }
      Token view = tokens.get(i + 2);
      String name = view.text().toLowerCase(Locale.ROOT);
      List<String> missing = missing(name, catalog);
      boolean source =
          tokens.get(i - 1).is("FROM") || tokens.get(i - 1).is("JOIN") || tokens.get(i - 1).is(",");
      if (source && (BY_TABLE.contains(name) || !missing.isEmpty())) {
        boolean aliased = next != null && next.isName() && !NO_ALIAS.contains(next.key());
        corrected
            .append(sql, copied, tokens.get(i).start())
            .append(copy(name, missing, columns, raw))
            .append(aliased ? "" : view.text());
        copied = view.end();
      }
    }
    return copied == 0
        ? sql
        : keepLabels(corrected.append(sql, copied, sql.length()).toString(), syntax, columns);
  }

  private static List<String> missing(String view, Catalog catalog) {
    return switch (view) {
      case "tables", "views" -> catalog.views().stream().map(View::name).toList();
      case "routines" -> catalog.procedures().stream().map(Procedure::name).toList();
      default -> List.of();
    };
  }

  /** Also adds the view's columns to {@code columns}. */
  private static String copy(String view, List<String> missing, Set<String> columns, Connection raw)
      throws SQLException {
    String all = "SELECT * FROM " + SCHEMA + "." + view;
    List<String> names = new ArrayList<>();
    try (Statement statement = raw.createStatement();
        ResultSet none = statement.executeQuery(all + " LIMIT 0")) {
      for (int i = 1; i <= none.getMetaData().getColumnCount(); i++) {
        names.add(none.getMetaData().getColumnLabel(i));
      }
    }
    columns.addAll(names);
    StringBuilder copy =
        new StringBuilder("(").append(all).append(BY_TABLE.contains(view) ? FILTER : "");
    for (String object : missing) {
      copy.append(
          names.stream()
              .map(column -> cell(column, object))
              .collect(Collectors.joining(", ", " UNION ALL SELECT ", "")));
    }
    return copy.append(") ").toString();
  }

  /**
   * MySQL labels a system view's columns in upper case, but those of a copy as they are written.
   */
  private static String keepLabels(String sql, Syntax syntax, Set<String> columns)
      throws SQLException {
    List<Token> tokens = Lexer.tokenize(sql, syntax);
    StringBuilder text = new StringBuilder(sql);
    int depth = 0;
    for (int i = 1;
        syntax.flavor() == Syntax.Flavor.MYSQL
            && i + 1 < tokens.size()
            && (depth > 0 || !tokens.get(i).is("FROM"));
        i++) {
      Token token = tokens.get(i);
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      boolean whole =
          Stream.of("SELECT", "DISTINCT", ",", ".").anyMatch(tokens.get(i - 1)::is)
              && (tokens.get(i + 1).is(",") || tokens.get(i + 1).is("FROM"));
      if (depth == 0
          && whole
          && token.isName()
          && columns.contains(token.text().toUpperCase(Locale.ROOT))) {
        text.replace(
            token.start(),
            token.end(),
            sql.substring(token.start(), token.end()).toUpperCase(Locale.ROOT));
      }
    }
    return text.toString();
  }

  /** The server is told the name of a view or procedure, but never its text. */
  private static String cell(String column, String name) {
    return switch (column.toUpperCase(Locale.ROOT)) {
      case "TABLE_CATALOG", "ROUTINE_CATALOG" -> "'def'";
      case "TABLE_SCHEMA", "ROUTINE_SCHEMA" -> "DATABASE()";
      case "TABLE_NAME", "ROUTINE_NAME", "SPECIFIC_NAME" ->
          "_utf8mb3 x'" + HexFormat.of().formatHex(name.getBytes(StandardCharsets.UTF_8)) + "'";
      case "TABLE_TYPE", "TABLE_COMMENT" -> "'VIEW'";
      case "ROUTINE_TYPE" -> "'PROCEDURE'";
      default -> "NULL";
    };
  }
}
