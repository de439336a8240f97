package dev.cipolla.eval.common;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Scalar;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The functions of one database, by name. */
public final class Library<R> {
  public static final int MANY = Integer.MAX_VALUE;

  private record Entry<R>(int least, int most, Resolver<? super R> resolver) {}

  private final Map<String, Entry<R>> entries = new HashMap<>();

  /** Types a call and says how to compute it, or throws {@link Unknown#operands}. */
  @FunctionalInterface
  public interface Resolver<R> {
    Scalar resolve(Call call, R rules) throws SQLException;
  }

  /**
   * Adds a function.
   *
   * @param names its synonyms, between commas
   */
  public void add(String names, int least, int most, Resolver<? super R> resolver) {
    for (String name : names.split(",", -1)) {
      entries.put(name, new Entry<>(least, most, resolver));
    }
  }

  public Set<String> names() {
    return Set.copyOf(entries.keySet());
  }

  /** Adds a function that only the server can compute. */
  public void addTypeOnly(String names, SqlType type) {
    add(names, 0, 0, (call, rules) -> new Scalar(type, null, true));
  }

  public Optional<Scalar> resolve(Call call, R rules) throws SQLException {
    Entry<R> entry = entries.get(call.name());
    boolean opaque =
        !call.name().equals(Op.IS_NULL)
            && call.types().stream().anyMatch(type -> type.kind() == Kind.OPAQUE);
    if (entry == null || opaque || call.size() < entry.least || call.size() > entry.most) {
      return Optional.empty();
    }
    return unlessRefused(() -> entry.resolver.resolve(call, rules));
  }

  public static <T> Optional<T> unlessRefused(Context.Loader<T> loader) throws SQLException {
    try {
      return Optional.of(loader.load());
    } catch (SQLException e) {
      if (Errors.REFUSED.equals(e.getSQLState())) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
