package dev.cipolla.eval.common;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Scalar;
import dev.cipolla.sql.Op;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Comparisons, BETWEEN and IN. */
public final class Predicates {
  private Predicates() {}

  public static void addTo(Library<? extends Rules> library) {
    Map<String, IntPredicate> tests =
        Map.of(
            Op.EQ,
            sign -> sign == 0,
            Op.NE,
            sign -> sign != 0,
            Op.LT,
            sign -> sign < 0,
            Op.LE,
            sign -> sign <= 0,
            Op.GT,
            sign -> sign > 0,
            Op.GE,
            sign -> sign >= 0);
    tests.forEach(
        (name, test) -> library.add(name, 2, 2, (call, rules) -> comparison(call, rules, test)));
    library.add(Op.SAME, 2, 2, Predicates::same);
    library.add(Op.BETWEEN, 3, 3, Predicates::between);
    library.add(
        Op.IN,
        2,
        Library.MANY,
        (call, rules) ->
            call.size() == 2 ? comparison(call, rules, sign -> sign == 0) : in(call, rules));
  }

  private static Scalar comparison(Call call, Rules rules, IntPredicate test) throws SQLException {
    return resolve(
        call,
        rules,
        (order, sides) -> {
          Evaluator left = sides[0];
          Evaluator right = sides[1];
          return (row, context) -> {
            Object a = left.evaluate(row, context);
            Object b = a == null ? null : right.evaluate(row, context);
            return a == null || b == null ? null : Logic.of(test.test(order.compare(a, b)));
          };
        });
  }

  private static Scalar same(Call call, Rules rules) throws SQLException {
    return resolve(
        call,
        rules,
        (order, sides) ->
            (row, context) -> {
              Object a = sides[0].evaluate(row, context);
              Object b = sides[1].evaluate(row, context);
              return Logic.of(a == null || b == null ? a == b : order.compare(a, b) == 0);
            });
  }

  /** A predicate on the operands in the form in which they are compared. */
  private static Scalar resolve(
      Call call, Rules rules, BiFunction<Order, Evaluator[], Evaluator> predicate)
      throws SQLException {
    Comparison comparison = rules.compare(call.operands());
    return Call.of(
        rules.truthType(),
        inputs ->
            predicate.apply(comparison.order().load(), call.converted(inputs, comparison.casts())));
  }

  private static Scalar between(Call call, Rules rules) throws SQLException {
    return resolve(
        call,
        rules,
        (order, parts) ->
            (row, context) -> {
              Object value = parts[0].evaluate(row, context);
              if (value == null) {
                return null;
              }
              Object low = parts[1].evaluate(row, context);
              Object high = parts[2].evaluate(row, context);
              if ((low != null && order.compare(value, low) < 0)
                  || (high != null && order.compare(value, high) > 0)) {
                return Logic.FALSE;
              }
              return low == null || high == null ? null : Logic.TRUE;
            });
  }

  private static Scalar in(Call call, Rules rules) throws SQLException {
    Candidates candidates = new Candidates(call, IntStream.range(1, call.size()).toArray(), rules);
    return Call.of(
        rules.truthType(),
        inputs -> {
          Evaluator input = inputs.get(0);
          Candidates.Search search = candidates.compile(inputs);
          return (row, context) -> {
            Object value = input.evaluate(row, context);
            int found = value == null ? Candidates.UNKNOWN : search.find(value, row, context);
            return found == Candidates.UNKNOWN ? null : Logic.of(found >= 0);
          };
        });
  }
}
