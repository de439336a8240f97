package dev.cipolla.plan.bind;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Expansion;
import dev.cipolla.eval.Scalar;
import dev.cipolla.plan.CorrectedView;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.plan.Schemas;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.TableKeys;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Definer;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.View;
import dev.cipolla.sql.From;
import dev.cipolla.sql.JsonRows;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Binds a FROM clause: tables, views, derived tables and joins. */
public final class FromBinder {
  private final Binding binding;
  private final QueryBinder queries;
  private final Scope outer;
  private final Function<From.Named, @Nullable String> locks;
  private final Set<String> exposed = new HashSet<>();
  private final List<From.Named> tables = new ArrayList<>();
  private final Map<String, Relation> writable = new HashMap<>();

  /** {@code locks} gives the locking clause for each table of this clause. */
  public FromBinder(
      QueryBinder queries, Scope outer, Function<From.Named, @Nullable String> locks) {
    this.binding = queries.binding();
    this.queries = queries;
    this.outer = outer;
    this.locks = locks;
  }

  /** The rows of the table or view that the clause exposes under the name, if there is one. */
  public @Nullable Relation writable(String name) {
    return writable.get(binding.schemas().dialect().foldTableName(name));
  }

  /** The tables and views that the clause names. */
  public List<From.Named> named() {
    return tables;
  }

  public Bound bind(From from) throws SQLException {
    if (from instanceof From.Named named) {
      expose(named.exposedName());
      tables.add(named);
      Bound rows = named(named);
      if (named.database() != null || outer.cte(named.name()) == null) {
        writable.put(
            binding.schemas().dialect().foldTableName(named.exposedName()), rows.relation());
      }
      return rows;
    }
    if (from instanceof From.Derived derived) {
      return derived(derived, outer);
    }
    if (from instanceof From.Function function) {
      return function(function, outer);
    }
    return from instanceof From.Expanded expanded
        ? expanded(expanded, outer)
        : join((From.Join) from);
  }

  private Bound derived(From.Derived derived, Scope scope) throws SQLException {
    expose(derived.alias());
    return rename(
        queries.derived().bind(derived.query(), scope),
        derived.alias(),
        derived.alias(),
        derived.columns());
  }

  private Bound expanded(From.Expanded table, Scope scope) throws SQLException {
    expose(table.alias());
    Term document = queries.terms(scope).bind(table.document());
    Expansion expansion =
        binding
            .semantics()
            .expand(table.rows(), document.type())
            .orElseThrow(
                () ->
                    Errors.refusal(
                        "JSON_TABLE of "
                            + Terms.describe(document)
                            + " with these types of columns, in a statement on a table that the policy protects",
                        "Give it JSON or text, and read numbers, text, dates, times or JSON."));
    // The server never gets a given document, so one of its columns may be secret and another not.
    boolean staysHere =
        document instanceof Term.Constant
            || (document instanceof Term.Parameter given && binding.isPassed(given));
    List<Symbol> symbols = new ArrayList<>();
    List<Field> fields = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (JsonRows.Field column : table.rows().fields()) {
      if (!seen.add(column.name().toLowerCase(Locale.ROOT))) {
        throw Fault.DUPLICATE_COLUMN.error("Duplicate column name '" + column.name() + "'");
      }
      Symbol symbol =
          Symbol.column(
              table.alias() + "." + column.name(),
              expansion.columns().get(symbols.size()),
              binding.secrets().isProtected(document));
      if (!staysHere) {
        symbol.addSource(document);
      }
      symbols.add(symbol);
      var origin = new ResultColumn.Origin("json_table", table.alias(), column.name(), false);
      fields.add(
          new Field(table.alias(), column.name(), symbol.ref(), true, origin, Field.Reach.ANY));
    }
    return new Bound(new Relation.Expand(document, expansion, symbols), fields);
  }

  private Bound function(From.Function table, Scope scope) throws SQLException {
    expose(table.alias());
    String name = table.call().name();
    List<Term> arguments = queries.terms(scope).bind(table.call().arguments());
    binding.secrets().meet(arguments);
    Expansion expansion =
        binding
            .semantics()
            .expand(name, arguments.stream().map(Term::type).toList())
            .orElseThrow(
                () ->
                    Errors.refusal(
                        name + "() in FROM, in a statement on a table that the policy protects",
                        "Run it in a query of its own, and pass its rows as VALUES."));
    Scalar.Compiler packed =
        inputs ->
            (row, context) -> {
              @Nullable Object[] values = new Object[inputs.size()];
              for (int i = 0; i < values.length; i++) {
                values[i] = inputs.get(i).evaluate(row, context);
              }
              return Arrays.asList(values).contains(null) ? null : values;
            };
    // The server must not compute it, and what is made of constants may go to both kinds of column.
    Term all =
        new Term.Call(Term.Call.STORED, name, arguments, new Scalar(SqlType.BYTES, packed, true));
    Symbol symbol =
        new Symbol(
            table.alias() + "." + table.column(),
            expansion.columns().get(0),
            binding.secrets().anyProtected(arguments),
            Terms.isConstant(all) ? List.of() : arguments);
    return new Bound(
        new Relation.Expand(all, expansion, List.of(symbol)),
        List.of(
            new Field(table.alias(), table.column(), symbol.ref(), true, null, Field.Reach.ANY)));
  }

  private boolean has(QueryTrait trait) {
    return binding.schemas().dialect().queries().has(trait);
  }

  private void expose(String name) throws SQLException {
    if (!exposed.add(binding.schemas().dialect().foldTableName(name))) {
      throw Fault.DUPLICATE_ALIAS.error("Not unique table/alias: '" + name + "'");
    }
  }

  private Bound named(From.Named named) throws SQLException {
    Schemas schemas = binding.schemas();
    Scope.Cte cte = named.database() == null ? outer.cte(named.name()) : null;
    if (cte != null) {
      Bound rows = new CteBinder(queries.derived(), cte).bind(outer);
      return rename(rows, named.name(), named.exposedName(), cte.definition().columns());
    }
    boolean here =
        named.database() == null || binding.sameTable(named.database(), schemas.database());
    Optional<View> view = here ? schemas.catalog().view(named.name()) : Optional.empty();
    if (view.isPresent()) {
      return view(named, view.get());
    }
    Optional<CorrectedView> system = schemas.correctedView(named.database(), named.name());
    if (system.isPresent()) {
      Bound rows = scan(named, named.database(), system.get().table());
      binding.derive((Relation.Scan) rows.relation(), system.get().sql());
      return WithheldCells.fill(rows, system.get());
    }
    Optional<Table> table = here ? schemas.catalog().table(named.name()) : Optional.empty();
    if (table.isEmpty()) {
      table = schemas.plainTable(here ? null : named.database(), named.name());
    }
    if (table.isEmpty()) {
      throw Fault.UNKNOWN_TABLE.error("Table '" + named.name() + "' doesn't exist");
    }
    if (here) {
      schemas.catalog().requireNoExposure(table.get());
    }
    queries.checkReadable(table.get());
    return scan(named, here ? null : named.database(), table.get());
  }

  /** A view without an owner of its own runs as the owner of the view that reads it. */
  private Bound view(From.Named named, View view) throws SQLException {
    Syntax syntax = binding.schemas().dialect().syntax();
    Definer reader = binding.owner;
    Query query =
        Parser.query(
            reader == null ? view.sql() : reader.asCurrentUser(view.sql(), syntax), syntax);
    Definer own = view.definer();
    binding.owner = own == null || own.invoker() ? reader : own;
    try {
      Bound rows = queries.derived().locking(locks.apply(named)).bind(query, Scope.empty(binding));
      Bound shown = rename(rows, view.name(), named.exposedName(), view.columns());
      binding.addView(shown.relation(), view);
      return shown;
    } finally {
      binding.owner = reader;
    }
  }

  private Bound scan(From.Named named, @Nullable String database, Table table) throws SQLException {
    List<Symbol> symbols = new ArrayList<>();
    List<Field> fields = new ArrayList<>();
    Set<String> indexed = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    table.indexes().forEach(index -> indexed.addAll(index.columns()));
    for (Column column : table.columns()) {
      String name = table.name() + "." + column.name();
      boolean secret = binding.schemas().catalog().isSecret(table, column);
      Symbol symbol =
          indexed.contains(column.name())
              ? Symbol.indexed(name, column.type(), secret)
              : Symbol.column(name, column.type(), secret);
      symbols.add(symbol);
      var origin =
          new ResultColumn.Origin(
              table.name(), named.exposedName(), column.name(), column.autoIncrement());
      fields.add(
          new Field(
              named.exposedName(),
              column.name(),
              symbol.ref(),
              column.nullable(),
              origin,
              column.invisible() ? Field.Reach.BY_NAME : Field.Reach.ANY));
    }
    var scan =
        new Relation.Scan(database, table, symbols, TableKeys.rowKey(table), locks.apply(named));
    binding.add(scan);

    return new Bound(scan, fields);
  }

  /** Rows that cannot be merged into the outer query pass through a temporary table. */
  private Bound kept(Bound rows) {
    if (!rows.relation().isMaterialised(true)) {
      return rows;
    }
    Map<Symbol, Term> definitions = new LinkedHashMap<>();
    List<Field> fields = new ArrayList<>();
    for (Field field : rows.fields()) {
      Term term = binding.materialised(field.term());
      Symbol symbol = Symbol.alias(term, binding.secrets().isProtected(term));
      definitions.put(symbol, term);
      fields.add(field.with(symbol.ref()));
    }
    return new Bound(new Relation.Project(rows.relation(), definitions), fields);
  }

  private Bound rename(Bound query, String table, String alias, List<String> names)
      throws SQLException {
    binding.checkDerived(query.relation());
    Bound rows = kept(query);
    boolean loose = has(QueryTrait.LOOSE_DERIVED_COLUMNS);
    if (names.size() > rows.fields().size()
        || (!loose && !names.isEmpty() && names.size() < rows.fields().size())) {
      throw Fault.COLUMN_LIST_COUNT.error(
          "The select list and the column names of '" + table + "' differ in number");
    }
    List<Field> fields = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (Field field : rows.fields()) {
      String name = fields.size() >= names.size() ? field.name() : names.get(fields.size());
      if (!seen.add(name.toLowerCase(Locale.ROOT)) && !loose) {
        throw Fault.DUPLICATE_COLUMN.error(
            "A derived table has two columns of the same name: '" + table + "'");
      }
      boolean counts =
          field.origin() != null
              && field.origin().autoIncrement()
              && !(has(QueryTrait.VIEWS_HIDE_IDENTITY)
                  && binding.schemas().catalog().view(table).isPresent());
      var origin = new ResultColumn.Origin(table, alias, name, counts);
      fields.add(new Field(alias, name, field.term(), field.nullable(), origin, Field.Reach.ANY));
    }
    return new Bound(rows.relation(), fields);
  }

  private Bound join(From.Join join) throws SQLException {
    if (join.kind() == From.JoinKind.FULL) {
      throw Errors.refusal(
          "FULL JOIN in a statement on a protected table",
          "Write a UNION of a LEFT and a RIGHT JOIN.");
    }
    Bound left = bind(join.left());
    Set<Symbol> lateral = new LinkedHashSet<>();
    Bound right;
    if (join.right() instanceof From.Derived derived
        && derived.lateral()
        && join.kind() != From.JoinKind.RIGHT) {
      Scope beside = outer.nest(left.fields());
      right = derived(derived, beside.capture(lateral));
      lateral.removeIf(symbol -> !beside.owns(symbol));
    } else if (join.right() instanceof From.Expanded table && join.kind() != From.JoinKind.RIGHT) {
      Scope beside = outer.nest(left.fields());
      right = expanded(table, beside.capture(lateral));
      lateral.removeIf(symbol -> !beside.owns(symbol));
    } else if (join.right() instanceof From.Function table && join.kind() != From.JoinKind.RIGHT) {
      Scope beside = outer.nest(left.fields());
      right = function(table, beside.capture(lateral));
      lateral.removeIf(symbol -> !beside.owns(symbol));
    } else {
      right = bind(join.right());
    }
    boolean swapped = join.kind() == From.JoinKind.RIGHT;
    boolean isOuter = join.kind() != From.JoinKind.INNER;
    List<Field> kept = new ArrayList<>((swapped ? right : left).fields());
    List<Field> other = new ArrayList<>((swapped ? left : right).fields());
    if (isOuter) {
      other.replaceAll(Field::orNull);
    }
    List<Term> conditions = new ArrayList<>();
    List<Field> fields = merge(join, kept, other, conditions);
    boolean keptFirst = !swapped || join.natural() || !join.using().isEmpty();
    fields.addAll(keptFirst ? kept : other);
    fields.addAll(keptFirst ? other : kept);
    if (join.on() != null) {
      TermBinder terms = queries.terms(outer.nest(fields));
      conditions.addAll(
          isOuter ? terms.outerConditions(join.on()) : terms.laterConditions(join.on()));
    }
    if (isOuter) {
      binding.addOptionalSide(other);
    }
    Relation relation =
        new Relation.Join(
            (swapped ? right : left).relation(),
            (swapped ? left : right).relation(),
            conditions,
            isOuter,
            lateral);
    return new Bound(relation, fields);
  }

  /**
   * Equates the columns of USING or NATURAL, and gives their merged fields in the kept side's
   * order.
   */
  private List<Field> merge(
      From.Join join, List<Field> kept, List<Field> other, List<Term> conditions)
      throws SQLException {
    List<Field> merged = new ArrayList<>();
    for (int i = 0; i < kept.size(); i++) {
      Field field = kept.get(i);
      boolean listed = join.using().stream().anyMatch(field.name()::equalsIgnoreCase);
      if (field.reach() == Field.Reach.QUALIFIED
          || !(listed || (join.natural() && field.reach() != Field.Reach.BY_NAME))) {
        continue;
      }
      Field partner = outer.match(other, List.of(field.name()));
      if (partner != null) {
        outer.match(kept, List.of(field.name()));
        conditions.add(binding.test(Op.EQ, List.of(field.term(), partner.term()), true));
        merged.add(common(join, field, partner).with(Field.Reach.UNQUALIFIED));
        kept.set(i, hide(field));
        other.set(other.indexOf(partner), hide(partner));
      }
    }
    if (merged.size() < join.using().size()) {
      throw Fault.UNKNOWN_COLUMN.error(
          "Unknown column among " + join.using() + " in 'from clause'");
    }
    return merged;
  }

  private static Field hide(Field field) {
    String table = field.reach() == Field.Reach.UNQUALIFIED ? null : field.table();
    return new Field(
        table, field.name(), field.term(), field.nullable(), field.origin(), Field.Reach.QUALIFIED);
  }

  private Field common(From.Join join, Field kept, Field other) throws SQLException {
    List<SqlType> types = List.of(kept.term().type(), other.term().type());
    if (!binding.semantics().mergesToCommonType(types.get(0), types.get(1))) {
      return kept;
    }
    int unconverted = types.indexOf(binding.semantics().unify(types));
    if (unconverted == 0) {
      return kept;
    }
    return unconverted == 1 && join.kind() == From.JoinKind.INNER
        ? other
        : Field.of(kept.name(), binding.call("COALESCE", kept.term(), other.term()));
  }
}
