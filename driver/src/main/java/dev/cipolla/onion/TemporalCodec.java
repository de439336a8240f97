package dev.cipolla.onion;

import dev.cipolla.value.Kind;
import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Dates as days, and times as ticks of their last digit, counted from the start of 1970. */
final class TemporalCodec implements Codec {
  private static final long FIRST_DAY = LocalDate.of(0, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final long DAY = 86_400;
  private static final long LONGEST_TIME = 839 * 3600;
  private static final long NANOS = 1_000_000_000;

  private final Kind kind;
  private final long ticksPerSecond;
  private final long nanosPerTick;
  private final Range range;

  TemporalCodec(SqlType type) {
    kind = type.kind();
    ticksPerSecond = BigInteger.TEN.pow(type.scale()).longValue();
    nanosPerTick = NANOS / ticksPerSecond;
    range =
        switch (kind) {
          case DATE -> new Range(FIRST_DAY, LAST_DAY);
          case TIME -> seconds(-LONGEST_TIME, LONGEST_TIME);
          case TIMESTAMP -> seconds(0, 1L << 32);
          default -> seconds(FIRST_DAY * DAY, (LAST_DAY + 1) * DAY);
        };
  }

  private Range seconds(long from, long until) {
    return new Range(ticks(Duration.ofSeconds(from)), ticks(Duration.ofSeconds(until, -1)));
  }

  @Override
  public int width() {
    return range.width();
  }

  @Override
  public int orderBits() {
    return range.bits();
  }

  @Override
  public byte @Nullable [] encode(Object value) {
    if (kind == Kind.DATE) {
      return range.encode(((LocalDate) value).toEpochDay());
    }
    Duration time = sinceEpoch(value);
    return time.getNano() % nanosPerTick == 0 ? range.encode(ticks(time)) : null;
  }

  @Override
  public Object decode(byte[] bytes) {
    if (kind == Kind.DATE) {
      return LocalDate.ofEpochDay(range.decodeSmall(bytes));
    }
    if (!range.isSmall()) {
      return value(range.decode(bytes));
    }
    long ticks = range.decodeSmall(bytes);
    return value(Math.floorDiv(ticks, ticksPerSecond), Math.floorMod(ticks, ticksPerSecond));
  }

  @Override
  public List<Object> ends() {
    return kind == Kind.DATE
        ? List.of(LocalDate.ofEpochDay(FIRST_DAY), LocalDate.ofEpochDay(LAST_DAY))
        : List.of(value(range.min()), value(range.max()));
  }

  @Override
  public Position below(Object constant) {
    if (kind == Kind.DATE) {
      return ((LocalDate) constant).toEpochDay() < FIRST_DAY
          ? new Position.BeforeAll()
          : new Position.After(LocalDate.ofEpochDay(LAST_DAY));
    }
    BigInteger ticks = ticks(sinceEpoch(constant));
    return ticks.compareTo(range.min()) < 0
        ? new Position.BeforeAll()
        : new Position.After(value(ticks.min(range.max())));
  }

  private static Duration sinceEpoch(Object value) {
    return value instanceof LocalDateTime time
        ? Duration.ofSeconds(time.toEpochSecond(ZoneOffset.UTC), time.getNano())
        : (Duration) value;
  }

  /** Rounds down. */
  private BigInteger ticks(Duration time) {
    return BigInteger.valueOf(time.getSeconds())
        .multiply(BigInteger.valueOf(ticksPerSecond))
        .add(BigInteger.valueOf(time.getNano() / nanosPerTick));
  }

  private Object value(BigInteger ticks) {
    BigInteger second = BigInteger.valueOf(ticksPerSecond);
    BigInteger fraction = ticks.mod(second);
    return value(ticks.subtract(fraction).divide(second).longValue(), fraction.longValue());
  }

  private Object value(long seconds, long fraction) {
    int nanos = (int) (fraction * nanosPerTick);
    return kind == Kind.TIME
        ? Duration.ofSeconds(seconds, nanos)
        : LocalDateTime.ofEpochSecond(seconds, nanos, ZoneOffset.UTC);
  }
}
