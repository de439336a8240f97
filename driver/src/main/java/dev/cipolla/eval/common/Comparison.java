package dev.cipolla.eval.common;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Keys;
import dev.cipolla.eval.Operand;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How some operands are compared.
 *
 * @param casts one for each operand, to the class that the order takes
 * @param order loaded late, because it may need a collation
 */
public record Comparison(List<Cast> casts, Context.Loader<Order> order) {
  public static Comparison of(
      List<Operand> operands, Cast.Reader reader, Context.Loader<Order> order) throws SQLException {
    return new Comparison(new Call("", null, operands).casts(reader), order);
  }

  /** The keys of one operand. */
  public Keys keys(int index) throws SQLException {
    Order loaded = order.load();
    return casts.get(index).then((value, context) -> loaded.key(value)).orNull()::apply;
  }

  /** Operands of which only the type is known, and that they are not constant. */
  public static List<Operand> columns(SqlType... types) {
    return Arrays.stream(types).<Operand>map(type -> new Typed(type, false)).toList();
  }

  /** A column and a constant of unknown value. */
  public static List<Operand> columnAndConstant(SqlType column, SqlType constant) {
    return List.of(new Typed(column, false), new Typed(constant, true));
  }

  private record Typed(SqlType type, boolean isConstant) implements Operand {
    @Override
    public boolean isColumn() {
      return !isConstant;
    }

    @Override
    public @Nullable Value constant() {
      return null;
    }
  }
}
