package dev.cipolla.databases.oracle;

import dev.cipolla.databases.h2.H2Queries;
import dev.cipolla.dialect.JdbcValues;
import dev.cipolla.dialect.QueryDialect;
import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.eval.Environment;
import dev.cipolla.schema.SqlText;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Oracle's spelling and rules for queries. Nothing here needs a release after 19c. */
class OracleSql implements QueryDialect {
  /** The most bytes of a RAW. A wider cell is a BLOB. */
  static final int WIDEST_RAW = 2000;

  @Override
  public String anyValue(String sql) {
    return "MIN(" + sql + ")";
  }

  /** RAW cannot be concatenated, and its hexadecimal digits sort as it does. */
  @Override
  public String valueAt(String minOrMax, String key, int keyWidth, String value) {
    return "HEXTORAW(SUBSTR("
        + minOrMax
        + "(RAWTOHEX("
        + key
        + ") || RAWTOHEX("
        + value
        + ")), "
        + (2 * keyWidth + 1)
        + "))";
  }

  @Override
  public String hasBits(String filter, String mask) {
    return "(UTL_RAW.BIT_AND(" + filter + ", " + mask + ") = " + mask + ")";
  }

  @Override
  public String same(String left, String right) {
    return "CASE WHEN "
        + left
        + " = "
        + right
        + " OR ("
        + left
        + " IS NULL AND "
        + right
        + " IS NULL) THEN 1 ELSE 0 END = 1";
  }

  @Override
  public String fetchable(String sql, SqlType type) {
    return switch (type.kind()) {
      case BOOLEAN -> "CASE WHEN " + sql + " THEN 1 WHEN NOT " + sql + " THEN 0 END";
      case TIMESTAMP -> "CAST(" + sql + " AS TIMESTAMP(9))";
      default -> sql;
    };
  }

  /** Text is always spelt out, since a literal is padded in comparisons and a parameter is not. */
  @Override
  public @Nullable String literal(Value value) {
    if (value.content() instanceof String text) {
      return text.indexOf('\0') < 0 ? SqlText.string(text, OracleDialect.SYNTAX) : null;
    } else if (value.content() instanceof Long truth && value.type().kind() == Kind.BOOLEAN) {
      return "(1 = " + truth + ")";
    }
    return value.content() instanceof byte[] ? null : JdbcValues.literal(value);
  }

  /**
   * Text and NULL are bound as VARCHAR2, and a date with a time as TIMESTAMP. Only the literal NULL
   * has no type, and so takes that of what it stands beside.
   */
  @Override
  public String placeholder(SqlType type) {
    return switch (type.kind()) {
      case NULL -> "NULL";
      case CHAR -> type.length() > 0 ? "CAST(? AS " + OracleTypes.write(type) + ")" : "?";
      case DATE -> "CAST(? AS DATE)";
      case DATETIME ->
          type.equals(OracleTypes.DATE) ? "CAST(? AS DATE)" : "CAST(? AS TIMESTAMP(9))";
      default -> type.kind().isInteger() || type.kind() == Kind.DECIMAL ? "CAST(? AS NUMBER)" : "?";
    };
  }

  @Override
  public String absent(SqlType type) {
    return switch (type.kind()) {
      case OPAQUE, NULL -> "NULL";
      case CHAR, VARCHAR -> "CAST(NULL AS VARCHAR2(1))";
      case TEXT -> "TO_CLOB(CAST(NULL AS VARCHAR2(1)))";
      case BLOB -> "TO_BLOB(CAST(NULL AS RAW(1)))";
      case VARBINARY -> "CAST(NULL AS RAW(1))";
      case DATE, DATETIME ->
          OracleTypes.isTimestamp(type) ? "CAST(NULL AS TIMESTAMP)" : "CAST(NULL AS DATE)";
      case TIMESTAMP -> "CAST(NULL AS TIMESTAMP)";
      default -> "CAST(NULL AS NUMBER)";
    };
  }

  @Override
  public SqlType cellType(long width) {
    return width > WIDEST_RAW ? SqlType.of(Kind.BLOB) : SqlType.BYTES;
  }

  /** FETCH FIRST wraps its query, in which no two columns may then have one name. */
  @Override
  public List<String> named(List<String> items) {
    return IntStream.range(0, items.size()).mapToObj(i -> items.get(i) + " AS r" + i).toList();
  }

  @Override
  public String branch(String select) {
    return "SELECT * FROM (" + select + ")";
  }

  @Override
  public String limit(@Nullable String count, @Nullable String offset) {
    return new H2Queries().limit(count, offset);
  }

  @Override
  public @Nullable String shareLock() {
    return null;
  }

  @Override
  public boolean locksEveryBlock() {
    return false;
  }

  @Override
  public boolean locksAnyQuery() {
    return false;
  }

  @Override
  public String firstRows(String count) {
    return "ROWNUM <= " + count;
  }

  @Override
  public boolean has(QueryTrait trait) {
    return trait == QueryTrait.HIDES_CHANGING_TABLES || trait == QueryTrait.MIXES_UNION_PARTS;
  }

  @Override
  public boolean insertsSeveralRows() {
    return false;
  }

  @Override
  public String fromNothing() {
    return " FROM DUAL";
  }

  @Override
  public boolean nullsSortLow() {
    return false;
  }

  @Override
  public boolean requiresFullGrouping(Environment environment) {
    return true;
  }

  @Override
  public boolean havingSeesSelectedOnly() {
    return false;
  }

  @Override
  public SqlType rankType() {
    return SqlType.BIGINT;
  }
}
