package dev.cipolla.onion;

import dev.cipolla.value.Kind;
import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Instants, as the date and time that they are in UTC. */
final class InstantCodec implements Codec {
  private static final int MICROS = 6;

  private final Codec local = new TemporalCodec(SqlType.of(Kind.DATETIME, 0, MICROS));

  static Object inUtc(Object value) {
    OffsetDateTime instant = (OffsetDateTime) value;
    // The greatest and the least have no form in UTC, and lie far outside the range in any zone.
    return instant.getOffset().equals(ZoneOffset.UTC)
            || Math.abs(instant.getYear()) == Year.MAX_VALUE
        ? instant.toLocalDateTime()
        : instant.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
  }

  private static Object placed(Object moment) {
    return ((LocalDateTime) moment).atOffset(ZoneOffset.UTC);
  }

  @Override
  public int width() {
    return local.width();
  }

  @Override
  public int orderBits() {
    return local.orderBits();
  }

  @Override
  public byte @Nullable [] encode(Object value) {
    return local.encode(inUtc(value));
  }

  @Override
  public Object decode(byte[] bytes) {
    return placed(local.decode(bytes));
  }

  @Override
  public Position below(Object constant) {
    return local.below(inUtc(constant)) instanceof Position.After after
        ? new Position.After(placed(after.value()))
        : new Position.BeforeAll();
  }

  @Override
  public List<Object> ends() {
    return local.ends().stream().map(InstantCodec::placed).toList();
  }
}
