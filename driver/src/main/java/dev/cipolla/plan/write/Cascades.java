package dev.cipolla.plan.write;

import dev.cipolla.error.Errors;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Op;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * MySQL may delete a row while it is still reading the other tables. The foreign keys' actions then
 * change rows that it has yet to read, and its plan decides which. That is harmless only where each
 * child row is read for its own parent alone.
 */
final class Cascades {
  private final Binding binding;
  private final Set<List<Symbol>> equal = new HashSet<>();
  private final List<Relation.Scan> read = new ArrayList<>();

  private Cascades(Binding binding) {
    this.binding = binding;
  }

  /** Refuses a DELETE from {@code targets} whose {@code rows} its own cascades can change. */
  static void check(Relation rows, List<Relation.Scan> targets, Binding binding)
      throws SQLException {
    if (binding.scans().size() == targets.size()) {
      return;
    }
    Cascades cascades = new Cascades(binding);
    cascades.visit(rows);
    for (Relation.Scan target : targets) {
      // The server reads first and deletes afterwards if it reads the table twice.
      if (binding.scans().stream()
              .filter(scan -> binding.sameTable(scan.table().name(), target.table().name()))
              .count()
          == 1) {
        cascades.check(target);
      }
    }
  }

  private void check(Relation.Scan target) throws SQLException {
    List<String> emptied = losingRows(target.table().name());
    for (Relation.Scan scan : read) {
      if (scan != target
          && changes(scan.table(), emptied)
          && !descends(scan, target, read.size())) {
        throw Errors.refusal(
            "a DELETE from "
                + target.table().name()
                + " that reads "
                + scan.table().name()
                + ", which its foreign keys change meanwhile, where the database's answer depends on its plan",
            "SELECT the keys first, and delete by them.");
      }
    }
  }

  private List<String> losingRows(String first) {
    List<String> names = new ArrayList<>(List.of(first));
    for (int known = 0; known < names.size(); ) {
      known = names.size();
      for (Table table : binding.schemas().catalog().tables()) {
        if (!names.contains(table.name())
            && table.foreignKeys().stream()
                .anyMatch(key -> key.onDelete().equals("CASCADE") && refers(key, names))) {
          names.add(table.name());
        }
      }
    }
    return names;
  }

  private boolean changes(Table table, List<String> emptied) {
    return table.foreignKeys().stream()
        .anyMatch(
            key ->
                (key.onDelete().equals("CASCADE") || key.onDelete().startsWith("SET"))
                    && refers(key, emptied));
  }

  private boolean refers(Table.ForeignKey key, List<String> parents) {
    return parents.stream().anyMatch(name -> binding.sameTable(key.parent(), name));
  }

  /** Whether at most so many joins along foreign keys lead from the child up to the target. */
  private boolean descends(Relation.Scan child, Relation.Scan target, int steps) {
    return child == target
        || (steps > 0
            && read.stream()
                .anyMatch(
                    parent ->
                        parent != child
                            && isJoinedByKey(child, parent)
                            && descends(parent, target, steps - 1)));
  }

  private boolean isJoinedByKey(Relation.Scan child, Relation.Scan parent) {
    return child.table().foreignKeys().stream()
        .filter(key -> binding.sameTable(key.parent(), parent.table().name()))
        .anyMatch(
            key ->
                IntStream.range(0, key.columns().size())
                    .allMatch(
                        i ->
                            equal.contains(
                                List.of(
                                    symbol(child, key.columns().get(i)),
                                    symbol(parent, key.parentColumns().get(i))))));
  }

  private static Symbol symbol(Relation.Scan scan, String column) {
    return scan.symbol(scan.table().column(column).orElseThrow());
  }

  /** Leaves out what the server has to read whole before it gives a first row. */
  private void visit(Relation rows) {
    if (rows instanceof Relation.Scan scan) {
      read.add(scan);
    } else if (rows instanceof Relation.Filter filter) {
      visit(filter.input());
      visit(filter.conditions());
    } else if (rows instanceof Relation.Project project) {
      visit(project.input());
    } else if (rows instanceof Relation.Join join) {
      visit(join.left());
      visit(join.right());
      visit(join.conditions());
    }
  }

  private void visit(List<Term> conditions) {
    for (Term condition : conditions) {
      if (condition.is(Op.EQ)) {
        equate(condition.operands().get(0), condition.operands().get(1));
      }
      visitSubqueries(condition);
    }
  }

  private void visitSubqueries(Term term) {
    term.operands().forEach(this::visitSubqueries);
    if (!(term instanceof Term.Subquery subquery) || Terms.symbols(subquery).isEmpty()) {
      return;
    }
    for (int i = 0; i < subquery.operands().size() && subquery.comparison().equals(Op.EQ); i++) {
      equate(subquery.operands().get(i), subquery.outputs().get(i));
    }
    visit(beforeGrouping(subquery.relation()));
  }

  /** A subquery may run again for each row, however it groups or limits its own. */
  private static Relation beforeGrouping(Relation rows) {
    if (rows instanceof Relation.Project project) {
      return beforeGrouping(project.input());
    } else if (rows instanceof Relation.Aggregate aggregate) {
      return beforeGrouping(aggregate.input());
    } else if (rows instanceof Relation.Limit limit) {
      return beforeGrouping(limit.input());
    }
    return rows instanceof Relation.Sort sort ? beforeGrouping(sort.input()) : rows;
  }

  private void equate(Term left, Term right) {
    if (left instanceof Term.Ref one && right instanceof Term.Ref other) {
      equal.add(List.of(origin(one.symbol()), origin(other.symbol())));
      equal.add(List.of(origin(other.symbol()), origin(one.symbol())));
    }
  }

  private static Symbol origin(Symbol symbol) {
    return symbol.isColumn()
            && !symbol.sources().isEmpty()
            && symbol.sources().get(0) instanceof Term.Ref ref
        ? origin(ref.symbol())
        : symbol;
  }
}
