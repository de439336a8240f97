package dev.cipolla.engine;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.ddl.SystemViews;
import dev.cipolla.ddl.TemporaryTables;
import dev.cipolla.dialect.CollationLearner;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.SystemView;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Semantics;
import dev.cipolla.exec.Host;
import dev.cipolla.exec.Limits;
import dev.cipolla.exec.Nesting;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.exec.Server;
import dev.cipolla.exec.Transactions;
import dev.cipolla.plan.CorrectedView;
import dev.cipolla.plan.Plan;
import dev.cipolla.plan.Schemas;
import dev.cipolla.plan.ServerSums;
import dev.cipolla.plan.StoredLogic;
import dev.cipolla.plan.bind.Mentions;
import dev.cipolla.routine.CatalogLogic;
import dev.cipolla.routine.ServerProcedures;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.From;
import dev.cipolla.sql.SessionStatement;
import dev.cipolla.sql.StatementKind;
import dev.cipolla.value.Collation;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a connection knows of its server session. Each part is read when first needed, and again
 * after it may have changed.
 */
final class SessionState implements Host {
  final Meter meter = new Meter();
  Consumer<Plan.Explanation> planWatcher = plan -> {};
  private final Connection raw;
  private final Dialect dialect;
  final TemporaryTables temporaries;
  final Catalogs catalogs;
  private final Session.Options options;
  private final Server server;
  final Diagnostics diagnostics;
  final Counters counters;
  final TableLocks locks = new TableLocks(this);
  final NamedStatements namedStatements = new NamedStatements();
  final Whereabouts whereabouts = new Whereabouts(this);
  private final HeldVariables variables = new HeldVariables(this);
  private final SessionMark mark;
  private final Transactions transactions;
  final ServerProcedures serverProcedures = new ServerProcedures();
  private final SystemViews systemViews = new SystemViews();
  private @Nullable Nesting nesting;
  private @Nullable Environment environment;
  private @Nullable ZoneId zone;
  private @Nullable String database;
  private @Nullable View view;
  private boolean hasTemporaryTables;
  private boolean settingsMayDiffer;
  private boolean programsMayHaveRun;
  private @Nullable SQLFeatureNotSupportedException unknownZone;
  private volatile boolean sessionIsNew;
  private @Nullable Boolean locksMatchesOnly;

  private final Isolation isolation;

  SessionState(Connection raw, Dialect dialect, CatalogStore store, Session.Options options) {
    this.raw = raw;
    this.dialect = dialect;
    this.temporaries = new TemporaryTables(store);
    this.options = options;
    this.catalogs = new Catalogs(raw, dialect, store);
    this.server = new Server(raw, dialect, options.client());
    this.diagnostics = new Diagnostics(raw, dialect.sessions(), options.client());
    this.counters = new Counters(raw);
    this.mark = new SessionMark(raw);
    this.transactions = new Transactions(raw, dialect);
    this.isolation = new Isolation(options.client());
  }

  /** As {@link #environment}, where only sql_mode has to be up to date. */
  Environment lastEnvironment() throws SQLException {
    return environment != null ? environment : environment();
  }

  Environment environment() throws SQLException {
    forgetDoubtfulSettings();
    if (environment == null) {
      diagnostics.saveFromProbe();
      Environment read = dialect.environment(raw);
      environment =
          options.serverPrepares() && dialect.typesParametersByPlace()
              ? read.with(Environment.SERVER_PREPARES)
              : read;
    }
    return environment;
  }

  /** The session under the newest catalog that is known. */
  View view() throws SQLException {
    forgetDoubtfulSettings();
    if (programsMayHaveRun && routingView().cache.programsChangeSettings(this::askAboutPrograms)) {
      forgetSettings();
    }
    programsMayHaveRun = false;
    return routingView();
  }

  private boolean askAboutPrograms() throws SQLException {
    diagnostics.saveFromProbe();
    return dialect.sessions().programsChangeSettings(raw);
  }

  /**
   * As {@link #view}, but without asking for settings that routing does not depend on. That query
   * would reset ROW_COUNT() and the warnings.
   */
  View routingView() throws SQLException {
    Catalog catalog = store().current();
    if (view == null || view.catalog() != catalog || view.cache.isRetired()) {
      view =
          new View(
              PlanCache.of(catalog, environment(), options, locksMatchesOnly(), readsTablesTwice()),
              List.of());
    }
    return view;
  }

  /** The session under a catalog that is stored nowhere. */
  View imagine(Catalog catalog) throws SQLException {
    return new View(PlanCache.of(catalog, environment(), options, false, false), List.of());
  }

  /**
   * Refuses to pass on the CALL of a procedure that builds its statements from strings, and to run
   * a program on the server that needs an encrypted temporary table.
   */
  void checkCalls(Runner runner, Routed routed) throws SQLException {
    for (Routed.Part part : routed.parts()) {
      if (!temporaries.isEmpty()) {
        Set<String> words = ServerPrograms.reach(ServerPrograms.Start.of(part), this).words();
        temporaries.showToServer(runner, words);
      }
      if (part.route() == Routed.Route.UNCHANGED) {
        serverProcedures.check(runner, part.shape());
      }
    }
  }

  /** The catalog that the last statement was routed by. */
  Catalog lastCatalog() {
    return view != null ? view.catalog() : store().current();
  }

  void apply(Routed.Part part) {
    Set<Routed.Effect> effects = part.effects();
    catalogs.after(part.shape());
    programsMayHaveRun = true;
    transactions.noteBegun(part.beginsWithoutSnapshot());
    if (!part.readsOrWritesRows() && !part.shape().verb().equals("SHOW")) {
      transactions.mayHaveChanged();
    }
    forgetIsolationIf(isolation.after(part));
    if (part.route() == Routed.Route.UNCHANGED && !part.readsOrWritesRows()) {
      if (effects.contains(Routed.Effect.BEGINS)
          || part.tree() instanceof SessionStatement.LockTables
          || part.shape().tokens().at("UNLOCK")) {
        locks.release();
      } else if (part.shape().tokens().at("FLUSH")) {
        locks.noteFlush(part, Objects.requireNonNullElse(database, ""));
      } else if (part.tree() instanceof SessionStatement.Use) {
        whereabouts.noteReturn();
      }
    }
    if (effects.contains(Routed.Effect.CHANGES_TABLES) && view != null) {
      serverProcedures.forget();
      view.cache.retire();
    }
    if (hasTemporaryTables && part.shape().kind() == StatementKind.WRITE) {
      temporaries.noteWrite(part.shape().tableNames(), part.shape().verb().equals("DELETE"));
    }
    if (effects.contains(Routed.Effect.MAKES_TEMPORARY)) {
      hasTemporaryTables = true;
      view = null;
    }
    if (effects.contains(Routed.Effect.CHANGES_SETTINGS)) {
      forgetSettings();
    }
    settingsMayDiffer |=
        effects.contains(Routed.Effect.MAY_CHANGE_SETTINGS)
            && part.route() == Routed.Route.UNCHANGED;
  }

  /** As {@link #apply}, for a planned statement of a routine. */
  void ranInRoutine() {
    transactions.noteBegun(false);
    programsMayHaveRun = true;
  }

  void settingsMayHaveChanged() {
    settingsMayDiffer = true;
  }

  void forgetView() {
    view = null;
  }

  /** Call after the engine has run a statement, which may have left something with the driver. */
  void markSession() throws SQLException {
    if (holdsAnything() && !mark.isSet()) {
      diagnostics.saveFromProbe();
      mark.set();
    }
  }

  private boolean holdsAnything() {
    return !variables.isEmpty()
        || !namedStatements.isEmpty()
        || locks.areHeld()
        || !temporaries.isEmpty();
  }

  boolean hasTemporaryTables() {
    return hasTemporaryTables;
  }

  boolean isTemporary(String table) {
    return !temporaries.namedBy(Set.of(table.toLowerCase(Locale.ROOT))).isEmpty();
  }

  Connection raw() {
    return raw;
  }

  Dialect dialect() {
    return dialect;
  }

  CatalogStore store() {
    return catalogs.apply() ? catalogs.store() : temporaries.store();
  }

  @Override
  public HeldVariables variables() {
    return variables;
  }

  /** Call between statements, where the server may be asked. */
  void followCatalog() throws SQLException {
    catalogs.leaveEndedTransaction();
    if (catalogs.followPath()) {
      database = null;
      forgetSettings();
    }
  }

  void transactionChanged(boolean newIsolation) {
    catalogs.mayHaveRolledBack();
    counters.counted(Result.Count.NONE);
    forgetIsolationIf(newIsolation ? isolation.mayHaveEnded() : isolation.ended());
    forgetIsolationIf(newIsolation);
  }

  /** The server rolls a transaction back after a deadlock. */
  void transactionMayHaveEnded() {
    forgetIsolationIf(isolation.mayHaveEnded());
  }

  private void forgetIsolationIf(boolean changed) {
    if (changed) {
      locksMatchesOnly = null;
      view = null;
    }
  }

  private boolean locksMatchesOnly() throws SQLException {
    if (locksMatchesOnly == null) {
      diagnostics.saveFromProbe();
      locksMatchesOnly =
          switch (isolation.level()) {
            case OF_SESSION -> dialect.sessions().locksMatchesOnly(raw);
            case READ_COMMITTED -> true;
            case UNKNOWN -> false;
          };
    }
    return locksMatchesOnly;
  }

  private void forgetDoubtfulSettings() {
    if (settingsMayDiffer) {
      forgetSettings();
    }
  }

  void forgetSettings() {
    settingsMayDiffer = false;
    locksMatchesOnly = null;
    environment = null;
    zone = null;
    unknownZone = null;
    view = null;
  }

  /** May be called where nothing can be sent. {@link #enter} does the rest. */
  void forgetSession() {
    sessionIsNew = true;
  }

  void enter() throws SQLException {
    followCatalog();
    forgetIsolationIf(isolation.before());
    programsMayHaveRun = true;
    if (options.client().sessionMayBeNew() || sessionIsNew) {
      sessionIsNew = false;
      isolation.mayHaveEnded();
      forgetSettings();
      transactions.mayHaveChanged();
      server.forgetStatements();
      if (!holdsAnything()) {
        mark.forget();
      } else if (!isSameSession()) {
        variables.clear();
        namedStatements.clear();
        temporaries.clear();
        locks.release();
        counters.reset();
      }
    }
  }

  private boolean isSameSession() throws SQLException {
    // Until the server has answered, the doubt stays.
    sessionIsNew = true;
    boolean same = mark.isStillThere();
    sessionIsNew = false;
    return same;
  }

  @Override
  public Server server() {
    return server;
  }

  /** Names the engine that runs the statements of triggers and functions. */
  void runRoutinesOn(Runner engine) {
    nesting = new Nesting(engine, this);
  }

  @Override
  public Nesting nesting() {
    return Objects.requireNonNull(nesting);
  }

  @Override
  public Transactions transactions() {
    return transactions;
  }

  @Override
  public ZoneId zone() throws SQLException {
    forgetDoubtfulSettings();
    if (unknownZone != null) {
      throw new SQLFeatureNotSupportedException(
          unknownZone.getMessage(), unknownZone.getSQLState());
    }
    if (zone == null || dialect.sessions().reportsZone()) {
      try {
        zone = dialect.zone(raw);
      } catch (SQLFeatureNotSupportedException refusal) {
        unknownZone = dialect.sessions().reportsZone() ? null : refusal;
        throw refusal;
      }
    }
    return zone;
  }

  @Override
  public boolean isStrict() throws SQLException {
    return dialect.isStrict(environment());
  }

  @Override
  public boolean countsChangedRows() {
    return options.countsChangedRows();
  }

  @Override
  public boolean readsTablesTwice() {
    return !hasTemporaryTables && temporaries.isEmpty() && !locks.areHeld();
  }

  @Override
  public Limits limits() {
    return options.limits();
  }

  /** The session under one version of the catalog. */
  final class View implements Schemas {
    final PlanCache cache;
    private @Nullable Semantics semantics;
    private @Nullable StoredLogic logic;

    private final List<From.Named> aliased;

    private View(PlanCache cache, List<From.Named> aliased) {
      this.cache = cache;
      this.aliased = aliased;
    }

    /** For plans that people read, in which tables have the names that the statement gives them. */
    View withAliasesOf(Mentions mentions) {
      return new View(cache, mentions.tables());
    }

    @Override
    public boolean readsTablesTwice() {
      return SessionState.this.readsTablesTwice();
    }

    @Override
    public @Nullable String alias(@Nullable String inDatabase, String table, int use) {
      if (aliased.isEmpty() || locks.areHeld()) {
        return locks.alias(inDatabase, table, use);
      }
      return aliased.stream()
          .filter(named -> named.name().equalsIgnoreCase(table))
          .skip(use)
          .findFirst()
          .map(named -> dialect.quote(named.exposedName()))
          .orElse(null);
    }

    /**
     * Whether the plain tables that a plan names are still as it knows them. It asks the server,
     * unless that has been done {@code since} a moment in nanoseconds.
     */
    boolean confirms(Plan plan, long since) throws SQLException {
      boolean same = true;
      for (Plan.PlainTable known : plan.plainTables()) {
        PlanCache.Described seen =
            cache.plainTables.get(known.database() + "\0" + known.table().name());
        same &=
            SystemView.DATABASE.equalsIgnoreCase(known.database())
                || (seen != null
                    && seen.nanoTime() - since > 0
                    && seen.table().equals(Optional.of(known.table())))
                || dialect
                    .schemas()
                    .describe(raw, known.database(), known.table().name())
                    .equals(Optional.of(known.table()));
      }
      return same;
    }

    @Override
    public Catalog catalog() {
      return cache.catalog();
    }

    @Override
    public Dialect dialect() {
      return dialect;
    }

    @Override
    public Environment environment() throws SQLException {
      return SessionState.this.environment();
    }

    @Override
    public Semantics semantics() throws SQLException {
      if (semantics == null) {
        semantics =
            dialect.semantics(
                environment(),
                name -> {
                  Optional<Collation> pinned = catalog().collation(name);
                  return pinned.isPresent() ? pinned.get() : CollationLearner.learn(raw, name);
                });
      }
      return semantics;
    }

    @Override
    public String database() throws SQLException {
      if (database == null) {
        database = Objects.requireNonNullElse(dialect.schemas().database(raw), "");
      }
      return database;
    }

    @Override
    public Optional<Table> plainTable(@Nullable String inDatabase, String name)
        throws SQLException {
      String key = inDatabase + "\0" + name;
      PlanCache.Described known = cache.plainTables.get(key);
      if (known == null
          || known.table().isEmpty()
          || System.nanoTime() - known.nanoTime() > CatalogStore.LEASE.toNanos()) {
        long asked = System.nanoTime();
        known = new PlanCache.Described(dialect.schemas().describe(raw, inDatabase, name), asked);
        cache.plainTables.put(key, known);
      }
      if (known.table().stream()
          .flatMap(table -> table.columns().stream())
          .anyMatch(column -> Names.isMarker(column.name()))) {
        throw inDatabase == null
            ? Fault.UNKNOWN_TABLE.error(
                "The table '" + name + "' is encrypted, but missing from the catalog")
            : Errors.refusal(
                "the encrypted table " + inDatabase + "." + name + " of another database",
                "Open a connection to that database.");
      }
      return known.table();
    }

    @Override
    public Optional<CorrectedView> correctedView(@Nullable String inDatabase, String name)
        throws SQLException {
      Runner runner = EngineSession.of(options, SessionState.this, this);
      return systemViews.find(runner, temporaries.without(catalog()), inDatabase, name);
    }

    @Override
    public StoredLogic logic() {
      if (logic == null) {
        logic =
            new CatalogLogic(EngineSession.of(options, SessionState.this, this), cache.routines);
      }
      return logic;
    }

    @Override
    public boolean locksMatchesOnly() {
      return cache.locksMatchesOnly();
    }

    @Override
    public boolean serverAdds(boolean once) throws SQLException {
      ServerSums wanted = options.serverSums();
      return (wanted == ServerSums.ALWAYS || (wanted == ServerSums.AUTO && once))
          && cache.serverAdds(
              () ->
                  dialect.adds(raw)
                      && (wanted == ServerSums.ALWAYS || LinkSpeed.makesSumsPay(raw)));
    }

    @Override
    public boolean countsChangedRows() {
      return options.countsChangedRows();
    }
  }
}
