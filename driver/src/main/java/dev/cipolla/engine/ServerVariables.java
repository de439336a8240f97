package dev.cipolla.engine;

import dev.cipolla.exec.Control;
import dev.cipolla.exec.Cursor;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.plan.Inputs;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Reads the variables that a statement names, so that the driver can compute with them as with
 * parameters.
 */
final class ServerVariables {
  private ServerVariables() {}

  /** The statement's values, followed by those of the variables. */
  static Inputs read(List<Value> values, Set<String> names, Runner runner, Control control)
      throws SQLException {
    String sql =
        names.stream()
            .map(name -> name + ", COLLATION(" + name + ")")
            .collect(Collectors.joining(", ", "SELECT ", ""));
    Result.Rows result = (Result.Rows) Unchanged.run(sql, List.of(), runner, control).get(0);
    List<Value> all = new ArrayList<>(values);
    Map<String, Integer> positions = new HashMap<>();
    try (Cursor row = result.cursor()) {
      row.next();
      int column = 0;
      for (String name : names) {
        Object content = row.get(column);
        SqlType type =
            content instanceof String
                ? SqlType.text(Kind.TEXT, Integer.MAX_VALUE, String.valueOf(row.get(column + 1)))
                : Value.of(content).type();
        positions.put(name.toLowerCase(Locale.ROOT), all.size());
        all.add(
            new Value(
                content instanceof BigDecimal number
                    ? SqlType.of(Kind.DECIMAL, 65, number.scale())
                    : type,
                content));
        column += 2;
      }
    }
    return new Inputs(all, positions, Set.of());
  }
}
