package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Expansion;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Order;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The functions that give rows. Each takes its arguments as one array. */
final class PgSeries {
  private static final int MOST_ROWS = 1_000_000;

  private PgSeries() {}

  static Expansion resolve(String name, List<SqlType> types, PgRules rules) throws SQLException {
    SqlType element = types.size() == 1 ? PgTypes.elementOf(types.get(0)) : null;
    if (name.equals("UNNEST") && element != null) {
      return new Expansion(
          List.of(element),
          (given, context) -> {
            List<@Nullable Object[]> rows = new ArrayList<>();
            for (String item : PgArrays.split((String) ((Object[]) given)[0])) {
              rows.add(
                  new Object[] {item == null ? null : PgInput.read(item, element, context::zone)});
            }
            return rows;
          });
    } else if (name.matches("JSONB_ARRAY_ELEMENTS(_TEXT)?")
        && types.equals(List.of(PgTypes.JSONB))) {
      return elements(name.endsWith("TEXT"));
    } else if (!name.equals("GENERATE_SERIES") || types.size() < 2 || types.size() > 3) {
      throw Unknown.operands();
    }
    SqlType ends = PgTypes.bare(rules.unify(types.subList(0, 2)));
    boolean timed = PgTypes.isMoment(ends) && types.size() == 3;
    SqlType type = timed ? PgDates.timed(ends) : PgTypes.bare(rules.unify(types));
    if (!timed && (!PgTypes.isExact(type) || type.kind() == Kind.SMALLINT)) {
      throw Unknown.operands();
    }
    List<Cast> casts = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      casts.add(
          PgCasts.implicit(types.get(i), timed && i == 2 ? PgTypes.INTERVAL : type)
              .then(timed ? Cast.SAME : PgCasts.DECIMAL));
    }
    Order order = rules.order(timed ? type : PgTypes.NUMERIC);
    return new Expansion(
        List.of(type),
        (given, context) -> {
          Object[] values = {BigDecimal.ONE, BigDecimal.ONE, BigDecimal.ONE};
          for (int i = 0; i < casts.size(); i++) {
            values[i] = Objects.requireNonNull(casts.get(i).apply(((Object[]) given)[i], context));
          }
          return series(values, order, type, context);
        });
  }

  private static List<@Nullable Object[]> series(
      Object[] values, Order order, SqlType type, Context context) throws SQLException {
    Object step = values[2];
    int direction =
        step instanceof Interval span ? span.length().signum() : ((BigDecimal) step).signum();
    if (direction == 0) {
      throw PgErrors.of("22023", "step size cannot equal zero");
    }
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (Object at = values[0]; Integer.signum(order.compare(at, values[1])) != direction; ) {
      if (rows.size() == MOST_ROWS) {
        throw Errors.limit(
            "a series of this many rows beside protected data", MOST_ROWS, "Make it in parts.");
      }
      rows.add(
          new Object[] {type.kind().isInteger() ? (Object) ((BigDecimal) at).longValue() : at});
      at =
          step instanceof Interval span
              ? PgDates.shift(at, span, context)
              : ((BigDecimal) at).add((BigDecimal) step);
    }
    return rows;
  }

  private static Expansion elements(boolean asText) {
    return new Expansion(
        List.of(asText ? PgTypes.TEXT : PgTypes.JSONB),
        (given, context) -> {
          List<JsonNode> items = JsonNode.parse((String) ((Object[]) given)[0]).items();
          if (items == null) {
            throw PgErrors.of("22023", "cannot extract elements from a non-array");
          }
          return items.stream()
              .<@Nullable Object[]>map(
                  item ->
                      new Object[] {
                        asText && (item.value() == null || item.value() instanceof String)
                            ? item.value()
                            : item.normalised()
                      })
              .toList();
        });
  }
}
