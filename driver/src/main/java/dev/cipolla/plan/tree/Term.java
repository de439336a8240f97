package dev.cipolla.plan.tree;

import dev.cipolla.eval.Scalar;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A typed expression. Equal terms have equal values. */
public sealed interface Term {
  SqlType type();

  default List<Term> operands() {
    return List.of();
  }

  default boolean is(String callName) {
    return this instanceof Call call && call.name().equals(callName);
  }

  record Ref(Symbol symbol) implements Term {
    @Override
    public SqlType type() {
      return symbol.type();
    }
  }

  record Constant(Value value) implements Term {
    @Override
    public SqlType type() {
      return value.type();
    }
  }

  record Parameter(int index, SqlType type) implements Term {}

  /** A function or operator; {@code scalar} is null if the driver does not know it. */
  record Call(String name, @Nullable String option, List<Term> operands, @Nullable Scalar scalar)
      implements Term {
    /** What only the server knows, such as a variable; the option is its text. */
    public static final String VERBATIM = "@";

    /** Its operand as the column named by the option would store it. The server never sees this. */
    public static final String STORED = "stored";

    /** The stored function that the option names. Only the driver can run it. */
    public static final String ROUTINE = "stored function";

    /** Its operand, as an argument of a stored function whose result is not computed from it. */
    public static final String APART = "apart";

    /** Its operand as a temporary table would keep it. */
    public static final String RETYPED = "retyped";

    /** Its operand, which the driver checks before it compares with it. */
    public static final String CHECKED = "checked";

    /** Its second operand, or NULL where the first is: a value on the outer side of a join. */
    public static final String IF_PRESENT = "if present";

    @Override
    public SqlType type() {
      return scalar == null ? SqlType.OPAQUE : scalar.type();
    }

    public boolean isComputable() {
      return scalar != null
          && scalar.compiler() != null
          && !(scalar.compiler() instanceof Scalar.Fallback);
    }

    public Call with(List<Term> newOperands) {
      return new Call(name, option, newOperands, scalar);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Call that
          && name.equals(that.name)
          && Objects.equals(option, that.option)
          && operands.equals(that.operands)
          && (this == that || scalar == null || scalar.stable());
    }

    @Override
    public int hashCode() {
      return name.hashCode() * 31 + operands.hashCode();
    }
  }

  /**
   * A query as a value, under EXISTS, or compared with {@code operands} by ANY.
   *
   * @param comparison the operator before ANY
   * @param outer the columns of enclosing queries that it reads
   */
  record Subquery(
      Use use,
      String comparison,
      List<Term> operands,
      Relation relation,
      List<Term> outputs,
      Set<Symbol> outer,
      SqlType type)
      implements Term {
    @Override
    public boolean equals(@Nullable Object other) {
      return this == other;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(this);
    }
  }

  enum Use {
    VALUE,
    EXISTS,
    ANY
  }
}
