package dev.cipolla.plan.write;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.plan.ServerSql;
import dev.cipolla.plan.Write;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.bind.Field;
import dev.cipolla.plan.bind.QueryBinder;
import dev.cipolla.plan.bind.Scope;
import dev.cipolla.plan.bind.TermBinder;
import dev.cipolla.plan.split.Renderer;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.TableKeys;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Storage;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Statement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans ON DUPLICATE KEY UPDATE. The server can make assignments to plain columns, and copy the
 * cells of {@code c = VALUES(c)}. For any other, the driver reads the row that is in the way and
 * sends its new cells with the insert.
 */
final class UpsertPlanner {

  private final Workspace workspace;
  private final Binding binding;
  private final Statement.Insert insert;
  private final Relation.Scan scan;
  private final Function<Column, Term.Parameter> incomingSlot;
  private final Renderer renderer;
  private final Map<Symbol, Term> incoming = new LinkedHashMap<>();
  private final Map<Symbol, Column> incomingColumns = new HashMap<>();
  private final NewRow row;
  private final Map<Symbol, Term> selectedTerms = new HashMap<>();
  private final Map<Term, Term.Parameter> selectedSlots = new LinkedHashMap<>();
  private final Scope outer;
  private final boolean needsDriver;

  UpsertPlanner(
      Workspace workspace,
      Statement.Insert insert,
      Relation.Scan scan,
      List<Field> fields,
      List<Field> selected,
      List<NewRow> newRows,
      Function<Column, Term.Parameter> incomingSlot)
      throws SQLException {
    this.workspace = workspace;
    this.binding = workspace.binding();
    this.insert = insert;
    this.scan = scan;
    this.incomingSlot = incomingSlot;
    this.renderer = Renderer.of(scan, workspace);
    this.row = new NewRow(workspace, newRows.get(0).rules(), false);
    this.outer =
        Scope.empty(binding)
            .nest(
                scan.table().isProtected()
                    ? selected.stream()
                        .filter(field -> field.origin() != null)
                        .map(this::standIn)
                        .toList()
                    : List.of());
    List<Field> current = new ArrayList<>(fields);
    for (Statement.Assignment assignment : insert.onDuplicate()) {
      assign(assignment, current);
    }
    if (!insert.onDuplicate().isEmpty()) {
      row.generate(scan.columns());
    }
    row.checkNothingLeaks();
    needsDriver =
        scan.table().isProtected()
            && !insert.onDuplicate().isEmpty()
            && (!serverSuffices() || mayCopyCountedNull(newRows));
  }

  private boolean mayCopyCountedNull(List<NewRow> newRows) throws SQLException {
    NullOverNull nulls = new NullOverNull(scan, binding);
    for (NewRow.Assigned value : row.assigned()) {
      for (NewRow added : value.column().isProtected() ? newRows : List.<NewRow>of()) {
        if (nulls.mayGet(value.column(), added)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean serverSuffices() throws SQLException {
    Set<Symbol> copies = new HashSet<>();
    for (NewRow.Assigned value : row.assigned()) {
      Column column = value.column();
      if (column.isProtected()) {
        if (!isCopy(value)
            || column.isBound()
            || row.movesBoundRow()
            || new UpdateCascades(scan.table(), column, workspace).needRows()) {
          return false;
        }
        copies.addAll(Terms.symbols(value.stored()));
      } else if (row.isChecked(column)
          || reads(value).stream().anyMatch(read -> read.isSecret() || copies.contains(read))) {
        return false;
      }
    }
    return selectedSlots.isEmpty()
        && scan.table().columns().stream().noneMatch(row.rules()::stamps)
        && row.checks(scan.columns()).values().stream()
            .allMatch(check -> Collections.disjoint(Terms.symbols(check), scan.columns()));
  }

  private static Set<Symbol> reads(NewRow.Assigned value) {
    return value.source() == null ? Set.of() : Terms.symbols(value.source());
  }

  /** A column of the SELECT under its own name, for which each row's value will be in a slot. */
  private Field standIn(Field field) {
    Symbol symbol =
        binding.symbol(Terms.describe(field.term()), field.term().type(), List.of(field.term()));
    selectedTerms.put(symbol, field.term());
    ResultColumn.Origin origin = Objects.requireNonNull(field.origin());
    return new Field(origin.alias(), origin.column(), symbol.ref(), true, null, Field.Reach.ANY);
  }

  /** Whether it is {@code c = VALUES(c)}, which the server can do on the cells. */
  private boolean isCopy(NewRow.Assigned value) {
    return value.source() instanceof Term.Ref ref
        && incomingColumns.get(ref.symbol()) == value.column();
  }

  /** The protected columns that the server overwrites by itself. */
  List<Column> copied() {
    return needsDriver
        ? List.of()
        : row.assigned().stream()
            .map(NewRow.Assigned::column)
            .filter(Column::isProtected)
            .distinct()
            .toList();
  }

  /** The SELECT's values that the assignments read, and their slots. */
  Map<Term, Term.Parameter> selectedSlots() {
    return selectedSlots;
  }

  private void assign(Statement.Assignment assignment, List<Field> current) throws SQLException {
    Column column = column(assignment.column());
    Term value =
        assignment.value() instanceof Expr.Default ? null : bind(assignment.value(), current);
    for (Symbol symbol : value == null ? Set.<Symbol>of() : Terms.symbols(value)) {
      Term term = selectedTerms.get(symbol);
      if (term != null) {
        Term.Parameter slot =
            selectedSlots.computeIfAbsent(
                term, unused -> binding.slot(term.type(), symbol.isSecret()));
        incoming.put(symbol, slot);
        if (!binding.secrets().reveals(term)) {
          renderer.define(
              symbol.ref(), workspace.parts().shown(term, FeedBuilder.read(slot.index())));
        }
      }
    }
    boolean last = assignment == insert.onDuplicate().get(insert.onDuplicate().size() - 1);
    Term stored = row.assignInOrder(column, value, !last).stored();
    if (!column.generated()) {
      current.replaceAll(field -> column.isNamed(field.name()) ? field.with(stored) : field);
    }
  }

  private Term bind(Expr value, List<Field> current) throws SQLException {
    QueryBinder queries = new QueryBinder(binding).locking(Targets.readLock(workspace));
    return bind(queries.terms(outer.nest(current)).with(this::incoming), value, insert);
  }

  static Term bind(TermBinder terms, Expr value, Statement.Insert insert) throws SQLException {
    try {
      return terms.bind(value);
    } catch (SQLException e) {
      if (insert.query() != null && Fault.UNKNOWN_COLUMN.is(e)) {
        throw Errors.refusal(
            "ON DUPLICATE KEY UPDATE that reads a column which the SELECT does not show ("
                + e.getMessage()
                + ")",
            "Use VALUES(column) for the values of the SELECT.");
      }
      throw e;
    }
  }

  private @Nullable Term incoming(Expr.Call call) throws SQLException {
    if (!call.name().equals("VALUES") || !(call.arguments().get(0) instanceof Expr.Name name)) {
      return null;
    }
    Column column = column(name);
    Symbol symbol =
        new Symbol(
            "VALUES(" + scan.symbol(column) + ")",
            column.type(),
            scan.symbol(column).isSecret(),
            List.of());
    incomingColumns.put(symbol, column);
    if (column.storage() instanceof Storage.Plain stored) {
      renderer.define(symbol.ref(), "VALUES(" + workspace.dialect().quote(stored.name()) + ")");
    }
    return symbol.ref();
  }

  private Column column(Expr.Name name) throws SQLException {
    String last = name.parts().get(name.parts().size() - 1);
    return scan.table()
        .column(last)
        .orElseThrow(
            () -> Fault.UNKNOWN_COLUMN.error("Unknown column '" + last + "' in 'field list'"));
  }

  /** The whole clause, where the server makes all the assignments. */
  ServerSql tail() throws SQLException {
    List<String> settings = new ArrayList<>();
    for (NewRow.Assigned value : row.assigned()) {
      if (!(value.column().storage() instanceof Storage.Plain plain)
          || value.column().isProtected()) {
        continue;
      }
      String sql = value.source() == null ? "DEFAULT" : renderer.clear(value.source());
      if (sql == null) {
        throw Errors.refusal(
            "an upsert that sets the plain column "
                + value.column().name()
                + " by protected data that the server cannot compare",
            "Run an INSERT and an UPDATE.");
      }
      String name = workspace.dialect().quote(plain.name());
      renderer.define(value.stored(), workspace.name(scan) + "." + name);
      settings.add(name + " = " + sql);
    }
    for (Column column : copied()) {
      Stream.of(column.storage(), column.shadow())
          .filter(Objects::nonNull)
          .flatMap(storage -> storage.names().stream())
          .map(workspace.dialect()::quote)
          .forEach(cell -> settings.add(cell + " = VALUES(" + cell + ")"));
    }
    return workspace
        .parts()
        .finish(
            settings.isEmpty() ? "" : " ON DUPLICATE KEY UPDATE " + String.join(", ", settings));
  }

  /** Null if the server makes all the assignments. It may ask for further values of the new row. */
  Write.@Nullable Upsert plan() throws SQLException {
    if (!needsDriver) {
      return null;
    }
    if (insert.ignore()) {
      row.ignoreSubqueryErrors();
    }
    FeedBuilder feed = new FeedBuilder(workspace);
    Term uncounted = new NullOverNull(scan, binding).uncounted(row);
    int uncountedSlot = uncounted == null ? -1 : feed.slot(uncounted);
    List<Write.Setting> settings = new RowChange(workspace, scan, row).settings(renderer, feed);
    List<Write.Check> checks = NewRow.feed(row.checks(scan.columns()), feed);
    workspace.notes().sends(Targets.assignments("ON DUPLICATE KEY UPDATE ", settings));
    workspace.notes().step("compute the new values of each row that is in the way", List.of());
    List<List<Integer>> keyChanges = new ArrayList<>();
    boolean movesKeys = false;
    for (NewRow.Assigned value : row.assigned()) {
      if (isInUniqueKey(value.column()) && !keepsItsValue(value)) {
        Term old = scan.symbol(value.column()).ref();
        if (value.column().isProtected() || isCopy(value)) {
          keyChanges.add(List.of(feed.slot(old), feed.slot(value.stored())));
        } else {
          movesKeys = true;
        }
      }
    }
    Set<Symbol> needed = neededBy(feed.terms());
    incomingColumns.forEach(
        (symbol, column) -> {
          if (needed.contains(symbol)) {
            incoming.put(symbol, incomingSlot.apply(column));
          }
        });
    List<Write.Followed> followed = new ArrayList<>();
    Write.Feed again = again(needed, feed, followed);
    UniqueKeyPlanner keys = new UniqueKeyPlanner(workspace, scan, incomingSlot);
    var target =
        new Write.Target(
            "",
            settings,
            ServerSql.of(""),
            Targets.marker(scan, workspace),
            List.of(),
            checks,
            false);
    return new Write.Upsert(
        keys.plan(List.of(), Map.of()),
        branches(keys, feed),
        reportedKey(feed),
        target,
        again,
        followed,
        keyChanges,
        movesKeys,
        uncountedSlot);
  }

  private boolean isInUniqueKey(Column column) {
    return TableKeys.unique(scan.table()).stream().anyMatch(key -> key.contains(column));
  }

  /** Whether it is {@code id = id} or {@code id = LAST_INSERT_ID(id)}. */
  private boolean keepsItsValue(NewRow.Assigned value) {
    Term old = scan.symbol(value.column()).ref();
    Term source = value.source();
    return source != null
        && (source.equals(old)
            || (source.is("LAST_INSERT_ID") && source.operands().equals(List.of(old))));
  }

  /** All that the terms read, also through earlier assignments. */
  private Set<Symbol> neededBy(List<Term> terms) {
    Set<Symbol> needed = new HashSet<>();
    terms.forEach(term -> needed.addAll(Terms.symbols(term)));
    for (int i = row.assigned().size() - 1; i >= 0; i--) {
      NewRow.Assigned value = row.assigned().get(i);
      if (needed.containsAll(Terms.symbols(value.stored()))) {
        needed.addAll(reads(value));
      }
    }
    return needed;
  }

  /**
   * The driver cannot follow a plain column, which the server's assignments and triggers change,
   * nor a row that IGNORE may have left out.
   */
  private Write.@Nullable Feed again(
      Set<Symbol> needed, FeedBuilder feed, List<Write.Followed> followed) throws SQLException {
    List<Column> read =
        scan.table().columns().stream()
            .filter(column -> needed.contains(scan.symbol(column)))
            .toList();
    if (insert.ignore()
        || !read.stream().allMatch(Column::isProtected)
        || !row.assigned().stream()
            .map(NewRow.Assigned::source)
            .filter(Objects::nonNull)
            .noneMatch(Terms::hasSubquery)) {
      return null;
    }
    Map<Symbol, Term> values = new LinkedHashMap<>(incoming);
    for (Column column : read) {
      Symbol old = scan.symbol(column);
      Term.Parameter input = binding.slot(column.type(), old.isSecret());
      values.put(old, input);
      Term after = row.last(column).map(NewRow.Assigned::stored).orElse(old.ref());
      followed.add(
          new Write.Followed(
              incomingSlot.apply(column).index(),
              input.index(),
              feed.slot(old.ref()),
              feed.slot(after)));
    }
    return feed.build(row.over(new Relation.Project(new Relation.Single(), values)));
  }

  private List<Write.Branch> branches(UniqueKeyPlanner keys, FeedBuilder feed) throws SQLException {
    List<List<Evaluator>> identities = new ArrayList<>();
    for (List<Column> key : keys.keys()) {
      identities.add(keys.identity(key, column -> feed.slot(scan.symbol(column).ref())));
    }
    List<Write.Branch> branches = new ArrayList<>();
    for (Term condition : keys.conditions()) {
      branches.add(branch(condition, identities.get(branches.size()), feed));
    }
    return branches;
  }

  private Write.Branch branch(Term condition, List<Evaluator> identity, FeedBuilder feed)
      throws SQLException {
    String match = Renderer.of(scan, workspace).condition(condition);
    if (match == null) {
      throw Errors.refusal(
          "an upsert on " + scan.table().name() + ", whose unique key the server cannot compare",
          "Run an INSERT and an UPDATE.");
    }
    Relation met =
        new Relation.Project(new Relation.Filter(scan, Terms.conjuncts(condition)), incoming);
    return new Write.Branch(
        feed.build(row.over(met)),
        workspace.notes().sends(workspace.parts().finish(match)),
        identity);
  }

  private Write.ReportedKey reportedKey(FeedBuilder feed) throws SQLException {
    List<Term.Parameter> slots = new ArrayList<>();
    List<Term> equal = new ArrayList<>();
    for (Symbol key : scan.rowKey().keySet()) {
      Term.Parameter slot = binding.slot(key.type(), false);
      slots.add(slot);
      equal.add(binding.call(Op.EQ, key.ref(), slot));
    }
    return new Write.ReportedKey(
        scan.rowKey().values().stream().map(workspace.dialect()::quote).toList(),
        slots.stream().map(Term::type).toList(),
        slots.stream().map(Term.Parameter::index).toList(),
        branch(binding.connect(Op.AND, equal), List.of(), feed));
  }
}
