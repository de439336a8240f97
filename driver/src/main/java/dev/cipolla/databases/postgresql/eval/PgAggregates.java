package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.eval.Aggregator;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Conversion;
import dev.cipolla.eval.common.Aggregates;
import dev.cipolla.eval.common.Call;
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
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The aggregate functions. */
final class PgAggregates {
  private PgAggregates() {}

  static Aggregator resolve(String name, List<SqlType> arguments, PgRules rules)
      throws SQLException {
    if (name.equals("COUNT")) {
      return Aggregates.count(PgTypes.INT8);
    } else if (name.matches("JSONB?_OBJECT_AGG")
        && arguments.size() == 2
        && PgTypes.isString(arguments.get(0))
        && arguments.get(1).kind() != Kind.OPAQUE) {
      return object(name, arguments);
    } else if (arguments.size() != (name.equals("STRING_AGG") ? 2 : 1)
        || arguments.stream().anyMatch(type -> type.kind() == Kind.OPAQUE)) {
      throw Unknown.operands();
    }
    SqlType type = PgTypes.bare(arguments.get(0));
    return switch (name) {
      case "MIN", "MAX" -> extreme(name, type, rules);
      case "SUM" -> sum(type);
      case "AVG" -> mean(type);
      case "BOOL_AND", "EVERY", "BOOL_OR" ->
          Aggregates.fold(
              PgTypes.BOOLEAN,
              PgCasts.implicit(type, PgTypes.BOOLEAN),
              (a, b, context) -> name.equals("BOOL_OR") ? (Long) a | (Long) b : (Long) a & (Long) b,
              (all, count, context) -> all);
      case "STDDEV", "STDDEV_SAMP", "STDDEV_POP", "VARIANCE", "VAR_SAMP", "VAR_POP" ->
          spread(type, name.startsWith("STD"), !name.endsWith("POP"));
      case "STRING_AGG" -> joined(arguments);
      case "ARRAY_AGG" ->
          listed(
              PgTypes.arrayOf(type),
              PgArrays.written(type),
              List.of("{", ",", "}", "NULL"),
              Cast.SAME);
      case "JSONB_AGG", "JSON_AGG" ->
          listed(
              PgJson.typeOf(name),
              PgJson.written(type),
              List.of("[", ", ", "]", "null"),
              PgJson.finished(name, Cast.SAME));
      default -> throw Unknown.operands();
    };
  }

  /** Of equal values the server keeps the last, which shows in a numeric's scale. */
  private static Aggregator extreme(String name, SqlType given, PgRules rules) throws SQLException {
    Kind kind = given.kind();
    if (kind == Kind.BOOLEAN
        || kind == Kind.JSON
        || kind == Kind.UUID
        || (kind.isBinary() && rules.version() < 180_000)) {
      throw PgErrors.noOperator(name, List.of(given));
    }
    SqlType type =
        kind == Kind.VARCHAR || kind == Kind.NULL
            ? PgCollations.derive(Kind.TEXT, List.of(given))
            : given;
    Order order = rules.orderOf(type);
    int sign = name.equals("MAX") ? 1 : -1;
    return Aggregates.fold(
        type,
        Cast.SAME,
        (best, next, context) -> {
          rules.collations().requireOrder(type);
          return sign * Integer.signum(order.compare(next, best)) >= 0 ? next : best;
        },
        (best, count, context) -> best);
  }

  private static Aggregator sum(SqlType type) throws SQLException {
    Aggregates.Finish asItIs = (sum, count, context) -> sum;
    if (type.kind() == Kind.INT || type.kind() == Kind.SMALLINT) {
      return Aggregates.fold(
          PgTypes.INT8, Cast.SAME, (a, b, context) -> (Long) a + (Long) b, asItIs);
    } else if (PgTypes.isExact(type)) {
      return Aggregates.fold(PgTypes.NUMERIC, PgCasts.DECIMAL, Aggregates::addDecimals, asItIs);
    }
    return Aggregates.fold(summed("SUM", type), Cast.SAME, addition(type), asItIs);
  }

  private static SqlType summed(String name, SqlType type) throws SQLException {
    if (PgTypes.isFloat(type) || type.kind() == Kind.INTERVAL) {
      return type;
    }
    throw PgTypes.isOpen(type) || type.kind() == Kind.TIME
        ? Unknown.operands()
        : PgErrors.noOperator(name, List.of(type));
  }

  private static Call.Operator addition(SqlType type) {
    return (a, b, context) ->
        a instanceof Interval span
            ? span.plus((Interval) b)
            : (Object) PgArithmetic.floating('+', (Double) a, (Double) b, type);
  }

  private static Aggregator mean(SqlType type) throws SQLException {
    if (PgTypes.isExact(type)) {
      return Aggregates.fold(
          PgTypes.NUMERIC,
          PgCasts.DECIMAL,
          Aggregates::addDecimals,
          (sum, count, context) ->
              PgArithmetic.divide((BigDecimal) sum, BigDecimal.valueOf(count)));
    }
    SqlType result = PgTypes.isFloat(type) ? PgTypes.FLOAT8 : summed("AVG", type);
    return Aggregates.fold(
        result,
        Cast.SAME,
        addition(result),
        (sum, count, context) ->
            sum instanceof Interval span
                ? span.scaled((double) count, true)
                : (Object) ((Double) sum / count));
  }

  private static Aggregator spread(SqlType type, boolean root, boolean sample) throws SQLException {
    if (!PgTypes.isExact(type)) {
      throw Unknown.operands();
    }
    Cast powers =
        PgCasts.DECIMAL.then(
            (value, context) -> new BigDecimal[] {(BigDecimal) value, ((BigDecimal) value).pow(2)});
    return Aggregates.fold(
        PgTypes.NUMERIC,
        powers,
        (a, b, context) ->
            new BigDecimal[] {
              ((BigDecimal[]) a)[0].add(((BigDecimal[]) b)[0]),
              ((BigDecimal[]) a)[1].add(((BigDecimal[]) b)[1])
            },
        (folded, count, context) -> {
          BigDecimal[] sums = (BigDecimal[]) folded;
          BigDecimal size = BigDecimal.valueOf(count);
          BigDecimal excess = size.multiply(sums[1]).subtract(sums[0].pow(2));
          if (excess.signum() == 0) {
            return sample && count == 1 ? null : BigDecimal.ZERO;
          }
          BigDecimal variance =
              PgArithmetic.divide(
                  excess, size.multiply(sample ? size.subtract(BigDecimal.ONE) : size));
          return root ? PgArithmetic.root(variance, variance.scale()) : variance;
        });
  }

  /** Each value but the first brings the separator that goes before it. */
  private static Aggregator joined(List<SqlType> arguments) throws SQLException {
    Conversion item = PgStrings.TEXT.from(arguments.get(0)).orNull();
    Conversion separator = PgStrings.TEXT.from(arguments.get(1)).orNull();
    return new Aggregator(
        PgCollations.derive(Kind.TEXT, arguments),
        () ->
            new Aggregator.Accumulator() {
              private @Nullable StringBuilder text;

              @Override
              public void add(@Nullable Object[] values, Context context) throws SQLException {
                if (item.apply(values[0], context) instanceof String next) {
                  text =
                      text == null
                          ? new StringBuilder(next)
                          : text.append(
                                  Objects.requireNonNullElse(
                                      separator.apply(values[1], context), ""))
                              .append(next);
                }
              }

              @Override
              public @Nullable Object result(Context context) {
                return text == null ? null : text.toString();
              }
            });
  }

  /** The marks are what opens the list, what separates its items, what closes it, and NULL. */
  private static Aggregator listed(SqlType type, Cast item, List<String> marks, Cast finish) {
    return new Aggregator(
        type,
        () ->
            new Aggregator.Accumulator() {
              private final StringJoiner text =
                  new StringJoiner(marks.get(1), marks.get(0), marks.get(2)).setEmptyValue("");

              @Override
              public void add(@Nullable Object[] values, Context context) throws SQLException {
                text.add(
                    (String)
                        Objects.requireNonNullElse(
                            item.orNull().apply(values[0], context), marks.get(3)));
              }

              @Override
              public @Nullable Object result(Context context) throws SQLException {
                return text.length() == 0 ? null : finish.apply(text.toString(), context);
              }
            });
  }

  private static Aggregator object(String name, List<SqlType> arguments) {
    Conversion key = PgJson.written(arguments.get(0)).orNull();
    Conversion value = PgJson.written(arguments.get(1)).orNull();
    return new Aggregator(
        PgJson.typeOf(name),
        () ->
            new Aggregator.Accumulator() {
              private final List<String> fields = new ArrayList<>();

              @Override
              public void add(@Nullable Object[] values, Context context) throws SQLException {
                if (values[0] == null) {
                  throw Unknown.value("NULL as a key");
                }
                fields.add(key.apply(values[0], context) + " : " + value.apply(values[1], context));
              }

              @Override
              public @Nullable Object result(Context context) throws SQLException {
                return fields.isEmpty()
                    ? null
                    : PgJson.finished(name, Cast.SAME)
                        .apply("{ " + String.join(", ", fields) + " }", context);
              }
            });
  }
}
