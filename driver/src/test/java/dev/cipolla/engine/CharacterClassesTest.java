package dev.cipolla.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tries each class of a regular expression on some thousand characters. */
@Tag(OnMariaDb.CONNECTOR_J)
class CharacterClassesTest {
  private static final List<String> ALWAYS =
      List.of(
          "[[:punct:]]",
          "[^[:punct:]a]",
          "[[:blank:]]",
          "[[:cntrl:]]",
          "[[:space:]]",
          "[[:digit:]]",
          "[\\x{100}-\\x{17f}]",
          "[^\\x{a0}-\\x{ff}]",
          "[-\\x{300}-\\x{36f}]",
          "[\\x{80}-\\x{ffff}\\d-]",
          "[^\\x00-\\x7f]",
          "[\\p{S}a-f\\s]",
          "[α-ω]",
          "[A-Z]",
          "\\p{L}",
          "\\P{L}",
          "[^\\P{L}]",
          "\\P{N}",
          "\\p{S}",
          "\\P{S}",
          "\\P{P}",
          "\\p{Z}",
          "\\p{Nd}",
          "\\p{Sc}",
          "\\p{Zs}",
          "[\\x{4e00}-\\x{9fa5}]",
          "[\\x{1f600}-\\x{1f64f}]",
          "[\\x{41}-\\x{5a}]",
          "[\\x{0400}-\\x{04ff}]",
          "\\x{e9}",
          "[[:alpha:]]",
          "[[:alnum:]]",
          "\\s",
          "\\d");
  private static final List<String> WITH_CASE =
      List.of("[[:upper:]]", "[[:lower:]]", "\\p{Lu}", "[\\p{Ll}1]");
  private static final List<String> SCRIPTS =
      List.of("\\p{Han}", "\\p{Hiragana}", "\\p{Katakana}", "\\p{Hangul}", "\\p{Thai}");

  /**
   * The first and last of blocks that have not changed in the versions of Unicode that the engines
   * use.
   */
  private static final int[][] BLOCKS = {
    {0x20, 0x7E},
    {0xA0, 0x52F},
    {0xE01, 0xE5B},
    {0x2000, 0x2027},
    {0x2030, 0x20BF},
    {0x2100, 0x22FF},
    {0x2460, 0x24FF},
    {0x3000, 0x30FF},
    {0x4E00, 0x4E20},
    {0xAC00, 0xAC10},
    {0xFF01, 0xFFEE},
    {0x1F600, 0x1F610}
  };

  @Test
  void matchesTheCharactersThatTheServerDoes() throws SQLException {
    String rows =
        Stream.of(BLOCKS)
            .flatMapToInt(block -> IntStream.rangeClosed(block[0], block[1]))
            .filter(c -> Character.isDefined(c) && "İıϴ\u212A\u212B\u2126\u0345".indexOf(c) < 0)
            .mapToObj(
                c ->
                    "("
                        + c
                        + ", '"
                        + Character.toString(c).replace("\\", "\\\\").replace("'", "''")
                        + "', NULL)")
            .collect(Collectors.joining(", "));
    try (Twins twins = new Twins("tables: {u: {c: [], b: []}}", "", List.of())) {
      twins.run(
          "CREATE TABLE u (id INT PRIMARY KEY, c VARCHAR(1), b VARCHAR(1) COLLATE utf8mb4_bin) CHARSET utf8mb4",
          "INSERT INTO u VALUES " + rows,
          "UPDATE u SET b = c");
      compare(twins, "c", ALWAYS);
      compare(twins, "b", ALWAYS);
      compare(twins, "b", WITH_CASE);
      if (MySqlServer.isMariaDb()) {
        refuses(twins, "[[:word:]]");
        twins.run(
            "DELETE FROM u WHERE id BETWEEN 0xB2 AND 0xBE OR id BETWEEN 0x300 AND 0x36F OR id BETWEEN 0x483 AND 0x489 OR id BETWEEN 0xE00 AND 0x4DFF OR id > 0xFF00");
      } else {
        compare(twins, "c", SCRIPTS);
        refuses(twins, "[[:upper:]]");
      }
      compare(twins, "c", List.of("\\w", "\\W", "[[:word:]]", "[[:xdigit:]]"));
    }
  }

  private static void compare(Twins twins, String column, List<String> patterns)
      throws SQLException {
    for (String pattern : patterns) {
      twins.run(
          "SELECT HEX(id) FROM u WHERE "
              + column
              + " REGEXP '"
              + pattern.replace("\\", "\\\\")
              + "' ORDER BY id");
    }
  }

  private static void refuses(Twins twins, String pattern) {
    String sql = "SELECT id FROM u WHERE c REGEXP '" + pattern + "'";
    assertEquals(
        "0A000",
        assertThrows(SQLException.class, () -> twins.encrypted().createStatement().execute(sql))
            .getSQLState());
  }
}
