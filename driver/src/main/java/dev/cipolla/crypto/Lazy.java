package dev.cipolla.crypto;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Something costly that is made once, on first use. Later uses take no lock. */
public final class Lazy<T> {
  private final Supplier<T> maker;
  private volatile @Nullable T made;

  public Lazy(Supplier<T> maker) {
    this.maker = maker;
  }

  public T get() {
    T result = made;
    return result != null ? result : make();
  }

  private synchronized T make() {
    T result = made;
    if (result == null) {
      result = maker.get();
      made = result;
    }
    return result;
  }
}
