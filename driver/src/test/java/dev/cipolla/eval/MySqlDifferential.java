package dev.cipolla.eval;

import dev.cipolla.databases.mysql.MariaDbLanguage;
import dev.cipolla.databases.mysql.MySqlLanguage;
import dev.cipolla.databases.mysql.MySqlTypes;
import dev.cipolla.databases.mysql.eval.MySqlSemantics;
import dev.cipolla.dialect.CollationLearner;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Compares the server's own text of each value, and the class that Connector/J gives it. */
final class MySqlDifferential extends Differential {
  private static final String COLLATION = "utf8mb4_0900_ai_ci";

  private MySqlDifferential(
      Connection connection, Table table, Semantics semantics, Syntax syntax) {
    super(connection, table, semantics, syntax);
  }

  static Differential open(Connection connection, String definition, String modes)
      throws SQLException {
    boolean mariaDb = connection.getMetaData().getDatabaseProductVersion().contains("MariaDB");
    String collation = mariaDb ? "utf8mb4_unicode_520_ci" : COLLATION;
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "SET NAMES utf8mb4 COLLATE "
              + collation
              + ", time_zone = '+00:00', group_concat_max_len = 1024");
      List<String> columns =
          Script.lines("mysql/" + definition + ".txt").stream()
              .map(line -> line.replace(COLLATION, collation))
              .filter(line -> !mariaDb || !line.startsWith("js |"))
              .toList();
      statement.execute("SET sql_mode = ''");
      Table table = Table.create(connection, columns, MySqlTypes::parse);
      statement.execute("SET sql_mode = '" + modes + "'");
      Syntax syntax =
          new Syntax(
              mariaDb ? new MariaDbLanguage() : new MySqlLanguage(),
              mariaDb ? 101_100 : 80_400,
              false,
              true,
              false);
      Environment environment =
          new Environment(
              syntax,
              Set.of(modes.split(",")),
              collation,
              4,
              1024,
              0,
              Environment.Limits.USUAL,
              Map.of(
                  "block_encryption_mode", "aes-128-ecb", "time zone tables", hasZones(statement)));
      Semantics semantics =
          new MySqlSemantics(environment, name -> CollationLearner.learn(connection, name));
      Differential differential = new MySqlDifferential(connection, table, semantics, syntax);
      differential.strict = modes.contains("STRICT");
      return differential;
    }
  }

  @Override
  String show(ResultSet rows) throws SQLException {
    byte[] bytes = rows.getBytes(1);
    if (bytes == null) {
      return "NULL";
    }
    String name = rows.getMetaData().getColumnClassName(1).replaceAll(".*\\.", "");
    String text =
        new String(bytes, StandardCharsets.UTF_8).replaceFirst("^-(00:00:00(\\.0+)?)$", "$1");
    if (rows.getMetaData().getColumnTypeName(1).equals("BIT")
        && rows.getMetaData().getPrecision(1) > 1) {
      return new BigInteger(1, bytes) + ":BIT";
    }
    // Connector/J reads the negative zero of a DECIMAL or TIME as zero.
    return (name.equals("[B")
            ? HexFormat.of().formatHex(bytes)
            : name.equals("BigDecimal") ? new BigDecimal(text).toPlainString() : text)
        + ":"
        + name;
  }

  @Override
  String show(Object value, SqlType type) {
    String name =
        switch (type.kind()) {
          case TINYINT -> type.length() == 1 ? "Boolean" : "Integer";
          case SMALLINT, MEDIUMINT -> "Integer";
          case INT -> type.unsigned() ? "Long" : "Integer";
          case BIGINT -> type.unsigned() ? "BigInteger" : "Long";
          case DECIMAL -> "BigDecimal";
          case FLOAT -> "Float";
          case DOUBLE -> "Double";
          case BIT -> "BIT";
          case YEAR, DATE -> "Date";
          case TIME -> "Time";
          case DATETIME -> "LocalDateTime";
          case TIMESTAMP -> "Timestamp";
          case BINARY, VARBINARY, BLOB -> "[B";
          default -> "String";
        };
    return (value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : Text.of(value, type))
        + ":"
        + name;
  }

  private static String hasZones(Statement statement) throws SQLException {
    ResultSet row =
        statement.executeQuery("SELECT CONVERT_TZ(NOW(), 'Europe/Rome', 'UTC') IS NOT NULL");
    row.next();
    return row.getString(1);
  }
}
