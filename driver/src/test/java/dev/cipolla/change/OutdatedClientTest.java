package dev.cipolla.change;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cipolla.admin.LiveChange;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.onion.Form;
import dev.cipolla.policy.ColumnName;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.OnMariaDb;
import dev.cipolla.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Clients whose catalog, statement or snapshot is older than a change. */
@Tag(OnMariaDb.OWN_DRIVER)
class OutdatedClientTest {
  private static final ColumnName BALANCE = new ColumnName("accounts", "balance");

  private TestDatabase database;
  private Connection raw;
  private LiveChange commands;

  @BeforeEach
  void createBank() throws SQLException {
    database = MySqlServer.shared().createDatabase();
    raw = database.connect();
    commands = Bank.commands(raw);
    Bank.create(database.url());
  }

  @AfterEach
  void dropBank() throws SQLException {
    raw.close();
    database.close();
  }

  /** It shares no catalog with the commands, as if it were in another process. */
  private Connection elsewhere(String options) throws SQLException {
    String url = database.url().replaceFirst(":(\\d+)/", ":0$1/");
    return Bank.connect(url + options);
  }

  @Test
  void anOldSnapshotFailsAsRetryableAndHoldsUpNoChange() throws SQLException {
    try (Connection near = Bank.connect(database.url());
        Connection far = elsewhere("")) {
      for (Connection client : List.of(near, far)) {
        client.setAutoCommit(false);
        Bank.rows(client, "SELECT * FROM notes");
      }
      for (int change = 0; change < 2; change++) {
        commands.rotate(BALANCE);
        Connections.session(far).store().refresh(Connections.session(far).raw());
      }
      for (Connection client : List.of(near, far)) {
        assertEquals(
            "40001",
            assertThrows(
                    SQLException.class, () -> Bank.rows(client, "SELECT balance FROM accounts"))
                .getSQLState());
        client.rollback();
        assertEquals(
            List.of("1000"), Bank.rows(client, "SELECT balance FROM accounts WHERE id = 1"));
      }
    }
  }

  @Test
  void anOldPreparedStatementWritesTheNewForms() throws SQLException {
    try (Connection client = elsewhere("&useServerPrepStmts=true");
        PreparedStatement update =
            client.prepareStatement("UPDATE accounts SET balance = ? WHERE id = 1")) {
      update.setInt(1, 5);
      update.executeUpdate();
      commands.setLayers(BALANCE, Set.of(Form.OPE), false);
      update.setInt(1, 7);
      update.addBatch();
      assertArrayEquals(new int[] {1}, update.executeBatch());
      assertEquals(
          List.of("1|7"), Bank.rows(client, "SELECT id, balance FROM accounts WHERE balance < 8"));
    }
  }

  @Test
  void aClientThatBelievesATablePlainNeitherSeesCellsNorStoresPlaintext() throws SQLException {
    try (Connection client = elsewhere("");
        PreparedStatement all = client.prepareStatement("SELECT * FROM notes WHERE id = 1")) {
      all.executeQuery().close();
      Bank.migrate(commands, Bank.NEXT);
      try (ResultSet rows = all.executeQuery()) {
        assertTrue(rows.next());
        assertEquals(2, rows.getMetaData().getColumnCount());
        assertEquals("a note", rows.getString("body"));
      }
      Bank.run(client, "INSERT INTO notes VALUES (3, 'a secret')");
      assertEquals(List.of("3"), Bank.rows(client, "SELECT id FROM notes WHERE body = 'A SECRET'"));
      assertFalse(
          Bank.rows(raw, "SELECT * FROM notes").toString().matches("(?s).*a (note|secret).*"));
      for (String sql :
          List.of(
              "INSERT INTO notes VALUES (4, 'x')",
              "INSERT INTO notes (id) VALUES (4)",
              "UPDATE notes SET body = 'x'")) {
        assertThrows(SQLException.class, () -> Bank.run(raw, sql));
      }
    }
  }

  @Test
  void seesAtOnceThatAViewOrDefaultWasReplaced() throws SQLException {
    try (Connection near = Bank.connect(database.url());
        Connection far = elsewhere("")) {
      Bank.run(near, "CREATE VIEW one AS SELECT id FROM accounts WHERE id = 1");
      assertEquals(List.of("1"), Bank.rows(far, "SELECT * FROM one"));
      Bank.run(
          near,
          "CREATE OR REPLACE VIEW one AS SELECT id FROM accounts WHERE id = 2",
          "ALTER TABLE loans ALTER account SET DEFAULT 9");
      assertEquals(List.of("2"), Bank.rows(far, "SELECT * FROM one"));
      Bank.run(far, "INSERT INTO loans (id) VALUES (2)");
      assertEquals(List.of("9"), Bank.rows(near, "SELECT account FROM loans WHERE id = 2"));
    }
  }
}
