package dev.cipolla.dialect;

import dev.cipolla.error.Fault;
import dev.cipolla.schema.Column;
import dev.cipolla.value.CharacterSet;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.Set;

/** The limits that MySQL sets on a column, for those that it never gets to see. */
final class MySqlLimits {
  private MySqlLimits() {}

  static void check(Column column) throws SQLException {
    SqlType type = column.type();
    String name = "'" + column.name() + "'";
    switch (type.kind()) {
      case DECIMAL -> {
        atMost(type.scale(), 30, 1425, "Too big scale specified for column " + name);
        atMost(type.length(), 65, 1426, "Too-big precision specified for " + name);
        atMost(
            type.scale(),
            type.length(),
            1427,
            "For decimal(M,D), M must be >= D (column " + name + ")");
      }
      case TIME, DATETIME, TIMESTAMP ->
          atMost(type.scale(), 6, 1426, "Too-big precision specified for " + name);
      case BIT -> atMost(type.length(), 64, 1439, "Display width out of range for column " + name);
      case CHAR, BINARY ->
          atMost(type.length(), 255, 1074, "Column length too big for column " + name);
      case VARCHAR, VARBINARY -> {
        CharacterSet characters = CharacterSet.of(type.collation());
        long bytes = type.length() * (characters == null ? 1 : characters.maxBytes());
        atMost(bytes, 0xFFFF, 1074, "Column length too big for column " + name);
      }
      case ENUM, SET -> {
        if (Set.copyOf(type.members()).size() < type.members().size()) {
          throw Fault.error(
              "HY000", 1291, "Column " + name + " has a duplicated value in " + type.kind());
        }
      }
      default -> {}
    }
    String value = column.defaultSql();
    if (value != null
        && !value.startsWith("(")
        && !value.equalsIgnoreCase("NULL")
        && Set.of(Kind.TEXT, Kind.BLOB, Kind.JSON).contains(type.kind())) {
      throw Fault.error(
          "42000",
          1101,
          "BLOB, TEXT, GEOMETRY or JSON column " + name + " can't have a default value");
    }
    if (column.stampsUpdates() && type.kind() != Kind.DATETIME && type.kind() != Kind.TIMESTAMP) {
      throw Fault.error("HY000", 1294, "Invalid ON UPDATE clause for " + name + " column");
    }
  }

  private static void atMost(long actual, long limit, int code, String message)
      throws SQLException {
    if (actual > limit) {
      throw Fault.error("42000", code, message);
    }
  }
}
