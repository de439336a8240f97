package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.util.StringJoiner;

/** Where MariaDB spells queries otherwise than MySQL. */
final class MariaDbQueries extends MySqlQueries {
  private static final int FILTER_BYTES = 32;

  /** There is no ANY_VALUE. */
  @Override
  public String anyValue(String sql) {
    return "MIN(" + sql + ")";
  }

  /** Bit operators take a binary string as the number 0, so this goes by 64-bit words. */
  @Override
  public String hasBits(String filter, String mask) {
    StringJoiner words = new StringJoiner(" AND ", "(", ")");
    for (int start = 1; start < FILTER_BYTES; start += Long.BYTES) {
      words.add("(~" + word(filter, start) + " & " + word(mask, start) + ") = 0");
    }
    return words.toString();
  }

  private static String word(String bytes, int start) {
    return "CAST(CONV(HEX(SUBSTRING(" + bytes + ", " + start + ", 8)), 16, 10) AS UNSIGNED)";
  }

  @Override
  public SqlType rankType() {
    return SqlType.BIGINT;
  }

  @Override
  public SqlType shareType() {
    return SqlType.of(Kind.DOUBLE, 17, 10);
  }

  @Override
  public boolean writesMayReadTarget() {
    return true;
  }

  @Override
  public boolean countsRejectedRows() {
    return false;
  }

  @Override
  public boolean has(QueryTrait trait) {
    return trait == QueryTrait.IGNORES_VALUES_FOR_GENERATED
        || trait == QueryTrait.STAMPS_BEFORE_TRIGGERS
        || trait == QueryTrait.IS_NULL_FINDS_ZERO_DATES_ANYWHERE
        || trait == QueryTrait.SHOWS_TRIGGERS_NULL_KEYS
        || super.has(trait);
  }

  /** It mixes up the sorts of several windows, and miscounts over joins and derived tables. */
  @Override
  public boolean runsWindows(boolean simple) {
    return simple;
  }
}
