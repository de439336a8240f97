package dev.cipolla.plan.write;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.plan.Write;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.bind.FromBinder;
import dev.cipolla.plan.bind.QueryBinder;
import dev.cipolla.plan.bind.Scope;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.View;
import dev.cipolla.sql.From;
import dev.cipolla.sql.Op;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The conditions that a row must meet when it is written through a view WITH CHECK OPTION. The view
 * is bound a second time, and the columns of that copy's table are defined as the new row's.
 */
final class ViewCheck {
  private final Binding binding;
  private final Relation.Scan target;
  private final Write.Violation violation;
  private final List<Term> conditions = new ArrayList<>();

  /** What the views compute, from the outermost down. */
  private final List<Map<Symbol, Term>> projections = new ArrayList<>();

  /** For each column of the copy, the statement's own. */
  private final Map<Symbol, Symbol> originals = new LinkedHashMap<>();

  private ViewCheck(Binding binding, Relation.Scan target, String view) throws SQLException {
    this.binding = binding;
    this.target = target;
    this.violation =
        new Write.Violation(
            Fault.CHECK_OPTION,
            "CHECK OPTION failed '" + binding.schemas().database() + "." + view + "'");
  }

  /** Null unless the statement reaches the target through a view with such conditions. */
  static @Nullable ViewCheck of(Relation.Scan target, FromBinder from, Workspace workspace)
      throws SQLException {
    Binding binding = workspace.binding();
    for (From.Named named : from.named()) {
      Relation rows = from.writable(named.exposedName());
      if (rows != null && Target.scans(rows).contains(target) && hasOption(rows, binding)) {
        String lock = Targets.readLock(workspace);
        Relation copy =
            new FromBinder(
                    new QueryBinder(binding).locking(lock), Scope.empty(binding), table -> lock)
                .bind(named)
                .relation();
        ViewCheck check = new ViewCheck(binding, target, named.name());
        check.collect(copy, rows, false, false);
        return check.conditions.isEmpty() ? null : check;
      }
    }
    return null;
  }

  private static boolean hasOption(Relation rows, Binding binding) {
    return binding.viewsOf(rows).stream().anyMatch(view -> view.check() != View.CheckOption.NONE)
        || Target.inputs(rows).stream().anyMatch(input -> hasOption(input, binding));
  }

  private void collect(Relation copy, Relation original, boolean outerChecks, boolean outerCascades)
      throws SQLException {
    boolean checks = outerChecks;
    boolean cascades = outerCascades;
    for (View view : binding.viewsOf(copy)) {
      checks = cascades || view.check() != View.CheckOption.NONE;
      cascades |= view.check() == View.CheckOption.CASCADED;
    }
    if (copy instanceof Relation.Scan scan) {
      for (int i = 0; i < scan.columns().size(); i++) {
        originals.put(scan.columns().get(i), ((Relation.Scan) original).columns().get(i));
      }
    } else if (copy instanceof Relation.Project project) {
      projections.add(project.definitions());
    } else if (copy instanceof Relation.Filter filter) {
      conditions.addAll(checks ? filter.conditions() : List.of());
    } else if (copy instanceof Relation.Join join && !join.outer()) {
      conditions.addAll(checks ? join.conditions() : List.of());
    } else if (!(copy instanceof Relation.Sort)) {
      throw Errors.refusal(
          "a write to "
              + target.table().name()
              + " through a view WITH CHECK OPTION that has an outer join or a grouping",
          "Write to the table.");
    }
    List<Relation> inputs = Target.inputs(copy);
    for (int i = 0; i < inputs.size(); i++) {
      collect(inputs.get(i), Target.inputs(original).get(i), checks, cascades);
    }
  }

  /** All that the conditions read, also through what the views compute. */
  private Set<Symbol> needed() {
    Set<Symbol> needed = new HashSet<>();
    conditions.forEach(condition -> needed.addAll(Terms.symbols(condition)));
    for (Map<Symbol, Term> projection : projections) {
      projection.forEach(
          (symbol, term) ->
              needed.addAll(needed.contains(symbol) ? Terms.symbols(term) : Set.of()));
    }
    return needed;
  }

  /** The target's columns that the conditions read. */
  List<Column> columns() {
    Set<Symbol> needed = needed();
    needed.addAll(
        originals.keySet().stream().filter(needed::contains).map(originals::get).toList());
    return target.table().columns().stream()
        .filter(column -> needed.contains(target.symbol(column)))
        .toList();
  }

  /** The definitions on which {@link #violated} rests, given the new row's values. */
  List<Map<Symbol, Term>> layers(Function<Column, Term> values) {
    Set<Symbol> needed = needed();
    Map<Symbol, Term> row = new LinkedHashMap<>();
    originals.forEach(
        (copy, original) -> {
          int position = target.columns().indexOf(original);
          if (needed.contains(copy)) {
            row.put(
                copy,
                position < 0
                    ? original.ref()
                    : values.apply(target.table().columns().get(position)));
          }
        });
    List<Map<Symbol, Term>> layers = new ArrayList<>();
    for (Map<Symbol, Term> projection : projections) {
      layers.add(0, new LinkedHashMap<>(projection));
      layers.get(0).keySet().retainAll(needed);
    }
    layers.add(0, row);
    layers.removeIf(Map::isEmpty);
    return layers;
  }

  Write.Violation violation() {
    return violation;
  }

  /** Unlike a CHECK, it is violated by NULL too. */
  Term violated() throws SQLException {
    return binding.call(Op.NOT, binding.call("IS TRUE", binding.connect(Op.AND, conditions)));
  }
}
