package dev.cipolla.onion;

import java.util.List;
import java.util.Objects;

/** The intervals of a granularity that a column's values can lie in. */
final class Intervals {
  private final Granularity granularity;
  private final long first;
  private final long last;
  private final Range range;

  Intervals(Granularity granularity, Codec codec) {
    this.granularity = granularity;
    List<Object> ends = codec.ends();
    first = ends.isEmpty() ? Long.MIN_VALUE : granularity.interval(ends.get(0));
    last = ends.isEmpty() ? Long.MAX_VALUE : granularity.interval(ends.get(1));
    range = new Range(first, last);
  }

  Granularity granularity() {
    return granularity;
  }

  long first() {
    return first;
  }

  long last() {
    return last;
  }

  /** A value outside the column's range gets the nearest interval. */
  long of(Object value) {
    return Math.max(first, Math.min(last, granularity.interval(value)));
  }

  int orderBits() {
    return range.bits();
  }

  byte[] orderKey(Object value) {
    return Objects.requireNonNull(range.encode(of(value)));
  }
}
