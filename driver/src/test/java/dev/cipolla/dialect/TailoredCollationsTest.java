package dev.cipolla.dialect;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cipolla.differential.Twins;
import dev.cipolla.eval.common.LikePattern;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.OnMariaDb;
import dev.cipolla.testkit.TestDatabase;
import dev.cipolla.value.CollationFamily;
import dev.cipolla.value.Collations;
import dev.cipolla.value.TailoredCollation;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code -Dcollations=REGEX} picks from all that the server has, in place of a few. */
@Tag(OnMariaDb.CONNECTOR_J)
class TailoredCollationsTest {
  /** Each has the characters that some collation contracts, or tells apart at a later level. */
  private static final List<String> ALPHABETS =
      List.of(
          "aAáÄåæ eEéøoö\t\0ß-",
          "cChHdDzZžŽsSlLnNjJyYgGtT·",
          "aAeoOuzZiIcny\u0300\u0301\u0302\u0303\u0306\u0307\u0308\u030a\u030c\u031b\u0323\u0328âôư",
          "иИйеЕёгкіүѵ\u0306\u0308\u0301\u030f",
          "اويآ\u0653\u0654\u0655",
          "เแกขาํ้ເກໍາ",
          "\u0995\u09c7\u09be\u09d7\u0cc6\u0cc2\u0cd5\u0dd9\u0dcf\u0dca",
          "\u0fb2\u0fb3\u0f71\u0f72\u0f74\u0f80",
          "张安李豈\uF900가ㄱあアｱ😀𝐀\uD804\uDD31\uD804\uDD27\uFFFD");

  private static TestDatabase database;
  private static Connection connection;

  @BeforeAll
  static void connect() throws SQLException {
    database = MySqlServer.shared().createDatabase();
    connection = database.connect();
  }

  @AfterAll
  static void close() throws SQLException {
    if (database != null) {
      connection.close();
      database.close();
    }
  }

  static List<String> collations() throws SQLException {
    boolean mariaDb = MySqlServer.isMariaDb();
    String usual =
        mariaDb
            ? "utf8mb4_uca1400_(ai_ci|czech_as_cs)|gbk.*"
            : "utf8mb4_(0900_as_cs|hu_0900_ai_ci|spanish2_ci)|gbk.*";
    return Sql.column(
            connection,
            mariaDb
                ? "SELECT full_collation_name FROM information_schema.collation_character_set_applicability"
                : "SELECT collation_name FROM information_schema.collations")
        .stream()
        .filter(name -> name.matches(System.getProperty("collations", usual)))
        .filter(name -> isConverted(name) || CollationFamily.of(name) == CollationFamily.TAILORED)
        .toList();
  }

  private static boolean isConverted(String name) {
    return CollationFamily.of(name) == CollationFamily.CONVERTED;
  }

  @ParameterizedTest
  @MethodSource("collations")
  void sortsAndMatchesRandomTextsAsTheServerDoes(String name) throws SQLException {
    TailoredCollation collation =
        (TailoredCollation)
            Collations.restore(name, CollationLearner.learn(connection, name).pinned());
    Random random = new Random(Long.getLong("seed", 1));
    StringJoiner texts = new StringJoiner(",", "[", "]");
    for (int i = 0; i < 12_000; i++) {
      texts.add('"' + hex(text(random, name.startsWith("utf8mb4"))) + '"');
    }
    String text =
        "CONVERT(CONVERT(UNHEX(%s) USING utf8mb4) USING "
            + name.split("_")[0]
            + ") COLLATE "
            + name;
    List<List<String>> rows =
        Sql.rows(
            connection,
            "SELECT h, IFNULL(%s = %s, 0), IFNULL(%1$s LIKE %2$s, 0) FROM (SELECT h, LAG(h) OVER w p, ROW_NUMBER() OVER w n FROM JSON_TABLE('"
                    .formatted(text.formatted("h"), text.formatted("p"))
                + texts
                + "', '$[*]' COLUMNS (h VARCHAR(60) CHARACTER SET ascii PATH '$')) j WINDOW w AS (ORDER BY "
                + text.formatted("h")
                + ")) sorted ORDER BY n");
    List<String> wrong = new ArrayList<>();
    for (int i = 1; i < rows.size(); i++) {
      String before = collation.narrow(unhex(rows.get(i - 1).get(0)));
      String own = collation.narrow(unhex(rows.get(i).get(0)));
      boolean equal = rows.get(i).get(1).equals("1");
      boolean alike = new LikePattern(before, '\\', collation::likeClass).matches(own);
      int order = Integer.signum(collation.compare(before, own));
      boolean agrees =
          isConverted(name)
              ? order <= 0
              : order == (equal ? 0 : -1)
                  && alike == rows.get(i).get(2).equals("1")
                  && Arrays.equals(collation.equalityKey(before), collation.equalityKey(own))
                      == equal;
      if (!agrees
          || Integer.signum(collation.key(before).compareTo(collation.key(own))) != order
          || Arrays.compareUnsigned(collation.sortPrefix(before, 7), collation.sortPrefix(own, 7))
              > 0) {
        wrong.add(escaped(before) + (equal ? "=" : "<") + escaped(own) + " " + order + alike);
      }
    }
    assertEquals(List.of(), wrong.subList(0, Math.min(5, wrong.size())), name + " " + wrong.size());
  }

  private static String text(Random random, boolean supplementary) {
    int[] alphabet = ALPHABETS.get(random.nextInt(ALPHABETS.size())).codePoints().toArray();
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(5); i >= 0; i--) {
      int c =
          random.nextInt(12) > 0
              ? alphabet[random.nextInt(alphabet.length)]
              : random.nextInt(2 << random.nextInt(20));
      if (Character.getType(c) != Character.SURROGATE
          && "%_\\".indexOf(c) < 0
          && (supplementary || Character.isBmpCodePoint(c))) {
        text.appendCodePoint(c);
      }
    }
    return text.toString();
  }

  private static String escaped(String text) {
    return text.codePoints().mapToObj(Integer::toHexString).collect(Collectors.joining("."));
  }

  private static String hex(String text) {
    return HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8));
  }

  private static String unhex(String hex) {
    return new String(HexFormat.of().parseHex(hex), StandardCharsets.UTF_8);
  }

  @Test
  void protectedColumnsFollowTheirCollations() throws SQLException {
    boolean mariaDb = MySqlServer.isMariaDb();
    String policy = "tables: {t: {a: [eq, order, search], b: [eq], c: []}}";
    try (Twins twins = new Twins(policy, "", List.of("Zanzibar"))) {
      twins.run(
          "CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(20) COLLATE %s UNIQUE, b VARCHAR(20) COLLATE %s, c VARCHAR(20)) CHARSET utf8mb4"
              .formatted(
                  mariaDb ? "uca1400_czech_as_cs" : "utf8mb4_0900_as_cs",
                  mariaDb ? "utf8mb4_uca1400_ai_ci" : "utf8mb4_spanish2_ci"),
          "INSERT INTO t VALUES (1, 'résumé', 'chico', '张'), (2, 'Resume', 'cuna', '安'), (3, 'resume', 'CHICO ', '李'),"
              + " (4, 'chata', 'ñu', 'Zanzibar'), (5, 'hrad', 'nu', 'a😀'), (6, 'Zanzibar', 'llama', NULL), (7, NULL, 'luz', 'é')",
          "error: INSERT INTO t (id, a) VALUES (8, 'resume')",
          "SELECT id FROM t ORDER BY a",
          "SELECT id FROM t ORDER BY b DESC, id",
          "SELECT id FROM t WHERE a = 'resume' OR b = 'Chico' ORDER BY id",
          "SELECT id FROM t WHERE a > 'd' AND a <= 'Resume' ORDER BY id",
          "SELECT id FROM t WHERE a LIKE '%esum%' OR b LIKE 'c%' ORDER BY id",
          "SELECT id FROM t WHERE UPPER(b) = 'CHICO' OR LOWER(a) = 'zanzibar' ORDER BY id",
          "SELECT COUNT(DISTINCT a), COUNT(DISTINCT b), MIN(a), MAX(a) FROM t",
          "SELECT id, LOCATE('sum', a), INSTR(b, 'h'), STRCMP(a, 'Resume'),  b REGEXP '^c' FROM t ORDER BY id",
          "SELECT id, CONVERT(c USING gbk) FROM t ORDER BY CONVERT(c USING gbk)",
          "SELECT id FROM t ORDER BY CONVERT(c USING gbk) COLLATE gbk_chinese_ci DESC LIMIT 3",
          "SELECT id FROM t ORDER BY CAST(c AS CHAR CHARACTER SET gbk), id",
          "SELECT id FROM t ORDER BY a COLLATE "
              + (mariaDb ? "uca1400_ai_ci" : "utf8mb4_hu_0900_ai_ci")
              + ", id");
    }
  }
}
