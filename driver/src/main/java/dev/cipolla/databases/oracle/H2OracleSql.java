package dev.cipolla.databases.oracle;

import dev.cipolla.databases.h2.H2Queries;
import dev.cipolla.value.SqlType;

/** Oracle's SQL, but for what H2's Oracle mode lacks or does otherwise. */
final class H2OracleSql extends OracleSql {
  @Override
  public String hasBits(String filter, String mask) {
    return new H2Queries().hasBits(filter, mask);
  }

  /** H2 treats a literal and a parameter alike, but finds no type for NVL of two placeholders. */
  @Override
  public String placeholder(SqlType type) {
    return switch (type.kind()) {
      case DECIMAL -> "CAST(? AS DECFLOAT)";
      case VARCHAR -> "CAST(? AS VARCHAR)";
      case DATETIME -> super.placeholder(type);
      default -> "?";
    };
  }

  @Override
  public String absent(SqlType type) {
    return switch (type.kind()) {
      case TEXT, BLOB -> "NULL";
      default -> super.absent(type);
    };
  }

  @Override
  public String branch(String select) {
    return "(" + select + ")";
  }

  /** H2 has no LOCK TABLE. */
  @Override
  public boolean locksAnyQuery() {
    return true;
  }

  @Override
  public boolean nullsSortLow() {
    return true;
  }
}
