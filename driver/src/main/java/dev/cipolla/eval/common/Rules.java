package dev.cipolla.eval.common;

import dev.cipolla.eval.Operand;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.List;

/** What the shared operators need to know of a database. */
public interface Rules {
  /** The type of a predicate. */
  SqlType truthType();

  /** Turns a condition into {@code Long} 0 or 1. */
  Cast truth(SqlType type) throws SQLException;

  /** How these operands are compared with one another. */
  Comparison compare(List<Operand> operands) throws SQLException;

  /** How the first operand of IN or CASE is compared with one of the {@code all} that follow. */
  default Comparison compareInList(Operand first, Operand item, List<Operand> all)
      throws SQLException {
    return compare(List.of(first, item));
  }

  /** The type that can hold the values of all these. */
  SqlType unify(List<SqlType> types) throws SQLException;

  /** As {@link #unify}, for the results of CASE. */
  default SqlType unifyBranches(List<SqlType> types) throws SQLException {
    return unify(types);
  }

  /** As {@link #widen}, for a result of CASE. */
  default Cast branch(SqlType from, SqlType to) throws SQLException {
    return widen(from, to);
  }

  /** Converts to a type that {@link #unify} gave. */
  Cast widen(SqlType from, SqlType to) throws SQLException;
}
