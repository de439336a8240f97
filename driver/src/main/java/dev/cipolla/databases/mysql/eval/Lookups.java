package dev.cipolla.databases.mysql.eval;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.Conversion;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Operand;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Fractions;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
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
  static Map<Integer, Conversion> guards(Call call, boolean writes, MySqlRules rules)
      throws SQLException {
    if (mixesTimesWithOthers(call)) {
      throw dependsOnPlan("times and other types in one IN list", "Write all its items alike.");
    }
    if (call.size() > 2
        && Family.of(call.type(0)) == Family.TIME
        && Family.any(call.types(), Family.NULL)) {
      throw dependsOnPlan("a TIME with NULL in BETWEEN or IN", "Leave the NULL out.");
    }
    if (writes
        && call.name().equals(Op.IN)
        && call.type(0).kind() == Kind.TIME
        && Family.any(call.types(), Family.TEXT)
        && rules.mode(Environment.SERVER_PREPARES)
        && !rules.isMariaDb()) {
      throw dependsOnPlan("a TIME with a list of texts under useServerPrepStmts", "Use = and OR.");
    }
    if (writes
        && call.name().equals(Op.BETWEEN)
        && call.type(0).kind() == Kind.DECIMAL
        && LongNumbers.isLong(call.type(0))
        && Family.any(call.types(), Family.NULL)
        && !rules.isMariaDb()) {
      throw dependsOnPlan("a long DECIMAL with a NULL bound", "Use < and >.");
    }
    Map<Integer, Conversion> guards = new HashMap<>();
    boolean timesVary =
        (call.name().equals(Op.IN) || rules.mode(Environment.SERVER_PREPARES))
            && call.types().stream().anyMatch(type -> type.kind() == Kind.TIME);
    boolean wraps = mayWrapNegatives(call, rules);
    boolean rounds = mayRound(call.name(), writes, rules);
    boolean asDouble = LongNumbers.mayMeetAsDouble(call, rules);
    boolean typedByServer =
        rules.mode(Environment.SERVER_PREPARES)
            && LongNumbers.reading(call, rules) == LongNumbers.Reading.EITHER;
    for (int i = 0; i < call.size(); i++) {
      Cast guard =
          rounds || timesVary || hasNumberBound(call) ? timeGuard(call, i, timesVary, rules) : null;
      if (asDouble && LongNumbers.isInexact(call.type(i))) {
        guard = (value, context) -> LongNumbers.guard(value);
      } else if (wraps && call.operands().get(i).isConstant() && call.type(i).kind().isInteger()) {
        guard = (value, context) -> notNegative(value);
      } else if (typedByServer
          && call.operands().get(i).isConstant()
          && Family.of(call.type(i)).isString()) {
        guard = LongNumbers.shortAsDouble();
      } else if (guard == null && writes && call.name().equals(Op.EQ) && !rules.isMariaDb()) {
        guard = numberGuard(call.operands().get(i), call.operands().get(1 - i));
      }
      if (guard != null) {
        guards.put(i, guard.orNull());
      }
    }
    return guards;
  }

  /**
   * MySQL moves an equality of a column and a constant of its family to the front. It does so for
   * text only where the collation lets it put one in the place of the other.
   */
  static boolean isTestedFirst(Call call) {
    if (!call.name().equals(Op.EQ)) {
      return false;
    }
    int at = call.operands().get(0).isConstant() ? 1 : 0;
    SqlType column = call.type(at);
    Family own = Family.of(column);
    Family other = Family.of(call.type(1 - at));
    if (!call.operands().get(at).isColumn() || !call.operands().get(1 - at).isConstant()) {
      return false;
    }
    if (own.isNumber() || other.isNumber()) {
      return own == other;
    }
    return !String.valueOf(column.collation()).endsWith("_general_ci");
  }

  /** MySQL pads a CHAR by bytes there, and so tells equal texts of different sizes apart. */
  static @Nullable Conversion setGuard(List<SqlType> branches, MySqlRules rules)
      throws SQLException {
    if (rules.isMariaDb() || branches.stream().anyMatch(type -> type.kind() != Kind.CHAR)) {
      return null;
    }
    SqlType column = rules.unify(branches);
    if (String.valueOf(column.collation()).endsWith("_bin")
        || rules.collation(column).padsSpace()) {
      return null;
    }
    return (value, context) -> {
      if (value instanceof String text && text.chars().anyMatch(letter -> letter > 127)) {
        throw Errors.refusal(
            "a write that reads EXCEPT or INTERSECT of CHAR columns with text outside ASCII, which the database may not match",
            "Use NOT EXISTS or EXISTS.");
      }
      return value;
    };
  }

  /** The types of a whole list decide how each of its items is compared with a time. */
  static boolean mixesTimesWithOthers(Call call) {
    if (!call.name().equals(Op.IN)
        || call.types().stream().noneMatch(type -> Family.of(type).isTemporal())) {
      return false;
    }
    List<Family> items =
        call.types().stream()
            .skip(1)
            .map(Family::of)
            .filter(family -> family != Family.NULL)
            .distinct()
            .toList();
    boolean numbers = items.stream().anyMatch(Family::isNumber);
    return (numbers && call.type(0).kind() == Kind.TIMESTAMP)
        || (items.size() > 1 && (numbers || !Family.of(call.type(0)).isTemporal()));
  }

  /** MySQL may take a negative constant for a large BIGINT UNSIGNED, or for NULL. */
  private static boolean mayWrapNegatives(Call call, MySqlRules rules) {
    int at = call.size() == 2 && call.operands().get(0).isConstant() ? 1 : 0;
    SqlType column = call.type(at);
    if (rules.isMariaDb()
        || column.kind() != Kind.BIGINT
        || !column.unsigned()
        || !call.operands().get(at).isColumn()
        || call.operands().stream().filter(operand -> !operand.isConstant()).count() > 1) {
      return false;
    }
    return rules.mode(Environment.SERVER_PREPARES)
        || (call.name().equals(Op.IN)
            && call.types().stream()
                .anyMatch(type -> !type.kind().isInteger() && type.kind() != Kind.NULL));
  }

  /** MySQL types such a parameter by its column, and so reads its bits as an unsigned number. */
  static @Nullable Conversion parameterGuard(SqlType parameter, SqlType column, MySqlRules rules) {
    if (rules.isMariaDb()
        || !rules.mode(Environment.SERVER_PREPARES)
        || !parameter.kind().isInteger()
        || !column.kind().isInteger()
        || !column.unsigned()) {
      return null;
    }
    return (value, context) -> {
      if (value instanceof Long number && number < 0) {
        throw Errors.refusal(
            "a negative integer for an unsigned column under useServerPrepStmts, which the database may store as a large one",
            "Pass a number in the column's range.");
      }
      return value;
    };
  }

  /**
   * In an equality, a lookup rounds a computed value to the column's decimals, and a hash join cuts
   * a number that is too large for a DECIMAL down to the largest that fits.
   */
  private static @Nullable Cast numberGuard(Operand own, Operand other) {
    SqlType type = own.type();
    SqlType partner = other.type();
    if (!Family.of(partner).isExact() || own.isLiteral() || other.isConstant()) {
      return null;
    }
    if (other.isIndexed()
        && !own.isColumn()
        && (LongNumbers.isInexact(type)
            || (type.kind() == Kind.DECIMAL && type.scale() > partner.scale()))) {
      return (value, context) -> {
        if (LongNumbers.exact(value).stripTrailingZeros().scale() > partner.scale()) {
          throw dependsOnPlan(
              "an indexed number with a computed one that has more decimals",
              "ROUND the value, or use < and >.");
        }
        return value;
      };
    }
    long digits =
        Math.max(type.length(), Types.wholeDigits(partner) + partner.scale()) - type.scale();
    if (type.kind() != Kind.DECIMAL || own.isConstant() || digits >= Types.wholeDigits(partner)) {
      return null;
    }
    BigDecimal largest =
        BigDecimal.TEN.pow((int) digits).subtract(BigDecimal.ONE.movePointLeft(type.scale()));
    return (value, context) -> {
      if (Numbers.decimal(value).abs().compareTo(largest) == 0) {
        throw dependsOnPlan(
            "the largest value of a DECIMAL with a wider number", "CAST both to one type.");
      }
      return value;
    };
  }

  private static Object notNegative(Object value) throws SQLException {
    if (value instanceof Long number && number < 0) {
      throw dependsOnPlan("a BIGINT UNSIGNED with a negative number", "Leave that number out.");
    }
    return value;
  }

  private static @Nullable Cast timeGuard(
      Call call, int index, boolean timesVary, MySqlRules rules) {
    Operand other = call.operands().get(index == 0 ? 1 : 0);
    SqlType own = call.type(index);
    SqlType column = other.type();
    // MySQL rounds a quoted TIME whatever its plan, except in a list or as a parameter.
    boolean rounded =
        !timesVary
            && column.kind() == Kind.TIME
            && !rules.isMariaDb()
            && call.operands().get(index).isConstant();
    boolean mayBeFiner =
        (Family.of(own).isString() && !rounded)
            || (Family.of(own).isTemporal() && own.scale() > column.scale());
    boolean withoutIndex = (timesVary && column.kind() == Kind.TIME) || hasNumberBound(call);
    if ((other.isIndexed() || (withoutIndex && other.isColumn()))
        && Family.of(column).isTemporal()
        && mayBeFiner) {
      return (value, context) -> {
        if (hasMoreDecimals(value, column)) {
          throw dependsOnPlan(
              "a column with a time that has more decimals than it",
              "Round the time to the column's decimals, or use < and >.");
        }
        return value;
      };
    }
    return null;
  }

  /** Beside a number, MySQL stores both bounds of a date in the column's type. */
  private static boolean hasNumberBound(Call call) {
    return call.name().equals(Op.BETWEEN)
        && Family.of(call.type(0)) == Family.MOMENT
        && call.types().stream().anyMatch(type -> Family.of(type).isNumber());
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
