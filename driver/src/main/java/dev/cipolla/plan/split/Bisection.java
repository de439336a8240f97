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
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the range of a column's values in which a monotone function of it can pass a comparison. It
 * tries values with the evaluators that check each row later, so the two cannot disagree.
 *
 * @param below whether the function is less than the constant, for a row of the column's value and
 *     then the {@code constants}
 * @param above whether it is greater
 * @param direction as in {@link MonotoneTests}
 * @param mayOverflow whether the caller takes care of the values beyond {@link #lastSound}
 */
record Bisection(
    Evaluator below,
    Evaluator above,
    List<Evaluator> constants,
    String comparison,
    Domain domain,
    int direction,
    boolean mayOverflow) {
  private static final int UNKNOWN = 2;

  /**
   * The value nearest to the matches from which on nothing matches, towards the low or the high
   * end. Null if there is none.
   */
  @Nullable Object lastOutside(boolean low, Row none, Context run) throws SQLException {
    @Nullable Object[] row = row(none, run);
    Context context = new Trial(run, new IdentityHashMap<>());
    BigInteger outside = end(low, row, context);
    BigInteger other = low ? domain.most() : domain.least();
    int sign = sign(outside, row, context);
    // Where the end fails, rows near it must reach the driver, which raises their error.
    if (sign == UNKNOWN || matches(sign)) {
      return null;
    }
    if (!domain.isWhole()) {
      // Further out, the function must move away from the constant.
      int far = direction == 0 ? sign(other, row, context) : UNKNOWN;
      boolean away =
          direction == 0
              ? sign != 0 && far != UNKNOWN && far != sign
              : sign == (low ? -direction : direction);
      if (!away) {
        return null;
      }
    }
    return domain
        .values()
        .apply(last(outside, other, number -> sign(number, row, context) == sign));
  }

  /** The value nearest to the low or the high end for which the function does not fail. */
  Object lastSound(boolean low, Row none, Context run) throws SQLException {
    return domain.values().apply(end(low, row(none, run), new Trial(run, new IdentityHashMap<>())));
  }

  private BigInteger end(boolean low, @Nullable Object[] row, Context context) {
    BigInteger end = low ? domain.least() : domain.most();
    Predicate<BigInteger> sound = number -> sign(number, row, context) != UNKNOWN;
    if (!mayOverflow || sound.test(end)) {
      return end;
    }
    return Stream.of(BigInteger.ZERO, domain.most().shiftRight(1))
        .filter(sound)
        .findFirst()
        .map(inside -> last(inside, end, sound))
        .orElse(end);
  }

  /** The last number that passes, on the way from one that does to one that is taken not to. */
  private static BigInteger last(BigInteger from, BigInteger to, Predicate<BigInteger> test) {
    BigInteger passes = from;
    BigInteger fails = to;
    while (passes.subtract(fails).abs().compareTo(BigInteger.ONE) > 0) {
      BigInteger middle = passes.add(fails).shiftRight(1);
      if (test.test(middle)) {
        passes = middle;
      } else {
        fails = middle;
      }
    }
    return passes;
  }

  private @Nullable Object[] row(Row none, Context run) throws SQLException {
    @Nullable Object[] row = new Object[constants.size() + 1];
    for (int i = 0; i < constants.size(); i++) {
      row[i + 1] = constants.get(i).evaluate(none, run);
    }
    return row;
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
