package dev.cipolla.admin.train;

import dev.cipolla.policy.ColumnName;
import dev.cipolla.sql.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The columns that the names in one query stand for. */
final class Names {
  /** A column under an exposed table name; {@code source} is null if it is computed. */
  record Field(String table, String name, @Nullable ColumnName source) {}

  final List<Field> fields = new ArrayList<>();
  final Map<String, List<Field>> commonTables = new HashMap<>();
  private final @Nullable Names outer;

  Names(@Nullable Names outer) {
    this.outer = outer;
    if (outer != null) {
      commonTables.putAll(outer.commonTables);
    }
  }

  /** Null for a name that is no column, such as a procedure's variable. */
  @Nullable Field find(Expr.Name name) {
    List<String> parts = name.parts();
    for (Field field : fields) {
      if (field.name().equalsIgnoreCase(parts.get(parts.size() - 1))
          && (parts.size() == 1 || field.table().equalsIgnoreCase(parts.get(parts.size() - 2)))) {
        return field;
      }
    }
    return outer == null ? null : outer.find(name);
  }

  /** The table column that an expression is, if it is nothing else. */
  @Nullable ColumnName column(Expr expr) {
    Field field = expr instanceof Expr.Name name ? find(name) : null;
    return field == null ? null : field.source();
  }

  boolean isConstant(Expr expr) {
    if (expr instanceof Expr.Name name) {
      return find(name) == null;
    } else if (expr instanceof Expr.Call call) {
      return call.arguments().stream().allMatch(this::isConstant);
    }
    return expr instanceof Expr.Literal
        || expr instanceof Expr.Parameter
        || expr instanceof Expr.Variable
        || expr instanceof Expr.Subquery;
  }
}
