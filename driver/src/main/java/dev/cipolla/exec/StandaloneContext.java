package dev.cipolla.exec;

import dev.cipolla.eval.Context;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.IdentityHashMap;
import java.util.Map;

/** The context for converting values outside a write's plan, as strict as a write. */
public final class StandaloneContext implements Context {
  private final Host host;
  private final Control control;
  private final boolean strict;
  private final Map<Object, Object> memo = new IdentityHashMap<>();

  public StandaloneContext(Host host, Control control) throws SQLException {
    this.host = host;
    this.control = control;
    this.strict = host.isStrict();
  }

  @SuppressWarnings("unchecked") // Each key is used with one type of value.
  static <T> T remember(Map<Object, Object> memo, Object key, Loader<T> loader)
      throws SQLException {
    T known = (T) memo.get(key);
    if (known == null) {
      known = loader.load();
      memo.put(key, known);
    }
    return known;
  }

  @Override
  public ZoneId zone() throws SQLException {
    return host.zone();
  }

  @Override
  public boolean strict() {
    return strict;
  }

  @Override
  public void warn(SQLException warning) {
    control.warn(Control.Warning.of("Warning", warning));
  }

  @Override
  public <T> T memo(Object key, Loader<T> loader) throws SQLException {
    return remember(memo, key, loader);
  }
}
