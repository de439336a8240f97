package dev.cipolla.engine;

import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.SchemaTrait;
import dev.cipolla.dialect.SessionDialect;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.StatementKind;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Picks the catalog for a session whose definitions are part of its transactions, and whose names
 * depend on a path that any statement may set. A transaction that defines something gets a copy, as
 * it may yet be rolled back.
 */
final class Catalogs {
  private static final Set<String> SETTING_VERBS = Set.of("SET", "RESET", "DISCARD");

  private final Connection raw;
  private final Dialect dialect;
  private final boolean applies;

  /** The shared stores of which the open transaction has copies. */
  private final List<CatalogStore> forked = new ArrayList<>();

  private CatalogStore shared;
  private @Nullable CatalogStore own;
  private boolean mayHaveMoved;

  /** The end of the transaction, or a rollback within it, may take a setting back. */
  private boolean setInTransaction;

  Catalogs(Connection raw, Dialect dialect, CatalogStore first) {
    this.raw = raw;
    this.dialect = dialect;
    this.shared = first;
    this.applies = dialect.schemas().has(SchemaTrait.DEFINES_IN_TRANSACTIONS);
  }

  static boolean setsPath(Shape shape) {
    return SETTING_VERBS.contains(shape.verb())
        || shape.words().contains("set_config")
        || (shape.kind() == StatementKind.DEFINITION && shape.tokens().peek(1).is("SCHEMA"));
  }

  boolean apply() {
    return applies;
  }

  CatalogStore store() {
    return own != null ? own : shared;
  }

  /** Call before a statement is run. */
  void before(Shape shape) throws SQLException {
    boolean defines = shape.kind() == StatementKind.DEFINITION || shape.verb().equals("COMMENT");
    if (applies && defines && own == null && dialect.sessions().isInTransaction(raw)) {
      fork();
    }
  }

  private void fork() {
    forked.add(shared);
    own = shared.fork();
  }

  void after(Shape shape) {
    if (applies && setsPath(shape)) {
      pathMayHaveChanged();
    } else if (!shape.kind().readsOrWritesRows()) {
      mayHaveRolledBack();
    }
  }

  void pathMayHaveChanged() {
    mayHaveMoved = applies;
    setInTransaction = applies;
  }

  void mayHaveRolledBack() {
    mayHaveMoved |= setInTransaction;
    if (own != null) {
      own.doubt();
    }
  }

  /** Call between statements. It asks the server nothing. True if a copy has been given up. */
  boolean leaveEndedTransaction() throws SQLException {
    if (own == null || dialect.sessions().stage(raw) != SessionDialect.Stage.NOT_BEGUN) {
      return false;
    }
    own = null;
    for (CatalogStore store : forked) {
      store.doubt();
      PlanCache.retireAll(store.current());
    }
    forked.clear();
    return true;
  }

  /** Call before a statement is routed. True if the session's settings may have changed. */
  boolean followPath() throws SQLException {
    SessionDialect.Stage stage =
        mayHaveMoved ? dialect.sessions().stage(raw) : SessionDialect.Stage.ABORTED;
    if (stage == SessionDialect.Stage.ABORTED) {
      return false;
    }
    CatalogStore found = shared.forCurrentDatabase(raw);
    if (!found.equals(shared)) {
      shared = found;
      if (own != null) {
        fork();
      }
    }
    mayHaveMoved = false;
    setInTransaction &= stage == SessionDialect.Stage.OPEN;
    return true;
  }
}
