package dev.cipolla.eval.common;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Scalar;
import dev.cipolla.sql.Op;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The functions that give one of their arguments, and evaluate no more of them than they must. */
public final class Choices {
  private Choices() {}

  public static void addTo(Library<? extends Rules> library) {
    library.add(Op.CASE, 3, Library.MANY, Choices::searched);
    library.add(Op.CASE_OF, 4, Library.MANY, Choices::simple);
    library.add("COALESCE", 1, Library.MANY, Choices::coalesce);
    library.add("NULLIF", 2, 2, (call, rules) -> nullIf(call, rules, call.type(0)));
  }

  /** Conditions and results in turn, then the last resort. */
  public static Scalar searched(Call call, Rules rules) throws SQLException {
    int last = call.size() - 1;
    IntPredicate isResult = i -> i % 2 == 1 || i == last;
    SqlType type = unify(call, rules, isResult);
    List<Cast> casts = casts(call, isResult, from -> rules.branch(from, type), rules::truth);
    return Call.of(
        type,
        inputs -> {
          Evaluator[] parts = call.converted(inputs, casts);
          return (row, context) -> {
            for (int i = 0; i < last; i += 2) {
              if (Logic.TRUE.equals(parts[i].evaluate(row, context))) {
                return parts[i + 1].evaluate(row, context);
              }
            }
            return parts[last].evaluate(row, context);
          };
        });
  }

  private static Scalar simple(Call call, Rules rules) throws SQLException {
    int last = call.size() - 1;
    IntPredicate isResult = i -> i > 0 && (i % 2 == 0 || i == last);
    SqlType type = unify(call, rules, isResult);
    List<Cast> casts = casts(call, isResult, from -> rules.branch(from, type), from -> Cast.SAME);
    Candidates candidates =
        new Candidates(call, IntStream.range(1, last).filter(isResult.negate()).toArray(), rules);
    return Call.of(
        type,
        inputs -> {
          Evaluator[] parts = call.converted(inputs, casts);
          Candidates.Search search = candidates.compile(inputs);
          return (row, context) -> {
            Object value = parts[0].evaluate(row, context);
            int found = value == null ? Candidates.UNKNOWN : search.find(value, row, context);
            return parts[found < 0 ? last : found + 1].evaluate(row, context);
          };
        });
  }

  public static Scalar coalesce(Call call, Rules rules) throws SQLException {
    SqlType type = rules.unify(call.types());
    List<Cast> casts = call.casts(from -> rules.widen(from, type));
    return Call.of(
        type,
        inputs -> {
          Evaluator[] parts = call.converted(inputs, casts);
          return (row, context) -> {
            for (Evaluator part : parts) {
              Object value = part.evaluate(row, context);
              if (value != null) {
                return value;
              }
            }
            return null;
          };
        });
  }

  public static Scalar nullIf(Call call, Rules rules, SqlType type) throws SQLException {
    Comparison comparison = rules.compare(call.operands());
    Cast result = type.equals(call.type(0)) ? Cast.SAME : rules.widen(call.type(0), type);
    return Call.of(
        type,
        inputs -> {
          Order order = comparison.order().load();
          Evaluator other = call.converted(inputs, 1, comparison.casts().get(1));
          Cast own = comparison.casts().get(0);
          return (row, context) -> {
            Object value = inputs.get(0).evaluate(row, context);
            if (value == null) {
              return null;
            }
            Object a = own.apply(value, context);
            Object b = other.evaluate(row, context);
            return a != null && b != null && order.compare(a, b) == 0
                ? null
                : result.apply(value, context);
          };
        });
  }

  /**
   * GREATEST or LEAST, which are NULL if any argument is.
   *
   * @param order of the values of {@code type}
   */
  public static Scalar extreme(
      Call call, SqlType type, Cast.Reader reader, Context.Loader<Order> order)
      throws SQLException {
    int sign = call.name().equals("GREATEST") ? 1 : -1;
    return call.strictOnceLoaded(
        type,
        () -> {
          Order loaded = order.load();
          return arguments -> {
            Object best = arguments.get(0);
            for (int i = 1; i < arguments.size(); i++) {
              best =
                  sign * Integer.signum(loaded.compare(arguments.get(i), best)) > 0
                      ? arguments.get(i)
                      : best;
            }
            return best;
          };
        },
        reader);
  }

  public static SqlType unify(Call call, Rules rules, IntPredicate isResult) throws SQLException {
    return rules.unifyBranches(
        IntStream.range(0, call.size()).filter(isResult).mapToObj(call::type).toList());
  }

  public static List<Cast> casts(
      Call call, IntPredicate isResult, Cast.Reader result, Cast.Reader other) throws SQLException {
    return call.casts(
        IntStream.range(0, call.size())
            .mapToObj(i -> isResult.test(i) ? result : other)
            .toArray(Cast.Reader[]::new));
  }
}
