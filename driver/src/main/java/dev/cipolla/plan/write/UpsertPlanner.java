package dev.cipolla.plan.write;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.plan.ServerSql;
import dev.cipolla.plan.Write;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.bind.Field;
import dev.cipolla.plan.bind.QueryBinder;
import dev.cipolla.plan.bind.Scope;
import dev.cipolla.plan.split.Renderer;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Storage;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Statement;
import dev.cipolla.value.SqlType;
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
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans ON DUPLICATE KEY UPDATE. The server finds and locks the row that is in the way, and makes
 * the assignments to plain columns. It also copies the cells of {@code c = VALUES(c)}. Other
 * assignments to protected columns follow as a computed update of that row, with the plain ones
 * that depend on them.
 */
final class UpsertPlanner {
  private static final String NONCE = "@cipolla_nonce";

  private final Workspace workspace;
  private final Binding binding;
  private final Statement.Insert insert;
  private final Relation.Scan scan;
  private final Function<Column, Term.Parameter> incomingSlot;
  private final Renderer renderer;
  private final Map<Symbol, Term> incoming = new LinkedHashMap<>();
  private final Map<Symbol, Column> incomingColumns = new HashMap<>();
  private final NewRow plain;
  private final NewRow local;
  private final Set<Symbol> readLocally = new HashSet<>();
  private final List<Term.Parameter> slots = new ArrayList<>();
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
      Function<Column, Term.Parameter> incomingSlot)
      throws SQLException {
    this.workspace = workspace;
    this.binding = workspace.binding();
    this.insert = insert;
    this.scan = scan;
    this.incomingSlot = incomingSlot;
    this.renderer = Renderer.of(scan, workspace);
    this.plain = new NewRow(workspace, scan.table(), false);
    this.local = new NewRow(workspace, scan.table(), false);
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
    plain.checkNothingLeaks();
    local.checkNothingLeaks();
    needsDriver =
        !insert.onDuplicate().isEmpty()
            && (!selectedSlots.isEmpty()
                || !local.assigned().stream().allMatch(this::isCopy)
                || !checksFollowFromInsert()
                || plain.assigned().stream().anyMatch(value -> local.isChecked(value.column()))
                || scan.table().columns().stream()
                    .anyMatch(column -> column.stampsUpdates() && column.isProtected()));
    if (needsDriver) {
      keepStamps();
      slots.add(binding.slot(SqlType.BIGINT, false));
      scan.rowKey().keySet().forEach(key -> slots.add(binding.slot(key.type(), false)));
    }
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

  private boolean checksFollowFromInsert() throws SQLException {
    return local.checks(scan.columns()).values().stream()
        .allMatch(check -> Collections.disjoint(Terms.symbols(check), scan.columns()));
  }

  /** The protected columns that the server overwrites by itself. */
  List<Column> copied() {
    return needsDriver
        ? List.of()
        : local.assigned().stream().map(NewRow.Assigned::column).distinct().toList();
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
    if (!column.isProtected() && !mustWait(column, value)) {
      plain.assign(column, value);
      return;
    }
    Term stored =
        (value == null && !column.isProtected()
                ? local.assignSpeltDefault(column)
                : local.assign(column, value))
            .stored();
    current.replaceAll(field -> column.isNamed(field.name()) ? field.with(stored) : field);
    for (Symbol symbol : value == null ? Set.<Symbol>of() : Terms.symbols(value)) {
      readLocally.add(symbol);
      if (incomingColumns.containsKey(symbol)) {
        incoming.put(symbol, incomingSlot.apply(incomingColumns.get(symbol)));
      }
    }
  }

  /** Whether an assignment to a plain column has to keep its place among the driver's. */
  private boolean mustWait(Column column, @Nullable Term value) {
    Set<Symbol> read = value == null ? Set.of() : Terms.symbols(value);
    return scan.table().isProtected()
        && (readLocally.contains(scan.symbol(column))
            || local.last(column).isPresent()
            || read.stream().anyMatch(Symbol::isSecret)
            || local.assigned().stream()
                .anyMatch(earlier -> !Collections.disjoint(read, Terms.symbols(earlier.stored()))));
  }

  /** Keeps the driver's update from stamping a column that the server has just assigned. */
  private void keepStamps() throws SQLException {
    for (NewRow.Assigned value : plain.assigned()) {
      if (value.column().stampsUpdates() && local.last(value.column()).isEmpty()) {
        local.assign(value.column(), scan.symbol(value.column()).ref());
      }
    }
  }

  private Term bind(Expr value, List<Field> current) throws SQLException {
    QueryBinder queries = new QueryBinder(binding).locking(workspace.queries().shareLock());
    try {
      return queries.terms(outer.nest(current)).with(this::incoming).bind(value);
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

  ServerSql tail() throws SQLException {
    List<String> settings = new ArrayList<>();
    for (NewRow.Assigned value : plain.assigned()) {
      String sql = value.source() == null ? "DEFAULT" : renderer.clear(value.source());
      if (sql == null) {
        throw Errors.refusal(
            "an upsert that sets the plain column "
                + value.column().name()
                + " by protected data that the server cannot compare",
            "Run an INSERT and an UPDATE.");
      }
      settings.add(
          workspace.dialect().quote(((Storage.Plain) value.column().storage()).name())
              + " = "
              + sql);
    }
    for (Column column : copied()) {
      Stream.of(column.storage(), column.shadow())
          .filter(Objects::nonNull)
          .flatMap(storage -> storage.names().stream())
          .map(workspace.dialect()::quote)
          .forEach(cell -> settings.add(cell + " = VALUES(" + cell + ")"));
    }
    if (needsDriver) {
      StringJoiner captured =
          new StringJoiner(
              " + ",
              workspace.dialect().quote(String.valueOf(scan.table().marker())) + " = 0 * (",
              ")");
      captured.add(
          "LENGTH("
              + NONCE
              + " := "
              + workspace.parts().bound(FeedBuilder.read(slots.get(0).index()))
              + ")");
      int i = 0;
      for (String cell : scan.rowKey().values()) {
        captured.add(
            "LENGTH("
                + keyVariable(i++)
                + " := "
                + workspace.name(scan)
                + "."
                + workspace.dialect().quote(cell)
                + ")");
      }
      settings.add(captured.toString());
    }
    return workspace
        .parts()
        .finish(
            settings.isEmpty() ? "" : " ON DUPLICATE KEY UPDATE " + String.join(", ", settings));
  }

  private static String keyVariable(int position) {
    return "@cipolla_key" + position;
  }

  Write.@Nullable Upsert plan() throws SQLException {
    if (!needsDriver) {
      return null;
    }
    List<Term> conditions = new ArrayList<>();
    StringJoiner variables = new StringJoiner(", ", "SELECT ", "").add(NONCE);
    for (Symbol key : scan.rowKey().keySet()) {
      variables.add(keyVariable(conditions.size()));
      conditions.add(binding.call(Op.EQ, key.ref(), slots.get(conditions.size() + 1)));
    }
    Relation row = new Relation.Project(new Relation.Filter(scan, conditions), incoming);
    FeedBuilder feed = new FeedBuilder(workspace);
    Write.Target target = new RowChange(workspace, scan, local).target(feed, insert.ignore(), true);
    var update = new Write.Computed(feed.build(local.over(row)), List.of(target), insert.ignore());
    return new Write.Upsert(
        variables.toString(),
        slots.stream().map(Term::type).toList(),
        slots.stream().map(Term.Parameter::index).toList(),
        update);
  }
}
