package dev.cipolla.plan.write;

import dev.cipolla.eval.Scalar;
import dev.cipolla.plan.Write;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The values that the first feed of a row-by-row write leaves in slots, as the columns of a
 * relation with one row, on which later feeds are planned.
 */
final class SlotRow {
  final FeedBuilder first;
  private final Binding binding;
  private final Map<Symbol, Term> columns = new LinkedHashMap<>();

  SlotRow(Workspace workspace, FeedBuilder first) {
    this.binding = workspace.binding();
    this.first = first;
  }

  /** Has the first feed put the term into a new slot. */
  int load(Term term) {
    Term.Parameter slot = binding.slot(term.type(), false);
    first.put(term, slot);
    return slot.index();
  }

  /** The slot's value as a column. */
  Term read(int slot, String name, SqlType type, boolean secret) {
    Symbol symbol = new Symbol(name, type, secret, List.of());
    define(symbol, slot);
    return symbol.ref();
  }

  /** The term's value in the first feed, as a column. */
  Term carry(Term term) {
    return read(load(term), Terms.describe(term), term.type(), binding.secrets().reveals(term));
  }

  /**
   * As an unstable call, it is never taken for a constant that could be computed before the rows.
   */
  private void define(Symbol symbol, int slot) {
    columns.put(
        symbol,
        new Term.Call(
            Term.Call.STORED,
            symbol.toString(),
            List.of(),
            new Scalar(symbol.type(), none -> FeedBuilder.read(slot), false)));
  }

  Relation relation() {
    return new Relation.Project(new Relation.Single(), new LinkedHashMap<>(columns));
  }

  /** A feed on this row and the new values. What else it reads, the first feed is made to load. */
  Write.Feed build(FeedBuilder feed, NewRow row) throws SQLException {
    Set<Symbol> read = new LinkedHashSet<>();
    feed.terms().forEach(term -> read.addAll(Terms.symbols(term)));
    for (Relation layer = row.over(new Relation.Single());
        layer instanceof Relation.Project project;
        layer = project.input()) {
      project
          .definitions()
          .forEach(
              (symbol, term) -> {
                if (read.remove(symbol)) {
                  read.addAll(Terms.symbols(term));
                }
              });
    }
    for (Symbol symbol : read) {
      if (!columns.containsKey(symbol)) {
        define(symbol, load(symbol.ref()));
      }
    }
    return feed.build(row.over(relation()));
  }
}
