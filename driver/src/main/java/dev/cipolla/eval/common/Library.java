package dev.cipolla.eval.common;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Scalar;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The functions of one database, by name. */
public final class Library<R> {
  public static final int MANY = Integer.MAX_VALUE;

  private record Entry<R>(int least, int most, Resolver<? super R> resolver) {}

  private final Map<String, Entry<R>> entries = new ConcurrentHashMap<>();
  private final Set<String> ofAnyType = new HashSet<>(Set.of(Op.IS_NULL));
  private final Deque<Runnable> later = new ArrayDeque<>();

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

  /**
   * Leaves the adding of further names until one that is not known yet is asked for. Each function
   * is a class for the JVM to make, for which a first statement should not wait.
   */
  public void addLater(Runnable adding) {
    later.add(adding);
  }

  private @Nullable Entry<R> find(String name) {
    Entry<R> known = entries.get(name);
    if (known != null) {
      return known;
    }
    synchronized (later) {
      while (!entries.containsKey(name) && !later.isEmpty()) {
        later.remove().run();
      }
    }
    return entries.get(name);
  }

  public Set<String> names() {
    find("");
    return Set.copyOf(entries.keySet());
  }

  /** Adds a function that only the server can compute. */
  public void addTypeOnly(String names, SqlType type) {
    add(names, 0, 0, (call, rules) -> new Scalar(type, null, true));
  }

  public Optional<Scalar> resolve(Call call, R rules) throws SQLException {
    Entry<R> entry = find(call.name());
    boolean opaque =
        !ofAnyType.contains(call.name())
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

  /** Lets these functions see operands of opaque types, which they must check themselves. */
  public void admitOpaque(String... names) {
    ofAnyType.addAll(List.of(names));
  }
}
