package dev.cipolla.exec;

import dev.cipolla.plan.ServerSql;
import dev.cipolla.plan.Write;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs INSERT and REPLACE. */
final class Inserter {
  /** Both keep a statement well under the server's limits on placeholders and packet size. */
  private static final int MAX_VALUES = 30_000;

  private static final int MAX_BYTES = 4 << 20;

  /** A longer UNION takes MySQL a long time to resolve. */
  private static final int MAX_SELECTS = 255;

  private final Write.Insert insert;
  private final Execution execution;
  private final Server server;
  private final List<BigInteger> keys = new ArrayList<>();
  private final List<String> rows = new ArrayList<>();
  private List<@Nullable Object> values = new ArrayList<>();
  private long bytes;
  private long count;
  private int statements;

  Inserter(Write.Insert insert, Execution execution) {
    this.insert = insert;
    this.execution = execution;
    this.server = execution.host().server();
  }

  /** Whether it is one row that the driver can make without the server. */
  static boolean isSingle(Write.Insert insert) {
    return insert.rows().size() == 1
        && insert.rows().get(0).feed().source().fetch() == null
        && !insert.fromQuery()
        && insert.upsert() == null
        && insert.twin() == null
        && !insert.ignoresErrors();
  }

  Result.Count run() throws SQLException {
    boolean reads = insert.rows().stream().anyMatch(row -> row.feed().source().fetch() != null);
    if (reads || insert.upsert() != null) {
      return execution.host().transactions().atomically(() -> send(commands()));
    }
    List<Command> commands = commands();
    return commands.size() > 1
        ? execution.host().transactions().atomically(() -> send(commands))
        : send(commands);
  }

  /**
   * Encrypts the rows into as few statements as will hold them. The rows of an upsert are written
   * at once instead.
   */
  List<Command> commands() throws SQLException {
    List<Command> commands = new ArrayList<>();
    for (Write.Fed fed : insert.rows()) {
      Feeding feeding = new Feeding(fed.feed(), execution, insert.rows().indexOf(fed));
      while (feeding.next()) {
        if (!feeding.passes(fed.checks(), insert.ignoresErrors())) {
          continue;
        }
        if (insert.twin() != null) {
          findTwin(insert.twin());
        }
        add(fed.sql());
        if (insert.upsert() != null) {
          upsert(insert.upsert());
        } else if (!server.dialect().queries().insertsSeveralRows()
            || values.size() > MAX_VALUES
            || bytes > MAX_BYTES
            || (insert.fromQuery() && rows.size() == MAX_SELECTS)) {
          commands.add(flush());
        }
      }
    }
    if (!rows.isEmpty()) {
      commands.add(flush());
    }
    return commands;
  }

  private void add(ServerSql row) throws SQLException {
    rows.add(row.text());
    for (Object value : execution.bind(row)) {
      values.add(value);
      bytes +=
          value instanceof byte[] cell
              ? cell.length
              : value instanceof String text ? text.length() : 8;
    }
  }

  private Command flush() throws SQLException {
    values.addAll(execution.bind(insert.tail()));
    String body =
        insert.fromQuery() && insert.tail().text().isEmpty()
            ? " SELECT " + String.join(" UNION ALL SELECT ", rows)
            : " VALUES (" + String.join("), (", rows) + ")";
    Command command =
        new Command(insert.head() + body + insert.tail().text(), values, insert.generatesKeys());
    rows.clear();
    values = new ArrayList<>();
    bytes = 0;
    return command;
  }

  private Result.Count send(List<Command> commands) throws SQLException {
    for (Command command : commands) {
      Result.Count result = command.run(server, execution.control());
      count += result.count();
      keys.addAll(result.generatedKeys());
      statements++;
    }
    if (statements > 1 && !keys.isEmpty()) {
      server.dialect().restoreLastInsertId(server.raw(), keys.get(0));
    }
    return new Result.Count(count, keys);
  }

  private void findTwin(Write.Twin twin) throws SQLException {
    int cells = twin.cellSlots().size();
    List<@Nullable Object[]> met = execution.readAll(twin.row(), 2 * cells);
    for (int i = 0; i < cells; i++) {
      // A cell from one of several rows might end up in another, and show that the two are equal.
      boolean same =
          met.size() == 1
              && Objects.deepEquals(
                  met.get(0)[2 * i], execution.parameter(twin.valueSlots().get(i)));
      execution.set(twin.cellSlots().get(i), same ? met.get(0)[2 * i + 1] : null);
    }
  }

  private void upsert(Write.Upsert upsert) throws SQLException {
    long nonce = java.util.concurrent.ThreadLocalRandom.current().nextLong();
    execution.set(upsert.slots().get(0), nonce);
    Result.Count result = flush().run(server, execution.control());
    boolean duplicate;
    try (java.sql.Statement statement = server.raw().createStatement();
        ResultSet variables = statement.executeQuery(upsert.variables())) {
      duplicate = variables.next() && variables.getLong(1) == nonce;
      for (int i = 1; duplicate && i < upsert.slots().size(); i++) {
        execution.set(
            upsert.slots().get(i), server.dialect().read(variables, i + 1, upsert.types().get(i)));
      }
    }
    if (duplicate) {
      Changer changer = new Changer(upsert.update(), execution, result.count() == 2);
      changer.run();
      count += changer.changedAny() ? 2 : result.count();
      if (insert.rows().size() == 1) {
        result.generatedKeys().stream().limit(1).forEach(keys::add);
      }
    } else {
      count += result.count();
      keys.addAll(result.generatedKeys());
      statements++;
    }
  }
}
