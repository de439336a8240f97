package dev.cipolla.jmeter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's examples as they are printed. BenchIT covers the ones that measure. */
class ManualIT {
  @TempDir Path folder;

  @Test
  void theReadmeEncryptsAndQueriesADatabase() throws Exception {
    try (TestDatabase plain = MySqlServer.shared().createDatabase();
        TestDatabase empty = MySqlServer.shared().createDatabase();
        Connection connection = plain.connect()) {
      connection
          .createStatement()
          .execute(
              "CREATE TABLE employees (last_name CHAR(9), salary INT, phone_number CHAR(9), notes TEXT)");
      connection
          .createStatement()
          .execute("INSERT INTO employees VALUES ('Rich', 9500, '1', ''), ('Poor', 95, '2', '')");
      Files.writeString(
          folder.resolve("recorded.sql"), "SELECT salary FROM employees WHERE notes = ?;");

      assertThat(
              run("README.md", "PLAIN_URL='" + plain.url() + "' EMPTY_URL='" + empty.url() + "'"))
          .contains("whole-table: recorded.sql:1")
          .containsPattern("Rich\\W+9500")
          .doesNotContain("Poor");
    }
  }

  @Test
  void gettingStartedNeedsNoServer() throws Exception {
    assertThat(run("docs/getting-started.md", ""))
        .containsPattern("(?s)Ada\\W+62400.00.*Cy\\W+73200.00")
        .contains("NAME$det_");
  }

  @Test
  void theCommandReferenceIsUpToDate() throws IOException {
    String generated = new CommandReference(Cipolla.ROOT).page();
    assertThat(generated).contains("### train", "### bench", "### study tde", "--selectivity");
    assertThat(Files.readString(Cipolla.ROOT.resolve(CommandReference.PAGE)))
        .as("%s is out of date. Run: %s", CommandReference.PAGE, CommandReference.REGENERATE)
        .isEqualTo(generated);
  }

  @Test
  void everyLinkLeadsToAFile() throws IOException {
    try (Stream<Path> docs = Files.list(Cipolla.ROOT.resolve("docs"))) {
      for (Path page :
          Stream.concat(docs, Stream.of(Cipolla.ROOT.resolve("README.md")))
              .filter(Files::isRegularFile)
              .toList()) {
        for (String link : find(page, "\\]\\(([^)#:]+)(?:#[^)]*)?\\)")) {
          assertThat(page.resolveSibling(link)).as("linked from %s", page).exists();
        }
      }
    }
  }

  private String run(String name, String variables) throws Exception {
    Path page = Cipolla.ROOT.resolve(name);
    Files.createSymbolicLink(folder.resolve("cipolla"), Cipolla.ROOT.resolve("cipolla"));
    Files.writeString(folder.resolve("policy.yaml"), find(page, "(?s)```yaml\n(.*?)```").get(0));
    Files.writeString(
        folder.resolve("examples.sh"),
        find(page, "(?s)```sh\n(.*?)```").stream()
            .filter(block -> !block.contains("cipolla bench") && !block.startsWith("mvn "))
            .collect(Collectors.joining("", variables + "\n", "")));
    return Cipolla.start(folder, List.of("sh"), "-eu examples.sh").exitsWith(0);
  }

  private static List<String> find(Path page, String regex) throws IOException {
    return Pattern.compile(regex)
        .matcher(Files.readString(page))
        .results()
        .map(match -> match.group(1))
        .toList();
  }
}
