package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the commands of each runbook in docs/operations.md as they stand there, one after another.
 */
class RunbooksTest extends CommandTestBase {
  private static final Pattern BLOCK = Pattern.compile("(?s)```sh\n(.*?)```");

  private final Map<String, String> environment = new HashMap<>();
  private int visits;
  @TempDir Path folder;

  @Test
  void eachRunbookLeavesTheDataReadableByTheKeysThatItNames() throws Exception {
    String url = terminal.database("mysql");
    environment.put("URL", url);
    environment.put(
        "PLAIN_URL",
        terminal.database("mysql", "CREATE TABLE t (pay INT)", "INSERT INTO t VALUES (900)"));
    Files.writeString(folder.resolve("policy.yaml"), "tables: {t: {pay: [order]}}");

    assertThat(follow("First set-up"))
        .contains("recovery (file:recovery.p12)", "CIPOLLA_CATALOG_ID=");
    assertOpensOnlyWith(url, "main", "recovery");
    follow("Routine rotation");
    assertOpensOnlyWith(url, "next", "recovery");
    follow("A leaked key");
    assertOpensOnlyWith(url, "clean", "recovery");
    Dump backup = Dump.of(url, "cipolla_catalog", "t");
    Files.delete(folder.resolve("clean.p12"));
    follow("A lost key");
    assertOpensOnlyWith(url, "spare", "recovery");

    String restored = terminal.database("mysql");
    new Dump(restored, backup.statements()).restore();
    environment.put("URL", restored);
    assertThat(follow("A restore")).contains("CIPOLLA_MIN_REVISION=");
    assertOpensOnlyWith(restored, "spare", "recovery");
  }

  /** Each runs in a new shell, so none relies on what an earlier one has exported. */
  private String follow(String title) throws IOException {
    String section =
        Files.readString(Path.of("../docs/operations.md"))
            .split("\n### " + title + "\n", 2)[1]
            .split("\n##", 2)[0];
    String script =
        BLOCK.matcher(section).results().map(block -> block.group(1)).collect(Collectors.joining());
    assertThat(script).contains("cipolla ");
    return new CommandProcess(folder, environment).run(0, script);
  }

  private void assertOpensOnlyWith(String url, String... names) throws Exception {
    List<String> opening = new ArrayList<>();
    for (String name : List.of("main", "next", "clean", "spare", "recovery")) {
      Properties settings = new Properties();
      Path file = folder.resolve(name);
      settings.setProperty(
          "cipolla.masterKey", "file:" + file + ".p12?password-file=" + file + ".password");
      // A URL that this JVM has not seen, so that it knows no keys from before.
      String fresh = url.replaceFirst(":(\\d+)/", ":" + "0".repeat(++visits) + "$1/");
      try {
        assertThat(Terminal.rows(Terminal.throughDriver(fresh), settings, "SELECT pay FROM t"))
            .containsExactly("900");
        opening.add(name);
      } catch (SQLException e) {
        assertThat(e.getMessage()).containsPattern("does not (unlock|exist)");
      }
    }
    assertThat(opening).containsExactly(names);
  }
}
