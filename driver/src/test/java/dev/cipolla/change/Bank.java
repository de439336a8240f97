package dev.cipolla.change;

import dev.cipolla.admin.LiveChange;
import dev.cipolla.catalog.TestKeys;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.jdbc.Settings;
import dev.cipolla.keys.KeySource;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Column;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A small database of accounts and their cards, and the commands to run on it. */
final class Bank {
  static final int ACCOUNTS = 600;
  static final int BALANCE = 1000;
  static final String START =
      """
      tables:
        accounts: {id: [eq], balance: [sealed-order]}
        cards: {account: [eq], number: [eq]}
        loans: {account: [eq]}
      """;

  /** Adds and drops onions, protects a column of a protected table, and a table without a key. */
  static final String NEXT =
      """
      tables:
        accounts: {id: [eq], balance: [eq, order], owner: [eq, search]}
        cards: {account: [eq], number: [eq]}
        loans: {account: [eq]}
        notes: {body: [eq]}
      """;

  static final String PLAIN =
      """
      tables:
        accounts: {id: plain, balance: plain, owner: plain}
        cards: {account: plain, number: plain}
        loans: {account: plain}
        notes: {body: plain}
      """;

  private Bank() {}

  static Connection connect(String url, KeySource keys, String policy) throws SQLException {
    return Connections.open(
        Settings.of(url, new Properties()),
        keys,
        policy == null ? null : Policy.parse(policy, "policy"));
  }

  static Connection connect(String url) throws SQLException {
    return connect(url, TestKeys.owner(), null);
  }

  static void create(String url) throws SQLException {
    try (Connection bank = connect(url, TestKeys.owner(), START)) {
      run(
          bank,
          "CREATE TABLE accounts (id INT PRIMARY KEY, balance INT NOT NULL CHECK (balance > -1000000), owner VARCHAR(20) DEFAULT 'nobody',"
              + " touched TIMESTAMP(6) DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6))",
          "CREATE INDEX by_balance ON accounts (balance)",
          "CREATE TABLE cards (number VARCHAR(20) PRIMARY KEY, account INT, FOREIGN KEY (account) REFERENCES accounts (id) ON UPDATE CASCADE)",
          "CREATE TABLE loans (id INT, account INT, FOREIGN KEY (account) REFERENCES accounts (id))",
          "CREATE TABLE notes (id INT, body VARCHAR(20))",
          "CREATE VIEW all_notes AS SELECT body FROM notes",
          IntStream.range(0, ACCOUNTS)
              .mapToObj(id -> "(" + id + ", " + BALANCE + ", 'owner " + id + "')")
              .collect(
                  Collectors.joining(
                      ", ", "INSERT INTO accounts (id, balance, owner) VALUES ", "")),
          "INSERT INTO cards VALUES ('first', 1), ('second', 2), ('none', NULL)",
          "INSERT INTO loans VALUES (1, 3)",
          "INSERT INTO notes VALUES (1, 'a note'), (1, 'a note'), (2, NULL)");
    }
  }

  static LiveChange commands(Connection raw) throws SQLException {
    return new LiveChange(raw, TestKeys.owner(), new PrintWriter(new StringWriter()), false);
  }

  static void migrate(LiveChange commands, String policy) throws SQLException {
    commands.migrate(Policy.parse(policy, "policy"), () -> {});
  }

  static void run(Connection connection, String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  static List<String> rows(Connection connection, String sql) throws SQLException {
    return Sql.rows(connection, sql).stream().map(row -> String.join("|", row)).sorted().toList();
  }

  /** Every row, and what the onions and keys answer. */
  static List<List<String>> contents(Connection bank) throws SQLException {
    List<List<String>> contents = new ArrayList<>();
    for (String from :
        List.of(
            "accounts",
            "cards",
            "loans",
            "notes",
            "all_notes",
            "accounts WHERE balance > 999 AND id = 7",
            "cards JOIN accounts ON id = account")) {
      contents.add(rows(bank, "SELECT * FROM " + from));
    }
    return contents;
  }

  /** The names of a table's physical columns. */
  static List<String> cells(Connection raw, String table) throws SQLException {
    return Dialect.of(raw).schemas().describe(raw, null, table).orElseThrow().columns().stream()
        .map(Column::name)
        .toList();
  }
}
