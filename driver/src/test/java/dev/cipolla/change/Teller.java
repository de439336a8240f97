package dev.cipolla.change;

import dev.cipolla.catalog.TestKeys;
import dev.cipolla.error.Fault;
import dev.cipolla.keys.KeySource;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An application process. It works on the {@link Bank} until its input ends, checks every answer,
 * and then prints what it has committed. Any error but a retryable one ends it.
 */
final class Teller {
  private static final int TRADED = 20;

  private final Connection bank;
  private final Random random;
  private final int ownAccount;
  private final int[] changes = new int[TRADED];
  private final List<String> cards = new ArrayList<>();
  private final PreparedStatement transfer;
  private int movedTo;
  private int notes;

  private Teller(Connection bank, int number) throws SQLException {
    this.bank = bank;
    this.random = new Random(number);
    this.ownAccount = number;
    this.movedTo = Bank.ACCOUNTS + number;
    this.transfer = bank.prepareStatement("UPDATE accounts SET balance = balance + ? WHERE id = ?");
  }

  public static void main(String[] args) throws Exception {
    KeySource keys = KeySource.keystore(Path.of(args[1]), TestKeys.PASSWORD.toCharArray());
    try (Connection bank = Bank.connect(args[0], keys, null)) {
      Teller teller = new Teller(bank, Integer.parseInt(args[2]));
      Bank.run(
          bank,
          "INSERT INTO accounts (id, balance) VALUES (" + teller.movedTo + ", 0)",
          "INSERT INTO cards VALUES ('moving " + args[2] + "', " + teller.movedTo + ")");
      bank.setAutoCommit(false);
      int round = 0;
      for (; System.in.available() == 0; round++) {
        teller.work(round);
        if (round == 5) {
          System.out.println("ready");
        }
      }
      System.out.println(
          Arrays.stream(teller.changes)
              .mapToObj(Integer::toString)
              .collect(Collectors.joining(" ")));
      System.out.println(String.join(",", teller.cards));
      System.out.println(teller.notes);
    }
  }

  private void work(int round) throws SQLException {
    try {
      switch (round % 5) {
        case 0 -> transfer();
        case 1 -> issueCard(round / 10);
        case 2 -> readRanges();
        case 3 -> renumber();
        default -> note();
      }
    } catch (SQLException e) {
      if (!"40001".equals(e.getSQLState())) {
        throw e;
      }
      bank.rollback();
    }
  }

  private void transfer() throws SQLException {
    int from = random.nextInt(TRADED);
    int to = random.nextInt(TRADED);
    int amount = 1 + random.nextInt(50);
    add(from, -amount);
    add(to, amount);
    bank.commit();
    changes[from] -= amount;
    changes[to] += amount;
  }

  private void add(int account, int amount) throws SQLException {
    transfer.setInt(1, amount);
    transfer.setInt(2, account);
    expect(1, transfer.executeUpdate());
  }

  /** Both processes try each number twice, in different cases. */
  private void issueCard(int number) throws SQLException {
    try {
      Bank.run(
          bank,
          "INSERT INTO cards VALUES ('"
              + (ownAccount == 1 ? "card " : "CARD ")
              + number
              + "', "
              + ownAccount
              + ")");
      bank.commit();
      cards.add("card " + number);
    } catch (SQLException e) {
      if (!Fault.DUPLICATE_KEY.is(e)) {
        throw e;
      }
      bank.rollback();
    }
  }

  private void readRanges() throws SQLException {
    List<String> rich =
        Bank.rows(bank, "SELECT balance FROM accounts WHERE balance > " + Bank.BALANCE);
    List<String> poor =
        Bank.rows(
            bank,
            "SELECT balance FROM accounts WHERE balance < "
                + Bank.BALANCE
                + " AND owner <> 'nobody'");
    expect(
        0,
        Stream.concat(rich.stream(), poor.stream())
            .mapToInt(balance -> Integer.parseInt(balance) - Bank.BALANCE)
            .sum());
    bank.commit();
  }

  /** The server's cascade must keep the card with its account. */
  private void renumber() throws SQLException {
    Bank.run(bank, "UPDATE accounts SET id = " + (movedTo + 2) + " WHERE id = " + movedTo);
    bank.commit();
    movedTo += 2;
    expect(
        List.of(Integer.toString(movedTo)),
        Bank.rows(
            bank,
            "SELECT id FROM cards JOIN accounts ON id = account WHERE number = 'moving "
                + ownAccount
                + "'"));
    bank.commit();
  }

  /** The table is plain at first. */
  private void note() throws SQLException {
    Bank.run(bank, "INSERT INTO notes VALUES (" + (10 + ownAccount) + ", 'by a teller')");
    bank.commit();
    notes++;
    Bank.run(bank, "UPDATE notes SET body = UPPER(body) WHERE id = 2");
    expect(List.of("1|a note", "1|a note"), Bank.rows(bank, "SELECT * FROM notes WHERE id = 1"));
    bank.commit();
  }

  private static void expect(Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new AssertionError(actual + " instead of " + expected);
    }
  }
}
