package dev.cipolla.eval;

import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.IdentityHashMap;
import java.util.Map;

/** One run of a statement, in UTC. */
record Run(boolean strict, Map<Object, Object> memos) implements Context {
  Run(boolean strict) {
    this(strict, new IdentityHashMap<>());
  }

  @Override
  public ZoneId zone() {
    return ZoneOffset.UTC;
  }

  @Override
  public void warn(SQLException warning) {}

  @Override
  @SuppressWarnings("unchecked")
  public <T> T memo(Object key, Loader<T> loader) throws SQLException {
    if (!memos.containsKey(key)) {
      memos.put(key, loader.load());
    }
    return (T) memos.get(key);
  }
}
