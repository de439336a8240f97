package dev.cipolla.engine;

import dev.cipolla.cache.BoundedMap;
import dev.cipolla.catalog.Catalog;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Environment;
import dev.cipolla.plan.ServerSums;
import dev.cipolla.routine.KnownRoutines;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Syntax;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What connections share for one version of a catalog and one set of session settings: routed
 * statements, their plans, and what is known about plain tables. Reading it takes no lock.
 */
final class PlanCache {
  private static final int MAX_ENTRIES = 4096;
  private static final long MAX_CHARACTERS = 4 << 20;
  private static final int MAX_CACHES = 64;
  private static final Map<Key, PlanCache> SHARED = new ConcurrentHashMap<>();

  final BoundedMap<String, Routed> routed = byText();
  final BoundedMap<String, Parsed> parsed = byText();

  /** Statements on plain tables that a connection has planned for the variables that it holds. */
  final BoundedMap<String, Parsed> parsedForVariables = byText();

  final BoundedMap<String, Described> plainTables = byText();

  /** Table names that the catalog was found not to have. */
  final BoundedMap<String, Boolean> unguarded = byText();

  /** By database. */
  final BoundedMap<String, ServerPrograms.Listing> programs = byText();

  final KnownRoutines routines = new KnownRoutines();

  private final Key key;
  private final boolean protectsAnything;
  private volatile boolean retired;
  private volatile @Nullable Boolean serverAdds;
  private volatile @Nullable Boolean programsChangeSettings;

  private record Key(
      Catalog catalog,
      Environment environment,
      boolean countsChangedRows,
      ServerSums serverSums,
      boolean locksMatchesOnly) {}

  record Described(Optional<Table> table, long nanoTime) {}

  private PlanCache(Key key) {
    this.key = key;
    this.protectsAnything = key.catalog().schema().protectsAnything();
  }

  /**
   * With {@code shared} false it is for one connection alone, whose temporary tables hide others.
   */
  static PlanCache of(
      Catalog catalog,
      Environment environment,
      Session.Options options,
      boolean locksMatchesOnly,
      boolean shared) {
    Key key =
        new Key(
            catalog,
            environment,
            options.countsChangedRows(),
            options.serverSums(),
            locksMatchesOnly);
    if (!shared) {
      return new PlanCache(key);
    }
    if (SHARED.size() >= MAX_CACHES) {
      SHARED.keySet().stream()
          .min(Comparator.comparingLong(old -> old.catalog().version()))
          .ifPresent(SHARED::remove);
    }
    return SHARED.computeIfAbsent(key, PlanCache::new);
  }

  Catalog catalog() {
    return key.catalog();
  }

  boolean protectsAnything() {
    return protectsAnything;
  }

  boolean locksMatchesOnly() {
    return key.locksMatchesOnly();
  }

  Syntax syntax() {
    return key.environment().syntax();
  }

  boolean isRetired() {
    return retired;
  }

  /** Makes all connections plan afresh, as plain tables have changed. */
  void retire() {
    retired = true;
    retireAll(catalog());
  }

  static void retireAll(Catalog catalog) {
    SHARED
        .values()
        .removeIf(
            cache -> {
              cache.retired |= cache.catalog() == catalog;
              return cache.retired;
            });
  }

  boolean reliesOnFunctions() {
    return Boolean.TRUE.equals(serverAdds);
  }

  boolean serverAdds(Context.Loader<Boolean> ask) throws SQLException {
    Boolean known = serverAdds;
    if (known == null) {
      known = ask.load();
      serverAdds = known;
    }
    return known;
  }

  boolean programsChangeSettings(Context.Loader<Boolean> ask) throws SQLException {
    Boolean known = programsChangeSettings;
    if (known == null) {
      known = ask.load();
      programsChangeSettings = known;
    }
    return known;
  }

  private static <V> BoundedMap<String, V> byText() {
    return new BoundedMap<>(MAX_ENTRIES, MAX_CHARACTERS, String::length);
  }
}
