package dev.cipolla.plan.write;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Conversion;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.Semantics;
import dev.cipolla.onion.Cell;
import dev.cipolla.plan.ProtectedValue;
import dev.cipolla.plan.Run;
import dev.cipolla.plan.Write;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.bind.Field;
import dev.cipolla.plan.bind.QueryBinder;
import dev.cipolla.plan.bind.Scope;
import dev.cipolla.plan.split.Protected;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Generation;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values that a write gives one table's columns, as the columns would store them. */
final class NewRow {
  private final Workspace workspace;
  private final Binding binding;
  private final Table table;
  private final RowRules rules;
  private final boolean nullAlwaysFails;
  private final List<Map<Symbol, Term>> layers = new ArrayList<>();
  private final List<Assigned> assigned = new ArrayList<>();

  /** The generated columns that were given DEFAULT, and are yet to be computed. */
  private final Set<Column> requested = new HashSet<>();

  /** What the server is going to generate, where the driver needs to know. */
  private final Map<Column, Term> foreseen = new HashMap<>();

  private @Nullable Term outsideView;

  /**
   * {@code source} is null for the DEFAULT of a plain column, and {@code stored} is its converted
   * value.
   */
  record Assigned(Column column, @Nullable Term source, Term stored) {
    /**
     * Whether the source, sent as text, could lose its meaning: a number takes a label's position,
     * and a document keeps the types of its numbers.
     */
    boolean needsConverting() {
      Kind kind = source == null ? Kind.NULL : source.type().kind();
      Kind target = column.type().kind();
      if (kind == Kind.JSON) {
        return target == Kind.JSON;
      }
      boolean hexadecimal = source != null && kind.isBinary() && source.type().unsigned();
      return (kind == Kind.ENUM || kind == Kind.SET || hexadecimal)
          && (target.isInteger() || Set.of(Kind.DECIMAL, Kind.FLOAT, Kind.DOUBLE).contains(target));
    }
  }

  /** {@code nullAlwaysFails} if NULL in a NOT NULL column is an error under any sql_mode. */
  NewRow(Workspace workspace, RowRules rules, boolean nullAlwaysFails) {
    this.workspace = workspace;
    this.binding = workspace.binding();
    this.table = rules.table();
    this.rules = rules;
    this.nullAlwaysFails = nullAlwaysFails;
  }

  RowRules rules() {
    return rules;
  }

  List<Assigned> assigned() {
    return assigned;
  }

  Optional<Assigned> last(Column column) {
    return assigned.stream()
        .filter(value -> value.column() == column)
        .reduce((first, second) -> second);
  }

  /** Whether the column is assigned, or may follow one that is. */
  boolean mayChange(String name) {
    Column column = table.column(name).orElseThrow();
    return last(column).isPresent() || column.generated() || column.stampsUpdates();
  }

  /** Assigns a value, or with null the column's default. */
  Assigned assign(Column column, @Nullable Term source) throws SQLException {
    if (column.generated()) {
      return assignGenerated(column, source);
    }
    return assign(
        column,
        source,
        source != null
            ? guarded(column, source)
            : defaultOf(column, column.isProtected() || isChecked(column)));
  }

  private Assigned assignGenerated(Column column, @Nullable Term source) throws SQLException {
    boolean ignored =
        source == null
            || (workspace.queries().has(QueryTrait.IGNORES_VALUES_FOR_GENERATED)
                && (source.type().kind() == Kind.NULL
                    || binding.schemas().environment().modes().stream()
                        .noneMatch(mode -> mode.startsWith("STRICT_"))));
    if (!ignored) {
      throw Fault.GENERATED_COLUMN.error(
          "The value specified for generated column '" + column.name() + "' is not allowed.");
    } else if (!column.isProtected()) {
      return assign(column, null, defaultOf(column, false));
    }
    requested.add(column);
    return new Assigned(column, null, defaultOf(column, false));
  }

  /**
   * Computes the generated columns that the assignments so far affect, and with an empty {@code
   * old} all of them. Gives those that are to be stored.
   */
  List<Assigned> generate(List<Symbol> old) throws SQLException {
    int first = assigned.size();
    for (Column column : table.columns()) {
      if (!column.isComputed() && !(column.generated() && isChecked(column))) {
        continue;
      }
      Syntax syntax = workspace.dialect().syntax();
      Optional<Generation> generation = Generation.of(column, syntax);
      Term value =
          generation.isEmpty() ? defaultOf(column, false) : bind(generation.get().sql(), old);
      boolean affected = !old.containsAll(Terms.symbols(value)) || generation.isEmpty();
      if (column.isComputed() && (affected || old.isEmpty() || requested.remove(column))) {
        assign(column, null, value);
      } else if (affected || old.isEmpty()) {
        foreseen.put(column, define(column, value).ref());
      }
    }
    if (!old.isEmpty() && movesBoundRow()) {
      for (Column column : table.columns()) {
        if (column.isBound() && last(column).isEmpty()) {
          assign(column, null, old.get(table.columns().indexOf(column)).ref());
        }
      }
    }
    return List.copyOf(assigned.subList(first, assigned.size()));
  }

  /** Whether it assigns to a key that cells are bound to, which must then all be written again. */
  boolean movesBoundRow() {
    return table.isBound() && table.keyColumns().stream().anyMatch(key -> last(key).isPresent());
  }

  /** The column's value in the row as it is going to be. */
  Term after(Column column, List<Symbol> old) {
    return Objects.requireNonNull(value(column, old));
  }

  private Term bind(String sql, List<Symbol> old) throws SQLException {
    return new QueryBinder(binding)
        .terms(Scope.empty(binding).nest(fields(old)))
        .bind(Parser.expression(sql, workspace.dialect().syntax().standard()));
  }

  private Term guarded(Column column, Term source) {
    // INSERT ... SELECT gives a parameter under a name.
    Term value =
        source instanceof Term.Ref ref && ref.symbol().sources().size() == 1
            ? ref.symbol().sources().get(0)
            : source;
    Conversion guard =
        value instanceof Term.Parameter parameter && binding.isPassed(parameter)
            ? binding.semantics().parameterGuard(source.type(), column.type())
            : null;
    return guard == null ? source : Binding.checked(source, guard);
  }

  /** As {@link #assign}; with {@code mayBeRead}, a later assignment may need a default's value. */
  Assigned assignInOrder(Column column, @Nullable Term source, boolean mayBeRead)
      throws SQLException {
    return source == null && mayBeRead && !column.isProtected()
        ? assignSpeltDefault(column)
        : assign(column, source);
  }

  /**
   * Under IGNORE, a subquery of several rows gives NULL. In a SELECT on the server it would fail.
   */
  void ignoreSubqueryErrors() {
    assigned.stream()
        .map(Assigned::source)
        .filter(Objects::nonNull)
        .forEach(workspace::runValueSubqueriesLocally);
  }

  /** Assigns the default of a plain column whose value the driver needs. */
  Assigned assignSpeltDefault(Column column) throws SQLException {
    return assign(column, null, defaultOf(column, true));
  }

  private Assigned assign(Column column, @Nullable Term source, Term value) throws SQLException {
    boolean spelt = source != null || column.isProtected() || isSource(column);
    Assigned result = new Assigned(column, spelt ? value : null, define(column, value).ref());
    assigned.add(result);
    return result;
  }

  private Symbol define(Column column, Term value) throws SQLException {
    boolean encrypted = column.storage() instanceof Storage.Encrypted;
    if (encrypted) {
      binding.secrets().mark(value);
    }
    Symbol symbol =
        new Symbol(table.name() + "." + column.name(), column.type(), encrypted, List.of());
    if (layers.isEmpty()
        || !Collections.disjoint(layers.get(layers.size() - 1).keySet(), Terms.symbols(value))) {
      layers.add(new LinkedHashMap<>());
    }
    layers
        .get(layers.size() - 1)
        .put(
            symbol,
            new Term.Call(Term.Call.STORED, column.name(), List.of(value), storing(column, value)));
    return symbol;
  }

  private @Nullable Scalar storing(Column column, Term source) throws SQLException {
    Kind given = source.type().kind();
    // The server drops the fraction of a bound time that it stores as text.
    boolean cutsFraction =
        source instanceof Term.Parameter parameter
            && binding.isPassed(parameter)
            && binding.schemas().environment().modes().contains(Environment.SERVER_PREPARES)
            && (given == Kind.DATETIME || given == Kind.TIME)
            && (column.type().kind().isText() || column.type().kind().isBinary());
    SqlType from = cutsFraction ? SqlType.of(given) : source.type();
    boolean constant = Terms.isConstant(source);
    if (from.kind() == Kind.OPAQUE || column.type().kind() == Kind.OPAQUE) {
      return null;
    }
    boolean stampsNull =
        column.type().kind() == Kind.TIMESTAMP
            && binding.schemas().environment().modes().contains(Environment.NULL_IS_NOW);
    Semantics semantics = binding.semantics();
    Conversion guard = column.isProtected() ? null : semantics.plainGuard(from, column.type());
    Conversion storable = column.isProtected() ? semantics.protectedGuard(column.type()) : null;
    return new Scalar(
        column.type(),
        operands -> {
          Evaluator value = operands.get(0);
          Conversion conversion =
              constant
                  ? semantics.assignConstant(from, column.type(), column.name())
                  : semantics.assign(from, column.type(), column.name());
          return (row, context) -> {
            Object content;
            try {
              Object received = value.evaluate(row, context);
              if (guard != null) {
                guard.apply(received, context);
              }
              content = conversion.apply(cutsFraction ? wholeSeconds(received) : received, context);
              if (storable != null) {
                storable.apply(content, context);
              }
            } catch (SQLException e) {
              throw Names.isKeyPart(column.name()) ? ofKeyPart(e) : e;
            }
            if (content != null || column.nullable() || column.autoIncrement()) {
              return content;
            }
            if (stampsNull) {
              throw Errors.refusal(
                  "NULL for the TIMESTAMP "
                      + column.name()
                      + ", which the server would make the current time",
                  "Write NOW().");
            }
            SQLException error =
                Fault.NOT_NULL.error("Column '" + column.name() + "' cannot be null");
            if (nullAlwaysFails || context.strict()) {
              throw error;
            }
            context.warn(error);
            return semantics.inPlaceOfNull(column.type());
          };
        },
        // Computing it a second time for a CHECK would repeat its warnings.
        !isChecked(column));
  }

  private static SQLException ofKeyPart(SQLException error) {
    if (Fault.BAD_TEMPORAL.is(error) || Fault.TRUNCATED.is(error)) {
      return Fault.KEY_PART_TRUNCATED.error("Data truncated for a functional index");
    }
    return Fault.OUT_OF_RANGE.is(error)
        ? Fault.KEY_PART_OUT_OF_RANGE.error("Value is out of range for a functional index")
        : error;
  }

  private static @Nullable Object wholeSeconds(@Nullable Object time) {
    if (time instanceof LocalDateTime moment) {
      return moment.withNano(0);
    }
    return time instanceof Duration span ? span.truncatedTo(ChronoUnit.SECONDS) : time;
  }

  private Term defaultOf(Column column, boolean needed) throws SQLException {
    Optional<String> drawn =
        table
            .boundCounter()
            .filter(column::equals)
            .flatMap(key -> workspace.queries().nextKey(table, key));
    if (drawn.isPresent()) {
      return bind(drawn.get(), List.of());
    } else if (column.defaultSql() != null && needed) {
      return bind(column.defaultSql(), List.of());
    } else if (column.generated()) {
      return new Term.Call("the generated column " + column.name(), null, List.of(), null);
    }
    if ((column.nullable() && !column.demandsValue())
        || column.autoIncrement()
        || !(column.isProtected() || isSource(column))) {
      return binding.constant(Value.NULL);
    }
    Semantics semantics = binding.semantics();
    Evaluator missing =
        (row, context) -> {
          if (column.type().kind() != Kind.ENUM) {
            SQLException error =
                Fault.NO_DEFAULT.error(
                    "Field '" + column.name() + "' doesn't have a default value");
            if (context.strict()) {
              throw error;
            }
            context.warn(error);
          }
          return column.nullable() ? null : semantics.implicitDefault(column.type());
        };
    return new Term.Call(
        Term.Call.STORED,
        column.name(),
        List.of(),
        new Scalar(column.type(), operands -> missing, true));
  }

  /** Whether one of the table's rules reads the column. */
  boolean isChecked(Column column) {
    return rules.read().contains(column);
  }

  /** Whether the driver must compute the value of this plain column, as it generates from it. */
  boolean isSource(Column column) {
    return !column.generated() && rules.sources().contains(column);
  }

  /**
   * The row as it will be; columns without a new value come from {@code old}, if that is not empty.
   */
  private List<Field> fields(List<Symbol> old) {
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < table.columns().size(); i++) {
      Column column = table.columns().get(i);
      Term term = value(column, old);
      if (term != null) {
        fields.add(new Field(table.name(), column.name(), term, true, null, Field.Reach.ANY));
      }
    }
    return fields;
  }

  private @Nullable Term value(Column column, List<Symbol> old) {
    Term kept = old.isEmpty() ? null : old.get(table.columns().indexOf(column)).ref();
    return foreseen.containsKey(column)
        ? foreseen.get(column)
        : last(column).map(Assigned::stored).orElse(kept);
  }

  /**
   * For each of the driver's checks that reads a new value, a term that is true if it is violated.
   */
  Map<Write.Violation, Term> checks(List<Symbol> old) throws SQLException {
    Map<Write.Violation, Term> checks = new LinkedHashMap<>();
    ViewCheck view = rules.view();
    if (view != null && outsideView == null) {
      // The server looks at the row before it has counted out its key.
      Term zero = binding.constant(Value.of(0L));
      Map<Column, Term> values = new HashMap<>();
      for (Column column : view.columns()) {
        Term value = Objects.requireNonNull(value(column, old));
        values.put(column, column.autoIncrement() ? binding.call("IFNULL", value, zero) : value);
      }
      layers.addAll(view.layers(column -> Objects.requireNonNull(values.get(column))));
      outsideView = view.violated();
    }
    if (view != null) {
      checks.put(view.violation(), Objects.requireNonNull(outsideView));
    }
    for (Table.Check check : table.checks()) {
      Term violated = binding.call("IS FALSE", bind(check.sql(), old));
      if (!old.containsAll(Terms.symbols(violated))) {
        String message = "Check constraint '" + check.name() + "' is violated.";
        checks.put(new Write.Violation(Fault.CHECK_VIOLATED, message), violated);
      }
    }
    return checks;
  }

  static List<Write.Check> feed(Map<Write.Violation, Term> checks, FeedBuilder feed) {
    return checks.entrySet().stream()
        .map(check -> new Write.Check(check.getKey(), feed.slot(check.getValue())))
        .toList();
  }

  /** The relation with the new values as further columns. */
  Relation over(Relation input) {
    Relation relation = input;
    for (Map<Symbol, Term> layer : layers) {
      relation = new Relation.Project(relation, layer);
    }
    return relation;
  }

  /**
   * Refuses a value that would put protected data into a plain column. Call it once all values are
   * bound.
   */
  void checkNothingLeaks() throws SQLException {
    for (Assigned value : assigned) {
      Term source = value.source();
      Column column = value.column();
      if (source != null
          && !binding.schemas().catalog().isSecret(table, column)
          && (column.storage() instanceof Storage.Plain
              ? binding.secrets().reveals(source)
              : binding.secrets().isProtected(source))) {
        throw new ProtectedValue(Terms.describe(source), table.name(), column.name());
      }
    }
  }

  /** The SQL for each physical column of a protected column, whose new value is in the slot. */
  Map<String, String> cells(Assigned value, int slot, RowKeys keys) throws SQLException {
    Column column = value.column();
    Map<String, String> cells = new LinkedHashMap<>();
    addCells(
        value,
        column.storage(),
        FeedBuilder.read(slot),
        column.storage().isBound() ? keys.of(false) : null,
        cells);
    Storage shadow = column.shadow();
    if (shadow != null) {
      Conversion conversion =
          shadow.type().equals(column.type())
              ? (same, context) -> same
              : binding.semantics().assign(column.type(), shadow.type(), column.name());
      addCells(
          value,
          shadow,
          (row, context) -> conversion.apply(Run.of(context).parameter(slot), context),
          shadow.isBound() ? keys.of(true) : null,
          cells);
    }
    return cells;
  }

  private void addCells(
      Assigned value,
      Storage storage,
      Evaluator content,
      @Nullable Evaluator rowKey,
      Map<String, String> cells)
      throws SQLException {
    if (!(storage instanceof Storage.Encrypted encrypted)) {
      // The plain side of a column that is being encrypted or decrypted.
      cells.put(((Storage.Plain) storage).name(), workspace.parts().bound(content));
      return;
    }
    Protected target = new Protected(table, value.column(), encrypted);
    boolean secret = value.column().storage() instanceof Storage.Encrypted;
    for (Cell cell : encrypted.cells()) {
      Term source = secret ? Objects.requireNonNull(value.source()) : value.stored();
      cells.put(
          cell.name(),
          workspace
              .parts()
              .hidden(
                  source, target.encoder(cell, content, cell.bound() ? rowKey : null, workspace)));
    }
  }

  /** Whether writing the same value again would give the column other bytes. */
  static boolean isRandomised(Column column) {
    return Stream.of(column.storage(), column.shadow())
        .anyMatch(
            storage ->
                storage instanceof Storage.Encrypted encrypted
                    && encrypted.cells().stream().anyMatch(Cell::isRandomised));
  }
}
