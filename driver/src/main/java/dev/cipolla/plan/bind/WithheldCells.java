package dev.cipolla.plan.bind;

import dev.cipolla.eval.Scalar;
import dev.cipolla.plan.CorrectedView;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Has the driver fill in the cells of a system view that the server must not see. */
final class WithheldCells {
  private WithheldCells() {}

  static Bound fill(Bound scanned, CorrectedView view) {
    Term number =
        scanned.fields().stream()
            .filter(field -> field.name().equals(view.rowNumber()))
            .findFirst()
            .orElseThrow()
            .term();
    Map<Symbol, Term> definitions = new LinkedHashMap<>();
    List<Field> fields = new ArrayList<>();
    for (Field field : scanned.fields()) {
      Map<Long, String> cells = view.withheld().get(field.name());
      if (cells == null) {
        fields.add(field);
        continue;
      }
      Scalar.Compiler lookUp =
          operands ->
              (row, context) ->
                  operands.get(0).evaluate(row, context) instanceof Long at && cells.containsKey(at)
                      ? cells.get(at)
                      : operands.get(1).evaluate(row, context);
      Term filled =
          new Term.Call(
              Term.Call.STORED,
              field.name(),
              List.of(number, field.term()),
              new Scalar(field.term().type(), lookUp, true));
      Symbol symbol = Symbol.alias(filled, true);
      definitions.put(symbol, filled);
      fields.add(field.with(symbol.ref()));
    }
    return new Bound(new Relation.Project(scanned.relation(), definitions), fields);
  }
}
