package dev.cipolla.sql;

import dev.cipolla.sql.Syntax.Flavor;
import java.util.Set;

/** The words that mean something to a server. */
final class Keywords {
  /** Reserved everywhere, as far as queries and writes are concerned. */
  private static final Set<String> COMMON =
      setOf(
          """
          ALL AND AS BETWEEN CASE CHECK CROSS CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP
          CURRENT_USER DEFAULT DISTINCT ELSE EXCEPT EXISTS FALSE FETCH FOR FROM GROUP HAVING IN
          INNER INTERSECT INTERVAL INTO IS JOIN LEFT LIKE LIMIT LOCALTIME LOCALTIMESTAMP NATURAL NOT
          NULL ON OR ORDER RIGHT SELECT SET TABLE THEN TO TRUE UNION UNIQUE USING VALUES WHEN WHERE
          WINDOW WITH""");

  private static final Set<String> MYSQL =
      setOf(
          """
          ADD ALTER ASC BIGINT BINARY BLOB BOTH BY CALL CHAR CHARACTER COLLATE COLUMN CONDITION
          CONSTRAINT CONVERT CREATE CURSOR DATABASE DAY_HOUR DAY_MICROSECOND DAY_MINUTE DAY_SECOND
          DEC DECIMAL DECLARE DELAYED DELETE DESC DESCRIBE DISTINCTROW DIV DOUBLE DROP DUAL EACH
          ELSEIF EXIT EXPLAIN FLOAT FORCE FOREIGN GRANT HIGH_PRIORITY HOUR_MICROSECOND HOUR_MINUTE
          HOUR_SECOND IF IGNORE INDEX INOUT INSERT INT INTEGER ITERATE KEY KEYS LEADING LEAVE LOAD
          LOCK LOOP LOW_PRIORITY MATCH MINUTE_MICROSECOND MINUTE_SECOND MOD OUT OUTER OUTFILE OVER
          PARTITION PRIMARY PROCEDURE RANGE REAL RECURSIVE REFERENCES REGEXP RENAME REPEAT REPLACE
          RETURN RLIKE ROWS SCHEMA SECOND_MICROSECOND SEPARATOR SHOW SIGNAL SQL_BIG_RESULT
          SQL_CALC_FOUND_ROWS SQL_SMALL_RESULT STRAIGHT_JOIN TRAILING UNSIGNED UPDATE USE UTC_DATE
          UTC_TIME UTC_TIMESTAMP VARCHAR WHILE XOR YEAR_MONTH""");

  private static final Set<String> MYSQL_8 =
      setOf(
          """
          CUME_DIST DENSE_RANK FIRST_VALUE GROUPING GROUPS JSON_TABLE LAG LAST_VALUE LATERAL LEAD
          NTH_VALUE NTILE OF PERCENT_RANK QUALIFY RANK ROW ROW_NUMBER TABLESAMPLE""");

  private static final Set<String> MARIADB = setOf("OFFSET RETURNING ROW_NUMBER");

  private static final Set<String> H2 =
      setOf(
          """
          ARRAY CURRENT_CATALOG CURRENT_PATH CURRENT_ROLE CURRENT_SCHEMA END FULL ILIKE MINUS OFFSET
          QUALIFY REGEXP ROW ROWNUM SESSION_USER SYSTEM_USER UNKNOWN USER _ROWID_""");

  private static final Set<String> ORACLE =
      setOf(
          """
          ASC BY CONNECT DESC END FULL LEVEL MINUS OFFSET PRIOR RETURNING ROWID ROWNUM START SYSDATE
          SYSTIMESTAMP UID USER""");

  /** Not reserved, but worth naming in a refusal. */
  private static final Set<String> OTHERS =
      setOf(
          """
          AGAINST AT BEGIN CAST CUBE DO DUMPFILE ESCAPE EXECUTE FILTER HANDLER MEMBER MERGE MODEL
          GET PIVOT PREPARE SOUNDS TOP TRUNCATE UNPIVOT WITHIN""");

  private static final Set<String> CHARACTER_SETS =
      setOf(
          """
          armscii8 ascii big5 binary cp1250 cp1251 cp1256 cp1257 cp850 cp852 cp866 cp932 dec8
          eucjpms euckr gb18030 gb2312 gbk geostd8 greek hebrew hp8 keybcs2 koi8r koi8u latin1
          latin2 latin5 latin7 macce macroman sjis swe7 tis620 ucs2 ujis utf16 utf16le utf32 utf8
          utf8mb3 utf8mb4""");

  private Keywords() {}

  /** True if the word cannot be a name without quotes. */
  static boolean isReserved(String word, Flavor flavor) {
    return COMMON.contains(word)
        || switch (flavor) {
          case MYSQL -> MYSQL.contains(word) || MYSQL_8.contains(word);
          case MARIADB -> MYSQL.contains(word) || MARIADB.contains(word);
          case H2 -> H2.contains(word);
          case ORACLE -> ORACLE.contains(word);
        };
  }

  static boolean isKnown(String word) {
    for (Flavor flavor : Flavor.values()) {
      if (isReserved(word, flavor)) {
        return true;
      }
    }
    return OTHERS.contains(word);
  }

  static boolean isCharacterSet(String lowerCaseName) {
    return CHARACTER_SETS.contains(lowerCaseName);
  }

  /** The words of a text that has one space or line break between them. */
  static Set<String> setOf(String words) {
    return Set.of(words.replace('\n', ' ').split(" ", -1));
  }
}
