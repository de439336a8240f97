package dev.cipolla.onion;

import dev.cipolla.crypto.Feistel;
import dev.cipolla.crypto.Words;
import dev.cipolla.value.Position;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The BUCKET form (Hacıgümüş and others, 2002): each value is stored as a keyed tag of its
 * interval's number. At rest it reveals which values share an interval, and not which interval that
 * is.
 */
public final class Buckets {
  private final Intervals intervals;
  private final Feistel tags;

  /**
   * The buckets from one number to another, both included. It is empty if they are out of order.
   */
  public record Span(long first, long last) {
    public static final Span NONE = new Span(Long.MAX_VALUE, Long.MIN_VALUE);

    public Span and(Span other) {
      return new Span(Math.max(first, other.first), Math.min(last, other.last));
    }

    public boolean hasAtMost(int buckets) {
      return first > last || Long.compareUnsigned(last - first, buckets) < 0;
    }
  }

  Buckets(Intervals intervals, Feistel tags) {
    this.intervals = intervals;
    this.tags = tags;
  }

  byte[] cell(Object value) {
    return tag(intervals.of(value));
  }

  private byte[] tag(long bucket) {
    return Words.toBytes(tags.encrypt(bucket), Feistel.BLOCK);
  }

  public Span all() {
    return new Span(intervals.first(), intervals.last());
  }

  /** The buckets that may hold a value at or above the position. */
  public Span from(Position position) {
    Object value = valueAt(position);
    if (value == null) {
      return position instanceof Position.BeforeAll ? all() : Span.NONE;
    }
    return new Span(intervals.of(value), intervals.last());
  }

  /** The buckets that may hold a value below the position, or unless {@code strictly} at it. */
  public Span until(Position position, boolean strictly) {
    Object value = valueAt(position);
    if (value == null) {
      return Span.NONE;
    }
    long last = intervals.of(value);
    boolean leavesOut =
        strictly
            && position instanceof Position.At
            && last > intervals.first()
            && last == intervals.granularity().interval(value)
            && intervals.granularity().startsInterval(value);
    return new Span(intervals.first(), leavesOut ? last - 1 : last);
  }

  static @Nullable Object valueAt(Position position) {
    if (position instanceof Position.At at) {
      return at.value();
    }
    return position instanceof Position.After after ? after.value() : null;
  }

  /** The cells of a short span, in an order that says nothing of theirs. */
  public List<byte[]> cells(Span span) {
    return LongStream.rangeClosed(span.first(), span.last())
        .mapToObj(this::tag)
        .sorted(Arrays::compareUnsigned)
        .toList();
  }

  public boolean isIn(Span span, byte[] cell) {
    long bucket = tags.decrypt(Words.toLong(cell));
    return span.first() <= bucket && bucket <= span.last();
  }
}
