package dev.cipolla.eval.common;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Operand;
import dev.cipolla.eval.Scalar;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A function or operator that is being resolved. */
public record Call(String name, @Nullable String option, List<Operand> operands) {
  public int size() {
    return operands.size();
  }

  public SqlType type(int index) {
    return operands.get(index).type();
  }

  public List<SqlType> types() {
    return operands.stream().map(Operand::type).toList();
  }

  public String requiredOption() throws SQLException {
    if (option == null) {
      throw Unknown.operands();
    }
    return option;
  }

  /** The value of a literal or parameter, to which the plan is then tied; else null. */
  public @Nullable Object constant(int index) {
    Value value = operands.get(index).constant();
    return value == null ? null : value.content();
  }

  /** A function that gives NULL for NULL. The last reader serves all further arguments. */
  public Scalar strict(SqlType type, Arguments.Body body, Cast.Reader... readers)
      throws SQLException {
    return strictOnceLoaded(type, () -> body, readers);
  }

  /** As {@link #strict}, for a body that needs a collation. */
  public Scalar strictOnceLoaded(
      SqlType type, Context.Loader<Arguments.Body> loader, Cast.Reader... readers)
      throws SQLException {
    List<Cast> casts = casts(readers);
    return of(
        type,
        inputs -> {
          Evaluator[] arguments = converted(inputs, casts);
          Arguments.Body body = loader.load();
          return (row, context) -> {
            Object[] values = new Object[arguments.length];
            for (int i = 0; i < values.length; i++) {
              Object value = arguments[i].evaluate(row, context);
              if (value == null) {
                return null;
              }
              values[i] = value;
            }
            return body.apply(new Arguments(values, context));
          };
        });
  }

  /** An operator that evaluates both sides, and gives NULL if either is. */
  public Scalar binary(SqlType type, Cast.Reader reader, Operator operator) throws SQLException {
    List<Cast> casts = casts(reader);
    return of(
        type,
        inputs -> {
          Evaluator[] sides = converted(inputs, casts);
          Evaluator left = sides[0];
          Evaluator right = sides[1];
          return (row, context) -> {
            Object a = left.evaluate(row, context);
            Object b = right.evaluate(row, context);
            return a == null || b == null ? null : operator.apply(a, b, context);
          };
        });
  }

  /** A function of the first argument alone. */
  public Scalar unary(SqlType type, Cast cast) {
    return of(type, inputs -> cast.after(inputs.get(0)));
  }

  public static Scalar of(SqlType type, Scalar.Compiler compiler) {
    return new Scalar(type, compiler, true);
  }

  public List<Cast> casts(Cast.Reader... readers) throws SQLException {
    List<Cast> casts = new ArrayList<>();
    for (int i = 0; i < size(); i++) {
      casts.add(
          type(i).kind() == Kind.NULL
              ? Cast.SAME
              : readers[Math.min(i, readers.length - 1)].from(type(i)));
    }
    return casts;
  }

  public Evaluator[] converted(List<Evaluator> inputs, List<Cast> casts) {
    Evaluator[] converted = new Evaluator[inputs.size()];
    for (int i = 0; i < converted.length; i++) {
      converted[i] = converted(inputs, i, casts.get(i));
    }
    return converted;
  }

  /** An argument after a cast. Constant text is parsed once for each run. */
  public Evaluator converted(List<Evaluator> inputs, int index, Cast cast) {
    Evaluator evaluator = cast.after(inputs.get(index));
    if (cast == Cast.SAME || !operands.get(index).isConstant() || !type(index).kind().isText()) {
      return evaluator;
    }
    return (row, context) ->
        context
            .memo(evaluator, () -> Optional.ofNullable(evaluator.evaluate(row, context)))
            .orElse(null);
  }

  /** See {@link #binary}. */
  @FunctionalInterface
  public interface Operator {
    @Nullable Object apply(Object left, Object right, Context context) throws SQLException;
  }
}
