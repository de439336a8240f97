package dev.cipolla.databases.mysql;

import dev.cipolla.sql.Feature;
import dev.cipolla.sql.Keywords;
import java.util.EnumSet;
import java.util.Set;

/** MySQL's SQL. */
public record MySqlLanguage() implements MySqlFamily {
  private static final Set<Feature> FEATURES =
      MySqlFamily.featuresWith(
          EnumSet.of(
              Feature.SIMPLE_LIKE_PATTERN,
              Feature.VALUES_ROW,
              Feature.CASTS_BY_SIGN,
              Feature.TRUTH_IS_NO_POSITION));
  private static final Set<String> RESERVED =
      Keywords.setOf(
          """
          CUME_DIST DENSE_RANK FIRST_VALUE GROUPING GROUPS JSON_TABLE LAG LAST_VALUE LATERAL LEAD
          NTH_VALUE NTILE OF PERCENT_RANK QUALIFY RANK ROW ROW_NUMBER TABLESAMPLE""");

  @Override
  public boolean has(Feature feature) {
    return FEATURES.contains(feature);
  }

  @Override
  public boolean reserves(String word) {
    return RESERVED.contains(word) || SHARED_WORDS.contains(word);
  }

  @Override
  public String defaultCollation(String charset, int version) {
    return charset
        + (version >= 80000 && charset.equals("utf8mb4") ? "_0900_ai_ci" : "_general_ci");
  }
}
