package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** The loadable functions that add Paillier ciphertexts on MySQL and MariaDB. */
final class MySqlFunctions {
  private static final String LIBRARY = "cipolla.so";
  private static final int CANNOT_OPEN_LIBRARY = 1126;

  /** No such function, no database to look for one in, or no right to call one there. */
  private static final Set<Integer> ABSENT = Set.of(1305, 1046, 1370);

  private MySqlFunctions() {}

  /** Users without rights to the system tables can still try the functions: 3 * 5 = 1 (mod 7). */
  static boolean areInstalled(Connection raw) throws SQLException {
    try {
      return Sql.column(
              raw, "SELECT HEX(CIPOLLA_SUM(CIPOLLA_ADD(X'03', X'05', X'07'), X'07')) LIMIT 1")
          .equals(List.of("01"));
    } catch (SQLException e) {
      if (ABSENT.contains(e.getErrorCode())) {
        return false;
      }
      throw e;
    }
  }

  static void install(Connection raw, boolean install) throws SQLException {
    List<String> present = Sql.column(raw, "SELECT LOWER(name) FROM mysql.func");
    for (String name : List.of("cipolla_add", "cipolla_sum")) {
      if (install && !present.contains(name)) {
        create(raw, name);
      } else if (!install && present.contains(name)) {
        Sql.execute(raw, "DROP FUNCTION " + name);
      }
    }
    if (install && !areInstalled(raw)) {
      throw Errors.setup(
          "The server's cipolla_add and cipolla_sum are not Cipolla's",
          "Drop them, and run this again.");
    }
  }

  private static void create(Connection raw, String name) throws SQLException {
    try {
      Sql.execute(
          raw,
          "CREATE "
              + (name.endsWith("sum") ? "AGGREGATE " : "")
              + "FUNCTION "
              + name
              + " RETURNS STRING SONAME '"
              + LIBRARY
              + "'");
    } catch (SQLException e) {
      if (e.getErrorCode() != CANNOT_OPEN_LIBRARY) {
        throw e;
      }
      throw Errors.setup(
          "The server cannot load " + LIBRARY + " (" + e.getMessage() + ")",
          "Build it with 'make -C functions', copy it to "
              + Sql.column(raw, "SELECT @@plugin_dir").get(0)
              + " on the server, and install GMP there.");
    }
  }
}
