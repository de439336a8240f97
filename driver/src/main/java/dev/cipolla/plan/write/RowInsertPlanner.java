package dev.cipolla.plan.write;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Semantics;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.plan.RowPlan;
import dev.cipolla.plan.StoredLogic;
import dev.cipolla.plan.Write;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.bind.Field;
import dev.cipolla.plan.bind.QueryBinder;
import dev.cipolla.plan.bind.Scope;
import dev.cipolla.plan.split.QuerySplit;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.RowExpressions;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.Trigger;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Kind;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Plans an INSERT or REPLACE whose rows go one at a time, between their triggers. What the triggers
 * leave in the slots is then planned as the row of an ordinary INSERT.
 */
final class RowInsertPlanner {
  /** Plans the ordinary row. */
  interface Sender {
    Write.PerRowSql plan(List<Column> columns, List<@Nullable Term> values, Relation input)
        throws SQLException;
  }

  private final Workspace workspace;
  private final Binding binding;
  private final Statement.Insert insert;
  private final Relation.Scan scan;
  private final Table table;
  private final StoredLogic.Triggers triggers;
  private final RowPlan.@Nullable Conflicts conflicts;

  /** The columns whose new values the driver has. */
  private final Map<Column, Term.Parameter> followed = new HashMap<>();

  /** The columns of the SELECT that an upsert's assignments may read. */
  private final Map<Term, Term.Parameter> selectedSlots = new LinkedHashMap<>();

  private final List<RowPlan.Incoming> rows = new ArrayList<>();

  RowInsertPlanner(
      Workspace workspace,
      Statement.Insert insert,
      Relation.Scan scan,
      RowRules rules,
      List<Field> fields,
      List<Field> selected)
      throws SQLException {
    this.workspace = workspace;
    this.binding = workspace.binding();
    this.insert = insert;
    this.scan = scan;
    this.table = scan.table();
    this.triggers = RowImages.triggers(scan, Trigger.Event.INSERT, binding);
    triggers.columns().forEach(this::follow);
    table.columns().stream().filter(Column::autoIncrement).forEach(this::follow);
    this.conflicts = conflicts(rules, fields, selected);
    for (Column column : table.columns()) {
      // A row that is never sent must still have all that the server would ask for.
      if (conflicts != null
          && !column.nullable()
          && !column.generated()
          && column.defaultSql() == null) {
        follow(column);
      }
    }
    RowImages.withSources(followed.keySet(), table, workspace).forEach(this::follow);
  }

  private Term.Parameter follow(Column column) {
    return followed.computeIfAbsent(
        column,
        unused -> binding.slot(column.type(), column.storage() instanceof Storage.Encrypted));
  }

  /** Whether the server is left to replace the rows in the way, which have no triggers to run. */
  boolean serverReplaces() {
    return insert.replace() && conflicts == null;
  }

  private RowPlan.@Nullable Conflicts conflicts(
      RowRules rules, List<Field> fields, List<Field> selected) throws SQLException {
    FeedBuilder feed = new FeedBuilder(workspace);
    RowChangePlanner planner = null;
    RowPlan.Change change = null;
    if (!insert.onDuplicate().isEmpty()) {
      planner = new RowChangePlanner(workspace, scan, Trigger.Event.UPDATE, feed, true);
      assign(planner, fields, selected);
      change = planner.update(rules, insert.ignore(), false);
    } else if (insert.replace()
        && !RowImages.triggers(scan, Trigger.Event.DELETE, binding).isEmpty()) {
      change =
          new RowChangePlanner(workspace, scan, Trigger.Event.DELETE, feed, false)
              .delete(false, false);
    } else if (insert.ignore()
        && table.columns().stream().anyMatch(Column::autoIncrement)
        && insert.rows().size() != 1) {
      // The server gives the key of a row that it leaves out to the next one, so none may be lost.
      feed.slot(binding.constant(Value.of(1L)));
    } else {
      return null;
    }
    List<RowPlan.Lookup> keys = new ArrayList<>();
    for (Table.Index index : keysInOrder()) {
      List<Integer> slots = new ArrayList<>();
      List<Term> equal = equalities(index, slots);
      Relation unlocked = new Relation.Scan(scan.database(), table, scan.columns(), Map.of(), null);
      Relation locked = new Relation.Filter(scan, equal);
      keys.add(
          new RowPlan.Lookup(
              table.name() + "." + index.name(),
              slots,
              QuerySplit.of(
                      new Relation.Filter(unlocked, equal),
                      List.of(binding.constant(Value.of(1L))),
                      workspace,
                      false)
                  .rows(),
              feed.build(planner == null ? locked : planner.over(locked))));
    }
    String column =
        workspace
            .dialect()
            .quote(
                table.marker() != null
                    ? table.marker()
                    : table.columns().stream()
                        .filter(each -> !each.generated())
                        .findFirst()
                        .orElseThrow()
                        .name());
    String guard = " ON DUPLICATE KEY UPDATE %1$s = ~0 + (ISNULL(%1$s) + 1)".formatted(column);
    return new RowPlan.Conflicts(keys, change, insert.replace(), change == null ? "" : guard);
  }

  /** The server tries the primary key, then the keys without NULLs, then the others. */
  private List<Table.Index> keysInOrder() {
    return table.indexes().stream()
        .filter(Table.Index::isKey)
        .sorted(
            Comparator.comparing((Table.Index index) -> !index.primary())
                .thenComparing(
                    index ->
                        index.parts().stream()
                            .anyMatch(
                                part ->
                                    table.column(part.text()).map(Column::nullable).orElse(true))))
        .toList();
  }

  /** The conditions under which a stored row agrees with the new one in a key. */
  private List<Term> equalities(Table.Index index, List<Integer> slots) throws SQLException {
    List<Term> equal = new ArrayList<>();
    for (int i = 0; i < index.parts().size(); i++) {
      Table.Part part = index.parts().get(i);
      Optional<Column> hidden = table.keyPart(index, i);
      if (hidden.isEmpty() && part.expression()) {
        Syntax syntax = workspace.dialect().syntax();
        List<Column> read = RowExpressions.columns(part.text(), table, syntax);
        Expr expr = Parser.expression(part.text(), syntax.standard());
        equal.add(
            binding.call(
                Op.EQ,
                bind(expr, read, column -> scan.symbol(column).ref()),
                bind(expr, read, this::follow)));
        continue;
      }
      Column column = hidden.or(() -> table.column(part.text())).orElseThrow();
      Term stored = scan.symbol(column).ref();
      Term fresh = follow(column);
      slots.add(follow(column).index());
      if (hidden.isEmpty() && part.prefix() > 0) {
        Term length = binding.constant(Value.of((long) part.prefix()));
        stored = binding.call("LEFT", stored, length);
        fresh = binding.call("LEFT", fresh, length);
      }
      equal.add(binding.call(Op.EQ, stored, fresh));
    }
    return equal;
  }

  private Term bind(Expr expr, List<Column> columns, Function<Column, Term> values)
      throws SQLException {
    List<Field> fields =
        columns.stream()
            .map(column -> RowImages.field(table, column, values.apply(column)))
            .toList();
    return new QueryBinder(binding).terms(Scope.empty(binding).nest(fields)).bind(expr);
  }

  private void assign(RowChangePlanner planner, List<Field> fields, List<Field> selected)
      throws SQLException {
    List<Field> outer = new ArrayList<>();
    for (Field field : selected) {
      ResultColumn.Origin origin = field.origin();
      if (origin != null) {
        Term slot =
            selectedSlots.computeIfAbsent(
                field.term(), term -> binding.slot(term.type(), binding.secrets().reveals(term)));
        outer.add(new Field(origin.alias(), origin.column(), slot, true, null, Field.Reach.ANY));
      }
    }
    List<Field> current = new ArrayList<>(fields);
    QueryBinder queries = new QueryBinder(binding).locking(Targets.readLock(workspace));
    for (Statement.Assignment assignment : insert.onDuplicate()) {
      Column column = column(assignment.column());
      Term value =
          assignment.value() instanceof Expr.Default
              ? null
              : UpsertPlanner.bind(
                  queries
                      .terms(Scope.empty(binding).nest(outer).nest(current))
                      .with(this::incoming),
                  assignment.value(),
                  insert);
      Term stored = planner.assign(column, value, true);
      if (!column.generated()) {
        current.replaceAll(field -> column.isNamed(field.name()) ? field.with(stored) : field);
      }
    }
  }

  private @Nullable Term incoming(Expr.Call call) throws SQLException {
    return call.name().equals("VALUES") && call.arguments().get(0) instanceof Expr.Name name
        ? follow(column(name))
        : null;
  }

  private Column column(Expr.Name name) throws SQLException {
    String last = name.parts().get(name.parts().size() - 1);
    return table
        .column(last)
        .orElseThrow(
            () -> Fault.UNKNOWN_COLUMN.error("Unknown column '" + last + "' in 'field list'"));
  }

  /** Plans one row of VALUES, or all those of the query. */
  void add(List<Column> columns, List<@Nullable Term> values, Relation input, Sender sender)
      throws SQLException {
    FirstValues given = new FirstValues(workspace, table);
    for (int i = 0; i < columns.size(); i++) {
      given.assign(columns.get(i), values.get(i), followed.containsKey(columns.get(i)));
    }
    for (Column column : table.columns()) {
      if (followed.containsKey(column) && !columns.contains(column) && !column.generated()) {
        given.assign(column, null, true);
      }
    }
    given.checkNothingLeaks(insert.ignore());
    SlotRow slots = new SlotRow(workspace, new FeedBuilder(workspace));
    selectedSlots.forEach(slots.first::put);
    List<Column> sent = given.columns().stream().filter(column -> !column.generated()).toList();
    List<@Nullable Term> settled = new ArrayList<>();
    List<RowPlan.Required> required = new ArrayList<>();
    for (Column column : sent) {
      Term.Parameter slot = followed.get(column);
      Term source = columns.contains(column) ? values.get(columns.indexOf(column)) : null;
      if (slot == null) {
        settled.add(source == null || insert.query() == null ? source : slots.carry(source));
        continue;
      }
      slots.first.put(given.converted(column), slot);
      boolean leftToServer = column.autoIncrement() && source == null && !generatesForNull();
      settled.add(leftToServer ? null : RowImages.read(slots, slot.index(), table, column));
      boolean missing = source == null && column.defaultSql() == null;
      if (!column.nullable() && !column.autoIncrement()) {
        required.add(required(column, slot.index(), missing));
      }
    }
    Write.PerRowSql sql = sender.plan(sent, settled, slots.relation());
    boolean showsNullKey =
        workspace.queries().has(QueryTrait.SHOWS_TRIGGERS_NULL_KEYS)
            && IntStream.range(0, columns.size())
                .anyMatch(i -> columns.get(i).autoIncrement() && values.get(i) != null);
    rows.add(
        new RowPlan.Incoming(slots.first.build(given.over(input)), required, showsNullKey, sql));
  }

  /** Elsewhere only a key that is left out is generated. */
  private boolean generatesForNull() {
    return workspace.queries().has(QueryTrait.REMEMBERS_INSERT_ID);
  }

  private RowPlan.Required required(Column column, int slot, boolean missing) {
    Semantics semantics = binding.semantics();
    return new RowPlan.Required(
        column.name(),
        slot,
        missing,
        missing && column.type().kind() == Kind.ENUM,
        (row, context) ->
            missing
                ? semantics.implicitDefault(column.type())
                : semantics.inPlaceOfNull(column.type()));
  }

  /** {@code head} is the statement up to its rows. */
  Write.InsertByRow finish(
      String head,
      Write.@Nullable ExistingCells existingCells,
      RowPlan.@Nullable Rebinding rebinding)
      throws SQLException {
    List<Integer> fresh =
        table.columns().stream()
            .map(column -> followed.containsKey(column) ? follow(column).index() : -1)
            .toList();
    int keySlot =
        table.columns().stream()
            .filter(Column::autoIncrement)
            .mapToInt(column -> follow(column).index())
            .findFirst()
            .orElse(-1);
    RowPlan.Change change = conflicts == null ? null : conflicts.change();
    workspace.notes().step("insert each row by itself, and run its triggers", List.of());
    return new Write.InsertByRow(
        head,
        List.copyOf(rows),
        RowImages.image(table, triggers, RowImages.noSlots(table), fresh, workspace),
        keySlot,
        generatesForNull()
            && !binding.schemas().environment().modes().contains("NO_AUTO_VALUE_ON_ZERO"),
        conflicts,
        existingCells,
        rebinding,
        insert.query() != null,
        insert.query() != null
            && binding.scans().stream()
                .anyMatch(other -> other != scan && other.table().equals(table)),
        insert.ignore(),
        RowImages.readsInsertId(insert)
            || triggers.readsInsertId()
            || (change != null && change.row().triggers().readsInsertId()));
  }
}
