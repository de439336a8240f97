package dev.cipolla.value;

/** The families of SQL types, each with the one Java class that holds its values in the driver. */
public enum Kind {
  /** The type of a bare NULL. */
  NULL,
  /** {@code Long} 0 or 1. Not on MySQL, whose BOOLEAN is a TINYINT of length 1. */
  BOOLEAN,
  /** Integers are {@code Long}; only an unsigned BIGINT past 2^63-1 is a {@code BigInteger}. */
  TINYINT,
  SMALLINT,
  MEDIUMINT,
  INT,
  BIGINT,
  /** {@code BigDecimal}. */
  DECIMAL,
  /** {@code Double}; a FLOAT is the exact widening of its 32 bits. */
  FLOAT,
  DOUBLE,
  /** As BIGINT UNSIGNED. */
  BIT,
  /** {@code Long}. */
  YEAR,
  /** {@code LocalDate}. Each type with a date may also hold a {@link PartialDate}. */
  DATE,
  /** {@code Duration}. */
  TIME,
  /** {@code LocalDateTime}. */
  DATETIME,
  /** {@code LocalDateTime}: in the session's time zone, but in UTC at the cipher. */
  TIMESTAMP,
  /** {@code String}. */
  CHAR,
  VARCHAR,
  TEXT,
  ENUM,
  SET,
  JSON,
  /** {@code byte[]}. */
  BINARY,
  VARBINARY,
  BLOB,
  /** A type that the driver cannot compute with. Its values only pass from server to caller. */
  OPAQUE,
  /** {@code OffsetDateTime} in UTC, to the microsecond: a moment that is the same in every zone. */
  INSTANT,
  /** {@code java.util.UUID}. */
  UUID,
  /** A length of time, in a class of the database's own whose text the server reads. */
  INTERVAL;

  public boolean isInteger() {
    return compareTo(TINYINT) >= 0 && compareTo(BIGINT) <= 0;
  }

  public boolean hasDate() {
    return this == DATE || this == DATETIME || this == TIMESTAMP;
  }

  public boolean isText() {
    return compareTo(CHAR) >= 0 && compareTo(SET) <= 0;
  }

  public boolean isBinary() {
    return compareTo(BINARY) >= 0 && compareTo(BLOB) <= 0;
  }
}
