package dev.cipolla.routine;

import dev.cipolla.cache.BoundedMap;
import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.dialect.ServerRoutines;
import dev.cipolla.exec.Runner;
import dev.cipolla.plan.StoredLogic;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.SqlText;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The triggers and functions that have been read for one version of a catalog. Connections share
 * it. What it knows of the server's functions expires, as other clients can change those.
 */
public final class KnownRoutines {
  private static final int MAX_ENTRIES = 4096;

  private record Read<T>(T content, long nanoTime) {
    boolean isFresh() {
      return System.nanoTime() - nanoTime < CatalogStore.LEASE.toNanos();
    }
  }

  final BoundedMap<List<Object>, StoredLogic.Triggers> triggers = new BoundedMap<>(MAX_ENTRIES);
  final BoundedMap<Procedure, FunctionBody> functions = new BoundedMap<>(MAX_ENTRIES);
  private final BoundedMap<String, Read<Optional<Procedure>>> definitions =
      new BoundedMap<>(MAX_ENTRIES);
  private volatile @Nullable Read<Set<String>> names;

  /** Whether the server still has these functions as they are given. */
  public boolean areCurrent(Runner runner, List<Procedure> serverFunctions) throws SQLException {
    for (Procedure function : serverFunctions) {
      if (!onServer(runner, function.name()).equals(Optional.of(function))) {
        return false;
      }
    }
    return true;
  }

  private static Optional<ServerRoutines> functionsOf(Runner runner) throws SQLException {
    return runner.dialect().schemas().routines(runner.raw()).map(ServerRoutines::functions);
  }

  boolean isOnServer(Runner runner, String name) throws SQLException {
    Read<Set<String>> all = names;
    if (all == null || !all.isFresh()) {
      Optional<ServerRoutines> server = functionsOf(runner);
      List<String> listed = server.isPresent() ? server.get().names() : List.of();
      all =
          new Read<>(
              listed.stream().map(Scope::fold).collect(Collectors.toSet()), System.nanoTime());
      names = all;
    }
    return all.content().contains(Scope.fold(name));
  }

  /** A function on the server whose definition this user and the driver can read. */
  Optional<Procedure> onServer(Runner runner, String name) throws SQLException {
    Optional<Units> units = Units.of(runner.dialect().syntax());
    if (units.isEmpty() && !isOnServer(runner, name)) {
      return Optional.empty();
    }
    String folded = Scope.fold(name);
    Read<Optional<Procedure>> known = definitions.get(folded);
    if (known == null || !known.isFresh()) {
      known =
          new Read<>(
              units.isPresent()
                  ? units.get().onServer(runner, name)
                  : read(functionsOf(runner).orElseThrow(), folded, runner.dialect().syntax()),
              System.nanoTime());
      definitions.put(folded, known);
    }
    return known.content();
  }

  private static Optional<Procedure> read(ServerRoutines server, String name, Syntax syntax)
      throws SQLException {
    Tokens tokens = server.definition(null, name).orElse(null);
    Procedure.Settings settings = server.settingsOf(name).orElse(null);
    if (tokens == null || settings == null) {
      return Optional.empty();
    }
    try {
      Procedure function = new Procedure(name, SqlText.rest(tokens), settings);
      return Optional.of(
          new Procedure(Signature.of(function, syntax).name(), function.sql(), settings));
    } catch (SQLFeatureNotSupportedException leftToTheServer) {
      return Optional.empty();
    }
  }
}
