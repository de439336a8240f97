package dev.cipolla.change;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cipolla.admin.LiveChange;
import dev.cipolla.catalog.TestKeys;
import dev.cipolla.dialect.CatalogTable;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.engine.Session;
import dev.cipolla.exec.Control;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.onion.Form;
import dev.cipolla.policy.ColumnName;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class InterruptedChangeTest {
  private interface Work {
    void run(Connection raw) throws SQLException;
  }

  /** Kills the work before, inside and after each of its steps, and gives how often. */
  private static int killAtEveryStep(String url, Work work) throws SQLException {
    List<List<String>> contents;
    try (Connection bank = Bank.connect(url)) {
      contents = Bank.contents(bank);
    }
    for (int deaths = 0; deaths < 200; deaths++) {
      boolean finished = false;
      try (Connection raw = DriverManager.getConnection(url)) {
        work.run(deaths % 3 == 2 ? Dying.afterMarker(raw) : Dying.of(raw, deaths % 3 == 0));
        finished = true;
      } catch (SQLException e) {
        assertEquals("killed", e.getMessage());
      }
      try (Connection bank = Bank.connect(url)) {
        assertEquals(contents, Bank.contents(bank), "after death " + deaths);
        assertThrows(SQLException.class, () -> Bank.run(bank, "INSERT INTO loans VALUES (2, -1)"));
        assertThrows(
            SQLException.class, () -> Bank.run(bank, "INSERT INTO cards VALUES ('FIRST', 1)"));
      }
      if (finished) {
        return deaths;
      }
    }
    throw new AssertionError("It makes no progress");
  }

  @Test
  void everyCommandFinishesWhenRunAgain() throws SQLException {
    try (TestDatabase database = MySqlServer.shared().createDatabase();
        Connection server = database.connect()) {
      String url = database.url();
      Bank.create(url);
      List<String> keyCells = Bank.cells(server, "loans");
      ColumnName balance = new ColumnName("accounts", "balance");
      assertTrue(
          killAtEveryStep(
                  url, raw -> Bank.commands(raw).setLayers(balance, Set.of(Form.OPE), false))
              >= 6);
      assertTrue(
          killAtEveryStep(url, raw -> Bank.commands(raw).setLayers(balance, Set.of(Form.OPE), true))
              >= 6);
      assertTrue(
          killAtEveryStep(url, raw -> Bank.commands(raw).rotate(new ColumnName("accounts", "id")))
              >= 20);
      assertNotEquals(keyCells.get(1), Bank.cells(server, "loans").get(1));
      assertEquals(keyCells.size(), Bank.cells(server, "loans").size());
      assertTrue(killAtEveryStep(url, raw -> Bank.migrate(Bank.commands(raw), Bank.NEXT)) >= 12);
      assertFalse(Bank.cells(server, "notes").contains("body"));
      assertTrue(killAtEveryStep(url, raw -> Bank.migrate(Bank.commands(raw), Bank.PLAIN)) >= 20);
      assertEquals(List.of("id", "balance", "owner", "touched"), Bank.cells(server, "accounts"));
      assertEquals(List.of("id", "body"), Bank.cells(server, "notes"));
      try (Connection bank = Bank.connect(url)) {
        assertEquals(Bank.contents(server), Bank.contents(bank));
        List<List<String>> plain = Bank.contents(server);
        Bank.migrate(Bank.commands(server), Bank.START);
        assertEquals(plain, Bank.contents(bank));
        assertThrows(SQLException.class, () -> Bank.run(bank, "DELETE FROM accounts WHERE id = 1"));
      }
    }
  }

  @Test
  void theNextConnectionRepairsInterruptedDdl() throws SQLException {
    try (TestDatabase database = MySqlServer.shared().createDatabase();
        Connection server = database.connect()) {
      Bank.create(database.url());
      int cells = Bank.cells(server, "accounts").size();
      assertEquals(
          List.of("1|3"),
          afterCrash(database, true, "ALTER TABLE loans ADD rate INT DEFAULT 5", "loans"));
      assertEquals(
          List.of("1|3|5"),
          afterCrash(database, false, "ALTER TABLE loans ADD rate INT DEFAULT 5", "loans"));
      assertEquals(
          List.of("1|3|5"), afterCrash(database, true, "RENAME TABLE loans TO debts", "loans"));
      assertEquals(
          List.of("1|3|5"), afterCrash(database, false, "RENAME TABLE loans TO debts", "debts"));
      assertEquals(
          List.of(), afterCrash(database, false, "CREATE TABLE loans (account INT)", "loans"));
      assertEquals(List.of(), afterCrash(database, true, "DROP TABLE `loans`", "loans"));
      assertEquals(
          1146,
          assertThrows(
                  SQLException.class,
                  () -> afterCrash(database, false, "DROP TABLE `loans`", "loans"))
              .getErrorCode());
      afterCrash(
          database, false, "ALTER TABLE accounts MODIFY balance SMALLINT NOT NULL", "accounts");
      assertEquals(cells, Bank.cells(server, "accounts").size());
      try (Connection bank = Bank.connect(database.url())) {
        Bank.run(bank, "UPDATE accounts SET balance = 100000 WHERE id = 1");
      }
    }
  }

  private static List<String> afterCrash(
      TestDatabase database, boolean before, String ddl, String table) throws SQLException {
    try (Connection raw = database.connect()) {
      Session session =
          Session.open(Dying.of(raw, before), TestKeys.owner(), null, Session.Options.DEFAULT);
      assertEquals(
          "killed",
          assertThrows(SQLException.class, () -> session.run(ddl, List.of(), Control.defaults()))
              .getMessage());
    }
    try (Connection raw = database.connect()) {
      // The server frees the lock when it has noticed that the connection is gone.
      CatalogTable catalog = Dialect.of(raw).schemas().catalogTable();
      assertTrue(catalog.lock(raw, database.name(), 30));
      catalog.unlock(raw, database.name());
    }
    try (Connection bank = Bank.connect(database.url())) {
      assertFalse(Connections.session(bank).store().isUnsettled());
      return Bank.rows(bank, "SELECT * FROM " + table);
    }
  }

  @Test
  void resumesOnH2() throws SQLException {
    String url = "jdbc:h2:mem:" + UUID.randomUUID();
    try (Connection server = DriverManager.getConnection(url)) {
      Bank.create(url);
      List<List<String>> contents;
      try (Connection bank = Bank.connect(url)) {
        contents = Bank.contents(bank);
      }
      LiveChange commands = Bank.commands(server);
      try (Connection raw = DriverManager.getConnection(url)) {
        assertThrows(
            SQLException.class, () -> Bank.migrate(Bank.commands(Dying.of(raw, false)), Bank.NEXT));
      }
      Bank.migrate(commands, Bank.NEXT);
      commands.rotate(new ColumnName("accounts", "id"));
      try (Connection bank = Bank.connect(url)) {
        assertEquals(contents, Bank.contents(bank));
      }
      Bank.migrate(commands, Bank.PLAIN);
      assertEquals(contents.subList(1, 5), Bank.contents(server).subList(1, 5));
    }
  }
}
