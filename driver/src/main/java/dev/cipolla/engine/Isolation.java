package dev.cipolla.engine;

import dev.cipolla.exec.Client;
import dev.cipolla.sql.SessionStatement;
import dev.cipolla.sql.Shape;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Set;

/**
 * Follows the cases in which a transaction has another isolation level than its session, which no
 * variable shows. In doubt it assumes a strict level, which costs locks but never misses a row.
 * Each method that notes an event tells whether {@link #level} or the session's may have changed.
 */
final class Isolation {
  enum Level {
    OF_SESSION,
    READ_COMMITTED,
    UNKNOWN
  }

  private final Client client;
  private Level level = Level.OF_SESSION;

  /** Whether the one transaction that has been given READ COMMITTED is still to come. */
  private boolean awaited;

  Isolation(Client client) {
    this.client = client;
  }

  Level level() {
    return level;
  }

  boolean after(Routed.Part part) {
    Shape shape = part.shape();
    Set<String> words = shape.words();
    if (part.readsOrWritesRows()) {
      awaited = false;
      return false;
    } else if (part.tree() instanceof SessionStatement.Assignments set
        && !set.ofSettings().isEmpty()
        && shape.text().toLowerCase(Locale.ROOT).contains("isolation")) {
      afterSet(shape);
      return true;
    } else if (words.size() == 1 && (words.contains("commit") || words.contains("rollback"))) {
      return ended();
    } else if (awaited && part.beginsWithoutSnapshot()) {
      awaited = false;
      return false;
    }
    return !words.contains("savepoint") && mayHaveEnded();
  }

  private void afterSet(Shape shape) {
    boolean weak = shape.text().toLowerCase(Locale.ROOT).contains("committed");
    awaited = false;
    if (mayBeInTransaction() || (!weak && !shape.words().contains("session"))) {
      level = Level.UNKNOWN;
    } else if (shape.tokens().at("SET", "TRANSACTION")) {
      level = Level.READ_COMMITTED;
      awaited = true;
    } else {
      mayHaveEnded();
    }
  }

  /** Call before each statement. */
  boolean before() {
    return level == Level.READ_COMMITTED && !awaited && !mayBeInTransaction() && ended();
  }

  boolean ended() {
    boolean other = level != Level.OF_SESSION;
    level = Level.OF_SESSION;
    awaited = false;
    return other;
  }

  boolean mayHaveEnded() {
    return level == Level.READ_COMMITTED && ended();
  }

  private boolean mayBeInTransaction() {
    try {
      return client.mayBeInTransaction();
    } catch (SQLException closed) {
      return true;
    }
  }
}
