package dev.cipolla.databases.mysql;

import dev.cipolla.sql.Feature;
import dev.cipolla.sql.Keywords;
import java.util.EnumSet;
import java.util.Set;

/** MariaDB's SQL. */
public record MariaDbLanguage() implements MySqlFamily {
  private static final Set<Feature> FEATURES =
      MySqlFamily.featuresWith(
          EnumSet.of(
              Feature.QUOTED_HEX_IS_STRING,
              Feature.NEXT_VALUE_FOR,
              Feature.EXECUTE_IMMEDIATE,
              Feature.OFFSET_FETCH,
              Feature.CHECKS_NAMED_AFTER_COLUMN));
  private static final int UCA_BY_DEFAULT = 110_500;
  private static final Set<String> RESERVED = Keywords.setOf("OFFSET RETURNING ROW_NUMBER");

  @Override
  public boolean has(Feature feature) {
    return FEATURES.contains(feature);
  }

  @Override
  public String defaultCollation(String charset, int version) {
    return charset
        + (version >= UCA_BY_DEFAULT && charset.startsWith("utf8")
            ? "_uca1400_ai_ci"
            : "_general_ci");
  }

  @Override
  public boolean reserves(String word) {
    return RESERVED.contains(word) || SHARED_WORDS.contains(word);
  }
}
