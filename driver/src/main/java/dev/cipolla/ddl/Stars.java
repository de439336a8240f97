package dev.cipolla.ddl;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.exec.Runner;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Writes out the {@code *} of a view's query, so that columns added later do not change the view.
 */
final class Stars {
  private static final String[] AFTER_FROM = {
    "WHERE",
    "GROUP",
    "HAVING",
    "WINDOW",
    "ORDER",
    "LIMIT",
    "UNION",
    "INTERSECT",
    "EXCEPT",
    "FOR",
    "FETCH"
  };

  private final Runner planner;
  private final Dialect dialect;
  private final String sql;

  Stars(Runner planner, String sql) {
    this.planner = planner;
    this.dialect = planner.dialect();
    this.sql = sql;
  }

  List<ResultColumn> describe(String query) throws SQLException {
    return planner
        .describe(new Statement.Select(Parser.query(query, dialect.syntax())), Map.of(), Set.of())
        .columns();
  }

  /** Stars in subqueries stay, as the outer select lists fix what is seen of them. */
  String expanded() throws SQLException {
    Tokens tokens = Tokens.of(sql, dialect.syntax());
    String with = tokens.at("WITH") ? tokens.until("SELECT") + " " : "";
    StringBuilder result = new StringBuilder();
    int copied = 0;
    while (!tokens.atEnd()) {
      if (!tokens.next().is("SELECT")) {
        continue;
      }
      tokens.acceptAny("ALL", "DISTINCT");
      List<int[]> stars = new ArrayList<>();
      do {
        int start = tokens.position();
        tokens.until(",", "FROM", "UNION", "INTERSECT", "EXCEPT");
        if (tokens.peek(-1).is("*")) {
          stars.add(new int[] {start, tokens.position()});
        }
      } while (tokens.accept(","));
      String from = tokens.until(AFTER_FROM);
      tokens.until("UNION", "INTERSECT", "EXCEPT");
      for (int[] star : stars) {
        String qualifier = tokens.source(star[0], star[1] - 1);
        result.append(sql, copied, tokens.get(star[0]).start());
        result.append(
            describe(with + "SELECT " + qualifier + "* " + from).stream()
                .map(column -> name(column, qualifier))
                .collect(Collectors.joining(", ")));
        copied = tokens.get(star[1] - 1).end();
      }
    }
    return result.append(sql, copied, sql.length()).toString();
  }

  private String name(ResultColumn column, String qualifier) {
    ResultColumn.Origin origin = column.origin();
    return (qualifier.isEmpty() && origin != null ? dialect.quote(origin.alias()) + "." : qualifier)
        + dialect.quote(column.label());
  }
}
