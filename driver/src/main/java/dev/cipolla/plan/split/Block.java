package dev.cipolla.plan.split;

import dev.cipolla.eval.Scalar;
import dev.cipolla.onion.Cell;
import dev.cipolla.onion.Form;
import dev.cipolla.plan.Plan;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One SELECT for the server, while it is being built. Its select list comes last. */
final class Block {
  final Workspace workspace;
  final List<String> tables = new ArrayList<>();
  final List<String> fences = new ArrayList<>();
  final List<String> where = new ArrayList<>();
  final List<Plan.Test> tests = new ArrayList<>();
  final List<String> groupBy = new ArrayList<>();
  final List<String> orderBy = new ArrayList<>();

  /** The symbols that are columns here, and the terms that were grouping keys. */
  final Map<Term, Remote> columns = new HashMap<>();

  /** Symbols that are computed from the columns, by whichever side can. */
  final Map<Symbol, Term> definitions = new HashMap<>();

  Supplier<String> from;
  @Nullable String limit;
  @Nullable String lock;

  /** The aliases of the tables that the lock is for. */
  private final List<String> locked = new ArrayList<>();

  boolean joined;
  boolean grouped;
  boolean derived;
  boolean correlated;

  /** Whether a constant or a limit keeps this from being a read of whole tables. */
  boolean narrowed;

  /** Whether it is narrowed by more than flags and columns that no index finds. */
  boolean selective;

  /** How many conditions have been written that narrow it only for some of their values. */
  int guesses;

  /** Whether running it twice in one statement gives the same rows, its limits aside. */
  boolean repeatable = true;

  /** SQL that tells its rows apart; null if there is none. */
  @Nullable Supplier<List<String>> identity;

  /** The blocks with a limit that are derived tables in it. */
  private final List<Block> limited = new ArrayList<>();

  private Block(Workspace workspace, Supplier<String> from) {
    this.workspace = workspace;
    this.from = from;
  }

  static Block empty(Workspace workspace) {
    return new Block(workspace, () -> "");
  }

  static Block of(Relation.Scan scan, Workspace workspace) {
    Table table = scan.table();
    String name = workspace.name(scan);
    String alias = workspace.alias(scan);
    UnaryOperator<String> qualify = column -> alias + "." + workspace.dialect().quote(column);
    Block block = new Block(workspace, () -> alias.equals(name) ? name : name + " " + alias);
    block.tables.add(table.name());
    block.lock = scan.lock();
    if (block.lock != null) {
      block.locked.add(alias);
    }
    // A table without a key may be a view, of which nothing is known.
    block.repeatable = !scan.rowKey().isEmpty();
    block.identity = () -> scan.rowKey().values().stream().map(qualify).toList();
    if (table.marker() != null) {
      // Always true, also beside an outer join; it fails once the marker has been renamed.
      block.fences.add("(" + qualify.apply(table.marker()) + " = 0 OR 1 = 1)");
    }
    for (int i = 0; i < table.columns().size(); i++) {
      block.columns.put(
          scan.columns().get(i).ref(), stored(table, table.columns().get(i), qualify, workspace));
    }
    scan.rowKey()
        .forEach(
            (symbol, cell) ->
                block.columns.put(symbol.ref(), Remote.Clear.of(qualify.apply(cell))));
    return block;
  }

  private static Remote stored(
      Table table, Column column, UnaryOperator<String> qualify, Workspace workspace) {
    if (!(column.storage() instanceof Storage.Encrypted storage)) {
      return Remote.Clear.of(qualify.apply(((Storage.Plain) column.storage()).name()));
    }
    Set<Form> forms =
        storage.cells().stream()
            .filter(cell -> !cell.sealed())
            .map(Cell::form)
            .collect(Collectors.toSet());
    return new Remote.Encrypted(
        new Protected(table, column, storage),
        () -> workspace.queries().readable(table, column, storage.readable(), qualify),
        forms,
        form -> table.cellSql(column, storage.open(form).orElseThrow(), qualify),
        !column.nullable());
  }

  /** Whether a further join, grouping, filter or order would apply to its rows as they are. */
  boolean isOpen() {
    return !grouped && limit == null;
  }

  /**
   * Both blocks' columns, for a join whose FROM the caller completes. The parts stay as they were.
   */
  static Block join(Block left, Block right) {
    Block block =
        new Block(left.workspace, () -> left.from.get() + " CROSS JOIN " + right.joinable());
    for (Block part : List.of(left, right)) {
      block.inherit(part);
      block.columns.putAll(part.columns);
      block.fences.addAll(part.fences);
      block.locked.addAll(part.locked);
      block.where.addAll(part.where);
      block.derived |= part.derived;
      boolean stronger =
          block.lock == null || (part.lock != null && part.lock.startsWith("FOR UPDATE"));
      block.lock = stronger ? part.lock : block.lock;
    }
    block.joined = true;
    Supplier<List<String>> first = left.identity;
    Supplier<List<String>> second = right.identity;
    block.identity =
        first == null || second == null
            ? null
            : () -> Stream.concat(first.get().stream(), second.get().stream()).toList();
    return block;
  }

  /** Like {@link #join}, but any column of the right block may be NULL. */
  static Block joinOptional(Block left, Block right) {
    Block block = join(left, right);
    right.columns.forEach((term, remote) -> block.columns.put(term, remote.optional()));
    return block;
  }

  /** Turns what {@link #joinOptional} gave into an outer join. */
  void makeOuter(Block left, Block right, List<String> conditions) {
    String on =
        Stream.of(right.where, conditions, List.of("1 = 1"))
            .flatMap(List::stream)
            .collect(Collectors.joining(" AND "));
    from = () -> left.from.get() + " LEFT JOIN " + right.joinable() + " ON " + on;
    where.clear();
    where.addAll(left.where);
    narrowed = left.narrowed;
    selective = left.selective;
    tests.clear();
    tests.addAll(left.tests);
  }

  private String joinable() {
    return joined ? "(" + from.get() + ")" : from.get();
  }

  /**
   * This block as a derived table. With a {@code present} symbol, computed values are NULL where an
   * outer join finds no row.
   */
  Block wrap(@Nullable Symbol present) {
    String alias = workspace.newAlias();
    Map<String, String> exposed = new LinkedHashMap<>();
    UnaryOperator<String> expose =
        sql -> alias + "." + exposed.computeIfAbsent(sql, unused -> "c" + exposed.size());
    Block block =
        new Block(
            workspace,
            () ->
                "("
                    + select(
                        exposed.entrySet().stream()
                            .map(column -> column.getKey() + " AS " + column.getValue())
                            .toList())
                    + ") "
                    + alias);
    block.inherit(this);
    block.derived = true;
    Supplier<List<String>> inner = identity;
    block.identity = inner == null ? null : () -> inner.get().stream().map(expose).toList();
    if (limit != null) {
      block.limited.add(this);
    }
    columns.forEach((term, remote) -> block.columns.put(term, remote.through(expose)));
    if (present != null) {
      block.columns.put(present.ref(), Remote.Clear.of("1").through(expose));
      block.definitions.replaceAll(
          (symbol, term) -> term instanceof Term.Ref ? term : ifPresent(present, term));
    }
    return block;
  }

  private static Term ifPresent(Symbol present, Term term) {
    Scalar.Compiler compiler =
        operands ->
            (row, context) ->
                operands.get(0).evaluate(row, context) == null
                    ? null
                    : operands.get(1).evaluate(row, context);
    return new Term.Call(
        Term.Call.IF_PRESENT,
        null,
        List.of(present.ref(), term),
        new Scalar(term.type(), compiler, true));
  }

  private void inherit(Block part) {
    tables.addAll(part.tables);
    definitions.putAll(part.definitions);
    correlated |= part.correlated;
    narrowed |= part.narrowed;
    selective |= part.selective;
    tests.addAll(part.tests);
    repeatable &= part.repeatable;
    limited.addAll(part.limited);
  }

  /** Whether a copy of it would pick the same rows as it stands. */
  boolean isRepeatable() {
    return repeatable && limit == null && limited.isEmpty();
  }

  /** Makes each limit pick the same rows in a copy, by settling the ties of its order. */
  boolean makeRepeatable() {
    List<Block> all = new ArrayList<>(limited);
    if (limit != null) {
      all.add(this);
    }
    if (!repeatable || all.stream().anyMatch(block -> block.identity == null)) {
      return false;
    }
    for (Block block : all) {
      List<String> order = block.orderBy;
      // An index serves an order only if all its columns go one way.
      String direction =
          !order.isEmpty() && order.get(order.size() - 1).endsWith(" DESC") ? " DESC" : "";
      for (String key : Objects.requireNonNull(block.identity).get()) {
        if (!order.contains(key) && !order.contains(key + " DESC")) {
          order.add(key + direction);
        }
      }
    }
    return true;
  }

  /** Whether the term, with its definitions written out, reads no column. */
  boolean isConstant(Term term) {
    return !Terms.isUnstable(term)
        && !Terms.hasSubquery(term)
        && Terms.symbols(term).stream()
            .allMatch(
                symbol -> definitions.containsKey(symbol) && isConstant(definitions.get(symbol)));
  }

  String select(List<String> items) {
    return select(items, false);
  }

  String select(List<String> items, boolean outermost) {
    boolean locks =
        lock != null && (workspace.queries().locksEveryBlock() || (outermost && !grouped));
    return "SELECT "
        + (items.isEmpty() ? "1 AS c0" : String.join(", ", items))
        + " FROM "
        + from.get()
        + clauses()
        + (locks
            ? " "
                + workspace.queries().lock(Objects.requireNonNull(lock), locked, workspace.writes())
            : "");
  }

  /** WHERE and what follows it. */
  String clauses() {
    List<String> conditions = Stream.concat(where.stream(), fences.stream()).toList();
    return clause(" WHERE ", " AND ", conditions)
        + clause(" GROUP BY ", ", ", groupBy)
        // Without keys, only an aggregate makes it one row, and the select list may have none.
        + (grouped && groupBy.isEmpty() ? " HAVING COUNT(*) >= 0" : "")
        + clause(" ORDER BY ", ", ", orderBy)
        + (limit == null ? "" : " " + limit);
  }

  private static String clause(String keyword, String separator, List<String> parts) {
    return parts.isEmpty() ? "" : keyword + String.join(separator, parts);
  }
}
