package dev.cipolla.plan.bind;

import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * In some databases IS NULL, as a filter, also finds the zero date in a DATE or DATETIME column
 * that is NOT NULL. This writes that out, since the server would not see it in the rewritten SQL.
 *
 * @param anywhere whether that holds under OR and through derived tables too
 */
record ZeroDateTests(Binding binding, TermBinder terms, boolean anywhere) {
  Expr spelledOut(Expr condition) throws SQLException {
    if (!(condition instanceof Expr.Call call)) {
      return condition;
    } else if (call.name().equals(Op.AND) || (anywhere && call.name().equals(Op.OR))) {
      List<Expr> parts = new ArrayList<>();
      for (Expr part : call.arguments()) {
        parts.add(spelledOut(part));
      }
      return new Expr.Call(call.name(), null, parts);
    }
    boolean findsZero =
        (call.name().equals(Op.IS_NULL) || call.name().equals("ISNULL"))
            && call.arguments().size() == 1
            && call.arguments().get(0) instanceof Expr.Name name
            && isDateWithoutNulls(terms.field(name));
    return findsZero
        ? Expr.Call.of(
            Op.OR,
            call,
            Expr.Call.of(Op.EQ, call.arguments().get(0), new Expr.Literal(Value.of(0))))
        : call;
  }

  private boolean isDateWithoutNulls(Field field) {
    Term term = field.term();
    while (term instanceof Term.Ref ref
        && ref.symbol().isColumn()
        && ref.symbol().sources().size() == 1) {
      term = ref.symbol().sources().get(0);
    }
    if (!(term instanceof Term.Ref ref)
        || (ref.type().kind() != Kind.DATE && ref.type().kind() != Kind.DATETIME)) {
      return false;
    }
    for (Relation.Scan scan : binding.scans()) {
      int index = scan.columns().indexOf(ref.symbol());
      if (index >= 0) {
        boolean own = field.origin() != null && field.origin().table().equals(scan.table().name());
        return (anywhere || own) && !scan.table().columns().get(index).nullable();
      }
    }
    return false;
  }
}
