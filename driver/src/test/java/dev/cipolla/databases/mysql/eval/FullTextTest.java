package dev.cipolla.databases.mysql.eval;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cipolla.differential.Twins;
import dev.cipolla.error.Errors;
import dev.cipolla.testkit.OnMariaDb;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag(OnMariaDb.CONNECTOR_J)
class FullTextTest {
  private static final List<String> WORDS =
      List.of(
          "invoice Invoice invoices overdue paid book library the The with of to it ab x 123 4567 snake_case"
              .concat(" don't e-mail a.b.c foo.bar café cafe Straße strasse Москва thé Zanzibar")
              .split(" "));

  private static String word(Random random) {
    return WORDS.get(random.nextInt(WORDS.size()));
  }

  private static String text(Random random) {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(7); i > 0; i--) {
      text.append(word(random)).append(List.of(" ", " ", ", ", "\n").get(random.nextInt(4)));
    }
    return text.toString();
  }

  private static String search(Random random, boolean nested) {
    StringJoiner search = new StringJoiner(" ");
    for (int i = random.nextInt(3); i >= 0; i--) {
      String word = word(random);
      String wanted =
          switch (random.nextInt(nested ? 7 : 8)) {
            case 0, 1 -> word.substring(0, 1 + random.nextInt(word.length())) + "*";
            case 2 -> '"' + word + (random.nextBoolean() ? "" : " " + word(random)) + '"';
            case 7 -> "(" + search(random, true) + ")";
            default -> word;
          };
      search.add((nested ? "" : List.of("", "", "+", "+", "-").get(random.nextInt(5))) + wanted);
    }
    return search.toString();
  }

  private static List<Object> rows(Connection connection, String sql, String search) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setString(1, search);
      List<Object> ids = new ArrayList<>();
      for (ResultSet rows = statement.executeQuery(); rows.next(); ) {
        ids.add(rows.getInt(1));
      }
      return ids;
    } catch (SQLException e) {
      return List.of(e.getSQLState());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'[search]', utf8mb4_unicode_520_ci",
    "'[]', utf8mb4_general_ci",
    "'[search]', utf8mb4_bin"
  })
  void findsTheRowsThatTheIndexFinds(String onions, String collation) throws SQLException {
    Random random = new Random(Long.getLong("seed", 1));
    String policy = "tables: {t: {title: %1$s, body: %1$s}}".formatted(onions);
    try (Twins twins = new Twins(policy, "", List.of("Zanzibar"))) {
      twins.run(
          "CREATE TABLE t (id INT PRIMARY KEY, title VARCHAR(99), body TEXT, FULLTEXT (body), FULLTEXT (title, body)) COLLATE "
              + System.getProperty("collation", collation));
      List<String> texts = new ArrayList<>();
      for (int id = 0; id < 60; id++) {
        String title = id % 5 == 0 ? null : word(random);
        String body = text(random);
        texts.add(title + "|" + body.replace('\n', '/'));
        twins.same("INSERT INTO t VALUES (?, ?, ?)", id, title, body);
      }
      int draws = Integer.getInteger("draws", 300);
      int refused = 0;
      List<String> wrong = new ArrayList<>();
      for (int i = 0; i < draws; i++) {
        boolean natural = i % 6 == 0;
        String search = natural ? text(random) : search(random, false);
        String sql =
            "SELECT id FROM t WHERE MATCH (%s) AGAINST (?%s) ORDER BY id"
                .formatted(i % 4 == 1 ? "body, title" : "body", natural ? "" : " IN BOOLEAN MODE");
        List<Object> expected = rows(twins.plain(), sql, search);
        List<Object> actual = rows(twins.encrypted(), sql, search);
        refused += actual.contains(Errors.REFUSED) ? 1 : 0;
        if (!actual.contains(Errors.REFUSED) && !actual.equals(expected)) {
          Object row =
              Stream.concat(expected.stream(), actual.stream())
                  .filter(id -> expected.contains(id) != actual.contains(id))
                  .findFirst()
                  .orElseThrow();
          wrong.add(
              (natural ? "words " : "")
                  + search.replace('\n', '/')
                  + (expected.contains(row) ? "  misses  " : "  adds  ")
                  + (row instanceof Integer id ? texts.get(id) : row));
        }
      }
      wrong.sort(Comparator.comparingInt(String::length));
      assertEquals(
          "",
          wrong.stream().limit(25).collect(Collectors.joining("\n")),
          wrong.size() + " differ, " + refused + " refused");
      assertTrue(refused < draws / 2, refused + " refused");
    }
  }

  @Test
  void cutsWordsAtTheSameCharacters() throws SQLException {
    try (Twins twins = new Twins("tables: {t: {body: []}}", "", List.of())) {
      twins.run(
          "CREATE TABLE t (id INT PRIMARY KEY, body TEXT, FULLTEXT (body)) COLLATE utf8mb4_bin");
      String sql = "SELECT id FROM t WHERE MATCH (body) AGAINST (? IN BOOLEAN MODE) ORDER BY id";
      String rows =
          IntStream.range(1, 0x10000)
              .filter(c -> c < 0x4E10 || c > 0xD700 || c % 0x100 == 0)
              .filter(
                  c ->
                      !Character.isSurrogate((char) c)
                          && Character.getType(c) != Character.PRIVATE_USE)
              .filter(FullTextTest::isKnown)
              .mapToObj(
                  c ->
                      "(%d, CONCAT('qqq', _utf8mb4 x'%s', 'zzz'))"
                          .formatted(
                              c,
                              HexFormat.of()
                                  .formatHex(
                                      Character.toString(c).getBytes(StandardCharsets.UTF_8))))
              .collect(Collectors.joining(","));
      twins.run("INSERT INTO t VALUES " + rows);
      Set<Object> expected = new TreeSet<>(rows(twins.plain(), sql, "qqq"));
      Set<Object> actual = new TreeSet<>(rows(twins.encrypted(), sql, "qqq"));
      assertEquals(
          List.of(),
          Stream.concat(expected.stream(), actual.stream())
              .filter(c -> expected.contains(c) != actual.contains(c))
              .map(c -> c instanceof Integer n ? Integer.toHexString(n) : c)
              .toList());
    }
  }

  @Test
  void isAnIndexLikeAnyOther() throws SQLException {
    try (Twins twins = new Twins("tables: {t: {body: [eq, search]}}", "", List.of("Zanzibar"))) {
      String match = "MATCH (body) AGAINST ('+zanzibar -old' IN BOOLEAN MODE)";
      twins.run(
          "CREATE TABLE t (id INT PRIMARY KEY, title VARCHAR(20), body VARCHAR(200), FULLTEXT KEY of_title (title))",
          "INSERT INTO t VALUES (1, 'trip', 'to Zanzibar'), (2, 'map', 'old Zanzibar'), (3, 'Trip', NULL), (4, NULL, 'Straße')",
          "error: SELECT id FROM t WHERE " + match,
          "CREATE FULLTEXT INDEX of_body ON t (body)",
          "ALTER TABLE t ADD FULLTEXT of_both (title, body)",
          "SHOW CREATE TABLE t",
          "SELECT index_name, column_name, index_type FROM information_schema.statistics WHERE table_schema = DATABASE() AND table_name = 't' ORDER BY 1, 2",
          "SELECT id FROM t WHERE " + match,
          "SELECT id FROM t WHERE " + match + " > 0 OR id = 3 ORDER BY id",
          "SELECT id FROM t WHERE NOT " + match + " ORDER BY id",
          "SELECT id FROM t WHERE MATCH (body) AGAINST ('strasse' IN BOOLEAN MODE)",
          "SELECT id FROM t WHERE MATCH (title, body) AGAINST ('+trip +Zanzibar' IN BOOLEAN MODE)",
          "SELECT body FROM t WHERE MATCH (title) AGAINST ('trip') ORDER BY id",
          "SELECT COUNT(*) FROM t WHERE MATCH (body) AGAINST ('Zanzibar')",
          "SELECT a.id FROM t a JOIN t b ON a.id = b.id + 1 WHERE MATCH (b.body) AGAINST ('Zanz*' IN BOOLEAN MODE) ORDER BY 1",
          "error: SELECT id FROM t WHERE MATCH (body) AGAINST ('a@Zanzibar.example' IN BOOLEAN MODE)",
          "error: SELECT id FROM t WHERE MATCH (body) AGAINST ('*' IN BOOLEAN MODE)",
          "error: ALTER TABLE t ADD FULLTEXT (id, body)",
          "UPDATE t SET title = 'found' WHERE " + match,
          "ALTER TABLE t DROP INDEX of_both",
          "DELETE FROM t WHERE MATCH (body) AGAINST ('old')",
          "SELECT * FROM t ORDER BY id");
      twins.refused("SELECT id FROM t WHERE MATCH (body) AGAINST ('Zanzibar')");
      twins.refused("SELECT id FROM t WHERE " + match + " > 0.5");
      twins.refused("SELECT MATCH (body) AGAINST ('Zanzibar') FROM t");
      twins.refused(
          "SELECT id FROM t WHERE MATCH (body) AGAINST ('Zanzibar' WITH QUERY EXPANSION) ORDER BY id");
    }
  }

  private static boolean isKnown(int character) {
    try {
      new FullTextWords(1, 1, false).split(Character.toString(character));
      return true;
    } catch (SQLException refused) {
      return false;
    }
  }
}
