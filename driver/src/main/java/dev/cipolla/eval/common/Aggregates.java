package dev.cipolla.eval.common;

import dev.cipolla.eval.Aggregator;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Conversion;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The accumulators that every database has. */
public final class Aggregates {
  private Aggregates() {}

  /** Counts the rows in which no argument is NULL. */
  public static Aggregator count(SqlType type) {
    return new Aggregator(
        type,
        () ->
            new Aggregator.Accumulator() {
              private long count;

              @Override
              public void add(@Nullable Object[] arguments, Context context) {
                for (Object argument : arguments) {
                  if (argument == null) {
                    return;
                  }
                }
                count++;
              }

              @Override
              public Object result(Context context) {
                return count;
              }
            });
  }

  /** MIN for a sign of -1, MAX for 1. Of equal values the first is kept. */
  public static Aggregator extreme(SqlType type, Order order, int sign) {
    return fold(
        type,
        Cast.SAME,
        (best, next, context) -> sign * Integer.signum(order.compare(next, best)) > 0 ? next : best,
        (best, count, context) -> best);
  }

  public static Object addDecimals(Object sum, Object next, Context context) {
    return ((BigDecimal) sum).add((BigDecimal) next);
  }

  /** Makes the result from the folded value and the number of values, at least one. */
  @FunctionalInterface
  public interface Finish {
    @Nullable Object apply(Object folded, long count, Context context) throws SQLException;
  }

  /** Combines the values that are not NULL, and gives NULL if there are none. */
  public static Aggregator fold(SqlType type, Cast cast, Call.Operator step, Finish finish) {
    Conversion conversion = cast.orNull();
    return new Aggregator(
        type,
        () ->
            new Aggregator.Accumulator() {
              private @Nullable Object folded;
              private long count;

              @Override
              public void add(@Nullable Object[] arguments, Context context) throws SQLException {
                Object value = conversion.apply(arguments[0], context);
                if (value != null) {
                  folded = folded == null ? value : step.apply(folded, value, context);
                  count++;
                }
              }

              @Override
              public @Nullable Object result(Context context) throws SQLException {
                return folded == null ? null : finish.apply(folded, count, context);
              }
            });
  }
}
