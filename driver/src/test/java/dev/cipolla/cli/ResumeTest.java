package dev.cipolla.cli;

import static dev.cipolla.cli.Terminal.execute;
import static dev.cipolla.cli.Terminal.rows;
import static dev.cipolla.cli.Terminal.throughDriver;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResumeTest extends CommandTestBase {
  private static final String POLICY = "tables: {a: {id: [eq]}, b: {a: [eq]}}";
  private static final String TOTALS = "SELECT COUNT(*), SUM(a) FROM v";

  private String source(String kind) throws SQLException {
    return terminal.database(
        kind,
        "CREATE TABLE a (id INT PRIMARY KEY)",
        "CREATE TABLE b (a INT, CONSTRAINT up FOREIGN KEY (a) REFERENCES a (id))",
        "CREATE VIEW v AS SELECT a FROM b",
        "INSERT INTO a VALUES (0), (1), (2)",
        IntStream.range(0, 2100)
            .mapToObj(i -> "(" + i % 3 + ")")
            .collect(Collectors.joining(",", "INSERT INTO b VALUES ", "")));
  }

  @ParameterizedTest
  @CsvSource({"encrypt,h2,1", "decrypt,h2,1", "encrypt,mysql,3", "decrypt,mysql,3"})
  void finishesWhereverItDied(String command, String kind, int stride) throws Exception {
    String plain = source(kind);
    boolean encrypting = command.equals("encrypt");
    String from = encrypting ? plain : terminal.encrypted(plain, POLICY);
    String start =
        command
            + (encrypting ? " --policy " + terminal.policy(POLICY) : "")
            + " --from "
            + from
            + " --to ";
    int writes = 0;
    try (DyingDriver driver = new DyingDriver()) {
      for (; ; writes += stride) {
        String target = terminal.database(kind);
        if (terminal.run((start + driver.dieAfter(writes, target)).split(" ")).code() == 0) {
          break;
        }
        assertThat(terminal.succeed((start + target).split(" "))).contains("rows 2,103");
        String reader = encrypting ? throughDriver(target) : target;
        assertThat(rows(reader, TOTALS)).as("after %d writes", writes).containsExactly("2100|2100");
        assertThatThrownBy(() -> execute(reader, "INSERT INTO b VALUES (9)"))
            .isInstanceOf(SQLIntegrityConstraintViolationException.class);
      }
    }
    assertThat(writes).isGreaterThan(10);
  }

  @Test
  void keepsASecondCopyOutAndNoticesThatTheSourceChanged() throws Exception {
    String plain = source("mysql");
    String encrypted = terminal.encrypted(plain, POLICY);
    String target = terminal.database("mysql");
    String start = "decrypt --threads 1 --from " + encrypted + " --to ";
    List<String> refusals = new ArrayList<>();
    try (DyingDriver driver = new DyingDriver()) {
      Runnable second = () -> refusals.add(terminal.run((start + target).split(" ")).err());
      terminal.fail((start + driver.dieAfter(11, target, second)).split(" "));
    }
    assertThat(refusals).singleElement().asString().contains("Another copy");
    assertThat(rows(target, "SELECT COUNT(*) FROM b")).containsExactly("2000");

    execute(throughDriver(encrypted), "DELETE FROM b WHERE a = 2");
    assertThat(terminal.run((start + target).split(" ")).err()).contains("rows of b have changed");
    assertThat(rows(target, TOTALS)).containsExactly("1400|700");
  }
}
