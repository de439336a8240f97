package dev.cipolla.plan.split;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.error.Errors;
import dev.cipolla.plan.RowLocks;
import dev.cipolla.plan.Step;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans how a locking read that the driver filters or cuts short can lock no more than it must. */
public final class RowLockPlanner {
  private static final int KEYS_PER_ROUND = 100;

  private final Workspace workspace;
  private final List<Relation.Scan> keyed = new ArrayList<>();
  private final List<Relation.Scan> optional = new ArrayList<>();
  private final List<Term> order = new ArrayList<>();
  private Relation.@Nullable Limit limit;

  private RowLockPlanner(Workspace workspace) {
    this.workspace = workspace;
  }

  /** Null if the read takes no locks, or if its {@code split} takes the right ones. */
  public static @Nullable RowLocks plan(
      Relation relation, List<Term> outputs, QuerySplit split, Workspace workspace, boolean settle)
      throws SQLException {
    if (!workspace.queries().has(QueryTrait.LOCKS_BY_KEY)) {
      return null;
    }
    RowLocks locks = locks(relation, outputs, split, workspace, settle);
    if (workspace.dropsSkipLockedRows() && (locks == null || locks.byKey() == null)) {
      // Other workers would pass over those rows, and take the queue for empty.
      throw Errors.refusal(
          "SKIP LOCKED in this form on rows that it filters or sorts itself, which would lock more rows than match",
          "Select the rows' keys in a query of their own, with no subquery, UNION or grouping, or give the column an onion.");
    }
    return locks;
  }

  private static @Nullable RowLocks locks(
      Relation relation, List<Term> outputs, QuerySplit split, Workspace workspace, boolean settle)
      throws SQLException {
    if (workspace.binding().scans().stream().allMatch(scan -> scan.lock() == null)
        || !dropsRows(split.rows().root())) {
      return null;
    }
    RowLockPlanner planner = new RowLockPlanner(workspace);
    Relation ungrouped = ungrouped(relation);
    if (!planner.collect(ungrouped == null ? relation : ungrouped, true, planner.keyed)) {
      return null;
    }
    List<String> locks =
        planner.keyed.stream().map(Relation.Scan::lock).filter(Objects::nonNull).toList();
    if (locks.isEmpty()) {
      return null;
    }
    boolean skips = locks.stream().allMatch(lock -> lock.endsWith("SKIP LOCKED"));
    boolean newest = workspace.binding().schemas().locksMatchesOnly();
    boolean possible =
        (skips || newest)
            && split.untyped().isEmpty()
            && planner.keyed.stream().noneMatch(scan -> scan.rowKey().isEmpty())
            && planner.order.stream().noneMatch(planner::readsOptionalRow);
    Notes notes = workspace.notes();
    if (ungrouped == null) {
      return new RowLocks(
          possible
              ? notes.quietly(() -> planner.byKey(relation, outputs, settle, skips, !newest))
              : null,
          null);
    }
    return !possible || skips
        ? null
        : notes.quietly(
            () ->
                new RowLocks(
                    planner.byKey(ungrouped, List.of(), settle, false, false),
                    QuerySplit.of(
                            rewrite(relation, Keep.ALL, RowLockPlanner::unlocked),
                            outputs,
                            workspace,
                            settle)
                        .rows()));
  }

  /** The rows below the lowest grouping or window, or null if there is none. */
  private static @Nullable Relation ungrouped(Relation relation) {
    Relation input = input(relation);
    Relation lower = input == null ? null : ungrouped(input);
    return lower == null
            && (relation instanceof Relation.Aggregate || relation instanceof Relation.Window)
        ? input
        : lower;
  }

  private static @Nullable Relation input(Relation relation) {
    if (relation instanceof Relation.Project project) {
      return project.input();
    } else if (relation instanceof Relation.Filter filter) {
      return filter.input();
    } else if (relation instanceof Relation.Sort sort) {
      return sort.input();
    } else if (relation instanceof Relation.Limit cut) {
      return cut.input();
    } else if (relation instanceof Relation.Window window) {
      return window.input();
    }
    return relation instanceof Relation.Aggregate aggregate ? aggregate.input() : null;
  }

  private static Relation unlocked(Relation.Scan scan) {
    return new Relation.Scan(scan.database(), scan.table(), scan.columns(), scan.rowKey(), null);
  }

  private static boolean dropsRows(Step step) {
    if (step instanceof Step.Project project) {
      return dropsRows(project.input());
    } else if (step instanceof Step.Sort sort) {
      return dropsRows(sort.input());
    } else if (step instanceof Step.Aggregate aggregate) {
      return dropsRows(aggregate.input());
    } else if (step instanceof Step.Window window) {
      return dropsRows(window.input());
    }
    return step instanceof Step.Filter || step instanceof Step.Limit || step instanceof Step.Join;
  }

  /** False unless each row is made of table rows, and its being there depends on those alone. */
  private boolean collect(Relation relation, boolean outermost, List<Relation.Scan> scans) {
    if (relation instanceof Relation.Scan scan) {
      return scans.add(scan);
    } else if (relation instanceof Relation.Project project) {
      return collect(project.input(), outermost, scans);
    } else if (relation instanceof Relation.Filter filter) {
      return filter.conditions().stream().noneMatch(Terms::isUnstable)
          && collect(filter.input(), false, scans);
    } else if (relation instanceof Relation.Sort sort) {
      sort.keys().forEach(key -> order.add(key.term()));
      return collect(sort.input(), false, scans);
    } else if (relation instanceof Relation.Limit cut && outermost) {
      limit = cut;
      return collect(cut.input(), false, scans);
    }
    return relation instanceof Relation.Join join
        && join.lateral().isEmpty()
        && collect(join.left(), false, scans)
        && collect(join.right(), false, join.outer() ? optional : scans);
  }

  private boolean readsOptionalRow(Term term) {
    return Terms.symbols(term).stream()
        .anyMatch(
            symbol ->
                optional.stream().anyMatch(scan -> scan.columns().contains(symbol))
                    || symbol.sources().stream().anyMatch(this::readsOptionalRow));
  }

  private static boolean isStable(Term term) {
    return !Terms.isUnstable(term)
        && term.type().kind() != Kind.OPAQUE
        && Terms.symbols(term).stream()
            .flatMap(symbol -> symbol.sources().stream())
            .allMatch(RowLockPlanner::isStable);
  }

  private RowLocks.ByKey byKey(
      Relation relation,
      List<Term> outputs,
      boolean settle,
      boolean skips,
      boolean needsNewSnapshot)
      throws SQLException {
    List<Term> identifying = new ArrayList<>();
    List<List<Integer>> slots = new ArrayList<>();
    Map<Relation.Scan, Relation> narrowed = new IdentityHashMap<>();
    for (Relation.Scan scan : keyed) {
      identifying.addAll(scan.rowKey().keySet().stream().map(Symbol::ref).toList());
      narrowed.put(scan, new Relation.Filter(scan, List.of(hasOneOfTheKeys(scan, slots))));
    }
    order.stream().filter(RowLockPlanner::isStable).forEach(identifying::add);
    Relation unlocked = rewrite(relation, Keep.ORDER, RowLockPlanner::unlocked);
    Relation locked = rewrite(relation, Keep.ROWS, scan -> narrowed.getOrDefault(scan, scan));
    return new RowLocks.ByKey(
        QuerySplit.of(unlocked, identifying, workspace, settle).rows(),
        QuerySplit.of(
                locked,
                Stream.concat(outputs.stream(), identifying.stream()).toList(),
                workspace,
                settle)
            .rows(),
        slots,
        identifying.size(),
        limit == null ? new Step.Slice(null, null) : LimitStage.slice(limit, workspace),
        !optional.isEmpty(),
        skips,
        needsNewSnapshot);
  }

  private Term hasOneOfTheKeys(Relation.Scan scan, List<List<Integer>> slots) throws SQLException {
    Binding binding = workspace.binding();
    List<List<Term>> equalities =
        Stream.<List<Term>>generate(ArrayList::new).limit(KEYS_PER_ROUND).toList();
    for (Symbol key : scan.rowKey().keySet()) {
      List<Integer> own = new ArrayList<>();
      for (List<Term> candidate : equalities) {
        Term.Parameter slot = binding.slot(key.type(), false);
        own.add(slot.index());
        candidate.add(binding.call(Op.EQ, key.ref(), slot));
      }
      slots.add(own);
    }
    List<Term> candidates = new ArrayList<>();
    for (List<Term> candidate : equalities) {
      candidates.add(binding.connect(Op.AND, candidate));
    }
    return binding.connect(Op.OR, candidates);
  }

  /** What a rewritten relation keeps: its rows, also their order, or also its limit. */
  private enum Keep {
    ROWS,
    ORDER,
    ALL
  }

  /** The relation with other tables. */
  private static Relation rewrite(
      Relation relation, Keep keep, Function<Relation.Scan, Relation> table) {
    Relation below = input(relation);
    if (below == null) {
      return relation instanceof Relation.Join join
          ? new Relation.Join(
              rewrite(join.left(), keep, table),
              rewrite(join.right(), keep, table),
              join.conditions(),
              join.outer(),
              join.lateral())
          : table.apply((Relation.Scan) relation);
    }
    Relation input = rewrite(below, keep, table);
    if (relation instanceof Relation.Project project) {
      return new Relation.Project(input, project.definitions());
    } else if (relation instanceof Relation.Filter filter) {
      return new Relation.Filter(input, filter.conditions());
    } else if (relation instanceof Relation.Sort sort) {
      return keep == Keep.ROWS ? input : new Relation.Sort(input, sort.keys());
    } else if (relation instanceof Relation.Limit cut) {
      return keep == Keep.ALL ? new Relation.Limit(input, cut.count(), cut.offset()) : input;
    } else if (relation instanceof Relation.Window window) {
      return new Relation.Window(input, window.calls());
    }
    Relation.Aggregate aggregate = (Relation.Aggregate) relation;
    return new Relation.Aggregate(input, aggregate.keys(), aggregate.calls(), aggregate.rollup());
  }
}
