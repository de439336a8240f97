package dev.cipolla.onion;

import dev.cipolla.value.Collation;
import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns the values of one column into the bytes that the schemes encrypt. */
interface Codec {
  /** Takes the type of an encoding, and the type of the column that uses it. */
  static Codec of(SqlType type, SqlType columnType, @Nullable Collation collation) {
    return switch (type.kind()) {
      case FLOAT, DOUBLE -> new FloatCodec(type);
      case DATE, TIME, DATETIME, TIMESTAMP -> new TemporalCodec(type);
      case ENUM -> new EnumCodec(type, collation);
      case VARCHAR, SET, JSON, VARBINARY -> new StringCodec(type, collation);
      case INSTANT -> new InstantCodec();
      case UUID -> new UuidCodec();
      default ->
          type.scale() == SqlType.OWN_SCALE
              ? new OwnScaleCodec()
              : type.scale() < 0 ? new FloatingDecimalCodec() : new NumberCodec(type, columnType);
    };
  }

  /** The bytes of an encoded value, or -1 if that varies. */
  int width();

  /** Null if the encoding has no such value. */
  byte @Nullable [] encode(Object value);

  Object decode(byte[] bytes);

  /** The same bytes for equal values and no others; null if the encoding has no such value. */
  default byte @Nullable [] equalityKey(Object value) {
    return orderKey(value);
  }

  int orderBits();

  /** A number of {@link #orderBits} that rises with the value. */
  default byte @Nullable [] orderKey(Object value) {
    return encode(value);
  }

  /** The least and the greatest number or time, or nothing where their point floats. */
  default List<Object> ends() {
    return List.of();
  }

  /** Where a constant that has no order key falls: after some value, or before all. */
  default Position below(Object constant) {
    return new Position.BeforeAll();
  }
}
