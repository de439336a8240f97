package dev.cipolla.exec;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Context;
import dev.cipolla.plan.ServerSql;
import dev.cipolla.plan.Write;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs INSERT and REPLACE, in as few statements as will hold the rows. */
final class Inserter {
  /** Well under the server's limit on placeholders, also with an upsert's. */
  private static final int MAX_VALUES = 30_000;

  /** A longer UNION takes MySQL a long time to resolve. */
  private static final int MAX_SELECTS = 255;

  private final Upserter.Care care;
  private Write.Insert insert;
  private final Execution first;
  private final Server server;
  private @Nullable Upserter upserter;
  private final CellReuse reuse = new CellReuse();
  private final List<CommandBuilder.Part> rows = new ArrayList<>();
  private final List<BigInteger> keys = new ArrayList<>();
  private final List<ReadAhead.Waiting> waiting = new ArrayList<>();
  private long waitingSize;
  private int values;
  private long size;
  private long rowsRead;
  private long count;
  private @Nullable String idBefore;
  private @Nullable String firstNewId;

  private Inserter(Execution first, Upserter.Care care) {
    this.insert = insertOf(first);
    this.first = first;
    this.server = first.host().server();
    this.care = care;
    this.upserter = newUpserter();
  }

  private @Nullable Upserter newUpserter() {
    Write.Upsert upsert = insert.upsert();
    return upsert == null ? null : new Upserter(upsert, care, this::sendPart);
  }

  private static Write.Insert insertOf(Execution execution) {
    return (Write.Insert) execution.plan().action();
  }

  /** The insert as one command, if it is one row that the driver can make without the server. */
  static @Nullable Command single(Execution execution) throws SQLException {
    Write.Insert insert = insertOf(execution);
    if (insert.rows().size() != 1
        || reads(insert)
        || insert.fromQuery()
        || insert.upsert() != null
        || insert.existingCells() != null
        || insert.ignoresErrors()) {
      return null;
    }
    Inserter inserter = new Inserter(execution, Upserter.Care.LOOK);
    inserter.addRows(execution);
    return inserter.rows.isEmpty() ? null : inserter.command();
  }

  static boolean isOneRow(Write.Insert insert) {
    return insert.rows().size() == 1
        && insert.rows().get(0).feed().source().fetch() == null
        && !insert.fromQuery();
  }

  /** Whether it adds its rows or fails, and reads nothing for them. */
  static boolean onlyAddsRows(Write.Insert insert) {
    return insert.head().startsWith("INSERT INTO")
        && !reads(insert)
        && !insert.fromQuery()
        && insert.upsert() == null
        && insert.tail().text().isEmpty();
  }

  private static boolean reads(Write.Insert insert) {
    return insert.rows().stream().anyMatch(row -> row.feed().source().fetch() != null);
  }

  /**
   * Inserts the rows of {@code first} and of {@code more} runs of the same statement, all or none.
   */
  static Result.Count run(Execution first, List<Context.Loader<Execution>> more)
      throws SQLException {
    Write.Insert insert = insertOf(first);
    Control.Mark start = first.control().mark();
    // A failed attempt would use up an AUTO_INCREMENT value.
    boolean mayTry =
        insert.rows().size() == 1 && more.isEmpty() && !reads(insert) && !insert.generatesKeys();
    for (Upserter.Care care :
        List.of(
            mayTry ? Upserter.Care.EXPECT_NEW : Upserter.Care.LOOK,
            Upserter.Care.LOCK,
            Upserter.Care.ASK_SERVER)) {
      Inserter inserter = new Inserter(first, care);
      try {
        Result.Count count =
            first.host().transactions().atomicallyOnceBegun(() -> inserter.write(more));
        boolean upsert = insert.upsert() != null || !insert.tail().text().isEmpty();
        first.control().generated((upsert ? count.withFirstKeyOnly() : count).generatedKeys());
        return count;
      } catch (SQLException e) {
        if (inserter.upserter == null || !inserter.upserter.edits().isGuardError(e)) {
          throw e;
        }
        first.control().rewind(start);
      }
    }
    throw Errors.refusal(
        "an upsert that computes a protected value, and meets another row each time that it is tried",
        "Assign VALUES(column) alone, or run an INSERT and an UPDATE.");
  }

  private Result.Count write(List<Context.Loader<Execution>> more) throws SQLException {
    if (reads(insert)) {
      first.host().transactions().begin();
    }
    addRows(first);
    for (Context.Loader<Execution> next : more) {
      addRows(next.load());
    }
    addWaiting();
    send();
    if (firstNewId != null) {
      server.dialect().restoreLastInsertId(server.raw(), new BigInteger(firstNewId));
    }
    return new Result.Count(count, keys);
  }

  private void addRows(Execution execution) throws SQLException {
    Write.Insert own = insertOf(execution);
    // A NULL among a batch's values can decide who makes the upsert's assignments.
    if ((own.upsert() == null) != (upserter == null)) {
      addWaiting();
      sendPart();
      insert = own;
      upserter = newUpserter();
    }
    for (Write.PerRowSql fed : own.rows()) {
      try (Feeding feeding = inTurn(own, () -> new Feeding(fed.feed(), execution, rowsRead))) {
        rowsRead += feeding.count();
        while (feeding.next()) {
          if (inTurn(own, () -> Feeding.passes(fed.checks(), own.ignoresErrors(), execution))) {
            if (readsAhead(own, execution)) {
              addLater(ReadAhead.Waiting.of(fed, execution));
            } else {
              ReadAhead.Waiting row =
                  waiting.isEmpty() ? null : ReadAhead.Waiting.of(fed, execution);
              addWaiting();
              addRow(own, fed.sql(), row == null ? execution : row.load());
            }
          }
        }
      }
    }
  }

  /**
   * The database stops at the first bad row. So before a row's own error, the server gets the rows
   * above it, and can report a duplicate among them. The caller undoes them.
   */
  private <T> T inTurn(Write.Insert own, Context.Loader<T> step) throws SQLException {
    try {
      return step.load();
    } catch (SQLException e) {
      if (!reads(own) && Fault.rejectsValue(e.getErrorCode())) {
        addWaiting();
        sendPart();
      }
      throw e;
    }
  }

  private boolean readsAhead(Write.Insert own, Execution execution) {
    return (own.upsert() != null
            ? care == Upserter.Care.LOOK && !own.upsert().movesKeys()
            : own.existingCells() != null)
        && server.dialect().queries().has(QueryTrait.EDITS_ROWS_TOGETHER)
        && !execution.plan().footprint().runsRoutines()
        && execution.host().readsTablesTwice();
  }

  private void addLater(ReadAhead.Waiting row) throws SQLException {
    waiting.add(row);
    waitingSize += Limits.sizeOf(row.values());
    if (waiting.size() == ReadAhead.MOST_ROWS || !first.fitsOneStatement(4 * waitingSize)) {
      addWaiting();
    }
  }

  private void addWaiting() throws SQLException {
    if (upserter != null) {
      upserter.readAhead(waiting);
    } else {
      ReadAhead.run(
          waiting, row -> Objects.requireNonNull(row.insert().existingCells()).keys().lookup());
    }
    for (ReadAhead.Waiting row : waiting) {
      addRow(row.insert(), row.fed().sql(), row.load());
      row.execution().readAhead(Map.of());
    }
    waiting.clear();
    waitingSize = 0;
  }

  private void addRow(Write.Insert own, ServerSql sql, Execution execution) throws SQLException {
    if (own.existingCells() != null) {
      reuse.choose(own.existingCells(), execution);
    }
    CommandBuilder.Part row = CommandBuilder.Part.of(sql, execution);
    if (!rows.isEmpty() && !hasRoomFor(row)) {
      sendPart();
    }
    Write.Upsert upsert = own.upsert();
    if (upserter != null && upsert != null && upserter.asksServer()) {
      upsertAlone(upserter, upsert, row, execution);
    } else if (upserter == null
        || upsert == null
        || upserter.add(upsert, own.ignoresErrors(), execution)) {
      rows.add(row);
      values += row.values().size();
      size += row.size() + " UNION ALL SELECT ".length();
    }
  }

  private void upsertAlone(
      Upserter asking, Write.Upsert upsert, CommandBuilder.Part row, Execution execution)
      throws SQLException {
    rows.add(row);
    try {
      sendPart();
    } catch (SQLException e) {
      if (!asking.edits().isGuardError(e)) {
        throw e;
      }
      if (asking.addReported(upsert, insert.ignoresErrors(), execution)) {
        sendPart();
      }
      rows.clear();
    }
  }

  private boolean hasRoomFor(CommandBuilder.Part row) throws SQLException {
    long tail =
        upserter == null ? insert.tail().text().length() : upserter.edits().size() + row.size();
    return server.dialect().queries().insertsSeveralRows()
        && values <= MAX_VALUES
        && !(insert.fromQuery() && rows.size() == MAX_SELECTS)
        && first.fitsOneStatement(insert.head().length() + size + row.size() + tail);
  }

  private Command command() throws SQLException {
    CommandBuilder.Part tail =
        upserter == null ? CommandBuilder.Part.of(insert.tail(), first) : upserter.clause();
    boolean selects = insert.fromQuery() && tail.text().isEmpty();
    CommandBuilder sql = new CommandBuilder().add(insert.head());
    String separator = selects ? " SELECT " : " VALUES (";
    for (CommandBuilder.Part row : rows) {
      sql.add(separator).add(row);
      separator = selects ? " UNION ALL SELECT " : "), (";
    }
    return sql.add(selects ? "" : ")").add(tail).build(insert.generatesKeys());
  }

  /** Sends rows that more may follow. LAST_INSERT_ID() must end up as the first id of them all. */
  private void sendPart() throws SQLException {
    if (rows.isEmpty()) {
      return;
    }
    first.host().transactions().begin();
    boolean watchesId =
        insert.generatesKeys()
            && firstNewId == null
            && server.dialect().queries().has(QueryTrait.REMEMBERS_INSERT_ID);
    if (watchesId && idBefore == null) {
      idBefore = first.ask("LAST_INSERT_ID()");
    }
    send();
    if (watchesId) {
      String id = first.ask("LAST_INSERT_ID()");
      // The first new id may happen to be the one that another table gave before.
      boolean isNew =
          !id.equals(idBefore) || (!keys.isEmpty() && id.equals(keys.get(0).toString()));
      firstNewId = isNew ? id : null;
    }
  }

  private void send() throws SQLException {
    if (rows.isEmpty()) {
      return;
    }
    Result.Count result = first.write(command());
    count += result.count();
    keys.addAll(result.generatedKeys());
    rows.clear();
    values = 0;
    size = 0;
    reuse.sent();
    if (upserter == null) {
      waiting.forEach(row -> row.read().clear());
    }
    if (upserter != null) {
      CascadeWrites.run(upserter.edits().cascades(), first);
      count += upserter.sent();
    }
  }
}
