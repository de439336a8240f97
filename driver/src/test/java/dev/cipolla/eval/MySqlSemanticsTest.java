package dev.cipolla.eval;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.cipolla.databases.mysql.MySqlLanguage;
import dev.cipolla.databases.mysql.eval.MySqlSemantics;
import dev.cipolla.error.Errors;
import dev.cipolla.eval.common.Comparison;
import dev.cipolla.eval.common.Library;
import dev.cipolla.sql.Syntax;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.TestDatabase;
import dev.cipolla.value.CharacterSet;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MySqlSemanticsTest {
  private static final Syntax SYNTAX = new Syntax(new MySqlLanguage(), 80_400, false, true, false);
  private static final String DEFAULT_MODES =
      "STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "operators",
        "numbers",
        "strings",
        "dates",
        "aggregates",
        "writes",
        "strict",
        "bounds",
        "json",
        "codes"
      })
  void computesAsTheServerDoes(String script) throws SQLException {
    check(script, DEFAULT_MODES, 0, script);
  }

  @Test
  void adjustsWritesAsTheServerDoesWhenNotStrict() throws SQLException {
    check("writes", "NO_ENGINE_SUBSTITUTION", 0, "lenient-writes");
  }

  @Test
  void computesWithZeroDatesAsTheServersDo() throws SQLException {
    check("zero", DEFAULT_MODES, 0, "zero");
    check("zero", "NO_ENGINE_SUBSTITUTION", 0, "zero-lenient");
    check(MySqlServer.mariaDb(), "zero", "STRICT_TRANS_TABLES", 0, "mariadb-zero");
  }

  @Test
  void typesGroupedExpressionsAsTheServerDoes() throws SQLException {
    check("grouped", DEFAULT_MODES, 0, "grouped");
  }

  @Test
  void agreesOnRandomExpressions() throws SQLException {
    check("random", DEFAULT_MODES, Integer.getInteger("draws", 700), "random");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "utf8mb4_0900_ai_ci",
        "utf8mb4_general_ci",
        "utf8mb4_unicode_520_ci",
        "utf8mb4_bin",
        "latin1_swedish_ci"
      })
  void changesTheCaseOfEveryLetterAsTheServerDoesOrRefuses(String collation) throws SQLException {
    Semantics semantics =
        new MySqlSemantics(new Environment(SYNTAX, Set.of(), collation, 4, 1024), name -> null);
    int[] characters =
        IntStream.range(0, 0x20000)
            .filter(
                c ->
                    Character.getType(c) != Character.SURROGATE
                        && CharacterSet.of(collation).holds(c))
            .toArray();
    String sql =
        "SELECT CONVERT(%s(CONVERT(? USING "
            + collation.split("_")[0]
            + ") COLLATE "
            + collation
            + ") USING utf8mb4)";
    try (Connection connection = DriverManager.getConnection(MySqlServer.shared().url())) {
      for (String function : List.of("UPPER", "LOWER")) {
        Evaluator change =
            semantics
                .scalar(
                    function, null, Comparison.columns(SqlType.text(Kind.VARCHAR, 1, collation)))
                .orElseThrow()
                .compiler()
                .compile(List.of((row, context) -> row.get(0)));
        StringBuilder given = new StringBuilder();
        StringBuilder ours = new StringBuilder();
        for (int c : characters) {
          Library.unlessRefused(
                  () -> change.evaluate(index -> Character.toString(c), new Run(false)))
              .ifPresent(
                  changed -> {
                    given.appendCodePoint(c);
                    ours.append(changed);
                  });
        }
        Set<Integer> answered = given.codePoints().boxed().collect(Collectors.toSet());
        // The capitals of µ, ÿ, œ, š and ž are missing from latin1, or from its table of cases.
        boolean latin1 = collation.startsWith("latin1");
        assertEquals(
            !latin1
                ? List.of()
                : function.equals("UPPER")
                    ? List.of("b5", "ff", "153", "161", "17e")
                    : List.of("152", "160", "178", "17d"),
            IntStream.of(characters)
                .filter(c -> !answered.contains(c) && mustBeAnswered(c))
                .mapToObj(Integer::toHexString)
                .toList(),
            function + " refuses");
        try (PreparedStatement statement = connection.prepareStatement(sql.formatted(function))) {
          statement.setString(1, given.toString());
          ResultSet rows = statement.executeQuery();
          rows.next();
          int at = Arrays.mismatch(rows.getString(1).toCharArray(), ours.toString().toCharArray());
          assertEquals(
              "", at < 0 ? "" : function + " of U+" + Integer.toHexString(given.codePointAt(at)));
        }
      }
    }
  }

  /** All that has no case, and the letters of the living alphabets that the manual names. */
  private static boolean mustBeAnswered(int c) {
    boolean caseless =
        Character.isDefined(c) && Character.toUpperCase(c) == c && Character.toLowerCase(c) == c;
    return caseless
        || c <= 0x17F
        || (c >= 0x386 && c <= 0x3CE)
        || (c >= 0x400 && c <= 0x45F)
        || (c >= 0x531 && c <= 0x586);
  }

  @Test
  void refusesModesThatItDoesNotFollow() {
    Environment environment =
        new Environment(SYNTAX, Set.of("ALLOW_INVALID_DATES"), "utf8mb4_bin", 4, 1024);
    SQLException refusal =
        assertThrows(SQLException.class, () -> new MySqlSemantics(environment, name -> null));
    assertEquals(Errors.REFUSED, refusal.getSQLState());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "operators",
        "numbers",
        "strings",
        "dates",
        "aggregates",
        "writes",
        "bounds",
        "json-mariadb",
        "codes"
      })
  void computesAsMariaDbDoes(String script) throws SQLException {
    check(
        MySqlServer.mariaDb(),
        script,
        DEFAULT_MODES,
        0,
        "mariadb-" + script.replace("-mariadb", ""));
  }

  private static void check(String script, String modes, int draws, String refusals)
      throws SQLException {
    check(MySqlServer.shared(), script, modes, draws, refusals);
  }

  private static void check(
      MySqlServer server, String script, String modes, int draws, String refusals)
      throws SQLException {
    try (TestDatabase database = server.createDatabase();
        Connection connection = database.connect()) {
      Differential differential =
          MySqlDifferential.open(
              connection,
              script.matches("json.*|zero.*") ? script.replaceFirst("-.*", "") + "-table" : "table",
              modes);
      differential.materialised = script.equals("grouped");
      differential.check(
          new Script("mysql/lists.txt", "mysql/" + script + ".txt"),
          draws,
          "mysql/refused/" + refusals + ".txt");
    }
  }
}
