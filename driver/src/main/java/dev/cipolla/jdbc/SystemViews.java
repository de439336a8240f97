package dev.cipolla.jdbc;

import dev.cipolla.schema.Names;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Hides the driver's own tables from queries on MySQL's information_schema. Migration tools such as
 * Flyway look there to see whether a database is empty, and which tables to drop.
 */
final class SystemViews {

  private static final String SCHEMA = "information_schema";
  private static final String FILTER =
      " WHERE table_schema <> DATABASE() OR table_name NOT IN ('"
          + Names.CATALOG
          + "', '"
          + Names.LOCK
          + "')) ";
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

  /** Puts a filtered copy in the place of each view that lists tables. */
  static String filter(String sql, Syntax syntax) throws SQLException {
    List<Token> tokens = Lexer.tokenize(sql, syntax);
    StringBuilder filtered = new StringBuilder();
    int copied = 0;
    for (int i = 1; i + 3 < tokens.size(); i++) {
      Token view = tokens.get(i + 2);
      if (!tokens.get(i).isName()
          || !tokens.get(i).text().equalsIgnoreCase(SCHEMA)
          || !tokens.get(i + 1).is(".")) {
        continue;
      }
      Token next = tokens.get(i + 3);
      if (next.is(".")) {
        return sql; // A column named with its schema would not find the copy.
      }
      if ((tokens.get(i - 1).is("FROM") || tokens.get(i - 1).is("JOIN"))
          && BY_TABLE.contains(view.text().toLowerCase(Locale.ROOT))) {
        boolean aliased = next.isName() && !NO_ALIAS.contains(next.key());
        filtered
            .append(sql, copied, tokens.get(i).start())
            .append("(SELECT * FROM ")
            .append(sql, tokens.get(i).start(), view.end())
            .append(FILTER)
            .append(aliased ? "" : view.text());
        copied = view.end();
      }
    }
    return filtered.append(sql, copied, sql.length()).toString();
  }
}
