package dev.cipolla.databases.mysql;

import dev.cipolla.databases.mysql.eval.VariableValues;
import dev.cipolla.dialect.JdbcValues;
import dev.cipolla.dialect.QueryDialect;
import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.eval.Environment;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** MySQL's spelling and rules for queries. */
class MySqlQueries implements QueryDialect {
  private static final Set<QueryTrait> TRAITS =
      EnumSet.of(
          QueryTrait.ASSIGNS_IN_ORDER,
          QueryTrait.BINDS_ROWS,
          QueryTrait.JOINS_IN_WRITES,
          QueryTrait.EDITS_ROWS_TOGETHER,
          QueryTrait.REMEMBERS_INSERT_ID,
          QueryTrait.RESERVES_KEYS_IN_BLOCKS,
          QueryTrait.LOCKS_BY_KEY,
          QueryTrait.CASCADES_ON_CHANGED_BYTES,
          QueryTrait.ROW_COMPARISON_DEPENDS_ON_PLAN,
          QueryTrait.CAST_TYPE_IGNORES_OPERAND,
          QueryTrait.IS_NULL_FINDS_ZERO_DATES,
          QueryTrait.NULL_OVER_NULL_IS_A_CHANGE,
          QueryTrait.CUTS_READS_SHORT,
          QueryTrait.NARROWS_BY_SUBQUERY,
          QueryTrait.DELETES_WHILE_READING);

  @Override
  public String anyValue(String sql) {
    return "ANY_VALUE(" + sql + ")";
  }

  @Override
  public String valueAt(String minOrMax, String key, int keyWidth, String value) {
    return "SUBSTRING("
        + minOrMax
        + "(CONCAT("
        + key
        + ", "
        + value
        + ")), "
        + (keyWidth + 1)
        + ")";
  }

  @Override
  public String valueAtDate(String minOrMax, String key, int keyWidth, String value) {
    return valueAt(
        minOrMax, "RPAD(" + key + ", " + (keyWidth + 1) + ", x'00')", keyWidth + 1, value);
  }

  @Override
  public String keyText(String sql, Kind kind) {
    if (kind.isText()) {
      return "HEX(RTRIM(CONVERT(" + sql + " USING utf8mb4)))";
    }
    // Adding zero drops the padding of ZEROFILL.
    return kind.isBinary() ? "HEX(" + sql + ")" : kind.isInteger() ? "(" + sql + " + 0)" : sql;
  }

  @Override
  public String textsBefore(List<String> texts, String cell) {
    return "CONCAT(CAST(CONCAT(" + String.join(", ", texts) + ") AS BINARY), " + cell + ")";
  }

  @Override
  public String hasBits(String filter, String mask) {
    return "(BIT_COUNT(~" + filter + " & CAST(" + mask + " AS BINARY(32))) = 0)";
  }

  @Override
  public String sum(String cell, String modulus) {
    return QueryDialect.super.sum(cell, bytes(modulus));
  }

  @Override
  public String add(String left, String right, String modulus) {
    return QueryDialect.super.add(left, bytes(right), bytes(modulus));
  }

  /**
   * A connector writes bytes in hexadecimal, which is a number among numbers. A variable's are not.
   */
  @Override
  public String placeholder(SqlType type) {
    return type.equals(VariableValues.BYTES) ? bytes("?") : "?";
  }

  /** A loadable function learns its arguments' types before a placeholder has a value. */
  private static String bytes(String placeholder) {
    return "CAST(" + placeholder + " AS BINARY)";
  }

  @Override
  public String same(String left, String right) {
    return left + " <=> " + right;
  }

  @Override
  public String fetchable(String sql, SqlType type) {
    // The text protocol sends six digits of a FLOAT, and a BIT as bytes.
    return type.kind() == Kind.FLOAT
        ? "CAST(" + sql + " AS DOUBLE)"
        : type.kind() == Kind.BIT || type.kind() == Kind.YEAR ? "(" + sql + " + 0)" : sql;
  }

  @Override
  public @Nullable String literal(Value value) {
    if (value.content() instanceof byte[] bytes && bytes.length > 0 && value.type().unsigned()) {
      // To MariaDB, only this spelling is a number too.
      return "0x" + HexFormat.of().formatHex(bytes);
    }
    boolean truth = value.type().isTruth();
    return JdbcValues.literal(truth ? new Value(SqlType.of(Kind.BOOLEAN), value.content()) : value);
  }

  @Override
  public String limit(@Nullable String count, @Nullable String offset) {
    return "LIMIT "
        + (count == null ? Long.MAX_VALUE : count)
        + (offset == null ? "" : " OFFSET " + offset);
  }

  /** The server would scan a small table for a list that names most of its rows. */
  @Override
  public String byPrimaryKey() {
    return " FORCE INDEX (PRIMARY)";
  }

  @Override
  public String shareLock() {
    return "LOCK IN SHARE MODE";
  }

  @Override
  public boolean locksEveryBlock() {
    return true;
  }

  @Override
  public boolean nullsSortLow() {
    return true;
  }

  @Override
  public boolean requiresFullGrouping(Environment environment) {
    return environment.modes().contains("ONLY_FULL_GROUP_BY");
  }

  @Override
  public boolean havingSeesSelectedOnly() {
    return true;
  }

  @Override
  public SqlType rankType() {
    return new SqlType(Kind.BIGINT, 0, 0, true, null, 5, List.of());
  }

  @Override
  public boolean has(QueryTrait trait) {
    return TRAITS.contains(trait);
  }

  @Override
  public boolean writesMayReadTarget() {
    return false;
  }

  @Override
  public boolean runsWindows(boolean simple) {
    return true;
  }
}
