package dev.cipolla.plan.split;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Row;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the range of a column's values in which a monotone function of it can pass a comparison. It
 * tries values with the evaluators that check each row later, so the two cannot disagree.
 *
 * @param below whether the function is less than the constant, for a row of the column's value and
 *     then the {@code constants}
 * @param above whether it is greater
 * @param direction as in {@link MonotoneTests}
 */
record Bisection(
    Evaluator below,
    Evaluator above,
    List<Evaluator> constants,
    String comparison,
    Domain domain,
    int direction) {
  private static final int UNKNOWN = 2;

  /**
   * The value nearest to the matches from which on nothing matches, towards the low or the high
   * end. Null if there is none.
   */
  @Nullable Object lastOutside(boolean low, Row none, Context run) throws SQLException {
    @Nullable Object[] row = new Object[constants.size() + 1];
    for (int i = 0; i < constants.size(); i++) {
      row[i + 1] = constants.get(i).evaluate(none, run);
    }
    Context context = new Trial(run, new IdentityHashMap<>());
    BigInteger outside = low ? domain.least() : domain.most();
    BigInteger other = low ? domain.most() : domain.least();
    int sign = sign(outside, row, context);
    // Where the end fails, rows near it must reach the driver, which raises their error.
    if (sign == UNKNOWN
        || matches(sign)
        || (!domain.isWhole() && (direction == 0 || sign != (low ? -direction : direction)))) {
      return null;
    }
    while (outside.subtract(other).abs().compareTo(BigInteger.ONE) > 0) {
      BigInteger middle = outside.add(other).shiftRight(1);
      if (sign(middle, row, context) == sign) {
        outside = middle;
      } else {
        other = middle;
      }
    }
    return domain.values().apply(outside);
  }

  private boolean matches(int sign) {
    return sign == 0 ? comparison.endsWith("=") : comparison.startsWith(sign < 0 ? "<" : ">");
  }

  private int sign(BigInteger number, @Nullable Object[] row, Context context) {
    row[0] = domain.values().apply(number);
    try {
      Object less = below.evaluate(index -> row[index], context);
      if (less == null) {
        return UNKNOWN;
      }
      return less.equals(1L)
          ? -1
          : Objects.equals(above.evaluate(index -> row[index], context), 1L) ? 1 : 0;
    } catch (SQLException failed) {
      return UNKNOWN;
    }
  }

  /** The values that are tried belong to no row, so they raise no warning. */
  private record Trial(Context run, Map<Object, Object> remembered) implements Context {
    @Override
    public ZoneId zone() throws SQLException {
      return run.zone();
    }

    @Override
    public boolean strict() {
      return run.strict();
    }

    @Override
    public void warn(SQLException warning) {}

    @Override
    @SuppressWarnings("unchecked")
    public <T> T memo(Object key, Loader<T> loader) throws SQLException {
      Object known = remembered.get(key);
      if (known == null) {
        known = loader.load();
        remembered.put(key, known);
      }
      return (T) known;
    }
  }
}
