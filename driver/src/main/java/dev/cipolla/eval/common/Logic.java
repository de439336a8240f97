package dev.cipolla.eval.common;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Scalar;
import dev.cipolla.sql.Op;
import java.sql.SQLException;
import java.util.List;

/** Three-valued logic. Truth values are {@code Long} 0 and 1, and NULL. */
public final class Logic {
  public static final Long TRUE = 1L;
  public static final Long FALSE = 0L;

  private Logic() {}

  public static Long of(boolean truth) {
    return truth ? TRUE : FALSE;
  }

  public static void addTo(Library<? extends Rules> library) {
    library.add(Op.AND, 2, Library.MANY, (call, rules) -> junction(call, rules, FALSE));
    library.add(Op.OR, 2, Library.MANY, (call, rules) -> junction(call, rules, TRUE));
    library.add(
        Op.NOT,
        1,
        1,
        (call, rules) ->
            call.unary(
                rules.truthType(),
                call.casts(rules::truth).get(0).then((value, context) -> of(FALSE.equals(value)))));
    library.add("IS TRUE", 1, 1, (call, rules) -> is(call, rules, TRUE));
    library.add("IS FALSE", 1, 1, (call, rules) -> is(call, rules, FALSE));
    library.add(Op.IS_NULL, 1, 1, Logic::isNull);
  }

  public static Scalar isNull(Call call, Rules rules) {
    return Call.of(
        rules.truthType(),
        inputs -> {
          Evaluator input = inputs.get(0);
          return (row, context) -> of(input.evaluate(row, context) == null);
        });
  }

  private static Scalar is(Call call, Rules rules, Long wanted) throws SQLException {
    Cast truth = call.casts(rules::truth).get(0);
    return Call.of(
        rules.truthType(),
        inputs -> {
          Evaluator input = truth.after(inputs.get(0));
          return (row, context) -> of(wanted.equals(input.evaluate(row, context)));
        });
  }

  private static Scalar junction(Call call, Rules rules, Long decisive) throws SQLException {
    List<Cast> casts = call.casts(rules::truth);
    Long otherwise = of(decisive.equals(FALSE));
    return Call.of(
        rules.truthType(),
        inputs -> {
          Evaluator[] terms = call.converted(inputs, casts);
          return (row, context) -> {
            boolean unknown = false;
            for (Evaluator term : terms) {
              Object value = term.evaluate(row, context);
              if (decisive.equals(value)) {
                return decisive;
              }
              unknown |= value == null;
            }
            return unknown ? null : otherwise;
          };
        });
  }
}
