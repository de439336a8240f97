package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Aggregator;
import dev.cipolla.eval.Conversion;
import dev.cipolla.eval.Expansion;
import dev.cipolla.eval.Keys;
import dev.cipolla.eval.Operand;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.Semantics;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Comparison;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Positions;
import dev.cipolla.eval.common.Range;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Computes as PostgreSQL does. */
public final class PgSemantics implements Semantics {
  private static final Library<PgRules> FUNCTIONS = PgFunctions.library();
  private static final Set<String> ORDERING = Set.of(Op.LT, Op.LE, Op.GT, Op.GE, Op.BETWEEN);

  private final PgRules rules;

  public PgSemantics(PgCollations collations, int version) {
    rules = new PgRules(collations, version, false);
  }

  @Override
  public SqlType constantType(SqlType type) {
    return type.kind() == Kind.OPAQUE || PgTypes.isUnknown(type) ? type : PgTypes.bare(type);
  }

  @Override
  public Optional<Scalar> scalar(String name, @Nullable String option, List<Operand> arguments)
      throws SQLException {
    return FUNCTIONS.resolve(
        new Call(name, option, arguments), ORDERING.contains(name) ? rules.ordering() : rules);
  }

  /** The constants of a list take one type, which each of them alone may not have. */
  @Override
  public boolean followsTypes(String name, List<Operand> arguments) {
    if (!name.equals(Op.IN) || arguments.size() < 3) {
      return true;
    }
    SqlType value = arguments.get(0).type();
    Set<Kind> kinds =
        arguments.stream()
            .skip(1)
            .map(Operand::type)
            .filter(type -> !PgTypes.isOpen(type))
            .map(SqlType::kind)
            .collect(Collectors.toSet());
    boolean open = arguments.stream().map(Operand::type).anyMatch(PgTypes::isUnknown);
    kinds.remove(value.kind());
    return kinds.isEmpty()
        || (PgTypes.isString(value)
            ? !kinds.contains(Kind.CHAR) && value.kind() != Kind.CHAR
            : !open
                && PgTypes.isExact(value)
                && !kinds.contains(Kind.FLOAT)
                && !kinds.contains(Kind.DOUBLE));
  }

  @Override
  public boolean onlyRelabels(SqlType from, SqlType to) {
    return from.kind() == Kind.VARCHAR && !PgTypes.isUnknown(from) && to.kind() == Kind.TEXT;
  }

  @Override
  public SqlType ofSubquery(SqlType output) {
    return PgTypes.isOpen(output) ? PgTypes.TEXT : output;
  }

  @Override
  public Optional<List<Value>> elements(Value array, SqlType declared) throws SQLException {
    SqlType element = PgTypes.isUnknown(declared) ? PgTypes.UNKNOWN : PgTypes.elementOf(declared);
    if (!(array.content() instanceof String text)) {
      return array.content() == null ? Optional.of(List.of(Value.NULL)) : Optional.empty();
    }
    if (element == null || element.kind() == Kind.INSTANT) {
      return Optional.empty();
    }
    List<Value> values = new ArrayList<>();
    for (String item : PgArrays.split(text)) {
      values.add(
          new Value(
              element, item == null ? null : PgInput.read(item, element, () -> ZoneOffset.UTC)));
    }
    return Optional.of(values);
  }

  @Override
  public Optional<Aggregator> aggregate(
      String name, List<SqlType> arguments, @Nullable String separator) throws SQLException {
    return Library.unlessRefused(() -> PgAggregates.resolve(name, arguments, rules));
  }

  @Override
  public Optional<Expansion> expand(String function, List<SqlType> arguments) throws SQLException {
    return Library.unlessRefused(() -> PgSeries.resolve(function, arguments, rules));
  }

  @Override
  public Scalar average(SqlType argument) throws SQLException {
    return new Call("AVG", null, Comparison.columns(PgTypes.NUMERIC, PgTypes.INT8))
        .strict(
            PgTypes.NUMERIC,
            parts ->
                parts.decimal(1).signum() == 0
                    ? null
                    : PgArithmetic.divide(parts.decimal(0), parts.decimal(1)),
            from -> PgCasts.DECIMAL);
  }

  @Override
  public SqlType unify(List<SqlType> types) throws SQLException {
    return rules.unify(types);
  }

  @Override
  public SqlType ofOtherRow(SqlType value) {
    return PgTypes.bare(value);
  }

  @Override
  public Conversion convert(SqlType from, SqlType to) throws SQLException {
    return rules.widen(from, to).orNull();
  }

  @Override
  public Keys keys(SqlType type) throws SQLException {
    return comparisonKeys(type, type);
  }

  @Override
  public void requireOrder(SqlType type) throws SQLException {
    rules.ordering().order(type);
  }

  @Override
  public Keys comparisonKeys(SqlType own, SqlType other) throws SQLException {
    // Keys must be of one class, which NaN has no place in.
    Keys keys = rules.compare(Comparison.columns(own, other)).keys(0);
    return own.kind() != Kind.DECIMAL
        ? keys
        : (value, context) -> keys.of(value == null ? null : PgCasts.decimal(value), context);
  }

  @Override
  public Optional<Locator> locate(
      SqlType column, SqlType encoding, SqlType constant, boolean ordered) throws SQLException {
    return Library.unlessRefused(
        () -> {
          SqlType own = PgTypes.bare(column);
          SqlType common = rules.compared(List.of(column, constant), own);
          Comparison comparison =
              (ordered ? rules.ordering() : rules)
                  .compare(Comparison.columnAndConstant(column, constant));
          comparison.order().load();
          Cast cast = comparison.casts().get(1);
          if (PgTypes.isFloat(column)) {
            return Positions.locator(cast, (value, context) -> floating((Double) value, encoding));
          } else if (PgTypes.isExact(column) && PgTypes.isExact(common)) {
            Range range = encoding.scale() < 0 ? null : Range.of(encoding);
            return Positions.locator(
                cast.then(PgCasts.DECIMAL),
                (value, context) ->
                    range == null ? new Position.At(value) : range.locate((BigDecimal) value));
          } else if (column.kind().hasDate() && common.kind().hasDate()) {
            return Positions.locator(
                cast,
                (value, context) ->
                    Positions.moment(
                        value instanceof LocalDate day ? day.atStartOfDay() : (LocalDateTime) value,
                        encoding));
          } else if (column.kind() == Kind.TIME && common.kind() == Kind.TIME) {
            return Positions.locator(
                cast, (value, context) -> Positions.time((Duration) value, encoding));
          } else if (PgTypes.isString(column)
              ? (column.kind() == Kind.CHAR) != (common.kind() == Kind.CHAR)
                  || (ordered && column.kind() == Kind.CHAR)
              : common.kind() != column.kind() || column.kind() == Kind.JSON) {
            throw Unknown.operands();
          }
          return Positions.exact(cast);
        });
  }

  private static Position floating(double number, SqlType encoding) {
    return Double.isFinite(number) ? Positions.floating(number, encoding) : new Position.At(number);
  }

  @Override
  public Conversion assign(SqlType from, SqlType to, String column) throws SQLException {
    Cast cast = PgCasts.find(from, to, PgCasts.Place.ASSIGNMENT);
    if (cast == null) {
      throw PgErrors.of(
          "42804",
          "column \""
              + column
              + "\" is of type "
              + PgTypes.sql(to)
              + " but expression is of type "
              + PgTypes.sql(from));
    }
    return cast.then((value, context) -> storable(value)).orNull();
  }

  private static Object storable(Object value) throws SQLException {
    if (value instanceof String text && text.indexOf(0) >= 0) {
      throw PgErrors.of("22021", "invalid byte sequence for encoding \"UTF8\": 0x00");
    }
    return value;
  }

  @Override
  public @Nullable Conversion protectedGuard(SqlType column) {
    return !PgTypes.isMoment(column) && !PgTypes.isNumber(column)
        ? null
        : (value, context) -> {
          if (value != null && !canProtect(value, column)) {
            throw Errors.refusal(
                "to store an infinite value, NaN, a year outside 1 to 9999 or a numeric of more than 40 digits in a protected column",
                "Use NULL or an ordinary value, or make the column plain in the policy.");
          }
          return value;
        };
  }

  /** Whether a protected column's cells have a place for the value. */
  public static boolean canProtect(Object value, SqlType column) {
    if (PgTypes.isMoment(column)) {
      return Moments.isUsual(value);
    }
    return value instanceof Double number
        ? Double.isFinite(number)
        : column.scale() != SqlType.OWN_SCALE || SqlType.fitsOwnScale((BigDecimal) value);
  }

  @Override
  public Object implicitDefault(SqlType type) throws SQLException {
    throw Fault.NOT_NULL.error("The column contains null values");
  }

  /** Whether the server has an equality for the two. */
  public static boolean areComparable(SqlType one, SqlType other) {
    return one.kind() == other.kind()
        || Stream.<Predicate<SqlType>>of(PgTypes::isString, PgTypes::isNumber, PgTypes::isMoment)
            .anyMatch(family -> family.test(one) && family.test(other));
  }

  /**
   * Whether CAST gives what an assignment does. It would cut text short, and converts more types.
   */
  public static boolean castsAsAssigned(SqlType from, SqlType to) throws SQLException {
    boolean cuts =
        PgTypes.isString(to)
            && to.length() < (PgTypes.isString(from) ? from.length() : PgTypes.UNLIMITED);
    return !cuts && PgCasts.find(from, to, PgCasts.Place.ASSIGNMENT) != null;
  }

  @Override
  public void requireCondition(SqlType type) throws SQLException {
    if (type.kind() != Kind.OPAQUE) {
      rules.truth(type);
    }
  }

  @Override
  public boolean mergesToCommonType(SqlType one, SqlType other) {
    return PgTypes.isString(one)
        ? (one.kind() == Kind.CHAR) != (other.kind() == Kind.CHAR)
        : one.kind() != Kind.OPAQUE && !one.equals(other);
  }
}
