package dev.cipolla.databases.h2;

import dev.cipolla.dialect.JdbcValues;
import dev.cipolla.dialect.QueryDialect;
import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.eval.Environment;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** H2's spelling and rules for queries. */
public class H2Queries implements QueryDialect {
  @Override
  public String anyValue(String sql) {
    return "ANY_VALUE(" + sql + ")";
  }

  @Override
  public String valueAt(String minOrMax, String key, int keyWidth, String value) {
    return "SUBSTRING(" + minOrMax + "(" + key + " || " + value + ") FROM " + (keyWidth + 1) + ")";
  }

  @Override
  public boolean has(QueryTrait trait) {
    return trait == QueryTrait.BINDS_ROWS;
  }

  @Override
  public String keyText(String sql, Kind kind) {
    if (kind.isText()) {
      return "RAWTOHEX(STRINGTOUTF8(RTRIM(" + sql + ")))";
    }
    return kind.isBinary() ? "RAWTOHEX(" + sql + ")" : "CAST(" + sql + " AS VARCHAR)";
  }

  @Override
  public String textsBefore(List<String> texts, String cell) {
    return "(STRINGTOUTF8(" + String.join(" || ", texts) + ") || " + cell + ")";
  }

  @Override
  public String hasBits(String filter, String mask) {
    return "(BITAND(BITNOT(" + filter + "), " + bytes(mask) + ") = X'" + "00".repeat(32) + "')";
  }

  @Override
  public String same(String left, String right) {
    return left + " IS NOT DISTINCT FROM " + right;
  }

  @Override
  public @Nullable String literal(Value value) {
    return JdbcValues.literal(value);
  }

  @Override
  public String limit(@Nullable String count, @Nullable String offset) {
    return (offset == null ? "" : "OFFSET " + offset + " ROWS ")
        + (count == null ? "" : "FETCH FIRST " + count + " ROWS ONLY");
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
  public boolean nullsSortLow() {
    return true;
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

  @Override
  public String sum(String cell, String modulus) {
    return QueryDialect.super.sum(cell, bytes(modulus));
  }

  @Override
  public String add(String left, String right, String modulus) {
    return QueryDialect.super.add(left, bytes(right), bytes(modulus));
  }

  private static String bytes(String placeholder) {
    return "CAST(" + placeholder + " AS VARBINARY)";
  }
}
