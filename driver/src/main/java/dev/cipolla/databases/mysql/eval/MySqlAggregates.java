package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.Aggregator;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Conversion;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Aggregates;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Comparison;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** The aggregate functions. */
final class MySqlAggregates {
  private static final int SUM_DIGITS = 22;

  private MySqlAggregates() {}

  static Aggregator of(
      String name, List<SqlType> arguments, @Nullable String separator, MySqlRules rules)
      throws SQLException {
    if (name.equals("COUNT")) {
      return Aggregates.count(Types.integer(20, false));
    } else if (name.matches("JSON_(ARRAY|OBJECT)AGG")
        && arguments.size() == (name.equals("JSON_OBJECTAGG") ? 2 : 1)) {
      return rules.isMariaDb()
          ? MariaDbJsonFunctions.aggregate(arguments, rules)
          : JsonBuilders.aggregate(arguments);
    } else if (rules.isMariaDb() && arguments.stream().anyMatch(type -> type.kind() == Kind.JSON)) {
      if (!name.matches("GROUP_CONCAT|MIN|MAX")
          && arguments.stream().anyMatch(MariaDbJson::isExtracted)) {
        return ofOne(name, arguments.get(0), rules);
      }
      return of(name, arguments.stream().map(JsonValues::asText).toList(), separator, rules);
    } else if (name.equals("GROUP_CONCAT") && !arguments.isEmpty()) {
      return GroupConcat.of(arguments, separator == null ? "," : separator, rules);
    } else if (arguments.size() != 1) {
      throw Unknown.operands();
    }
    return ofOne(name, arguments.get(0), rules);
  }

  private static Aggregator ofOne(String name, SqlType type, MySqlRules rules) throws SQLException {
    return switch (name) {
      case "SUM" -> sum(type, sumType(type, rules), (sum, count, context) -> sum);
      case "AVG" ->
          sum(type, averageType(type, rules), (sum, count, context) -> mean(sum, count, rules));
      case "MIN", "MAX" -> extreme(type, name.equals("MAX") ? 1 : -1, rules);
      case "ANY_VALUE" ->
          Aggregates.fold(
              type, Cast.SAME, (first, next, context) -> first, (first, count, context) -> first);
      case "VAR_POP", "VARIANCE" -> spread(type, 0, false, rules);
      case "VAR_SAMP" -> spread(type, 1, false, rules);
      case "STDDEV_POP", "STDDEV", "STD" -> spread(type, 0, true, rules);
      case "STDDEV_SAMP" -> spread(type, 1, true, rules);
      case "BIT_AND" -> bits(type, -1, (a, b) -> a & b);
      case "BIT_OR" -> bits(type, 0, (a, b) -> a | b);
      case "BIT_XOR" -> bits(type, 0, (a, b) -> a ^ b);
      default -> throw Unknown.operands();
    };
  }

  /** AVG as a function of a SUM and a COUNT. */
  static Scalar average(SqlType argument, MySqlRules rules) throws SQLException {
    Call call = new Call("AVG", null, Comparison.columns(sumType(argument, rules), SqlType.BIGINT));
    return call.strict(
        averageType(argument, rules),
        parts -> parts.integer(1) == 0 ? null : mean(parts.get(0), parts.integer(1), rules),
        type -> Cast.SAME);
  }

  private static SqlType sumType(SqlType type, MySqlRules rules) {
    return Family.numeric(type) == Family.REAL
        ? Types.real(Types.scale(type))
        : Types.decimal(Types.wholeDigits(type) + SUM_DIGITS, type.scale(), rules);
  }

  private static SqlType averageType(SqlType type, MySqlRules rules) {
    int scale = Types.scale(type) < 0 ? -1 : type.scale() + rules.environment().divisionScale();
    return Family.numeric(type) == Family.REAL
        ? Types.real(scale)
        : Types.decimal(Types.wholeDigits(type), scale, rules);
  }

  private static Aggregator sum(SqlType argument, SqlType result, Aggregates.Finish finish)
      throws SQLException {
    return result.kind() == Kind.DECIMAL
        ? Aggregates.fold(result, Read.EXACT.from(argument), Aggregates::addDecimals, finish)
        : Aggregates.fold(
            result,
            Read.REAL.from(argument).then((value, context) -> (Double) value + 0.0),
            (a, b, context) -> Arithmetic.finite((Double) a + (Double) b),
            finish);
  }

  private static Object mean(Object sum, long count, MySqlRules rules) throws SQLException {
    return sum instanceof Double real
        ? (Object) (real / count)
        : Decimals.divide(
            Numbers.decimal(sum), BigDecimal.valueOf(count), rules.environment().divisionScale());
  }

  private static Aggregator extreme(SqlType type, int sign, MySqlRules rules) throws SQLException {
    if (type.kind() == Kind.JSON) {
      // The server compares the texts, unless the values have passed through a temporary table.
      throw Unknown.operands();
    }
    SqlType result =
        type.members().isEmpty() ? Types.detached(type) : Derivation.sized(type, type.length());
    // MariaDB widens a computed integer, but not a truth value.
    if (rules.isMariaDb() && Types.isSmall(type) && type.length() > 1) {
      result = Types.integer(type.length(), type.unsigned());
    } else if (type.kind() == Kind.TINYINT || type.kind() == Kind.DECIMAL) {
      result = rules.unify(List.of(type));
    }
    return Aggregates.extreme(
        result, rules.compare(Comparison.columns(type, type)).order().load(), sign);
  }

  /** Welford's running sums, in the server's order of operations, so that the last bit agrees. */
  private record Moments(long count, double mean, double squares) {
    Moments with(double next) {
      double moved = mean + (next - mean) / (count + 1);
      return new Moments(count + 1, moved, squares + (next - mean) * (next - moved));
    }
  }

  private static Aggregator spread(SqlType type, int lost, boolean root, MySqlRules rules)
      throws SQLException {
    return Aggregates.fold(
        rules.isMariaDb() ? Types.real(averageType(type, rules).scale()) : Types.DOUBLE,
        Read.REAL.from(type).then((value, context) -> new Moments(1, (Double) value, 0)),
        (all, next, context) -> ((Moments) all).with(((Moments) next).mean),
        (all, count, context) -> {
          if (count <= lost) {
            return null;
          }
          double variance = ((Moments) all).squares / (count - lost);
          if (!Double.isFinite(variance)) {
            throw rules.isMariaDb()
                ? Unknown.value("so large a variance")
                : Warnings.overflow("DOUBLE");
          }
          return root ? Math.sqrt(variance) : variance;
        });
  }

  private static Aggregator bits(SqlType type, long start, LongBinaryOperator step)
      throws SQLException {
    Conversion whole = Read.whole(type).orNull();
    return new Aggregator(
        Types.UNSIGNED,
        () ->
            new Aggregator.Accumulator() {
              private long bits = start;

              @Override
              public void add(@Nullable Object[] arguments, Context context) throws SQLException {
                if (whole.apply(arguments[0], context) instanceof Number number) {
                  bits = step.applyAsLong(bits, number.longValue());
                }
              }

              @Override
              public Object result(Context context) {
                return Numbers.unsigned(bits);
              }
            });
  }
}
