package dev.cipolla.plan.split;

import dev.cipolla.onion.Form;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.sql.Op;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tries to leave a whole subquery to the server.
 *
 * @param negated whether to write the opposite of its ANY, as ALL
 */
record ServerSubquery(
    Workspace workspace, Renderer outer, Term.Subquery subquery, boolean negated) {
  @Nullable Remote render() throws SQLException {
    if (workspace.localSubqueries().contains(subquery)) {
      return null;
    }
    ServerStage stage = Splitter.onServer(subquery.relation(), workspace, outer);
    Remote remote = stage == null ? null : render(stage);
    if (remote == null) {
      workspace.localSubqueries().add(subquery);
    } else if (!Objects.requireNonNull(stage).block().isRepeatable()) {
      outer.noteUnrepeatable();
    }
    return remote;
  }

  private @Nullable Remote render(ServerStage stage) throws SQLException {
    Block block = stage.block();
    if (subquery.use() == Term.Use.EXISTS) {
      return Remote.Clear.of("(EXISTS (" + block.select(List.of("1")) + "))");
    }
    if (subquery.use() == Term.Use.VALUE) {
      Remote output = stage.renderer().remote(subquery.outputs().get(0));
      return output == null
          ? null
          : output.optional().through(sql -> "(" + block.select(List.of(sql)) + ")");
    }
    // MySQL has no LIMIT in a subquery under IN.
    ServerStage rows = block.limit == null ? stage : stage.opened();
    return rows == null ? null : any(rows);
  }

  private @Nullable Remote any(ServerStage stage) throws SQLException {
    List<String> left = new ArrayList<>();
    List<String> right = new ArrayList<>();
    for (int i = 0; i < subquery.operands().size(); i++) {
      Comparisons.Pair pair =
          pair(subquery.operands().get(i), subquery.outputs().get(i), stage.renderer());
      if (pair == null) {
        return null;
      }
      left.add(pair.left());
      right.add(pair.right());
    }
    String operator =
        negated
            ? " " + Terms.negated(subquery.comparison()) + " ALL ("
            : subquery.comparison().equals(Op.EQ)
                ? " IN ("
                : " " + subquery.comparison() + " ANY (";
    String operand = left.size() == 1 ? left.get(0) : "(" + String.join(", ", left) + ")";
    return Remote.Clear.of("(" + operand + operator + stage.block().select(right) + "))");
  }

  private Comparisons.@Nullable Pair pair(Term operand, Term output, Renderer inner)
      throws SQLException {
    Comparisons comparisons = outer.comparisons();
    Comparisons.Side left = comparisons.side(operand);
    Comparisons.Side right = inner.comparisons().side(output);
    if (left.remote() instanceof Remote.Encrypted || right.remote() instanceof Remote.Encrypted) {
      boolean ordered = Terms.isOrdering(subquery.comparison());
      List<Form> forms = comparisons.forms(left, right, ordered, true);
      return forms.isEmpty() ? null : comparisons.pair(left, right, forms.get(0), ordered);
    }
    String leftSql =
        left.remote() instanceof Remote.Clear clear ? clear.value().get() : outer.clear(operand);
    String rightSql =
        right.remote() instanceof Remote.Clear clear ? clear.value().get() : inner.clear(output);
    return leftSql == null || rightSql == null ? null : new Comparisons.Pair(leftSql, rightSql);
  }
}
