package dev.cipolla.engine;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.ddl.SystemViews;
import dev.cipolla.dialect.CollationLearner;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Semantics;
import dev.cipolla.exec.Host;
import dev.cipolla.exec.Runner;
import dev.cipolla.exec.Server;
import dev.cipolla.exec.Transactions;
import dev.cipolla.plan.CorrectedView;
import dev.cipolla.plan.Schemas;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Table;
import dev.cipolla.value.Collation;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a connection knows of its server session. Each part is read when first needed, and again
 * after it may have changed.
 */
final class SessionState implements Host {
  private final Connection raw;
  private final Dialect dialect;
  private final CatalogStore store;
  private final Session.Options options;
  private final Server server;
  private final Transactions transactions;
  private final SystemViews systemViews = new SystemViews();
  private @Nullable Environment environment;
  private @Nullable ZoneId zone;
  private @Nullable String database;
  private @Nullable View view;
  private boolean hasTemporaryTables;

  SessionState(Connection raw, Dialect dialect, CatalogStore store, Session.Options options) {
    this.raw = raw;
    this.dialect = dialect;
    this.store = store;
    this.options = options;
    this.server = new Server(raw, dialect);
    this.transactions = new Transactions(raw, dialect);
  }

  Environment environment() throws SQLException {
    if (environment == null) {
      environment = dialect.environment(raw);
    }
    return environment;
  }

  /** The session under the newest catalog that is known. */
  View view() throws SQLException {
    Catalog catalog = store.current();
    if (view == null || view.catalog() != catalog || view.cache.isRetired()) {
      view =
          new View(
              PlanCache.of(
                  catalog, environment(), options.countsChangedRows(), !hasTemporaryTables));
    }
    return view;
  }

  /** The session under a catalog that is stored nowhere. */
  View imagine(Catalog catalog) throws SQLException {
    return new View(PlanCache.of(catalog, environment(), options.countsChangedRows(), false));
  }

  /** The catalog that the last statement was routed by. */
  Catalog lastCatalog() {
    return view != null ? view.catalog() : store.current();
  }

  void apply(Routed.Part part) {
    Set<Routed.Effect> effects = part.effects();
    if (!part.readsOrWritesRows()) {
      transactions.mayHaveChanged();
    }
    if (effects.contains(Routed.Effect.CHANGES_TABLES) && view != null) {
      view.cache.retire();
    }
    if (effects.contains(Routed.Effect.MAKES_TEMPORARY)) {
      hasTemporaryTables = true;
      view = null;
    }
    if (effects.contains(Routed.Effect.CHANGES_SETTINGS)) {
      environment = null;
      zone = null;
      view = null;
    }
  }

  @Override
  public Server server() {
    return server;
  }

  @Override
  public Transactions transactions() {
    return transactions;
  }

  @Override
  public ZoneId zone() throws SQLException {
    if (zone == null) {
      zone = dialect.zone(raw);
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
  public long maxLocalRows() {
    return options.maxLocalRows();
  }

  /** The session under one version of the catalog. */
  final class View implements Schemas {
    final PlanCache cache;
    private @Nullable Semantics semantics;

    private View(PlanCache cache) {
      this.cache = cache;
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
        known =
            new PlanCache.Described(
                dialect.schemas().describe(raw, inDatabase, name), System.nanoTime());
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
      Runner runner = EngineSession.of(raw, dialect, store, options, SessionState.this, this);
      return systemViews.find(runner, catalog(), inDatabase, name);
    }

    @Override
    public boolean serverAdds() throws SQLException {
      return cache.serverAdds(() -> dialect.adds(raw));
    }

    @Override
    public boolean countsChangedRows() {
      return options.countsChangedRows();
    }
  }
}
