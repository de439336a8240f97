package dev.cipolla.change;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cipolla.admin.LiveChange;
import dev.cipolla.catalog.TestKeys;
import dev.cipolla.onion.Form;
import dev.cipolla.policy.ColumnName;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.OnMariaDb;
import dev.cipolla.testkit.TestDatabase;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag(OnMariaDb.CONNECTOR_J)
class LiveTrafficTest {
  private static final ColumnName BALANCE = new ColumnName("accounts", "balance");

  @Test
  void twoProcessesKeepWorkingWhileAThirdChangesEverything(@TempDir Path folder) throws Exception {
    try (TestDatabase database = MySqlServer.shared().createDatabase();
        Connection raw = database.connect()) {
      Bank.create(database.url());
      List<Process> tellers =
          List.of(
              start(database.url(), 1, folder),
              start(database.url() + "&useServerPrepStmts=true", 2, folder));
      try {
        List<BufferedReader> outputs =
            tellers.stream().map(teller -> teller.inputReader(StandardCharsets.UTF_8)).toList();
        for (BufferedReader output : outputs) {
          assertEquals("ready", output.readLine(), () -> errors(folder));
        }
        LiveChange commands = Bank.commands(raw);
        commands.setLayers(BALANCE, Set.of(Form.OPE), false);
        commands.rotate(BALANCE);
        commands.setLayers(BALANCE, Set.of(Form.OPE), true);
        Bank.migrate(commands, Bank.NEXT);
        commands.rotate(new ColumnName("accounts", "id"));
        commands.rotate(new ColumnName("cards", "number"));
        Bank.migrate(commands, Bank.START);
        for (Process teller : tellers) {
          assertTrue(teller.isAlive(), () -> errors(folder));
          teller.getOutputStream().write('\n');
          teller.getOutputStream().close();
        }
        checkBooks(database, outputs, folder);
      } finally {
        tellers.forEach(Process::destroyForcibly);
      }
    }
  }

  private static void checkBooks(TestDatabase database, List<BufferedReader> outputs, Path folder)
      throws Exception {
    Map<Integer, Integer> balances = new HashMap<>();
    List<String> cards = new ArrayList<>();
    int notes = 0;
    for (BufferedReader output : outputs) {
      List<String> lines = output.lines().toList();
      assertEquals(3, lines.size(), () -> errors(folder));
      String[] changes = lines.get(0).split(" ");
      IntStream.range(0, changes.length)
          .forEach(id -> balances.merge(id, Integer.parseInt(changes[id]), Integer::sum));
      Stream.of(lines.get(1).split(",")).filter(card -> !card.isEmpty()).forEach(cards::add);
      notes += Integer.parseInt(lines.get(2));
    }
    try (Connection bank = Bank.connect(database.url())) {
      List<String> expected =
          balances.entrySet().stream()
              .map(entry -> entry.getKey() + "|" + (Bank.BALANCE + entry.getValue()))
              .sorted()
              .toList();
      assertEquals(
          expected,
          Bank.rows(bank, "SELECT id, balance FROM accounts WHERE id < " + balances.size()));
      assertEquals(
          cards.stream().sorted().toList(),
          Bank.rows(bank, "SELECT LOWER(number) FROM cards WHERE number LIKE 'card%'"));
      assertEquals(
          notes, Bank.rows(bank, "SELECT id FROM notes WHERE body = 'by a teller'").size());
      assertTrue(notes > 2, "the tellers worked");
    }
  }

  private static Process start(String url, int number, Path folder) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return new ProcessBuilder(
            java,
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Teller.class.getName(),
            url,
            TestKeys.file().toString(),
            Integer.toString(number))
        .redirectError(ProcessBuilder.Redirect.appendTo(folder.resolve("errors").toFile()))
        .start();
  }

  private static String errors(Path folder) {
    try {
      return Files.readString(folder.resolve("errors"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
