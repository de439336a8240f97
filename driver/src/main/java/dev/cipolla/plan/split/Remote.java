package dev.cipolla.plan.split;

import dev.cipolla.onion.Form;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A value as the server has it. Its SQL is made on demand, because asking for it adds a column to
 * any derived table that it comes through.
 */
sealed interface Remote {
  /** The SQL of what the driver reads to get the value. */
  Supplier<String> value();

  /** The same value seen through an aggregate, a derived table or a subquery. */
  Remote through(UnaryOperator<String> wrapper);

  /** The same value where it may be NULL for want of a row, as beside an outer join. */
  default Remote optional() {
    return this;
  }

  record Clear(Supplier<String> value) implements Remote {
    static Clear of(String sql) {
      return new Clear(() -> sql);
    }

    @Override
    public Remote through(UnaryOperator<String> wrapper) {
      return new Clear(() -> wrapper.apply(value.get()));
    }
  }

  /**
   * {@code forms} are those that the server can use, each of which {@code cells} gives.
   *
   * @param neverNull whether it is a NOT NULL column of a stored row, so that a NULL is a forgery
   */
  record Encrypted(
      Protected source,
      Supplier<String> value,
      Set<Form> forms,
      Function<Form, String> cells,
      boolean neverNull)
      implements Remote {

    @Override
    public Encrypted optional() {
      return new Encrypted(source, value, forms, cells, false);
    }

    boolean has(Form form) {
      return forms.contains(form);
    }

    String cell(Form form) {
      return cells.apply(form);
    }

    @Override
    public Encrypted through(UnaryOperator<String> wrapper) {
      return new Encrypted(
          source,
          () -> wrapper.apply(value.get()),
          forms,
          form -> wrapper.apply(cell(form)),
          neverNull);
    }
  }

  /** A Paillier sum, which the server can do nothing more with. */
  record Sum(Protected source, Supplier<String> value) implements Remote {
    @Override
    public Remote through(UnaryOperator<String> wrapper) {
      return new Sum(source, () -> wrapper.apply(value.get()));
    }
  }
}
