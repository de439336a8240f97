package dev.cipolla.databases.h2.eval;

import dev.cipolla.error.Fault;
import dev.cipolla.eval.Aggregator;
import dev.cipolla.eval.Conversion;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Keys;
import dev.cipolla.eval.Operand;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.Semantics;
import dev.cipolla.eval.common.Aggregates;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Comparison;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.eval.common.Order;
import dev.cipolla.eval.common.Positions;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Collations;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Computes as H2 2 does in its default mode, for a narrow set of operators. */
public final class H2Semantics implements Semantics {
  private static final int SUM_DIGITS = 10;
  private static final Library<H2Rules> FUNCTIONS = H2Functions.library();
  private static final Map<Fault, Integer> CODES =
      Map.ofEntries(
          Map.entry(Fault.NOT_NULL, 23502),
          Map.entry(Fault.NO_DEFAULT, 23502),
          Map.entry(Fault.CHECK_VIOLATED, 23513),
          Map.entry(Fault.DUPLICATE_KEY, 23505),
          Map.entry(Fault.OUT_OF_RANGE, 22004),
          Map.entry(Fault.TOO_LONG, 22001),
          Map.entry(Fault.BAD_TEMPORAL, 22007),
          Map.entry(Fault.OVERFLOW, 22003),
          Map.entry(Fault.DIVISION_BY_ZERO, 22012),
          Map.entry(Fault.BAD_VALUE, 22018),
          Map.entry(Fault.SYNTAX, 42000),
          Map.entry(Fault.UNKNOWN_TABLE, 42102),
          Map.entry(Fault.UNKNOWN_QUALIFIER, 42102),
          Map.entry(Fault.UNKNOWN_COLUMN, 42122),
          Map.entry(Fault.AMBIGUOUS_COLUMN, 90059),
          Map.entry(Fault.DUPLICATE_COLUMN, 42121),
          Map.entry(Fault.COLUMN_TWICE, 42121),
          Map.entry(Fault.VALUE_COUNT, 21002),
          Map.entry(Fault.SET_COLUMN_COUNT, 21002),
          Map.entry(Fault.SUBQUERY_ROWS, 90053),
          Map.entry(Fault.MISPLACED_AGGREGATE, 90054),
          Map.entry(Fault.NOT_GROUPED, 90016),
          Map.entry(Fault.NOT_AGGREGATED, 90016),
          Map.entry(Fault.ORDER_NOT_SELECTED, 90068),
          Map.entry(Fault.GENERATED_COLUMN, 90154));
  private static final Map<Integer, String> STATES =
      Map.of(42102, "42S02", 42121, "42S21", 42122, "42S22", 21002, "21S02");

  private final H2Rules rules;

  public H2Semantics(Environment environment, Collations collations) {
    rules = new H2Rules(collations);
  }

  /** Gives a {@link Fault} H2's SQLState and code. Other errors stay as they are. */
  public static SQLException translate(SQLException error) {
    for (Map.Entry<Fault, Integer> entry : CODES.entrySet()) {
      if (entry.getKey().is(error)) {
        int code = entry.getValue();
        return Fault.error(
            STATES.getOrDefault(code, Integer.toString(code)),
            code,
            String.valueOf(error.getMessage()));
      }
    }
    return error;
  }

  @Override
  public SqlType constantType(SqlType type) {
    return type.kind().isText() && type.collation() == null
        ? type.withCollation(Collations.UTF16_ORDER, type.coercibility())
        : type;
  }

  @Override
  public Optional<Scalar> scalar(String name, @Nullable String option, List<Operand> arguments)
      throws SQLException {
    return FUNCTIONS.resolve(new Call(name, option, arguments), rules);
  }

  @Override
  public Optional<Aggregator> aggregate(
      String name, List<SqlType> arguments, @Nullable String separator) throws SQLException {
    if (name.equals("COUNT")) {
      return Optional.of(Aggregates.count(SqlType.BIGINT));
    } else if (arguments.size() != 1) {
      return Optional.empty();
    }
    SqlType type = arguments.get(0);
    return Library.unlessRefused(
        () ->
            switch (name) {
              case "MIN", "MAX" ->
                  Aggregates.extreme(
                      rules.unify(arguments), order(type), name.equals("MAX") ? 1 : -1);
              case "SUM" -> {
                Cast result = H2Functions.checked(sumType(type));
                yield Aggregates.fold(
                    sumType(type),
                    Numbers.TO_DECIMAL,
                    Aggregates::addDecimals,
                    (sum, count, context) -> result.apply(sum, context));
              }
              case "AVG" ->
                  Aggregates.fold(
                      averageType(type),
                      Numbers.TO_DECIMAL,
                      Aggregates::addDecimals,
                      (sum, count, context) -> mean(sum, count, type));
              default -> throw Unknown.operands();
            });
  }

  private Order order(SqlType type) throws SQLException {
    return H2Rules.isFloating(type)
        ? Order.DOUBLES
        : rules.compare(Comparison.columns(type, type)).order().load();
  }

  private static SqlType sumType(SqlType type) throws SQLException {
    if (!H2Rules.isExact(type)) {
      throw Unknown.operands();
    }
    return type.kind().compareTo(Kind.INT) <= 0
        ? SqlType.BIGINT
        : H2Rules.decimal(H2Rules.wholeDigits(type) + SUM_DIGITS, type.scale());
  }

  private static SqlType averageType(SqlType type) throws SQLException {
    return sumType(type).kind() == Kind.BIGINT
        ? SqlType.of(Kind.DOUBLE)
        : H2Rules.decimal(H2Rules.wholeDigits(type), type.scale() + SUM_DIGITS);
  }

  private static Object mean(Object sum, long count, SqlType argument) throws SQLException {
    SqlType type = averageType(argument);
    return type.kind() == Kind.DOUBLE
        ? (Object) (((Number) sum).doubleValue() / count)
        : Numbers.decimal(sum)
            .divide(BigDecimal.valueOf(count), type.scale(), RoundingMode.HALF_DOWN);
  }

  @Override
  public Scalar average(SqlType argument) throws SQLException {
    Call call = new Call("AVG", null, Comparison.columns(sumType(argument), SqlType.BIGINT));
    return call.strict(
        averageType(argument),
        parts -> parts.integer(1) == 0 ? null : mean(parts.get(0), parts.integer(1), argument),
        type -> Cast.SAME);
  }

  @Override
  public SqlType unify(List<SqlType> types) throws SQLException {
    return rules.unify(types);
  }

  @Override
  public Conversion convert(SqlType from, SqlType to) throws SQLException {
    return (from.equals(to) ? Cast.SAME : rules.widen(from, to)).orNull();
  }

  @Override
  public Keys keys(SqlType type) throws SQLException {
    return H2Rules.isFloating(type) ? Cast.SAME.orNull()::apply : comparisonKeys(type, type);
  }

  @Override
  public Keys comparisonKeys(SqlType own, SqlType other) throws SQLException {
    return rules.compare(Comparison.columns(own, other)).keys(0);
  }

  @Override
  public Optional<Locator> locate(
      SqlType column, SqlType encoding, SqlType constant, boolean ordered) throws SQLException {
    return Library.unlessRefused(
        () -> {
          Cast cast = rules.compare(Comparison.columnAndConstant(column, constant)).casts().get(1);
          if (H2Rules.isExact(column)) {
            return Positions.number(cast, encoding);
          } else if (H2Rules.isMoment(column)) {
            return Positions.locator(
                cast,
                (value, context) ->
                    Positions.moment(
                        value instanceof LocalDate date
                            ? date.atStartOfDay()
                            : (LocalDateTime) value,
                        encoding));
          } else if (column.kind() == Kind.TIME) {
            return Positions.locator(
                cast, (value, context) -> Positions.time((Duration) value, encoding));
          }
          boolean alike =
              constant.kind() == column.kind()
                  || (column.kind() == Kind.CHAR && constant.kind() == Kind.VARCHAR);
          if (H2Rules.isFloating(column)
              || !(alike || constant.kind() == Kind.NULL)
              || (ordered && column.kind() == Kind.CHAR)) {
            throw Unknown.operands();
          }
          return Positions.exact(cast);
        });
  }

  @Override
  public Conversion assign(SqlType from, SqlType to, String column) throws SQLException {
    return H2Casts.assign(from, to, column).orNull();
  }

  @Override
  public Object implicitDefault(SqlType type) throws SQLException {
    throw Fault.NOT_NULL.error("NULL not allowed for the column");
  }
}
