package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.Conversion;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Operand;
import dev.cipolla.eval.Row;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares numbers that have more digits than a double with text or doubles. The server goes
 * through doubles in some tests and not in others, and an index can change which.
 */
final class LongNumbers {
  /** Decimals of up to this many digits stay distinct as doubles. */
  private static final int DOUBLE_DIGITS = 15;

  /** As what a number and a text are compared. */
  enum Reading {
    /** As {@link Comparisons} finds from the operands. */
    USUAL,
    DOUBLES,
    DECIMALS,
    /** As the server's plan has it, so there is an answer only where both ways agree. */
    EITHER
  }

  private LongNumbers() {}

  static boolean isLong(SqlType type) {
    return (type.kind() == Kind.DECIMAL || type.kind() == Kind.BIGINT)
        && Types.wholeDigits(type) + type.scale() > DOUBLE_DIGITS;
  }

  static boolean isInexact(SqlType type) {
    return Family.of(type) == Family.REAL
        || (Family.of(type).isString() && type.members().isEmpty() && !Types.isHexLiteral(type));
  }

  static Reading reading(Call call, MySqlRules rules) {
    List<Operand> compared = compared(call);
    Operand number =
        compared.stream()
            .filter(operand -> isLong(operand.type()) && !operand.isConstant())
            .findFirst()
            .orElse(null);
    List<Operand> inexact = compared.stream().filter(operand -> isInexact(operand.type())).toList();
    if (number == null
        || inexact.isEmpty()
        || compared.stream().anyMatch(operand -> Family.of(operand.type()).isTemporal())) {
      return Reading.USUAL;
    }
    boolean chooses = call.name().equals(Op.CASE_OF);
    boolean pair = compared.size() == 2 && !chooses;
    boolean texts = inexact.stream().allMatch(operand -> Family.of(operand.type()).isString());
    boolean whole = number.type().kind() == Kind.BIGINT;
    if ((isBigintAmongConstants(compared) && !chooses)
        || (texts && !whole && pair && inexact.get(0).isLiteral())
        || (texts && whole && rules.isMariaDb() && !call.name().equals(Op.BETWEEN))) {
      return Reading.USUAL;
    }
    // A subquery or a derived table may turn out to be a literal, and the server may type a
    // parameter as a number.
    boolean known =
        inexact.stream()
            .allMatch(
                operand ->
                    operand.isColumn()
                        || Family.of(operand.type()) == Family.REAL
                        || (operand.isConstant() && !rules.mode(Environment.SERVER_PREPARES)));
    if (!known || (number.isIndexed() && !chooses) || (rules.isMariaDb() && whole)) {
      return Reading.EITHER;
    }
    return pair && !inexact.get(0).isConstant() ? Reading.USUAL : Reading.DOUBLES;
  }

  private static List<Operand> compared(Call call) {
    if (call.name().equals(Op.CASE_OF)) {
      return IntStream.range(0, call.size() - 1)
          .filter(i -> i == 0 || i % 2 == 1)
          .mapToObj(call.operands()::get)
          .toList();
    }
    return Lookups.isTest(call.name()) || call.name().equals("NULLIF")
        ? call.operands()
        : List.of();
  }

  private static boolean isBigintAmongConstants(List<Operand> operands) {
    List<Operand> varying = operands.stream().filter(operand -> !operand.isConstant()).toList();
    return varying.size() == 1
        && varying.get(0).isColumn()
        && varying.get(0).type().kind() == Kind.BIGINT;
  }

  /**
   * Whether a BIGINT column may meet a constant as a double. It is sure not to only if all
   * constants are quoted literals, and for an unsigned one no NULL is in the list.
   */
  static boolean mayMeetAsDouble(Call call, MySqlRules rules) {
    if (!isBigintAmongConstants(call.operands())) {
      return false;
    }
    if (call.name().equals(Op.IN)
        && call.type(0).unsigned()
        && Family.any(call.types(), Family.NULL)
        && !rules.isMariaDb()) {
      return true;
    }
    return call.operands().stream()
        .filter(operand -> operand.isConstant() && operand.type().kind() != Kind.NULL)
        .anyMatch(
            operand ->
                rules.isMariaDb()
                    ? Family.of(operand.type()) == Family.REAL
                    : !operand.isLiteral()
                        || !(Family.of(operand.type()).isString()
                            || (call.name().equals(Op.BETWEEN)
                                && operand.type().kind().isInteger())));
  }

  /** Refuses the constants near which several BIGINTs have the same double. */
  static Object guard(Object value) throws SQLException {
    double size =
        Math.abs(
            value instanceof String text
                ? NumberText.of(text, false).real()
                : value instanceof Double real ? real : 0);
    if (size >= 0x1p53 && size <= 0x1p64) {
      throw undecided();
    }
    return value;
  }

  /** Refuses a value that a double would change. */
  static Cast keptByDouble() {
    return (value, context) -> {
      BigDecimal exact = value instanceof Double ? BigDecimal.ZERO : exact(value);
      if (Double.isFinite(exact.doubleValue())
          && Text.shortest(exact.doubleValue()).compareTo(exact) != 0) {
        throw undecided();
      }
      return value;
    };
  }

  /** A number or text as a decimal; zero for anything else. */
  static BigDecimal exact(Object value) throws SQLException {
    if (value instanceof String text) {
      return NumberText.of(text, false).decimal();
    }
    return value instanceof Double real
        ? Text.shortest(real)
        : value instanceof Number ? Numbers.decimal(value) : BigDecimal.ZERO;
  }

  /** Refuses a value that a double would change, or whose double other integers have too. */
  static Cast shortAsDouble() {
    return keptByDouble()
        .then(
            (value, context) -> {
              if (Math.abs(exact(value).doubleValue()) >= 0x1p53) {
                throw undecided();
              }
              return value;
            });
  }

  /** The checks, by side, under which comparing as doubles is the same as comparing exactly. */
  static Map<Integer, Conversion> asDoubles(SqlType left, SqlType right) {
    if (!meet(left, right)) {
      return Map.of();
    }
    int number = isLong(left) ? 0 : 1;
    Conversion check = shortAsDouble().orNull();
    return (number == 0 ? left : right).scale() == 0
        ? Map.of(1 - number, check)
        : Map.of(1 - number, check, number, keptByDouble().orNull());
  }

  static boolean meet(SqlType left, SqlType right) {
    return (isLong(left) && isInexact(right)) || (isLong(right) && isInexact(left));
  }

  /** Gives what both give, and refuses a row on which they differ. */
  static Scalar agreeing(Scalar first, Scalar second) {
    return Call.of(
        first.type(),
        inputs -> {
          // Each input is evaluated once at most, or nested tests would take twice as long at each
          // level.
          List<Evaluator> shared =
              IntStream.range(0, inputs.size())
                  .<Evaluator>mapToObj(i -> (row, context) -> row.get(i))
                  .toList();
          Evaluator one = Objects.requireNonNull(first.compiler()).compile(shared);
          Evaluator other = Objects.requireNonNull(second.compiler()).compile(shared);
          return (row, context) -> {
            Map<Integer, @Nullable Object> known = new HashMap<>();
            Row values =
                i -> {
                  if (!known.containsKey(i)) {
                    known.put(i, inputs.get(i).evaluate(row, context));
                  }
                  return known.get(i);
                };
            Object result = one.evaluate(values, context);
            if (!Objects.deepEquals(result, other.evaluate(values, context))) {
              throw undecided();
            }
            return result;
          };
        });
  }

  private static SQLException undecided() {
    return Lookups.dependsOnPlan(
        "a number of more than 15 digits with text or a DOUBLE",
        "Pass the value as a number, or CAST it to DECIMAL.");
  }
}
