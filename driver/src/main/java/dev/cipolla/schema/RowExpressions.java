package dev.cipolla.schema;

import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The expressions of a table's definition: CHECKs, defaults, generated columns and key parts. */
public final class RowExpressions {
  private RowExpressions() {}

  /**
   * The columns that an expression reads, in lower case. Of one that the parser does not know,
   * every word counts.
   */
  public static Set<String> columns(String sql, Syntax syntax) throws SQLException {
    Set<String> names = new HashSet<>();
    try {
      if (collect(Parser.expression(sql, syntax.standard()), names)) {
        return names;
      }
    } catch (SQLException unread) {
      names.clear();
    }
    return SqlText.names(sql, syntax.standard());
  }

  private static boolean collect(Expr expr, Set<String> names) {
    if (expr instanceof Expr.Name name) {
      names.add(name.parts().get(name.parts().size() - 1).toLowerCase(Locale.ROOT));
      return true;
    } else if (expr instanceof Expr.Call call) {
      return call.arguments().stream().allMatch(argument -> collect(argument, names));
    }
    return expr instanceof Expr.Literal;
  }

  /** Those of the table's columns that an expression reads. */
  public static List<Column> columns(String sql, Table table, Syntax syntax) throws SQLException {
    Set<String> names = columns(sql, syntax);
    return table.columns().stream()
        .filter(column -> names.contains(column.name().toLowerCase(Locale.ROOT)))
        .toList();
  }

  /** The columns that the expressions read, also through generated columns that are plain. */
  public static Set<Column> sources(List<String> expressions, Table table, Syntax syntax)
      throws SQLException {
    Set<Column> found = new LinkedHashSet<>();
    for (Deque<String> waiting = new ArrayDeque<>(expressions); !waiting.isEmpty(); ) {
      for (Column column : columns(waiting.pop(), table, syntax)) {
        if (found.add(column) && !column.isProtected()) {
          Generation.of(column, syntax).ifPresent(own -> waiting.push(own.sql()));
        }
      }
    }
    return found;
  }

  /** The columns from which the driver computes the table's generated ones. */
  public static Set<Column> sourcesOfComputed(Table table, Syntax syntax) throws SQLException {
    List<String> expressions = new ArrayList<>();
    for (Column column : table.columns()) {
      if (column.isComputed()) {
        expressions.add(Generation.of(column, syntax).orElseThrow().sql());
      }
    }
    return sources(expressions, table, syntax);
  }

  /** The expression with other names for columns. The keys are in lower case. */
  public static String renamed(String sql, Map<String, String> names, Syntax given)
      throws SQLException {
    Syntax syntax = given.standard();
    List<Token> tokens = Lexer.tokenize(sql, syntax);
    String text = sql;
    // From the end, so that the earlier tokens stay in their places.
    for (int i = tokens.size() - 1; i >= 0; i--) {
      Token token = tokens.get(i);
      String name = token.isName() ? names.get(token.text().toLowerCase(Locale.ROOT)) : null;
      if (name != null) {
        String before = text.substring(0, token.start());
        String after = text.substring(token.end());
        // A function, a unit or a type may be spelt as a column is, but takes no other name.
        String probe = Names.random(16);
        if (token.kind() == Token.Kind.QUOTED
            || readsExactly(before + SqlText.name(probe, syntax) + after, probe, syntax)) {
          text = before + SqlText.name(name, syntax) + after;
        }
      }
    }
    return text;
  }

  private static boolean readsExactly(String sql, String column, Syntax syntax) {
    Set<String> names = new HashSet<>();
    try {
      return collect(Parser.expression(sql, syntax), names) && names.contains(column);
    } catch (SQLException noColumnThere) {
      return false;
    }
  }
}
