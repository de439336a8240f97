package dev.cipolla.plan.write;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.plan.RowPlan;
import dev.cipolla.plan.ServerSql;
import dev.cipolla.plan.Write;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.bind.Bound;
import dev.cipolla.plan.bind.Field;
import dev.cipolla.plan.bind.FromBinder;
import dev.cipolla.plan.bind.QueryBinder;
import dev.cipolla.plan.bind.Scope;
import dev.cipolla.plan.bind.TermBinder;
import dev.cipolla.plan.split.ServerRows;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.TableKeys;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.Trigger;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.From;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Statement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Plans UPDATE and DELETE: as one statement where the server can pick the rows, and else row by
 * row.
 */
public final class ChangePlanner {
  private final Workspace workspace;
  private final Binding binding;
  private final QueryBinder queries;
  private final Scope outer;
  private final FromBinder from;
  private final Bound source;
  private final boolean oneTable;
  private final List<Relation.Scan> targets = new ArrayList<>();
  private List<Term> conditions = List.of();
  private List<Relation.SortKey> order = List.of();
  private @Nullable Term limit;

  /** The new row of an upsert, if this is its update, which is then always computed. */
  private List<Field> incoming = List.of();

  private ChangePlanner(Workspace workspace, List<Query.Cte> with, From tables)
      throws SQLException {
    this.workspace = workspace;
    this.binding = workspace.binding();
    this.queries = new QueryBinder(binding).locking(Targets.readLock(workspace));
    this.outer = Scope.empty(binding).with(with);
    From first =
        tables instanceof From.Join join
                && workspace.queries().has(QueryTrait.CHANGES_FIRST_TABLE_ALONE)
            ? join.left()
            : null;
    this.from =
        new FromBinder(
            queries,
            outer,
            table -> first == null || first.equals(table) ? Targets.FOR_UPDATE : null);
    this.source = from.bind(tables);
    this.oneTable =
        tables instanceof From.Named named
            && from.writable(named.exposedName()) != null
            && Target.isOneTable(source.relation());
    if (oneTable || first != null) {
      workspace.unalias(
          Target.only(((From.Named) (first != null ? first : tables)).exposedName(), from));
    }
  }

  public static Write plan(Statement.Update update, Workspace workspace) throws SQLException {
    return new ChangePlanner(workspace, update.with(), update.from()).update(update);
  }

  public static Write plan(Statement.Delete delete, Workspace workspace) throws SQLException {
    return new ChangePlanner(workspace, delete.with(), delete.from()).delete(delete);
  }

  /** The update of the row that an upsert has met. */
  static Write.Computed computed(Statement.Update update, List<Field> incoming, Workspace workspace)
      throws SQLException {
    ChangePlanner planner = new ChangePlanner(workspace, update.with(), update.from());
    planner.incoming = incoming;
    return (Write.Computed) planner.update(update);
  }

  private TermBinder terms(List<Field> fields) {
    return Targets.guarding(queries, targets.stream().map(Relation.Scan::table).toList(), workspace)
        .terms(outer.nest(incoming).nest(fields));
  }

  private void bindClauses(@Nullable Expr where, List<Query.Ordering> orderBy, @Nullable Expr count)
      throws SQLException {
    TermBinder terms = terms(source.fields());
    conditions = where == null ? List.of() : terms.conditions(where);
    order = terms.sortKeys(orderBy, List.of());
    limit = terms.rowCount(count);
  }

  private Write update(Statement.Update update) throws SQLException {
    List<Field> assigned = new ArrayList<>();
    for (Statement.Assignment assignment : update.assignments()) {
      Field field = outer.nest(source.fields()).resolve(assignment.column());
      Relation.Scan scan = Target.of(field, from).scan();
      if (!targets.contains(scan)) {
        targets.add(scan);
      }
      assigned.add(field);
    }
    boolean byRow = RowImages.areNeeded(update, targets, binding);
    bindClauses(update.where(), update.orderBy(), update.limit());
    if (byRow) {
      return updateByRow(update, assigned);
    }
    List<RowChange> changes = new ArrayList<>();
    for (Relation.Scan scan : targets) {
      RowRules rules = RowRules.of(scan, from, workspace);
      changes.add(new RowChange(workspace, scan, new NewRow(workspace, rules, false)));
    }
    List<Field> current = new ArrayList<>(source.fields());

    boolean plainReadsEarlier = false;
    for (int i = 0; i < assigned.size(); i++) {
      Field field = assigned.get(i);
      Target target = Target.of(field, from);
      RowChange change = changes.get(targets.indexOf(target.scan()));
      Column column = target.column();
      Expr value = update.assignments().get(i).value();
      Term term = value instanceof Expr.Default ? null : terms(current).bind(value);
      if (term != null
          && !oneTable
          && !workspace.queries().has(QueryTrait.CHANGES_FIRST_TABLE_ALONE)
          && readsAny(term, assigned.subList(0, i))) {
        if (binding.secrets().isProtected(term) || column.isProtected()) {
          throw readsEarlierAssignment();
        }
        plainReadsEarlier = true;
      }
      Term stored = change.row().assignInOrder(column, term, i < assigned.size() - 1).stored();
      if (oneTable && !column.generated() && workspace.queries().has(QueryTrait.ASSIGNS_IN_ORDER)) {
        current.replaceAll(other -> field.name().equals(other.name()) ? other.with(stored) : other);
      }
    }
    boolean movesKey = false;
    for (RowChange change : changes) {
      change.row().generate(change.scan().columns());
      change.row().checkNothingLeaks();
      movesKey |=
          TableKeys.unique(change.scan().table()).stream()
              .flatMap(List::stream)
              .anyMatch(column -> change.row().last(column).isPresent());
    }
    Relation rows = rows(movesKey);
    Write.PerRowSql direct =
        incoming.isEmpty() ? directUpdate(rows, changes, update.ignore()) : null;
    if (direct == null) {
      if (plainReadsEarlier) {
        throw readsEarlierAssignment();
      }
      requireSafe();
      return computedUpdate(rows, changes, update.ignore());
    }
    // The fallback is for bad values alone, so it is no part of what the plan is said to do.
    Write.Computed fallback =
        direct.feed().slots().isEmpty()
            ? null
            : workspace.notes().quietly(() -> computedUpdate(rows, changes, update.ignore()));
    return new Write.Direct(direct, fallback, update.ignore());
  }

  private Write updateByRow(Statement.Update update, List<Field> assigned) throws SQLException {
    requireSafe();
    FeedBuilder feed = new FeedBuilder(workspace);
    List<RowChangePlanner> planners = new ArrayList<>();
    for (Relation.Scan scan : targets) {
      planners.add(new RowChangePlanner(workspace, scan, Trigger.Event.UPDATE, feed, false));
    }
    List<Field> current = new ArrayList<>(source.fields());
    for (int i = 0; i < assigned.size(); i++) {
      Field field = assigned.get(i);
      Target target = Target.of(field, from);
      Expr value = update.assignments().get(i).value();
      Term term = value instanceof Expr.Default ? null : terms(current).bind(value);
      if (term != null && !oneTable && readsAny(term, assigned.subList(0, i))) {
        throw readsEarlierAssignment();
      }
      Term stored =
          planners
              .get(targets.indexOf(target.scan()))
              .assign(target.column(), term, i < assigned.size() - 1);
      if (oneTable
          && !target.column().generated()
          && workspace.queries().has(QueryTrait.ASSIGNS_IN_ORDER)) {
        current.replaceAll(other -> field.name().equals(other.name()) ? other.with(stored) : other);
      }
    }
    Relation rows = rowsInTurn(update.ignore());
    List<RowPlan.Change> changes = new ArrayList<>();
    for (RowChangePlanner planner : planners) {
      changes.add(
          planner.update(RowRules.of(planner.scan(), from, workspace), update.ignore(), !oneTable));
      rows = planner.over(rows);
    }
    return byRow(update, feed.build(rows), changes, update.ignore());
  }

  private Write deleteByRow(Statement.Delete delete) throws SQLException {
    requireSafe();
    FeedBuilder feed = new FeedBuilder(workspace);
    List<RowPlan.Change> changes = new ArrayList<>();
    for (Relation.Scan scan : targets) {
      changes.add(
          new RowChangePlanner(workspace, scan, Trigger.Event.DELETE, feed, false)
              .delete(delete.ignore(), !oneTable));
    }
    return byRow(delete, feed.build(rowsInTurn(delete.ignore())), changes, delete.ignore());
  }

  private Write byRow(
      Statement statement, Write.Feed feed, List<RowPlan.Change> changes, boolean ignore) {
    workspace.notes().step("change each row by its key, and run its triggers", List.of());
    return new Write.ChangeByRow(
        feed,
        changes,
        ignore,
        RowImages.readsInsertId(statement)
            || changes.stream().anyMatch(change -> change.row().triggers().readsInsertId()));
  }

  /** Triggers show the order of the rows, so without ORDER BY it is always that of the key. */
  private Relation rowsInTurn(boolean ignore) {
    if (ignore) {
      conditions.forEach(workspace::runValueSubqueriesLocally);
    }
    if (order.isEmpty() && !(oneTable && isOneRow(targets.get(0)))) {
      order = keyOrder(targets.get(0));
    }
    return rows(false);
  }

  private List<Relation.SortKey> keyOrder(Relation.Scan scan) {
    return TableKeys.identifying(scan.table()).stream()
        .map(
            column ->
                new Relation.SortKey(
                    scan.symbol(column).ref(), false, workspace.queries().nullsSortLow()))
        .toList();
  }

  private static boolean readsAny(Term term, List<Field> columns) {
    Set<Symbol> read = Terms.symbols(term);
    return columns.stream()
        .anyMatch(column -> !Collections.disjoint(read, Terms.symbols(column.term())));
  }

  /** Whether the old or the new value is read depends on the order in which the server joins. */
  private static SQLException readsEarlierAssignment() {
    return Errors.refusal(
        "an UPDATE of a join in which an assignment reads a column that an earlier one sets",
        "Put the assignment that reads the column first to get its old value, or repeat the expression to get the new one.");
  }

  private Write.@Nullable PerRowSql directUpdate(
      Relation rows, List<RowChange> changes, boolean ignore) throws SQLException {
    for (RowChange change : changes) {
      if (!change.isUniform(changesOneRow(change.scan()), givenKey(change.scan()))) {
        return null;
      }
    }
    ServerRows server = onServer(rows);
    if (server == null) {
      return null;
    }
    FeedBuilder feed = new FeedBuilder(workspace);
    List<String> assignments = new ArrayList<>();
    List<Write.Check> checks = new ArrayList<>();
    Relation values = new Relation.Single();
    for (RowChange change : changes) {
      List<String> own = change.assignments(server.renderer(), givenKey(change.scan()), feed);
      if (own == null) {
        return null;
      }
      assignments.addAll(own);
      checks.addAll(NewRow.feed(change.row().checks(change.scan().columns()), feed));
      values = change.row().over(values);
    }
    String sql =
        "UPDATE "
            + (ignore ? "IGNORE " : "")
            + server.from()
            + " SET "
            + String.join(", ", assignments)
            + server.clauses();
    return new Write.PerRowSql(
        feed.build(values), checks, workspace.notes().sends(workspace.parts().finish(sql)));
  }

  private Write.Computed computedUpdate(Relation rows, List<RowChange> changes, boolean ignore)
      throws SQLException {
    FeedBuilder feed = new FeedBuilder(workspace);
    List<Write.Target> tables = new ArrayList<>();
    Relation values = rows;
    if (ignore) {
      conditions.forEach(workspace::runValueSubqueriesLocally);
      changes.forEach(change -> change.row().ignoreSubqueryErrors());
    }
    for (RowChange change : changes) {
      tables.add(change.target(feed, ignore, !oneTable));
      values = change.row().over(values);
    }
    workspace.notes().step("compute the new values, and update each row by its key", List.of());
    Relation.Scan scan = targets.get(0);
    NewRow row = changes.get(0).row();
    boolean ofOneRow =
        binding.scans().size() == 1
            && isOneRow(scan)
            && scan.table().indexes().stream()
                .filter(Table.Index::isKey)
                .allMatch(key -> key.unique() && key.columns().stream().noneMatch(row::mayChange))
            && scan.table().foreignKeys().stream()
                .noneMatch(
                    key ->
                        binding.sameTable(key.parent(), scan.table().name()) && key.writesChild());
    return new Write.Computed(feed.build(values), tables, ignore, ofOneRow);
  }

  private Write delete(Statement.Delete delete) throws SQLException {
    for (String name : delete.targets()) {
      targets.add(Target.only(name, from));
    }
    boolean byRow = RowImages.areNeeded(delete, targets, binding);
    bindClauses(delete.where(), delete.orderBy(), delete.limit());
    if (workspace.queries().has(QueryTrait.DELETES_WHILE_READING)) {
      Cascades.check(new Relation.Filter(source.relation(), conditions), targets, binding);
    }
    if (byRow) {
      return deleteByRow(delete);
    }
    Table first = targets.get(0).table();
    Relation rows =
        rows(
            first.foreignKeys().stream()
                .anyMatch(key -> binding.sameTable(key.parent(), first.name())));
    String verb = delete.ignore() ? "DELETE IGNORE " : "DELETE ";
    FeedBuilder feed = new FeedBuilder(workspace);
    ServerRows server = onServer(rows);
    if (server != null) {
      String names =
          oneTable
              ? ""
              : targets.stream().map(workspace::alias).collect(Collectors.joining(", ", "", " "));
      ServerSql sql =
          workspace
              .notes()
              .sends(
                  workspace
                      .parts()
                      .finish(verb + names + "FROM " + server.from() + server.clauses()));
      return new Write.Direct(
          new Write.PerRowSql(feed.build(new Relation.Single()), List.of(), sql),
          null,
          delete.ignore());
    }
    requireSafe();
    if (delete.ignore()) {
      conditions.forEach(workspace::runValueSubqueriesLocally);
    }
    List<Write.Target> tables = new ArrayList<>();
    for (Relation.Scan scan : targets) {
      tables.add(
          Targets.byKey(
              verb + "FROM " + workspace.name(scan),
              List.of(),
              scan,
              List.of(),
              !oneTable,
              feed,
              workspace));
    }
    workspace.notes().step("delete each row by its key", List.of());
    return new Write.Computed(feed.build(rows), tables, delete.ignore(), false);
  }

  /**
   * The rows to change. Where their order can decide the outcome, it is that of the plain table's
   * key.
   */
  private Relation rows(boolean orderMatters) {
    Relation rows = new Relation.Filter(source.relation(), conditions);
    List<Relation.SortKey> keys = new ArrayList<>(order);
    Relation.Scan scan = targets.get(0);
    List<Column> key = TableKeys.identifying(scan.table());
    if (keys.isEmpty()
        && oneTable
        && (orderMatters || limit != null)
        && key.stream().anyMatch(Column::isProtected)
        && !isOneRow(scan)) {
      keys.addAll(keyOrder(scan));
    }
    rows = keys.isEmpty() ? rows : new Relation.Sort(rows, keys);
    return limit == null ? rows : new Relation.Limit(rows, limit, null);
  }

  /** The server sees each row written by its key, and so cannot apply sql_safe_updates itself. */
  private void requireSafe() throws SQLException {
    if (binding.schemas().environment().modes().contains("SQL_SAFE_UPDATES")
        && limit == null
        && !(oneTable
            && (isOneRow(targets.get(0)) || FixedKeys.startIndex(targets.get(0), conditions)))) {
      if (conditions.isEmpty()) {
        throw Fault.UNSAFE_UPDATE.error(
            "You are using safe update mode and you tried to update a table without a WHERE that uses a KEY column.");
      }
      throw Errors.refusal(
          "this row-by-row write under sql_safe_updates",
          "Name the rows by an indexed column, add LIMIT, or switch the setting off.");
    }
  }

  private boolean isOneRow(Relation.Scan scan) {
    return FixedKeys.pickOneRow(scan, conditions);
  }

  private boolean changesOneRow(Relation.Scan scan) {
    return (limit instanceof Term.Constant count && Long.valueOf(1).equals(count.value().content()))
        || isOneRow(scan);
  }

  private Map<Column, Term> givenKey(Relation.Scan scan) {
    return scan.table().isBound() ? FixedKeys.primary(scan, conditions) : Map.of();
  }

  private @Nullable ServerRows onServer(Relation rows) throws SQLException {
    boolean simple = oneTable && rows instanceof Relation.Filter;
    // A derived table that the statement needed in order to read its own table is gone from the
    // rewritten one.
    boolean rereads =
        binding.scans().stream()
            .anyMatch(
                scan ->
                    !targets.contains(scan)
                        && targets.stream()
                            .anyMatch(target -> target.table().name().equals(scan.table().name())));
    return (workspace.queries().has(QueryTrait.JOINS_IN_WRITES) ? !rereads : simple)
        ? ServerRows.of(rows, workspace)
        : null;
  }
}
