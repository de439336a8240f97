package dev.cipolla.dialect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.OnMariaDb;
import dev.cipolla.testkit.TestDatabase;
import dev.cipolla.value.CharacterSet;
import dev.cipolla.value.Collation;
import dev.cipolla.value.Collations;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(OnMariaDb.CONNECTOR_J)
class CollationLearnerTest {
  private static final int[] ALPHABET =
      "aAáÄbsSß \t\0-_æe€ÿ\u0301가㉮豈\uF900\uFFFD😀😁𝐀".codePoints().toArray();
  private static TestDatabase database;
  private static Connection connection;

  private record Pair(String left, String right) {}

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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "utf8mb4_0900_ai_ci",
        "utf8mb4_general_ci",
        "utf8mb4_unicode_ci",
        "utf8mb4_unicode_520_ci",
        "utf8mb3_general_ci",
        "utf8mb3_unicode_ci",
        "latin1_swedish_ci",
        "latin1_general_ci",
        "latin1_general_cs",
        "latin1_german1_ci",
        "latin1_spanish_ci",
        "latin1_danish_ci",
        "ascii_general_ci",
        "utf8mb4_bin",
        "utf8mb4_0900_bin",
        "utf8mb3_bin",
        "latin1_bin",
        "ascii_bin"
      })
  void comparesAsTheServerDoes(String name) throws SQLException {
    assumeExists(name);
    Collation collation =
        Collations.restore(name, CollationLearner.learn(connection, name).pinned());
    CharacterSet set = CharacterSet.of(name);
    Random random = new Random(1);
    List<Pair> pairs = new ArrayList<>();
    for (int i = 0; i < 1500; i++) {
      String stem = text(random, set);
      pairs.add(new Pair(stem + text(random, set), stem + text(random, set)));
    }
    List<Integer> expected = ask(name, "STRCMP(%s, %s)", pairs);
    for (int i = 0; i < pairs.size(); i++) {
      String left = pairs.get(i).left;
      String right = pairs.get(i).right;
      int order = expected.get(i);
      String message = hex(left) + " " + hex(right);
      assertEquals(order, Integer.signum(collation.compare(left, right)), message);
      assertEquals(order == 0, collation.key(left).equals(collation.key(right)), message);
      assertEquals(
          order == 0,
          Arrays.equals(collation.equalityKey(left), collation.equalityKey(right)),
          message);
      int prefixes =
          Arrays.compareUnsigned(collation.sortPrefix(left, 7), collation.sortPrefix(right, 7));
      assertTrue(prefixes == 0 || Integer.signum(prefixes) == order, message);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "utf8mb4_0900_ai_ci",
        "utf8mb4_general_ci",
        "utf8mb4_unicode_ci",
        "utf8mb4_unicode_520_ci",
        "latin1_swedish_ci"
      })
  void knowsWhichEqualCharactersLikeMatches(String name) throws SQLException {
    assumeExists(name);
    Collation collation = CollationLearner.learn(connection, name);
    Map<Object, String> first = new HashMap<>();
    List<Pair> pairs = new ArrayList<>();
    for (int c = 0; c < 0x30000; c++) {
      if (Character.isDefined(c)
          && Character.getType(c) != Character.SURROGATE
          && CharacterSet.of(name).holds(c)
          && "%_\\".indexOf(c) < 0) {
        String earlier =
            first.putIfAbsent(collation.key(Character.toString(c) + 'x'), Character.toString(c));
        if (earlier != null && (c < 0x20000 || c >= 0x2F800)) {
          pairs.add(new Pair(earlier, Character.toString(c)));
        }
      }
    }
    List<Integer> expected = ask(name, "%s LIKE %s", pairs);
    List<String> wrong = new ArrayList<>();
    for (int i = 0; i < pairs.size(); i++) {
      int left = pairs.get(i).left.codePointAt(0);
      int right = pairs.get(i).right.codePointAt(0);
      if ((expected.get(i) == 1) != (collation.likeClass(left) == collation.likeClass(right))) {
        wrong.add(
            Integer.toHexString(left)
                + (expected.get(i) == 1 ? "=" : "/")
                + Integer.toHexString(right));
      }
    }
    assertEquals(List.of(), wrong.subList(0, Math.min(30, wrong.size())));
  }

  @Test
  void refusesCollationsWhoseWeightsDependOnTheCharacterBefore() {
    SQLException refusal =
        assertThrows(
            SQLException.class, () -> CollationLearner.learn(connection, "utf8mb4_ja_0900_as_cs"));
    assertEquals("0A000", refusal.getSQLState());
  }

  private static String text(Random random, CharacterSet set) {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(3); i > 0; i--) {
      int c =
          random.nextInt(5) > 0
              ? ALPHABET[random.nextInt(ALPHABET.length)]
              : random.nextInt(2 << random.nextInt(20));
      if (set.holds(c) && Character.getType(c) != Character.SURROGATE) {
        text.appendCodePoint(c);
      }
    }
    return text.toString();
  }

  private static void assumeExists(String collation) {
    assumeFalse(MySqlServer.isMariaDb() && collation.contains("0900"), "MySQL's alone");
  }

  private static String hex(String text) {
    return HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8));
  }

  private static List<Integer> ask(String name, String test, List<Pair> pairs) throws SQLException {
    StringJoiner json = new StringJoiner(",", "[", "]");
    pairs.forEach(pair -> json.add("[\"" + hex(pair.left) + "\",\"" + hex(pair.right) + "\"]"));
    String side =
        "CONVERT(CONVERT(UNHEX(%s) USING utf8mb4) USING "
            + name.split("_")[0]
            + ") COLLATE "
            + name;
    String sql =
        "SELECT "
            + test.formatted(side.formatted("a"), side.formatted("b"))
            + " FROM JSON_TABLE('"
            + json
            + "', '$[*]' COLUMNS (a VARCHAR(99) PATH '$[0]', b VARCHAR(99) PATH '$[1]')) j";
    List<Integer> answers = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        answers.add(rows.getInt(1));
      }
    }
    return answers;
  }
}
