package dev.cipolla.eval.mysql;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.Conversion;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Operand;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Fractions;
import dev.cipolla.sql.Op;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * To look a value up in an index, the server first stores it in the column's type, and may not
 * compare it again. Where that changes the value, the answer depends on the server's plan, which
 * the driver cannot know.
 */
final class Lookups {
  private static final Set<String> RANGES = Set.of(Op.LT, Op.LE, Op.GT, Op.GE);
  private static final Set<String> POINTS = Set.of(Op.EQ, Op.NE, Op.SAME, Op.IN, Op.BETWEEN);

  private Lookups() {}

  static boolean isTest(String name) {
    return RANGES.contains(name) || POINTS.contains(name);
  }

  /** The checks on a test's operands, by index. */
  static Map<Integer, Conversion> guards(Call call, boolean writes, MySqlRules rules) {
    Map<Integer, Conversion> guards = new HashMap<>();
    boolean rounds = mayRound(call.name(), writes, rules);
    boolean asDouble = LongNumbers.mayMeetAsDouble(call, rules);
    for (int i = 0; i < call.size(); i++) {
      Cast guard =
          asDouble && LongNumbers.isInexact(call.type(i))
              ? (value, context) -> LongNumbers.guard(value)
              : rounds ? timeGuard(call, i) : null;
      if (guard != null) {
        guards.put(i, guard.orNull());
      }
    }
    return guards;
  }

  private static @Nullable Cast timeGuard(Call call, int index) {
    Operand other = call.operands().get(index == 0 ? 1 : 0);
    SqlType own = call.type(index);
    SqlType column = other.type();
    boolean mayBeFiner =
        Family.of(own).isString() || (Family.of(own).isTemporal() && own.scale() > column.scale());
    if (other.isIndexed() && Family.of(column).isTemporal() && mayBeFiner) {
      return (value, context) -> {
        if (hasMoreDecimals(value, column)) {
          throw dependsOnPlan(
              "an indexed column with a time that has more decimals than it",
              "Round the time to the column's decimals, or use < and >.");
        }
        return value;
      };
    }
    return null;
  }

  private static boolean mayRound(String test, boolean writes, MySqlRules rules) {
    return test.equals(Op.EQ)
        || (writes && POINTS.contains(test))
        || (test.equals(Op.IN) && rules.isMariaDb())
        || (test.equals(Op.BETWEEN) && rules.mode(Environment.SERVER_PREPARES));
  }

  private static boolean hasMoreDecimals(Object value, SqlType column) throws SQLException {
    Object time =
        !(value instanceof String text)
            ? value
            : Family.of(column) == Family.TIME
                ? TimeText.of(text).value()
                : MomentText.of(text).value();
    int nanos =
        time instanceof LocalDateTime moment
            ? moment.getNano()
            : time instanceof Duration span ? span.getNano() : 0;
    return column.scale() < Types.MICROS && nanos % Fractions.unit(column.scale()) != 0;
  }

  static SQLException dependsOnPlan(String what, String remedy) {
    return Errors.refusal(
        "to compare " + what + ", where the database's answer depends on its plan", remedy);
  }
}
