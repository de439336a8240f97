package dev.cipolla.plan.split;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.plan.Schemas;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.sql.Op;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Narrows a read by a subquery that the driver has to finish, through a copy of it with only the
 * conditions that the server can apply.
 */
record SemiJoins(Workspace workspace, Renderer outer) {
  /** Each level of nested subqueries repeats those below it. */
  private static final int LONGEST = 4000;

  /** A condition that holds wherever the term does: EXISTS, IN, or = with a subquery. */
  @Nullable String candidates(Term term) throws SQLException {
    if (term instanceof Term.Subquery subquery) {
      return subquery.use() == Term.Use.VALUE || !subquery.comparison().equals(Op.EQ)
          ? null
          : render(subquery, subquery.operands());
    }
    for (int i = 0; i < 2 && term.is(Op.EQ); i++) {
      if (term.operands().get(i) instanceof Term.Subquery value
          && value.use() == Term.Use.VALUE
          && value.outer().isEmpty()) {
        return render(value, List.of(term.operands().get(1 - i)));
      }
    }
    return null;
  }

  private @Nullable String render(Term.Subquery subquery, List<Term> operands) throws SQLException {
    Schemas schemas = workspace.binding().schemas();
    ServerStage rows =
        workspace.queries().has(QueryTrait.NARROWS_BY_SUBQUERY) && schemas.readsTablesTwice()
            ? Splitter.candidates(subquery.relation(), workspace, outer)
            : null;
    if (rows == null
        || !rows.block().isOpen()
        || !rows.block().selective
        || !rows.block().isRepeatable()) {
      return null;
    }
    Block block = rows.block();
    // A locking read sees rows that are added meanwhile, unless it locks the gaps too.
    if (block.lock != null && (block.lock.endsWith("SKIP LOCKED") || schemas.locksMatchesOnly())) {
      return null;
    }
    String sql =
        subquery.use() == Term.Use.EXISTS
            ? "EXISTS (" + block.select(List.of("1")) + ")"
            : among(operands, subquery.outputs(), rows);
    if (sql != null && subquery.use() == Term.Use.VALUE) {
      // A second row is an error, for which some row must reach the driver.
      sql += " OR (" + block.select(List.of("COUNT(*)")) + ") > 1";
    }
    return sql == null || sql.length() > LONGEST ? null : "(" + sql + ")";
  }

  private @Nullable String among(List<Term> operands, List<Term> outputs, ServerStage rows)
      throws SQLException {
    for (int i = 0; i < operands.size(); i++) {
      Term own = Terms.unconverted(outer.expand(operands.get(i)));
      Term other = Terms.unconverted(rows.renderer().expand(outputs.get(i)));
      Comparisons.Pair pair =
          own instanceof Term.Ref
                  && other instanceof Term.Ref
                  && CarriedKeys.compareAlike(own.type(), other.type())
              ? CarriedKeys.pair(own, outer, other, rows.renderer())
              : null;
      if (pair != null) {
        return pair.left() + " IN (" + rows.block().select(List.of(pair.right())) + ")";
      }
    }
    return null;
  }
}
