package dev.cipolla.databases.mysql;

import dev.cipolla.admin.BulkIo;
import dev.cipolla.admin.Journal;
import dev.cipolla.databases.mysql.json.JsonWriter;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * MySQL and MariaDB. Dates and times travel as text in UTC, which keeps zero dates and the hour
 * that clocks repeat. A FLOAT travels as a DOUBLE, because the server prints only six digits of it.
 */
public final class MySqlBulkIo implements BulkIo {
  /** Unlike the default mode, this accepts a zero date as a column's default. */
  private static final String DEFINING =
      "SET time_zone = '+00:00', foreign_key_checks = 0, sql_mode = 'STRICT_TRANS_TABLES,NO_ENGINE_SUBSTITUTION'";

  /** The bytes that are left in a statement for the rest of a row with large values. */
  private static final int SHORT_COLUMNS = 8192;

  private static final Set<String> WITHOUT_TRANSACTIONS =
      Set.of("MYISAM", "ARIA", "MEMORY", "HEAP", "CSV", "ARCHIVE");
  private static final String[] OPTIONS_OF_ENGINES = {
    "ENGINE", "ROW_FORMAT", "KEY_BLOCK_SIZE", "PAGE_CHECKSUM", "TRANSACTIONAL"
  };
  private static final Pattern COUNTER =
      Pattern.compile("(\n\\) ENGINE=\\w+)( AUTO_INCREMENT=\\d+)");
  private static final Pattern INDEX =
      Pattern.compile("(?md)^  ((?:UNIQUE )?KEY (`(?:[^`]|``)+`) .*?),?$");

  @Override
  public void configure(Connection raw) throws SQLException {
    Sql.execute(
        raw,
        DEFINING
            + ", sql_select_limit = 18446744073709551615, net_write_timeout = 3600"
            + ", sql_quote_show_create = 1 /*!80027 , innodb_ddl_buffer_size = 67108864 */");
  }

  @Override
  public Map<String, String> missingPrivileges(Connection raw, String database)
      throws SQLException {
    return MySqlPrivileges.missing(raw, database);
  }

  @Override
  public Optional<Converted> withTransactions(String definition) throws SQLException {
    Tokens in = Tokens.of(definition, new MySqlLanguage().standard(0));
    if (!in.accept("CREATE", "TABLE")) {
      return Optional.empty();
    }
    StringBuilder sql = new StringBuilder();
    String engine = null;
    int copied = 0;
    for (in.until(OPTIONS_OF_ENGINES); !in.atEnd() && !in.at(")"); in.until(OPTIONS_OF_ENGINES)) {
      Token option = in.next();
      in.accept("=");
      Token value = in.next();
      boolean names = option.is("ENGINE");
      if (names && !WITHOUT_TRANSACTIONS.contains(value.text().toUpperCase(Locale.ROOT))) {
        return Optional.empty();
      }
      engine = names ? value.text() : engine;
      sql.append(definition, copied, option.start()).append(names ? "ENGINE=InnoDB" : "");
      copied = value.end();
    }
    sql.append(definition, copied, definition.length());
    return engine == null
        ? Optional.empty()
        : Optional.of(new Converted(sql.toString(), "from " + engine + " to InnoDB"));
  }

  @Override
  public String withoutCounter(String definition) {
    return COUNTER.matcher(definition).replaceFirst("$1");
  }

  @Override
  public Optional<String> moveCounter(String quotedTable, String definition) {
    return COUNTER
        .matcher(definition)
        .results()
        .findFirst()
        .map(counter -> "ALTER TABLE " + quotedTable + counter.group(2));
  }

  @Override
  public String loadingSettings() {
    return "SET time_zone = '+00:00', foreign_key_checks = 0, sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES'";
  }

  @Override
  public int snapshotIsolation() {
    return Connection.TRANSACTION_REPEATABLE_READ;
  }

  @Override
  public Statement streaming(Connection raw) throws SQLException {
    boolean mariaDb = raw.getMetaData().getDriverName().contains("MariaDB");
    Statement statement = Sql.open(raw);
    statement.setFetchSize(mariaDb ? 100 : Integer.MIN_VALUE);
    return statement;
  }

  @Override
  public String select(String quotedColumn, SqlType type) {
    return switch (type.kind()) {
      case DATE, TIME, DATETIME, TIMESTAMP -> "CAST(" + quotedColumn + " AS CHAR)";
      case TINYINT, BIT, YEAR -> quotedColumn + " + 0";
      case FLOAT, DOUBLE -> quotedColumn + " * 1e0";
      default -> quotedColumn;
    };
  }

  @Override
  public @Nullable Object read(ResultSet rows, int index, SqlType type) throws SQLException {
    Object value =
        switch (type.kind()) {
          case TINYINT, SMALLINT, MEDIUMINT, INT, YEAR -> rows.getLong(index);
          case BIGINT, BIT ->
              type.unsigned() || type.kind() == Kind.BIT
                  ? whole(rows.getBigDecimal(index))
                  : (Object) rows.getLong(index);
          case DECIMAL -> rows.getBigDecimal(index);
          case FLOAT, DOUBLE -> rows.getDouble(index);
          case BINARY, VARBINARY, BLOB, OPAQUE -> rows.getBytes(index);
          default -> rows.getString(index);
        };
    return rows.wasNull() ? null : value;
  }

  private static @Nullable Object whole(@Nullable BigDecimal number) {
    if (number == null) {
      return null;
    }
    BigInteger whole = number.toBigInteger();
    return whole.bitLength() < Long.SIZE ? (Object) whole.longValue() : whole;
  }

  @Override
  public @Nullable Object typed(Object read, SqlType type) {
    PartialDate partial = type.kind().hasDate() ? PartialDate.parse((String) read) : null;
    if (partial != null) {
      return partial;
    }
    try {
      return switch (type.kind()) {
        case DATE -> date((String) read);
        case DATETIME, TIMESTAMP ->
            date((String) read).atTime(LocalTime.MIN.plus(time(((String) read).substring(11))));
        case TIME -> time((String) read);
        default -> read;
      };
    } catch (DateTimeException e) {
      return null;
    }
  }

  @Override
  public Object comparable(Object value, SqlType type) {
    return type.kind() == Kind.JSON ? JsonWriter.withRoughNumbers((String) value) : value;
  }

  private static LocalDate date(String text) {
    return LocalDate.of(number(text, 0, 4), number(text, 5, 7), number(text, 8, 10));
  }

  private static Duration time(String text) {
    int sign = text.startsWith("-") ? 1 : 0;
    int colon = text.indexOf(':');
    long minutes = number(text, sign, colon) * 60L + number(text, colon + 1, colon + 3);
    long nanos = new BigDecimal(text.substring(colon + 4)).movePointRight(9).longValue();
    Duration time = Duration.ofSeconds(minutes * 60, nanos);
    return sign == 0 ? time : time.negated();
  }

  private static int number(String text, int from, int to) {
    return Integer.parseInt(text, from, to, 10);
  }

  @Override
  public void bind(PreparedStatement insert, int index, @Nullable Object value, SqlType type)
      throws SQLException {
    if (value == null) {
      insert.setNull(index, Types.NULL);
    } else if (value instanceof byte[] bytes) {
      insert.setBytes(index, bytes);
    } else if (value instanceof Long number) {
      insert.setLong(index, number);
    } else if (value instanceof BigInteger number) {
      insert.setBigDecimal(index, new BigDecimal(number));
    } else if (value instanceof BigDecimal number) {
      insert.setBigDecimal(index, number);
    } else if (value instanceof String || value instanceof Double) {
      // As a number, -0.0 would lose its sign.
      insert.setString(index, value.toString());
    } else {
      insert.setString(index, Text.of(value, type));
    }
  }

  @Override
  public long maxStatement(Connection raw) throws SQLException {
    return Long.parseLong(Sql.column(raw, "SELECT @@max_allowed_packet").get(0));
  }

  @Override
  public Map<String, String> unfitRows(Table plain, Table future, Connection target)
      throws SQLException {
    Map<String, String> conditions = new LinkedHashMap<>();
    StringJoiner size = new StringJoiner(" + ");
    DatabaseMetaData driver = target.getMetaData();
    boolean sendsHex =
        !driver.getDriverName().contains("MariaDB")
            && !driver.getURL().contains("useServerPrepStmts=true");
    for (Column column : plain.columns()) {
      String name = MySqlSchemas.quote(column.name());
      Kind kind = column.type().kind();
      boolean encrypted = future.column(column.name()).filter(Column::isProtected).isPresent();
      if (column.generated() && !encrypted) {
        continue;
      }
      if (kind == Kind.TEXT || kind == Kind.BLOB || kind == Kind.JSON) {
        size.add(
            "IFNULL(OCTET_LENGTH("
                + name
                + "), 0) * "
                + (sendsHex && (encrypted || kind == Kind.BLOB) ? 2 : 1));
      }
      String collation = column.type().collation();
      if (kind.isText() && collation != null && column.type().members().isEmpty()) {
        String charset = MySqlSchemas.charset(collation);
        conditions.put(
            "CAST("
                + name
                + " AS BINARY) <> CAST(CONVERT(CONVERT("
                + name
                + " USING utf16) USING "
                + charset
                + ") AS BINARY)",
            "The text in " + column.name() + " is not valid " + charset + ".");
      }
    }
    if (size.length() > 0) {
      long most = maxStatement(target);
      conditions.put(
          size + " > " + (most - SHORT_COLUMNS),
          "As a statement, such a row is larger than the server's max_allowed_packet of "
              + most
              + " bytes. Raise that on the target.");
    }
    return conditions;
  }

  @Override
  public String valuesClause() {
    return " VALUES ";
  }

  @Override
  public boolean joinsRows() {
    return true;
  }

  /**
   * A routine, trigger or event keeps running under the mode and collation that it was created in.
   */
  @Override
  public List<String> settingsFor(Connection source, SchemaObject object) throws SQLException {
    String query =
        switch (object.kind()) {
          case FUNCTION, PROCEDURE ->
              "SELECT sql_mode, '+00:00', collation_connection FROM information_schema.routines WHERE routine_schema = DATABASE() AND routine_name = ? AND routine_type = '"
                  + object.kind()
                  + "'";
          case TRIGGER ->
              "SELECT sql_mode, '+00:00', collation_connection FROM information_schema.triggers WHERE trigger_schema = DATABASE() AND trigger_name = ?";
          case EVENT ->
              "SELECT sql_mode, time_zone, collation_connection FROM information_schema.events WHERE event_schema = DATABASE() AND event_name = ?";
          default -> null;
        };
    List<List<String>> rows = query == null ? List.of() : Sql.rows(source, query, object.name());
    if (rows.isEmpty() || !String.join("", rows.get(0)).matches("[\\w,:/+-]*")) {
      String usual = Sql.column(source, "SELECT @@collation_connection").get(0);
      return List.of(DEFINING, "SET collation_connection = '" + usual + "'");
    }
    return List.of(
        "SET sql_mode = '" + rows.get(0).get(0) + "', time_zone = '" + rows.get(0).get(1) + "'",
        "SET collation_connection = '" + rows.get(0).get(2) + "'");
  }

  @Override
  public Map<String, String> secondaryIndexes(Connection raw, String quotedTable)
      throws SQLException {
    String table = Sql.rows(raw, "SHOW CREATE TABLE " + quotedTable).get(0).get(1);
    Map<String, String> indexes = new LinkedHashMap<>();
    for (Matcher index = INDEX.matcher(table); index.find(); ) {
      if (index.group(1).length() > Journal.MAX_DEFINITION) {
        return Map.of();
      }
      indexes.put(index.group(2), index.group(1));
    }
    // Adding the others after a spatial index would change the order of the definition.
    return table.contains("\n  SPATIAL KEY") ? Map.of() : indexes;
  }

  /** The service that opens it. */
  public static final class Service implements BulkIo.Provider {
    @Override
    public boolean serves(String product) {
      return product.equals("MySQL") || product.equals("MariaDB");
    }

    @Override
    public BulkIo open(Dialect dialect) {
      return new MySqlBulkIo();
    }
  }
}
