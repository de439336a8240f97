package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.policy.Policy;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormatTwoCommandsTest extends CommandTestBase {
  private static final String ALL = "SELECT * FROM t ORDER BY region, id";

  private String plain(String kind) throws SQLException {
    Random random = new Random(1);
    return terminal.database(
        kind,
        "CREATE TABLE t (region VARCHAR(4), id INT, pay INT NOT NULL, note VARCHAR(9), PRIMARY KEY (region, id))",
        IntStream.range(0, 600)
            .mapToObj(
                i ->
                    "('%s', %d, %d, 'n')"
                        .formatted(i % 2 == 0 ? "é" : "B", i, random.nextInt(65_536)))
            .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", "")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "h2"})
  void aBoundTableGoesThroughEveryCommand(String kind) throws Exception {
    String plain = plain(kind);
    String stored =
        terminal.encrypted(
            plain, "{tables: {t: {id: [eq], pay: [buckets(1000)], note: []}}, bound: [t]}");
    List<String> policies =
        List.of(
            "{tables: {t: {region: [eq], id: plain, pay: [order(1000)], note: []}}, bound: [t]}",
            "{tables: {t: {region: [eq], id: [eq], pay: [sealed-order(500)], note: []}}}",
            "{tables: {t: {region: plain, id: [eq], pay: [buckets(500)], note: []}}, bound: t}");
    for (String policy : policies) {
      terminal.succeed("migrate", "--db", stored, "--yes", "--policy", terminal.policy(policy));
      for (String url : List.of(plain, Terminal.throughDriver(stored))) {
        Terminal.execute(url, "UPDATE t SET id = id + 1000, note = 'moved' WHERE pay < 3000");
      }
      assertThat(Terminal.rows(Terminal.throughDriver(stored), ALL))
          .as(policy)
          .isEqualTo(Terminal.rows(plain, ALL));
    }
    terminal.succeed("rotate", "--db", stored, "--column", "t.id");
    for (String url : List.of(plain, Terminal.throughDriver(stored))) {
      Terminal.execute(url, "ALTER TABLE t ADD bonus INT DEFAULT 5 NOT NULL");
    }
    assertThat(terminal.succeed("audit", "--db", stored, "--verify"))
        .contains("[buckets(500)], bound", "in the same interval of 500", " 0 damaged");
    String back = terminal.database(kind);
    terminal.succeed("decrypt", "--from", stored, "--to", back);
    assertThat(Terminal.rows(back, ALL)).isEqualTo(Terminal.rows(plain, ALL));
    assertThat(
            terminal.fail(
                "migrate",
                "--db",
                stored,
                "--policy",
                terminal.policy("tables: {t: {'*': [], id: [eq], region: plain}}")))
        .contains("--yes");
    assertThat(dryRun(stored, "tables: {t: {'*': [], id: [eq], region: plain}}"))
        .containsIgnoringCase("does not list t under 'bound'");
    assertThat(dryRun(stored, "tables: {t: {pay: [buckets(250)]}}"))
        .containsIgnoringCase("does not name t.note")
        .contains("-> [buckets(250)], bound")
        .doesNotContainIgnoringCase("does not name t.pay", "under 'bound'");
  }

  private String dryRun(String url, String policy) throws Exception {
    return terminal.succeed(
        "migrate", "--db", url, "--dry-run", "--policy", terminal.policy(policy));
  }

  @Test
  void auditCountsTheBitsThatOrderCellsGiveAway() throws Exception {
    String plain = plain("mysql");
    List<Integer> values =
        Terminal.rows(plain, "SELECT pay FROM t").stream().map(Integer::valueOf).toList();
    double bits =
        values.stream()
            .mapToLong(
                value ->
                    values.stream()
                        .filter(other -> !other.equals(value))
                        .map(other -> Integer.highestOneBit(value ^ other))
                        .distinct()
                        .count())
            .average()
            .orElseThrow();
    assertThat(
            terminal.succeed(
                "audit", "--db", terminal.encrypted(plain, "tables: {t: {pay: [order]}}")))
        .contains(
            String.format(
                Locale.ROOT,
                "%.1f of a value's 16 varying bits can be read from the order cells: HIGH",
                bits));
  }

  @Test
  void encryptSendsRowsInTheOrderOfTheirCiphertexts() throws Exception {
    String plain =
        terminal.database(
            "mysql",
            "CREATE TABLE t (id INT NOT NULL UNIQUE, place INT)",
            IntStream.range(0, 200)
                .mapToObj(i -> "(" + i + ", " + i + ")")
                .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", "")));
    String stored = terminal.encrypted(plain, "tables: {t: {id: [eq]}}");
    String cell = Terminal.rows(stored, "SHOW COLUMNS FROM t LIKE 'id%'").get(0).split("\\|")[0];
    // Hidden keys are drawn in the order of sending.
    assertThat(Terminal.rows(stored, "SELECT place FROM t ORDER BY cipolla_key"))
        .hasSize(200)
        .isEqualTo(Terminal.rows(stored, "SELECT place FROM t ORDER BY `" + cell + "`"))
        .isNotEqualTo(Terminal.rows(plain, "SELECT place FROM t"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      [buckets(500)] | [buckets(500)]
      [Buckets (0.50), EQ] | [eq, buckets(0.5)]
      [buckets 500] | [buckets(500)]
      [buckets: 3 Months] | [buckets(3 months)]
      [order(day)] | [order(1 day)]
      [sealed-order(10)] | [sealed-order(10)]
      [buckets] | needs a width
      [bucket(5)] | Did you mean 'buckets'
      [buckets(1,000)] | without separators
      [buckets(1.000)] | thousands or decimals
      [order(2.500)] | thousands or decimals
      [buckets(1.125)] | [buckets(1.125)]
      [buckets(0)] | is no width
      [buckets(1.5 days)] | is no width
      [eq(5)] | takes no width
      [buckets(5), order] | not both
      """)
  void widthsAreReadAsPeopleTypeThem(String rule, String outcome) throws SQLException {
    String text = "tables: {t: {a: " + rule + "}}\nbound: [T]";
    if (outcome.startsWith("[")) {
      Policy policy = Policy.parse(text, "p");
      assertThat(policy.rule("t", "a")).hasToString(outcome + ", bound");
      assertThat(Policy.parse(policy.text(), "p")).isEqualTo(policy);
    } else {
      assertThatThrownBy(() -> Policy.parse(text, "p"))
          .hasMessageContaining("line 1")
          .hasMessageContaining(outcome);
    }
  }
}
