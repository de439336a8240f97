package dev.cipolla.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a query reads from. Index hints are dropped. */
public sealed interface From {
  /** A table, view or common table expression. */
  record Named(@Nullable String database, String name, @Nullable String alias) implements From {
    public String exposedName() {
      return alias != null ? alias : name;
    }
  }

  record Derived(Query query, String alias, List<String> columns, boolean lateral)
      implements From {}

  /** JSON_TABLE. Its document may read the tables before it. */
  record Expanded(Expr document, JsonRows rows, String alias) implements From {}

  /** The rows that a function gives, in one column. Its arguments may read the tables before it. */
  record Function(Expr.Call call, String alias, String column) implements From {}

  /**
   * A comma and CROSS JOIN are INNER without a condition. Nesting follows the database's
   * precedence.
   */
  record Join(
      JoinKind kind, From left, From right, @Nullable Expr on, List<String> using, boolean natural)
      implements From {}

  enum JoinKind {
    INNER,
    LEFT,
    RIGHT,
    FULL
  }
}
