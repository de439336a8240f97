package dev.cipolla.ddl;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.catalog.SessionStore;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.eval.Context;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Rules;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.TableDefinition;
import dev.cipolla.sql.EmbeddedSql;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.StatementKind;
import dev.cipolla.sql.Tokens;
import dev.cipolla.sql.VariableName;
import dev.cipolla.value.Kind;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A connection's temporary tables. A column that gets protected values is encrypted, under a key
 * that ends with the table. No statement here may end a transaction that the application's own
 * would have left open.
 */
public final class TemporaryTables {
  private static final String SCRATCH = "cipolla_rebuilt";

  private final SessionStore store;

  /** Tables whose values may have been compared with, or copied into, protected columns. */
  private final Set<String> met = new HashSet<>();

  /** The tables from which rows were deleted, which a rollback may bring back. */
  private final Set<String> emptied = new HashSet<>();

  /** The tables that have never had a row. */
  private final Set<String> unused = new HashSet<>();

  private boolean hidden;

  public TemporaryTables(CatalogStore shared) {
    store = new SessionStore(shared);
  }

  /** The catalog with the encrypted temporary tables in it. */
  public CatalogStore store() {
    return hidden || isEmpty() ? store.shared() : store;
  }

  /** Does work that lists the database's tables, among which the server shows no temporary one. */
  public <T> T unseen(Context.Loader<T> work) throws SQLException {
    boolean before = hidden;
    hidden = true;
    try {
      return work.load();
    } finally {
      hidden = before;
    }
  }

  /** The same catalog without the temporary tables. */
  public Catalog without(Catalog catalog) {
    return !isEmpty() && catalog.equals(store.current()) ? store.shared().current() : catalog;
  }

  /** Whether none is encrypted. */
  public boolean isEmpty() {
    return store.tables().isEmpty();
  }

  /** The encrypted ones among some words, which are in lower case. */
  public List<String> namedBy(Set<String> words) {
    return store.tables().keySet().stream()
        .filter(name -> words.contains(name.toLowerCase(Locale.ROOT)))
        .toList();
  }

  public void clear() {
    List.copyOf(store.tables().keySet()).forEach(this::forget);
  }

  private void forget(String name) {
    store.remove(name);
    met.remove(name);
    emptied.remove(name.toLowerCase(Locale.ROOT));
    unused.remove(name.toLowerCase(Locale.ROOT));
  }

  /** Notes a write that has run, by the names of its tables in lower case. */
  public void noteWrite(Set<String> tables, boolean deletes) {
    if (deletes) {
      tables.stream().filter(name -> !unused.contains(name)).forEach(emptied::add);
    } else {
      unused.removeAll(tables);
    }
  }

  /** Notes the tables of one statement, by their names in lower case. */
  public void noteUse(Set<String> tables) {
    if (tables.stream().anyMatch(store.shared().current()::guards)) {
      met.addAll(namedBy(tables));
    }
  }

  /** Null for a statement that neither creates a temporary table nor names an encrypted one. */
  public @Nullable Result run(Request request) throws SQLException {
    Tokens in = request.tokens;
    String verb = in.next().key();
    boolean replaces = in.accept("OR", "REPLACE");
    if (verb.equals("CREATE") && in.accept("TEMPORARY", "TABLE")) {
      return create(request, replaces);
    } else if (verb.equals("ALTER") && in.accept("TABLE")) {
      return alter(request);
    } else if (namedBy(request.shape.words()).isEmpty()) {
      return null;
    } else if (verb.equals("DROP")
        && (in.accept("TEMPORARY", "TABLE")
            || in.accept("TEMPORARY", "TABLES")
            || in.acceptAny("TABLE", "TABLES"))) {
      return drop(request);
    }
    Set<String> modifiers = Definitions.modifiers(in);
    if (verb.equals("CREATE") && in.accept("INDEX")) {
      Map.Entry<String, Table.Index> index = AlterTable.readIndex(request.ddl, in, modifiers);
      return change(request, index.getKey(), draft -> draft.added.indexes().add(index.getValue()));
    } else if (verb.equals("DROP") && in.accept("INDEX")) {
      String index = in.identifier();
      in.expect("ON");
      return change(
          request,
          request.ddl.tableName(in),
          draft ->
              AlterClauses.requireDropped(
                  draft.indexes.removeIf(old -> old.name().equalsIgnoreCase(index)), index));
    }
    List<String> named = namedBy(request.shape.tableNames());
    String object = EmbeddedSql.definedObject(request.shape);
    if (named.isEmpty()) {
      return null;
    } else if (request.shape.kind() == StatementKind.DESCRIPTION) {
      return TemporaryListing.of(
          request, Objects.requireNonNull(store.tables().get(named.get(0))).table());
    } else if (verb.equals("RENAME")
        || object.equals("VIEW")
        || (object.equals("TABLE") && !request.shape.words().contains("select"))) {
      if (!release(request.runner, named.get(0), true)
          || !namedBy(request.shape.tableNames()).isEmpty()) {
        throw Errors.refusal(
            "this "
                + verb
                + " with the temporary table "
                + named.get(0)
                + ", which holds protected values",
            "Use ALTER TABLE ... RENAME TO, or CREATE TABLE ... AS SELECT.");
      }
    }
    return null;
  }

  private Result create(Request request, boolean replaces) throws SQLException {
    DdlContext ddl = request.ddl;
    Tokens in = request.tokens;
    boolean ifAbsent = in.accept("IF", "NOT", "EXISTS");
    String name = ddl.tableName(in);
    DdlContext.requireUnreserved(name);
    Schema permanent = store.shared().current().schema();
    requireNothingHidden(name, permanent);
    if (exists(ddl, name)) {
      if (ifAbsent) {
        return request.note(DdlContext.taken(name));
      } else if (!replaces) {
        throw DdlContext.taken(name);
      }
      discard(ddl, name);
    }
    forget(name);

    boolean guarded =
        request.shape.words().stream().anyMatch(store.current()::guards)
            || Rules.covering(permanent.policy(), name).protects(name)
            || VariableName.in(in).stream().anyMatch(ddl.runner.variables()::isProtected);
    TableDefinition definition;
    CreateTable statement;
    Set<String> needed = new HashSet<>();
    Table table;
    try {
      definition = TableDefinition.read(in);
      statement = new CreateTable(ddl, definition, name, true);
      Draft draft = statement.draft();
      needed.addAll(TemporaryLayout.demanded(draft));
      needed.addAll(statement.fromProtected());
      table = TemporaryLayout.of(draft, needed);
    } catch (SQLException e) {
      if (guarded) {
        throw e;
      }
      return forward(request);
    }
    if (table.isProtected() && name.contains(".")) {
      throw Errors.refusal(
          "protected columns in " + name + ", which is in another database",
          "Create it in this one.");
    }
    Set<String> spare = new HashSet<>();
    if ((guarded || !statement.hasQuery())
        && !statement.isCopy()
        && !name.contains(".")
        && !permanent.policy().tableNames().contains(Policy.fold(name))) {
      Set<String> wanted = TemporaryLayout.precautions(table, permanent, statement.hasQuery());
      wanted.removeAll(needed);
      TableDefinition read = definition;
      Context.Loader<Draft> draft = () -> new CreateTable(ddl, read, name, true).draft();
      table = TemporaryLayout.withPrecautions(draft, table, wanted);
      spare = TemporaryLayout.encryptedIn(table);
      spare.removeAll(needed);
    }
    if (!table.isProtected() && !guarded) {
      return forward(request);
    }
    build(ddl, table, spare);
    if (!statement.hasQuery()) {
      unused.add(name.toLowerCase(Locale.ROOT));
    }
    return statement.hasQuery() ? statement.fill(request) : Result.Count.NONE;
  }

  static void requireNothingHidden(String name, Schema permanent) throws SQLException {
    if (permanent.table(name).isPresent()
        || permanent.view(name).isPresent()
        || !permanent.programs().triggersOf(name).isEmpty()) {
      throw Errors.refusal(
          "a temporary table that hides the protected " + name, "Choose another name.");
    }
  }

  private static Result forward(Request request) throws SQLException {
    request.runner.variables().giveToServer(VariableName.in(request.tokens));
    return request.forward();
  }

  private boolean exists(DdlContext ddl, String name) throws SQLException {
    return store.tables().containsKey(name)
        || (!name.contains(".")
            && ddl.dialect.sessions().isTemporary(ddl.raw, ddl.dialect.quote(name)));
  }

  private void build(DdlContext ddl, Table table, Set<String> harmless) throws SQLException {
    Catalog keys = store.imagine(ddl.raw, Schema.EMPTY.with(table));
    String sql =
        table.isProtected() ? ddl.layouts.create(table) : ddl.schemas.writer().show(table).get(0);
    Sql.execute(ddl.raw, sql.replaceFirst("CREATE", "CREATE TEMPORARY"));
    if (table.isProtected()) {
      store.put(new SessionStore.Temporary(table, Set.copyOf(harmless), keys));
    }
  }

  private void discard(DdlContext ddl, String name) throws SQLException {
    Sql.execute(ddl.raw, "DROP TEMPORARY TABLE IF EXISTS " + ddl.dialect.quote(name));
    store.remove(name);
  }

  private @Nullable Result drop(Request request) throws SQLException {
    Tokens in = request.tokens;
    DdlContext ddl = request.ddl;
    boolean temporaryOnly = in.peek(-2).is("TEMPORARY");
    in.accept("IF", "EXISTS");
    List<String> names = new ArrayList<>();
    do {
      names.add(ddl.tableName(in));
    } while (in.accept(","));
    List<String> own = names.stream().filter(store.tables()::containsKey).toList();
    if (own.isEmpty()) {
      return null;
    } else if (!temporaryOnly
        && names.stream()
            .anyMatch(name -> !own.contains(name) && store.shared().current().guards(name))) {
      throw Errors.refusal(
          "to drop a temporary and a protected table in one statement", "Drop them one by one.");
    }
    try {
      return request.forward();
    } finally {
      for (String name : own) {
        if (!ddl.raw.isClosed()
            && !ddl.dialect.sessions().isTemporary(ddl.raw, ddl.dialect.quote(name))) {
          forget(name);
        }
      }
    }
  }

  private @Nullable Result alter(Request request) throws SQLException {
    Tokens in = request.tokens;
    DdlContext ddl = request.ddl;
    in.accept("IF", "EXISTS");
    String name = ddl.tableName(in);
    if (!store.tables().containsKey(name)) {
      return request.shape.words().contains("add") ? alterPlain(request, name) : null;
    } else if (in.at("DISABLE", "KEYS") || in.at("ENABLE", "KEYS")) {
      return request.forward();
    } else if (!in.at("RENAME") || Stream.of("COLUMN", "INDEX", "KEY").anyMatch(in.peek(1)::is)) {
      return change(request, name, AlterTable.clauses(in));
    }
    in.next();
    in.acceptAny("TO", "AS");
    String target = ddl.tableName(in);
    in.expectEnd();
    if (store.shared().current().guards(target) || target.contains(".")) {
      throw Errors.refusal(
          "to give a temporary table the protected name " + target, "Choose another name.");
    }
    Result result = request.forward();
    rename(name, target);
    if (met.remove(name)) {
      met.add(target);
    }
    return result;
  }

  /** The server alters a plain table, whose new columns are then encrypted as a precaution. */
  private @Nullable Result alterPlain(Request request, String name) throws SQLException {
    DdlContext ddl = request.ddl;
    Schema permanent = store.shared().current().schema();
    if (request.shape.words().stream().anyMatch(store.current()::guards)
        || permanent.policy().tableNames().contains(Policy.fold(name))
        || !exists(ddl, name)) {
      return null;
    }
    Table before = ddl.schemas.describe(ddl.raw, null, name).orElseThrow();
    Result result = request.forward();
    Table after =
        exists(ddl, name) ? ddl.schemas.describe(ddl.raw, null, name).orElseThrow() : before;
    Set<String> added = TemporaryLayout.precautions(after, permanent, false);
    added.removeIf(column -> before.column(column).isPresent());
    try {
      if (!added.isEmpty()) {
        rebuild(ddl, after, added, added, sameColumns(ddl, after), request.control);
      }
    } catch (SQLFeatureNotSupportedException onlyAPlainColumnCanBeSo) {
      // It is encrypted, or refused, if it ever gets a protected value.
    }
    ddl.schemas.commitForDefinition(ddl.raw);
    return result;
  }

  private static Map<String, String> sameColumns(DdlContext ddl, Table table) {
    Map<String, String> values = new LinkedHashMap<>();
    table.columns().stream()
        .filter(column -> !column.generated())
        .forEach(column -> values.put(column.name(), ddl.dialect.quote(column.name())));
    return values;
  }

  private void rename(String name, String target) {
    SessionStore.Temporary old = store.tables().get(name);
    store.remove(name);
    store.remove(target);
    if (old != null) {
      store.put(
          new SessionStore.Temporary(old.table().withName(target), old.harmless(), old.keys()));
    }
  }

  /** Changes an encrypted table's definition, which commits as it does on the server. */
  private @Nullable Result change(Request request, String name, AlterTable.Edit edit)
      throws SQLException {
    SessionStore.Temporary old = store.tables().get(name);
    if (old == null) {
      return null;
    }
    DdlContext ddl = request.ddl;
    Draft altered = new Draft(ddl, asPlain(old.table()));
    altered.policy = Policy.EMPTY;
    edit.apply(altered);
    if (!altered.clauses.isEmpty()) {
      throw Errors.refusal(
          "this change to a temporary table with protected columns", "Create it anew.");
    }
    Map<String, String> values = new LinkedHashMap<>();
    Set<String> encrypted = new HashSet<>();
    Set<String> harmless = new HashSet<>();
    for (Draft.Slot slot : altered.slots) {
      Column before = slot.old;
      Column column = slot.now;
      if (before != null && old.table().column(before.name()).orElseThrow().isProtected()) {
        encrypted.add(column.name());
        if (old.harmless().contains(before.name())) {
          harmless.add(column.name());
        }
      }
      if (before != null && !column.generated()) {
        values.put(column.name(), ddl.dialect.quote(before.name()));
      }
    }
    Table logical = altered.build();
    Set<String> precautions =
        TemporaryLayout.precautions(logical, store.shared().current().schema(), false);
    for (Column column : logical.columns()) {
      if (values.containsKey(column.name()) || column.generated() || column.autoIncrement()) {
        continue;
      }
      Kind kind = column.type().kind();
      if (!column.nullable() && column.defaultSql() == null) {
        values.put(
            column.name(), kind == Kind.ENUM ? "1" : kind.isText() || kind.isBinary() ? "''" : "0");
      }
      if (precautions.contains(column.name())) {
        encrypted.add(column.name());
        harmless.add(column.name());
      }
    }
    ddl.schemas.commitForDefinition(ddl.raw);
    rebuild(ddl, logical, encrypted, harmless, values, request.control);
    ddl.schemas.commitForDefinition(ddl.raw);
    return Result.Count.NONE;
  }

  static Table asPlain(Table table) {
    return table
        .withColumns(
            table.declared().columns().stream()
                .map(
                    column ->
                        column.withStorage(new Storage.Plain(column.type(), column.name()), null))
                .toList())
        .withMarker(null, null);
  }

  /** The table under the same name with other encrypted columns, and without rows. */
  static Table layOut(DdlContext ddl, Table logical, String name, Set<String> encrypted)
      throws SQLException {
    Draft draft =
        new CreateTable(ddl, new TableDefinition.Copy(logical.name()), name, true).like(logical);
    return TemporaryLayout.of(draft, encrypted);
  }

  /** Copies the rows into a new table, which then takes the name. {@code values} are by column. */
  private void rebuild(
      DdlContext ddl,
      Table logical,
      Set<String> encrypted,
      Set<String> harmless,
      Map<String, String> values,
      Control control)
      throws SQLException {
    String name = logical.name();
    Table next = layOut(ddl, logical, SCRATCH, encrypted);
    // The server's own options have the AUTO_INCREMENT counter.
    String options =
        ddl.schemas.describe(ddl.raw, null, name).map(Table::options).orElse(next.options());
    build(ddl, next.withOptions(TemporaryLayout.forCells(options), next.collation()), harmless);
    try {
      String columns =
          values.keySet().stream().map(ddl.dialect::quote).collect(Collectors.joining(", "));
      String copy =
          "INSERT INTO "
              + SCRATCH
              + " ("
              + columns
              + ") SELECT "
              + String.join(", ", values.values())
              + " FROM "
              + ddl.dialect.quote(name);
      ddl.runner.run(
          Parser.statement(Tokens.of(copy, ddl.dialect.syntax())),
          Map.of(),
          Set.of(),
          control.nested());
    } catch (SQLException e) {
      discard(ddl, SCRATCH);
      throw e;
    }
    discard(ddl, name);
    Sql.execute(ddl.raw, "ALTER TABLE " + SCRATCH + " RENAME TO " + ddl.dialect.quote(name));
    rename(SCRATCH, name);
  }

  /** Lets a column take protected values. False if its table is not temporary. */
  public boolean protect(Runner runner, String name, String column) throws SQLException {
    SessionStore.Temporary old = store.tables().get(name);
    DdlContext ddl = new DdlContext(runner, () -> runner.store().current().schema(), false);
    if (old != null && old.harmless().contains(column)) {
      Set<String> rest = new HashSet<>(old.harmless());
      rest.remove(column);
      store.put(new SessionStore.Temporary(old.table(), rest, old.keys()));
      return true;
    } else if (!exists(ddl, name) || name.equals(SCRATCH)) {
      return false;
    }
    Table table =
        old != null ? old.table() : ddl.schemas.describe(ddl.raw, null, name).orElseThrow();
    Set<String> encrypted = TemporaryLayout.encryptedIn(table);
    if (!encrypted.add(column)) {
      return false;
    } else if (!convert(ddl, table, encrypted, old == null ? Set.of() : old.harmless())) {
      throw Errors.refusal(
          "to start storing protected data in the temporary column "
              + name
              + "."
              + column
              + " while a transaction could still bring back its rows",
          "Name that column in the policy, or commit first.");
    }
    return true;
  }

  /** Readies the tables among these words for a routine on the server, or refuses. */
  public void showToServer(Runner runner, Set<String> words) throws SQLException {
    for (String name : namedBy(words)) {
      SessionStore.Temporary table = Objects.requireNonNull(store.tables().get(name));
      if (!table.harmless().containsAll(TemporaryLayout.encryptedIn(table.table()))
          || !release(runner, name, true)) {
        throw Errors.refusal(
            "to let a routine on the server use the temporary table "
                + name
                + ", which is encrypted since it may hold protected values",
            "If it never does, list it in the policy as '" + name + ": {}'.");
      }
    }
  }

  /**
   * Stores the columns that were encrypted only as a precaution in the clear, after a refusal of a
   * statement with these words. False if that changes nothing, or cannot be done.
   */
  public boolean release(Runner runner, Set<String> words) throws SQLException {
    boolean changed = false;
    if (words.stream().noneMatch(store.shared().current()::guards)) {
      for (String name : namedBy(words)) {
        changed |= release(runner, name, false);
      }
    }
    return changed;
  }

  private boolean release(Runner runner, String name, boolean all) throws SQLException {
    SessionStore.Temporary old = store.tables().get(name);
    if (old == null || old.harmless().isEmpty() || met.contains(name) || name.equals(SCRATCH)) {
      return false;
    }
    Set<String> encrypted = TemporaryLayout.encryptedIn(old.table());
    Schema permanent = store.shared().current().schema();
    // Those that are likeliest to hold values for protected columns go last.
    Set<String> kept =
        old.harmless().stream()
            .filter(column -> TemporaryLayout.hasProtectedNamesake(column, permanent))
            .collect(Collectors.toSet());
    Set<String> harmless = all || kept.equals(old.harmless()) ? Set.of() : kept;
    encrypted.removeIf(column -> old.harmless().contains(column) && !harmless.contains(column));
    DdlContext ddl = new DdlContext(runner, () -> runner.store().current().schema(), false);
    return convert(ddl, old.table(), encrypted, harmless);
  }

  /** In a transaction a rollback would lose the copied rows, so there the table must have none. */
  private boolean convert(DdlContext ddl, Table table, Set<String> encrypted, Set<String> harmless)
      throws SQLException {
    String name = table.name();
    Table logical = asPlain(table);
    if (ddl.dialect.sessions().isInTransaction(ddl.raw)) {
      if (emptied.contains(name.toLowerCase(Locale.ROOT))
          || !Sql.column(ddl.raw, "SELECT 1 FROM " + ddl.dialect.quote(name) + " LIMIT 1")
              .isEmpty()) {
        return false;
      }
      Table next = layOut(ddl, logical, name, encrypted);
      discard(ddl, name);
      build(ddl, next, harmless);
      return true;
    }
    rebuild(ddl, logical, encrypted, harmless, sameColumns(ddl, logical), Control.defaults());
    return true;
  }
}
