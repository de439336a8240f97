package dev.cipolla.plan.write;

import dev.cipolla.dialect.QueryDialect;
import dev.cipolla.error.Errors;
import dev.cipolla.plan.RowPlan;
import dev.cipolla.plan.StoredLogic;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.bind.Field;
import dev.cipolla.plan.bind.Mentions;
import dev.cipolla.plan.bind.QueryBinder;
import dev.cipolla.plan.bind.Scope;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Generation;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.RowExpressions;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.Trigger;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Syntax;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What the plans of all row-by-row writes share: when one is needed, and the row that triggers see.
 */
final class RowImages {
  private RowImages() {}

  static StoredLogic.Triggers triggers(Relation.Scan scan, Trigger.Event event, Binding binding)
      throws SQLException {
    return scan.database() == null
        ? binding
            .schemas()
            .logic()
            .triggers(
                scan.table(),
                event,
                event == Trigger.Event.UPDATE ? binding.calls().assigned(scan) : Set.of())
        : StoredLogic.Triggers.NONE;
  }

  /**
   * Whether a write to these tables has triggers, or calls a function that must see each row
   * written.
   */
  static boolean areNeeded(Statement statement, List<Relation.Scan> targets, Binding binding)
      throws SQLException {
    if (statement instanceof Statement.Update update
        && update.assignments().get(0).column().parts().stream().anyMatch(Names::isComing)) {
      // Filling the columns that an ALTER TABLE adds is no event for the triggers.
      return false;
    }
    boolean needed = false;
    binding.calls().notes(statement);
    for (Relation.Scan scan : targets) {
      binding.calls().writes(scan);
      for (Trigger.Event event : events(statement)) {
        StoredLogic.Triggers triggers = triggers(scan, event, binding);
        needed |=
            !triggers.isEmpty()
                || (event == Trigger.Event.INSERT && bindsAfterwards(scan.table(), binding));
        if (!(statement instanceof Statement.Insert insert
            && insert.rows().size() == 1
            && triggers.before() == null)) {
          binding
              .calls()
              .requireUnread(triggers.variables(), "a trigger of " + scan.table().name());
        }
      }
    }
    boolean listsRows = statement instanceof Statement.Insert insert && insert.query() == null;
    needed =
        needed || binding.calls().mayReadWritten(Mentions.of(statement).functions(), listsRows);
    if (needed) {
      binding.calls().goesRowByRow();
    }
    return needed;
  }

  private static List<Trigger.Event> events(Statement statement) {
    if (!(statement instanceof Statement.Insert insert)) {
      return List.of(
          statement instanceof Statement.Update ? Trigger.Event.UPDATE : Trigger.Event.DELETE);
    } else if (insert.replace()) {
      return List.of(Trigger.Event.INSERT, Trigger.Event.DELETE);
    }
    return insert.onDuplicate().isEmpty()
        ? List.of(Trigger.Event.INSERT)
        : List.of(Trigger.Event.INSERT, Trigger.Event.UPDATE);
  }

  static boolean readsInsertId(Statement statement) {
    return Mentions.of(statement).functions().contains("LAST_INSERT_ID");
  }

  /** The columns, with those that the generated ones among them are made from. */
  static Set<Column> withSources(Collection<Column> columns, Table table, Workspace workspace)
      throws SQLException {
    Syntax syntax = workspace.dialect().syntax();
    Set<Column> all = new HashSet<>(columns);
    for (Deque<Column> waiting = new ArrayDeque<>(all); !waiting.isEmpty(); ) {
      Optional<Generation> generation = Generation.of(waiting.pop(), syntax);
      if (generation.isPresent()) {
        for (Column source : RowExpressions.columns(generation.get().sql(), table, syntax)) {
          if (all.add(source)) {
            waiting.push(source);
          }
        }
      }
    }
    return all;
  }

  static List<Integer> noSlots(Table table) {
    return new ArrayList<>(Collections.nCopies(table.columns().size(), -1));
  }

  /** The column's value in a slot. */
  static Term read(SlotRow slots, int slot, Table table, Column column) {
    return slots.read(
        slot,
        table.name() + "." + column.name(),
        column.type(),
        column.storage() instanceof Storage.Encrypted);
  }

  /** Plans the generated columns that have slots among the {@code fresh} ones. */
  static RowPlan.Image image(
      Table table,
      StoredLogic.Triggers triggers,
      List<Integer> old,
      List<Integer> fresh,
      Workspace workspace)
      throws SQLException {
    Binding binding = workspace.binding();
    FeedBuilder feed = new FeedBuilder(workspace);
    SlotRow slots = new SlotRow(workspace, feed);
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < fresh.size(); i++) {
      Column column = table.columns().get(i);
      if (fresh.get(i) >= 0 && !column.generated()) {
        fields.add(field(table, column, read(slots, fresh.get(i), table, column)));
      }
    }
    Table stored =
        Table.of(
            table.name(),
            table.columns().stream()
                .map(column -> Column.plain(column.name(), column.type(), true, ""))
                .toList());
    NewRow row = new NewRow(workspace, RowRules.of(stored, null, workspace), false);
    for (int i = 0; i < fresh.size(); i++) {
      Column column = table.columns().get(i);
      if (fresh.get(i) >= 0 && column.generated()) {
        Syntax syntax = workspace.dialect().syntax();
        String sql =
            Generation.of(column, syntax)
                .orElseThrow(
                    () ->
                        Errors.refusal(
                            "a trigger that reads the generated column "
                                + table.name()
                                + "."
                                + column.name(),
                            "Repeat its expression."))
                .sql();
        Term value =
            new QueryBinder(binding)
                .terms(Scope.empty(binding).nest(List.copyOf(fields)))
                .bind(Parser.expression(sql, syntax.standard()));
        Term generated = row.assign(stored.columns().get(i), value).stored();
        feed.put(generated, new Term.Parameter(fresh.get(i), column.type()));
        fields.add(field(table, column, generated));
      }
    }
    return new RowPlan.Image(
        table,
        triggers,
        List.copyOf(old),
        List.copyOf(fresh),
        feed.terms().isEmpty() ? null : feed.build(row.over(slots.relation())));
  }

  static Field field(Table table, Column column, Term value) {
    return new Field(table.name(), column.name(), value, true, null, Field.Reach.ANY);
  }

  /** Whether a new row gets the key that its cells are bound to only as the server stores it. */
  private static boolean bindsAfterwards(Table table, Binding binding) {
    QueryDialect queries = binding.schemas().dialect().queries();
    return table.boundCounter().filter(key -> queries.nextKey(table, key).isEmpty()).isPresent();
  }
}
