package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Fault;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Table;
import dev.cipolla.value.CharacterSet;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** The limits that MySQL sets on a column, for those that it never gets to see. */
final class MySqlLimits {
  private static final int LONGEST_KEY = 3072;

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
        if (type.kind() == Kind.SET
            && type.members().stream().anyMatch(member -> member.contains(","))) {
          throw Fault.error(
              "22001", 1367, "Illegal set value found during parsing of column " + name);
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

  static void checkPrefixes(Table table) throws SQLException {
    for (Table.Index index : table.indexes()) {
      for (Table.Part part : index.parts()) {
        SqlType type =
            table.column(part.text()).filter(Column::isProtected).map(Column::type).orElse(null);
        if (type != null
            && part.prefix() > 0
            && (!isString(type) || part.prefix() > type.length())) {
          throw Fault.error("HY000", 1089, "Incorrect prefix key on '" + part.text() + "'");
        }
      }
    }
  }

  /** Counts the strings of each key, which make up all but a few of its bytes. */
  static void checkKeyLengths(Table table) throws SQLException {
    for (Table.Index index : table.indexes()) {
      long bytes = 0;
      for (Table.Part part : index.parts()) {
        SqlType type = table.column(part.text()).map(Column::type).orElse(SqlType.OPAQUE);
        CharacterSet characters = CharacterSet.of(type.collation());
        if (isString(type) && index.kind().compareTo(Table.IndexKind.ORDINARY) <= 0) {
          bytes +=
              (part.prefix() > 0 ? part.prefix() : type.length())
                  * (characters == null ? 1 : characters.maxBytes());
        }
      }
      atMost(bytes, LONGEST_KEY, 1071, "Specified key was too long; max key length is 3072 bytes");
    }
  }

  private static boolean isString(SqlType type) {
    return type.kind().isBinary()
        || Set.of(Kind.CHAR, Kind.VARCHAR, Kind.TEXT).contains(type.kind());
  }

  static void checkNamesOfChecks(Connection raw, Table table, List<Table> others)
      throws SQLException {
    for (Table.Check check : table.constraints()) {
      boolean taken =
          others.stream()
                  .flatMap(other -> other.constraints().stream())
                  .anyMatch(other -> other.name().equals(check.name()))
              || !Sql.column(
                      raw,
                      "SELECT 1 FROM information_schema.table_constraints WHERE table_schema = DATABASE()"
                          + " AND constraint_type = 'CHECK' AND constraint_name = ? AND table_name <> ?",
                      check.name(),
                      table.name())
                  .isEmpty();
      if (taken) {
        throw Fault.error("HY000", 3822, "Duplicate check constraint name '" + check.name() + "'.");
      }
    }
  }

  private static void atMost(long actual, long limit, int code, String message)
      throws SQLException {
    if (actual > limit) {
      throw Fault.error("42000", code, message);
    }
  }
}
