package dev.cipolla.plan.split;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.value.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values that a stage takes along from its input for the stages above it. */
final class Carried {
  private final List<Evaluator> evaluators = new ArrayList<>();
  private final Map<Term, Evaluator> known = new HashMap<>();
  private final int first;
  private final int stride;

  /** The values are at {@code first}, {@code first + stride} and so on in the stage's rows. */
  Carried(int first, int stride) {
    this.first = first;
    this.stride = stride;
  }

  static Evaluator at(int index) {
    return (row, context) -> row.get(index);
  }

  /** As {@link Stage#provide}, for a term that the input may cover. */
  @Nullable Evaluator from(Stage input, Term term, TermCompiler compiler) throws SQLException {
    // An untyped value is fetched for each use, which is how the plan learns its place in the
    // result.
    Evaluator carried = term.type().kind() == Kind.OPAQUE ? null : known.get(term);
    if (carried == null) {
      Evaluator source = input.covers(term) ? input.provide(term, compiler) : null;
      carried = source == null ? null : remember(term, source);
    }
    return carried;
  }

  @Nullable Evaluator known(Term term) {
    return known.get(term);
  }

  Evaluator remember(Term term, Evaluator source) {
    Evaluator carried = add(source);
    known.put(term, carried);
    return carried;
  }

  Evaluator add(Evaluator source) {
    evaluators.add(source);
    return at(first + stride * (evaluators.size() - 1));
  }

  List<Evaluator> evaluators() {
    return List.copyOf(evaluators);
  }
}
