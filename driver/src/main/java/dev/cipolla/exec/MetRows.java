package dev.cipolla.exec;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.plan.Write;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the row that an insert's new row meets in a unique key: in the table, or among the rows of
 * the statement that has not been sent yet.
 *
 * @param <R> what the caller keeps about a row of that statement
 */
final class MetRows<R> {
  private final Map<List<@Nullable Object>, R> unsent = new HashMap<>();

  /** The row's values in a key, with the key's position; null if they can meet no other row's. */
  static @Nullable List<@Nullable Object> identity(
      int key, List<Evaluator> parts, Execution execution) throws SQLException {
    List<@Nullable Object> identity = Rows.identity(Rows.key(parts, Execution.NO_ROW, execution));
    identity.add(key);
    return identity.contains(null) ? null : identity;
  }

  /** The first key in which the new row meets a row, and that row: one of the two. */
  record Met<R>(int key, @Nullable R unsent, @Nullable Object @Nullable [] stored) {}

  /** Looks for a stored row that meets the new one in a key. */
  interface Lookup {
    @Nullable Object @Nullable [] find(int key) throws SQLException;
  }

  /**
   * Sends the keys' lookup when it is first needed. It gives {@code more} columns after the keys'.
   */
  static Lookup unlocked(Write.UniqueKeys keys, int more, Execution execution) {
    return new Lookup() {
      private @Nullable List<@Nullable Object[]> rows;

      @Override
      public @Nullable Object @Nullable [] find(int key) throws SQLException {
        if (rows == null) {
          rows = execution.readAll(keys.lookup(), keys.identities().size() + more);
        }
        return rows.stream().filter(row -> Rows.isTrue(row[key])).findFirst().orElse(null);
      }
    };
  }

  @Nullable Met<R> find(Write.UniqueKeys keys, Lookup lookup, Execution execution)
      throws SQLException {
    for (int key = 0; key < keys.identities().size(); key++) {
      List<@Nullable Object> identity = identity(key, keys.identities().get(key), execution);
      R known = identity == null ? null : unsent.get(identity);
      @Nullable Object[] stored = identity == null || known != null ? null : lookup.find(key);
      if (known != null || stored != null) {
        return new Met<>(key, known, stored);
      }
    }
    return null;
  }

  void remember(int key, List<Evaluator> parts, R row, Execution execution) throws SQLException {
    List<@Nullable Object> identity = identity(key, parts, execution);
    if (identity != null) {
      unsent.put(identity, row);
    }
  }

  /** Remembers the new row under all its keys. */
  void rememberNew(Write.UniqueKeys keys, R row, Execution execution) throws SQLException {
    for (int key = 0; key < keys.identities().size(); key++) {
      remember(key, keys.identities().get(key), row, execution);
    }
  }

  Set<List<@Nullable Object>> identities() {
    return unsent.keySet();
  }

  /** Call when the statement has been sent. */
  void clear() {
    unsent.clear();
  }
}
