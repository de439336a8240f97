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
import dev.cipolla.plan.bind.Mentions;
import dev.cipolla.plan.bind.QueryBinder;
import dev.cipolla.plan.bind.Scope;
import dev.cipolla.plan.bind.TermBinder;
import dev.cipolla.plan.split.Renderer;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.HiddenKeys;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.Trigger;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Statement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Plans INSERT and REPLACE. */
public final class InsertPlanner {
  private final Workspace workspace;
  private final Binding binding;
  private final Statement.Insert insert;
  private final Relation.Scan scan;
  private final Table table;
  private final FromBinder from;
  private final RowRules rules;
  private final List<Field> fields;
  private final Map<Column, Term.Parameter> slots = new IdentityHashMap<>();
  private final Set<String> physical = new LinkedHashSet<>();
  private @Nullable ExistingCellsPlanner existingCells;

  private InsertPlanner(Workspace workspace, Statement.Insert insert) throws SQLException {
    this.workspace = workspace;
    this.binding = workspace.binding();
    this.insert = insert;
    this.from =
        new FromBinder(new QueryBinder(binding), Scope.empty(binding), named -> Targets.FOR_UPDATE);
    this.fields = from.bind(insert.table()).fields();
    this.scan = Target.only(insert.table().exposedName(), from);
    this.table = scan.table();
    workspace.unalias(scan);
    this.rules = RowRules.of(scan, from, workspace);
  }

  public static Write plan(Statement.Insert insert, Workspace workspace) throws SQLException {
    return new InsertPlanner(workspace, insert).plan();
  }

  private Write plan() throws SQLException {
    List<Column> columns = columns();
    QueryBinder queries = new QueryBinder(binding).locking(Targets.readLock(workspace));
    boolean byRow = RowImages.areNeeded(insert, List.of(scan), binding);
    List<List<@Nullable Term>> given = new ArrayList<>();
    Relation input = new Relation.Single();
    List<Field> selected = List.of();
    if (insert.query() != null) {
      Bound source = queries.bind(insert.query(), Scope.empty(binding));
      input = source.relation();
      selected = source.fields();
      given.add(counted(columns, new ArrayList<@Nullable Term>(source.terms())));
    }
    // A subquery in VALUES may read the table under an alias.
    boolean namedAgain =
        Mentions.of(insert).tables().stream()
                .filter(named -> binding.sameTable(named.exposedName(), table.name()))
                .count()
            > 1;
    TermBinder terms =
        Targets.guarding(queries, namedAgain ? List.of(table) : List.of(), workspace)
            .terms(Scope.empty(binding).nest(fields));
    for (List<Expr> values : insert.rows()) {
      List<@Nullable Term> bound = new ArrayList<>();
      for (Expr value : values) {
        bound.add(value instanceof Expr.Default ? null : value(terms, value));
      }
      given.add(counted(columns, bound));
    }
    if ((!insert.onDuplicate().isEmpty() || insert.conflict() != null)
        && from.writable(insert.table().exposedName()) != scan) {
      throw Errors.refusal(
          "an upsert through the view " + insert.table().name(), "Write to the table.");
    }
    if (byRow && workspace.queries().has(QueryTrait.KEYS_COME_BY_RETURNING)) {
      throw Errors.refusal(
          "an INSERT into "
              + table.name()
              + ", whose cells the policy binds to a key that the server makes up",
          "Let the application or a call of nextval give the key, or do not bind the table.");
    } else if (byRow) {
      return planByRow(columns, given, input, selected);
    }
    List<NewRow> rows = new ArrayList<>();
    for (List<@Nullable Term> values : given) {
      rows.add(row(columns, values));
    }
    UpsertPlanner upsert =
        new UpsertPlanner(workspace, insert, scan, fields, selected, rows, this::slot);
    List<Column> overwritten =
        insert.replace() && replacesInPlace() ? table.columns() : upsert.copied();
    if (overwritten.stream().anyMatch(NewRow::isRandomised)) {
      existingCells = new ExistingCellsPlanner(workspace, scan, overwritten, this::slot);
    }
    Write.Upsert computed = upsert.plan();
    Statement.Conflict onConflict = insert.conflict();
    ConflictPlanner conflict =
        onConflict == null ? null : new ConflictPlanner(workspace, insert, onConflict, scan);
    ServerSql clause = conflict == null ? null : conflict.plan(fields, this::slot);
    List<Write.PerRowSql> fed = new ArrayList<>();
    for (NewRow row : rows) {
      fed.add(feed(row, input, upsert.selectedSlots()));
    }
    String head = head(insert.replace());
    ServerSql tail = clause != null ? clause : computed == null ? upsert.tail() : ServerSql.of("");
    workspace
        .notes()
        .sends(
            ServerSql.concat(
                ServerSql.join(
                    head + " VALUES (",
                    "), (",
                    fed.stream().map(Write.PerRowSql::sql).toList(),
                    ")"),
                tail));
    boolean generates =
        !workspace.queries().has(QueryTrait.KEYS_COME_BY_RETURNING)
            && table.columns().stream().anyMatch(Column::autoIncrement);
    boolean fromQuery =
        insert.query() != null
            && generates
            && workspace.queries().has(QueryTrait.RESERVES_KEYS_IN_BLOCKS);
    Write.Insert write =
        new Write.Insert(
            head,
            fed,
            tail,
            insert.ignore(),
            generates,
            fromQuery,
            computed,
            existingCells == null ? null : existingCells.plan());
    return conflict == null ? write : conflict.complete(write);
  }

  private Write planByRow(
      List<Column> columns, List<List<@Nullable Term>> given, Relation input, List<Field> selected)
      throws SQLException {
    RowInsertPlanner planner =
        new RowInsertPlanner(workspace, insert, scan, rules, fields, selected);
    if (planner.serverReplaces()
        && replacesInPlace()
        && table.columns().stream().anyMatch(NewRow::isRandomised)) {
      existingCells = new ExistingCellsPlanner(workspace, scan, table.columns(), this::slot);
    }
    for (List<@Nullable Term> values : given) {
      planner.add(
          columns,
          values,
          input,
          (sent, settled, slots) -> feed(row(sent, settled), slots, Map.of()));
    }
    Write.InsertByRow write =
        planner.finish(
            head(planner.serverReplaces()),
            existingCells == null ? null : existingCells.plan(),
            rebinding());
    workspace
        .notes()
        .sends(
            ServerSql.join(
                write.head() + " VALUES (", "", List.of(write.rows().get(0).sql().sql()), ")"));
    return write;
  }

  /**
   * Whether a REPLACE can count a row as unchanged. With a second unique key, the server deletes
   * the row that has the same values in the first.
   */
  private boolean replacesInPlace() throws SQLException {
    if (table.hiddenKey() != null
        || table.indexes().stream().filter(Table.Index::isKey).count() > 1) {
      return false;
    }
    for (Column key : table.isBound() ? table.keyColumns() : List.<Column>of()) {
      if (key.storage() instanceof Storage.Plain && key.type().kind().isText()) {
        throw Errors.refusal(
            "REPLACE into "
                + table.name()
                + ", which the policy binds to the plain text "
                + key.name(),
            "Use INSERT ... ON DUPLICATE KEY UPDATE, or give that column [eq].");
      }
    }
    return true;
  }

  private RowKeys rowKeys() {
    return new RowKeys(workspace, table, key -> FeedBuilder.read(slot(key).index()));
  }

  /** Binds the cells of the row in the slots to the key that the server has just given it. */
  private RowPlan.@Nullable Rebinding rebinding() throws SQLException {
    Column counted = table.boundCounter().orElse(null);
    if (counted == null) {
      return null;
    }
    UnaryOperator<String> quote = workspace.dialect()::quote;
    StringJoiner assignments = new StringJoiner(", ");
    NewRow row = new NewRow(workspace, rules, false);
    for (Column column : table.columns()) {
      if (column.isBound()) {
        Term.Parameter value = slot(column);
        row.cells(new NewRow.Assigned(column, value, value), value.index(), rowKeys())
            .forEach((cell, sql) -> assignments.add(quote.apply(cell) + " = " + sql));
      } else if (column.stampsUpdates() && column.storage() instanceof Storage.Plain plain) {
        assignments.add(quote.apply(plain.name()) + " = " + quote.apply(plain.name()));
      }
    }
    // An AUTO_INCREMENT value that the server has just made is in no other row.
    int keySlot = slot(counted).index();
    String sql =
        "UPDATE "
            + workspace.name(scan)
            + " SET "
            + assignments
            + " WHERE "
            + quote.apply(counted.storage().names().get(0))
            + " = "
            + workspace.parts().bound(FeedBuilder.read(keySlot));
    return new RowPlan.Rebinding(
        keySlot,
        workspace.notes().sends(workspace.parts().finish(sql)),
        !RowImages.triggers(scan, Trigger.Event.UPDATE, binding).isEmpty());
  }

  /** The statement up to its rows, once those have been planned. */
  private String head(boolean replaces) {
    return (replaces ? "REPLACE" : insert.ignore() ? "INSERT IGNORE" : "INSERT")
        + " INTO "
        + workspace.name(scan)
        + physical.stream()
            .map(workspace.dialect()::quote)
            .collect(
                Collectors.joining(
                    ", ", " (", insert.overridesIdentity() ? ") OVERRIDING SYSTEM VALUE" : ")"));
  }

  private static Term value(TermBinder terms, Expr value) throws SQLException {
    Term term = terms.bind(value);
    if (!Terms.symbols(term).isEmpty()) {
      throw Errors.refusal(
          "the columns " + Terms.symbols(term) + " as values in VALUES", "Repeat its value.");
    }
    return term;
  }

  private List<Column> columns() throws SQLException {
    List<Field> named = new ArrayList<>();
    if (insert.columns().isEmpty()
        && (insert.rows().isEmpty() || !insert.rows().get(0).isEmpty())) {
      fields.stream().filter(field -> field.reach() == Field.Reach.ANY).forEach(named::add);
    }
    for (String name : insert.columns()) {
      named.add(Scope.empty(binding).nest(fields).resolve(new Expr.Name(List.of(name))));
    }
    List<Column> columns = new ArrayList<>();
    for (Field field : named) {
      Column column = Target.of(field, from).column();
      if (columns.contains(column)) {
        throw Fault.COLUMN_TWICE.error("Column '" + field.name() + "' specified twice");
      }
      columns.add(column);
    }
    return columns;
  }

  private List<@Nullable Term> counted(List<Column> columns, List<@Nullable Term> values)
      throws SQLException {
    boolean alike = insert.rows().stream().allMatch(row -> row.size() == values.size());
    if (alike
        && insert.columns().isEmpty()
        && values.size() < columns.size()
        && workspace.queries().has(QueryTrait.FILLS_TRAILING_COLUMNS)) {
      columns.subList(values.size(), columns.size()).clear();
    }
    if (values.size() != columns.size()) {
      throw Fault.VALUE_COUNT.error("Column count doesn't match value count");
    }
    return values;
  }

  private NewRow row(List<Column> columns, List<@Nullable Term> values) throws SQLException {
    NewRow row = new NewRow(workspace, rules, insert.rows().size() == 1 && !insert.ignore());
    for (int i = 0; i < columns.size(); i++) {
      row.assign(columns.get(i), values.get(i));
    }
    for (Column column : table.columns()) {
      if (columns.stream().noneMatch(given -> given == column)
          && !column.generated()
          && (column.isProtected() || row.isChecked(column))) {
        row.assign(column, null);
      }
    }
    row.generate(List.of());
    return row;
  }

  /** Where each row has a column's new value. */
  private Term.Parameter slot(Column column) {
    return slots.computeIfAbsent(
        column,
        unused -> binding.slot(column.type(), column.storage() instanceof Storage.Encrypted));
  }

  private Write.PerRowSql feed(NewRow row, Relation input, Map<Term, Term.Parameter> selected)
      throws SQLException {
    row.checkNothingLeaks();
    FeedBuilder feed = new FeedBuilder(workspace);
    selected.forEach(feed::put);
    Renderer renderer = Renderer.withoutTables(workspace);
    Map<String, String> values = new LinkedHashMap<>();
    for (NewRow.Assigned value : row.assigned()) {
      Column column = value.column();
      if (column.isProtected()) {
        feed.put(value.stored(), slot(column));
        values.putAll(row.cells(value, slot(column).index(), rowKeys()));
        continue;
      }
      Term source = value.source();
      String name = ((Storage.Plain) column.storage()).name();
      if (source != null) {
        // A value that the driver needs too is computed once, by the driver.
        boolean shared =
            row.isSource(column)
                || ((row.isChecked(column) || slots.containsKey(column))
                    && Terms.isUnstable(source));
        String sql = shared || insert.query() != null ? null : renderer.clear(source);
        values.put(
            name,
            sql != null
                ? sql
                : feed.shown(shared || value.needsConverting() ? value.stored() : source));
      } else if (insert.query() == null) {
        values.put(name, "DEFAULT");
      }
    }
    for (Column column : table.columns()) {
      if (!column.isProtected() && slots.containsKey(column)) {
        Optional<NewRow.Assigned> given = row.last(column).filter(value -> value.source() != null);
        feed.put(
            (given.isPresent() ? given.get() : row.assignSpeltDefault(column)).stored(),
            slot(column));
      }
    }
    if (existingCells != null) {
      existingCells.reuse(values);
    }
    if (table.marker() != null) {
      values.put(table.marker(), "0");
    }
    if (table.hiddenKey() != null) {
      values.put(
          table.hiddenKey(), workspace.parts().bound((unused, context) -> HiddenKeys.next()));
    }
    physical.addAll(values.keySet());
    if (insert.ignore()) {
      row.ignoreSubqueryErrors();
    }
    List<Write.Check> checks = NewRow.feed(row.checks(List.of()), feed);
    return new Write.PerRowSql(
        feed.build(row.over(input)),
        checks,
        workspace.parts().finish(String.join(", ", values.values())));
  }
}
