package dev.cipolla.plan.split;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.plan.Fetch;
import dev.cipolla.plan.RowSource;
import dev.cipolla.plan.Step;
import dev.cipolla.plan.bind.TextSearches;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.value.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A relation split for reading some terms from its rows.
 *
 * @param untyped the outputs whose type only the server knows, with their positions in its result
 */
public record QuerySplit(RowSource rows, Map<Integer, Integer> untyped) {
  /** {@code settle} rounds quotients to the digits that a query shows. */
  public static QuerySplit of(
      Relation relation, List<Term> outputs, Workspace workspace, boolean settle)
      throws SQLException {
    if (settle) {
      TextSearches.requireOwnOrder(relation);
    }
    Notes.Mark start = workspace.notes().mark();
    Splitter splitter = new Splitter(workspace, null, true);
    QuerySplit ordered = split(relation, outputs, splitter, settle);
    Fetch fetch = ordered.rows().fetch();
    if (fetch == null || fetch.reads().size() == 1 || !splitter.sortsOnServer()) {
      return ordered;
    }
    workspace.notes().undo(start);
    return split(relation, outputs, new Splitter(workspace, null, false), settle);
  }

  private static QuerySplit split(
      Relation relation, List<Term> outputs, Splitter splitter, boolean settle)
      throws SQLException {
    TermCompiler compiler = new TermCompiler(splitter);
    Stage stage = splitter.split(relation);
    stage.carryKeys(List.of());
    boolean materialised = relation.isMaterialised(false);
    List<Evaluator> columns = new ArrayList<>();
    Map<Integer, Reads.Place> places = new HashMap<>();
    for (Term output : outputs) {
      compiler.reads().takeUntyped();
      columns.add(
          !settle
              ? compiler.compile(output, stage)
              : materialised && output.type().kind() != Kind.JSON
                  ? compiler.settled(output, output.type(), stage)
                  : compiler.shown(output, stage));
      Reads.Place place = compiler.reads().takeUntyped();
      if (place != null && output.type().kind() == Kind.OPAQUE) {
        places.put(columns.size() - 1, place);
      }
    }
    Step root = new Step.Project(stage.build(compiler), columns);
    Fetch fetch = compiler.reads().finish(root);
    if (compiler.reads().anySorted()) {
      splitter.noteSortOnServer();
    }
    Map<Integer, Integer> untyped = new HashMap<>();
    places.forEach((output, place) -> untyped.put(output, Reads.position(place)));
    return new QuerySplit(new RowSource(fetch, root, splitter.workspace().outerSlots()), untyped);
  }
}
