package dev.cipolla.sql;

import java.util.List;
import java.util.Set;

/** The words that mean something to a server. */
public final class Keywords {
  /** Reserved everywhere, as far as queries and writes are concerned. */
  private static final Set<String> COMMON =
      setOf(
          """
          ALL AND AS BETWEEN CASE CHECK CROSS CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP
          CURRENT_USER DEFAULT DISTINCT ELSE EXCEPT EXISTS FALSE FETCH FOR FROM GROUP HAVING IN
          INNER INTERSECT INTERVAL INTO IS JOIN LEFT LIKE LIMIT LOCALTIME LOCALTIMESTAMP NATURAL NOT
          NULL ON OR ORDER RIGHT SELECT SET TABLE THEN TO TRUE UNION UNIQUE USING VALUES WHEN WHERE
          WINDOW WITH""");

  /** Not reserved, but worth naming in a refusal. */
  private static final Set<String> OTHERS =
      setOf(
          """
          AGAINST AT BEGIN CAST COPY CUBE DO DUMPFILE ESCAPE EXECUTE FILTER GET HANDLER MEMBER MERGE
          MODEL PIVOT PREPARE SOUNDS TOP TRUNCATE UNPIVOT WITHIN""");

  private Keywords() {}

  /** True if the word cannot be a name without quotes. */
  static boolean isReserved(String word, Language language) {
    return COMMON.contains(word) || language.reserves(word);
  }

  /** True if the word means something to any database, so that an error may show it. */
  static boolean isKnown(String word) {
    return OTHERS.contains(word)
        || Installed.LANGUAGES.stream().anyMatch(language -> isReserved(word, language));
  }

  /** Loads the other databases' languages only when an error is worded. */
  private static final class Installed {
    static final List<Language> LANGUAGES = Services.load(Language.class);
  }

  /** The words of a text that has one space or line break between them. */
  public static Set<String> setOf(String words) {
    return Set.of(words.replace('\n', ' ').split(" ", -1));
  }
}
