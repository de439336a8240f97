package dev.cipolla.plan.split;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.onion.Form;
import dev.cipolla.plan.Step;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.value.Position;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The start of rows that the server has sorted by the first keys of a sort under a limit. */
final class HeadStage extends Stage {
  private final Stage input;
  private final List<Relation.SortKey> keys;
  private final @Nullable Protected byPrefix;
  private final Relation.Limit limit;
  private final boolean groups;

  /** {@code byPrefix} is the last key's column, if the server knows only the order of its start. */
  HeadStage(
      Stage input,
      List<Relation.SortKey> keys,
      @Nullable Protected byPrefix,
      Relation.Limit limit,
      boolean groups) {
    super(List.of(input));
    this.input = input;
    this.keys = keys;
    this.byPrefix = byPrefix;
    this.limit = limit;
    this.groups = groups;
  }

  @Override
  @Nullable Evaluator provide(Term term, TermCompiler compiler) throws SQLException {
    return input.provide(term, compiler);
  }

  @Override
  Step build(TermCompiler compiler) throws SQLException {
    Workspace workspace = compiler.workspace();
    workspace.notes().step("stop reading after the rows that can still qualify", List.of());
    List<Evaluator> ties = new ArrayList<>();
    for (Relation.SortKey key : keys) {
      if (byPrefix == null || ties.size() < keys.size() - 1) {
        // As a key that is not the last, it is cut where the server cuts it.
        ties.add(compiler.order(List.of(key, key), input).get(0).key());
      } else {
        Protected prefixed = byPrefix;
        ColumnCipher cipher = byPrefix.cipher(workspace);
        Evaluator text = compiler.compile(key.term(), input);
        ties.add(
            (row, context) -> {
              Object value = text.evaluate(row, context);
              return value == null
                  ? null
                  : cipher.token(Form.OPE, prefixed.atCipher(new Position.At(value), context));
            });
      }
    }
    return new Step.Head(input.build(compiler), LimitStage.slice(limit, workspace), ties, groups);
  }
}
