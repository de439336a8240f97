package dev.cipolla.plan.write;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.plan.Run;
import dev.cipolla.plan.Write;
import dev.cipolla.plan.split.QuerySplit;
import dev.cipolla.plan.split.RowLockPlanner;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects the values that a write needs from each of its rows. */
final class FeedBuilder {
  private final Workspace workspace;
  private final Map<Term, Term.Parameter> slots = new LinkedHashMap<>();
  private final List<Term> outputs = new ArrayList<>();
  private final List<Integer> positions = new ArrayList<>();

  FeedBuilder(Workspace workspace) {
    this.workspace = workspace;
  }

  static Evaluator read(int slot) {
    return (row, context) -> Run.of(context).parameter(slot);
  }

  int slot(Term term) {
    Term.Parameter slot = slots.get(term);
    if (slot == null) {
      slot = workspace.binding().slot(term.type(), false);
      put(term, slot);
    }
    return slot.index();
  }

  void put(Term term, Term.Parameter slot) {
    slots.put(term, slot);
    outputs.add(term);
    positions.add(slot.index());
  }

  /** The terms that have slots so far. */
  List<Term> terms() {
    return List.copyOf(outputs);
  }

  /** A placeholder for a term that the driver computes and the server may see. */
  String shown(Term term) {
    return workspace.parts().shown(term, read(slot(term)));
  }

  Write.Feed build(Relation relation) throws SQLException {
    QuerySplit split = QuerySplit.of(relation, outputs, workspace, false);
    return new Write.Feed(
        split.rows(),
        RowLockPlanner.plan(relation, outputs, split, workspace, false),
        List.copyOf(positions));
  }
}
