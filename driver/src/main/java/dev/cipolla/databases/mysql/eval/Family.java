package dev.cipolla.databases.mysql.eval;

import dev.cipolla.value.SqlType;
import java.util.List;
import java.util.UUID;

/** How MySQL computes with a type. */
enum Family {
  NULL,
  INTEGER,
  DECIMAL,
  REAL,
  /** DATE, DATETIME and TIMESTAMP. */
  MOMENT,
  TIME,
  TEXT,
  BYTES,
  /** JSON and unknown types. */
  OTHER;

  static Family of(SqlType type) {
    return switch (type.kind()) {
      case NULL -> NULL;
      case BOOLEAN, TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, BIT, YEAR -> INTEGER;
      case DECIMAL -> DECIMAL;
      case FLOAT, DOUBLE -> REAL;
      case DATE, DATETIME, TIMESTAMP -> MOMENT;
      case TIME -> TIME;
      case CHAR, VARCHAR, TEXT, ENUM, SET -> TEXT;
      case BINARY, VARBINARY, BLOB -> BYTES;
      case JSON, INSTANT, INTERVAL, UUID, OPAQUE -> OTHER;
    };
  }

  /** INTEGER, DECIMAL or REAL: what a value of the type is in arithmetic. */
  static Family numeric(SqlType type) {
    Family family = of(type);
    if (family.isTemporal()) {
      return type.scale() == 0 ? INTEGER : DECIMAL;
    }
    return family.isExact() ? family : Types.isHexLiteral(type) ? INTEGER : REAL;
  }

  static boolean any(List<SqlType> types, Family family) {
    return types.stream().anyMatch(type -> of(type) == family);
  }

  boolean isExact() {
    return this == INTEGER || this == DECIMAL;
  }

  boolean isNumber() {
    return isExact() || this == REAL;
  }

  boolean isTemporal() {
    return this == MOMENT || this == TIME;
  }

  boolean isString() {
    return this == TEXT || this == BYTES;
  }
}
