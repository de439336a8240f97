package dev.cipolla.exec;

import dev.cipolla.dialect.Sql;
import dev.cipolla.plan.Fetch;
import dev.cipolla.plan.Write;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the ON DUPLICATE KEY UPDATE of an upsert whose assignments the driver computes. It
 * locks each row that is in the way, and sends its new cells with the insert, so the server does to
 * keys, counts and triggers what it always does. If the server meets a row that was not foreseen,
 * the statement fails and is undone, and the caller tries again with more care.
 */
final class Upserter {
  /** How hard it looks for rows in the way. */
  enum Care {
    /** Expects none. A failure has the lock that the upsert needs, and no other. */
    EXPECT_NEW,
    /** Looks without a lock, since locking a missing key would make concurrent inserts deadlock. */
    LOOK,
    /** Looks with a lock, and so sees the newest rows. */
    LOCK,
    /** Sends each row by itself, and has the server report the row that it meets. */
    ASK_SERVER
  }

  /** Sends the rows so far, and then calls {@link #sent}. */
  interface Flush {
    void run() throws SQLException;
  }

  /** A row that the unsent statement adds or changes. */
  private static final class Changed {
    /** The followed values as they will be by now. */
    private List<@Nullable Object> values = List.of();

    /** What they were before each edit. */
    private final List<List<@Nullable Object>> earlier = new ArrayList<>();

    /** The cells that edits have written, by column. */
    private final Map<String, CommandBuilder.Part> cells = new LinkedHashMap<>();
  }

  private static final String KEY_VARIABLE = "@cipolla_key";

  private final Care care;
  private final Write.ReportedKey reported;
  private final RowEdits edits;
  private final Flush flush;
  private final MetRows<Changed> rows = new MetRows<>();
  private boolean lastEndsStatement;
  private long uncounted;

  /** The keys of the rows that have been written since the last reading ahead. */
  private final Set<List<@Nullable Object>> written = new HashSet<>();

  private boolean keysMoved;

  Upserter(Write.Upsert plan, Care care, Flush flush) {
    this.care = care;
    this.reported = plan.reported();
    this.edits = new RowEdits(plan.target());
    this.flush = flush;
  }

  RowEdits edits() {
    return edits;
  }

  boolean asksServer() {
    return care == Care.ASK_SERVER;
  }

  /** The clause for the rows that have been added since the last statement. */
  CommandBuilder.Part clause() {
    StringJoiner report = new StringJoiner(" + ").add("0");
    for (int i = 0; asksServer() && i < reported.cells().size(); i++) {
      report.add("LENGTH(" + KEY_VARIABLE + i + " := " + reported.cells().get(i) + ")");
    }
    return edits.guardedAssignments(report.toString());
  }

  /** As {@link #add}, after the row has failed by itself and the server has reported a key. */
  boolean addReported(Write.Upsert plan, boolean ignore, Execution execution) throws SQLException {
    Server server = execution.host().server();
    Write.ReportedKey key = plan.reported();
    List<String> variables =
        IntStream.range(0, key.slots().size()).mapToObj(i -> KEY_VARIABLE + i).toList();
    try (java.sql.Statement statement = Sql.open(server.raw())) {
      ResultSet row = statement.executeQuery("SELECT " + String.join(", ", variables));
      row.next();
      for (int i = 0; i < variables.size(); i++) {
        execution.set(key.slots().get(i), server.dialect().read(row, i + 1, key.types().get(i)));
      }
      statement.execute("SET " + String.join(" = NULL, ", variables) + " = NULL");
    }
    if (!lock(key.branch(), execution)) {
      return true;
    } else if (!Feeding.passes(plan.target().checks(), ignore, execution)) {
      return false;
    }
    edits.add(
        RowEdit.of(
            plan.target(), CommandBuilder.Part.of(key.branch().match(), execution), execution));
    count(plan, execution);
    return true;
  }

  /** Finds and locks the rows in the way of all these, in two statements. */
  void readAhead(List<ReadAhead.Waiting> waiting) throws SQLException {
    written.clear();
    keysMoved = false;
    ReadAhead.run(waiting, row -> upsertOf(row).keys().lookup());
    ReadAhead.run(
        waiting,
        row -> {
          Write.Upsert plan = upsertOf(row);
          Fetch lookup = plan.keys().lookup().fetch();
          var met =
              row.read().containsKey(lookup)
                  ? rows.find(
                      plan.keys(),
                      MetRows.unlocked(plan.keys(), 0, row.execution()),
                      row.execution())
                  : null;
          if (met == null || met.unsent() != null) {
            return null;
          }
          row.execution().host().transactions().begin();
          return plan.branches().get(met.key()).locked().source();
        });
  }

  private static Write.Upsert upsertOf(ReadAhead.Waiting row) {
    return Objects.requireNonNull(row.insert().upsert());
  }

  /** What was read ahead for the row is out of date if a row that it may meet has been written. */
  private void forgetIfOutdated(Write.Upsert plan, Execution execution) throws SQLException {
    boolean outdated = keysMoved;
    for (int key = 0; key < plan.keys().identities().size() && !written.isEmpty(); key++) {
      outdated |=
          written.contains(MetRows.identity(key, plan.keys().identities().get(key), execution));
    }
    if (outdated) {
      execution.readAhead(Map.of());
    }
  }

  /** Prepares for the new row in the execution's slots. False if IGNORE leaves it out. */
  boolean add(Write.Upsert plan, boolean ignore, Execution execution) throws SQLException {
    if (lastEndsStatement) {
      flush.run();
    }
    forgetIfOutdated(plan, execution);
    MetRows.Lookup lookup =
        care == Care.LOOK
            ? MetRows.unlocked(plan.keys(), 0, execution)
            : key -> care == Care.EXPECT_NEW ? null : new Object[0];
    Control.Mark start = execution.control().mark();
    var met =
        rows.find(
            plan.keys(),
            key ->
                lookup.find(key) != null && lock(plan.branches().get(key), execution)
                    ? new Object[0]
                    : null,
            execution);
    if (met == null) {
      Changed added = new Changed();
      added.values = values(plan, Write.Followed::incoming, execution);
      rows.rememberNew(plan.keys(), added, execution);
      return true;
    }
    Changed known = met.unsent();
    boolean computed = known == null || computeAgain(plan, known, execution);
    if (computed && !Feeding.passes(plan.target().checks(), ignore, execution)) {
      return false;
    }
    Changed row = known == null ? new Changed() : known;
    RowEdit edit =
        computed
            ? RowEdit.of(
                plan.target(), match(plan.branches().get(met.key()), row, execution), execution)
            : null;
    if (edit == null || !edits.accepts(edit)) {
      execution.control().rewind(start);
      flush.run();
      return add(plan, ignore, execution);
    }
    record(plan, row, edit, execution);
    for (int key = 0; known == null && key < plan.branches().size(); key++) {
      rows.remember(key, plan.branches().get(key).identity(), row, execution);
    }
    return true;
  }

  /** Loads the row's slots, if it is there. */
  private static boolean lock(Write.Branch branch, Execution execution) throws SQLException {
    execution.host().transactions().begin();
    return Feeding.loadOne(branch.locked(), execution);
  }

  /**
   * False if the driver cannot compute this edit, or the server could not tell it from an earlier
   * one.
   */
  private static boolean computeAgain(Write.Upsert plan, Changed row, Execution execution)
      throws SQLException {
    Write.Feed again = plan.again();
    if (again == null || row.earlier.contains(Rows.identity(row.values))) {
      return false;
    }
    for (int i = 0; i < row.values.size(); i++) {
      execution.set(plan.followed().get(i).input(), row.values.get(i));
    }
    return Feeding.loadOne(again, execution);
  }

  /** A row's later edits are told from its earlier ones by the cells that those wrote. */
  private static CommandBuilder.Part match(Write.Branch branch, Changed row, Execution execution)
      throws SQLException {
    CommandBuilder sql =
        new CommandBuilder().add(CommandBuilder.Part.of(branch.match(), execution));
    row.cells.forEach((column, cell) -> sql.add(" AND " + column + " <=> ").add(cell));
    return sql.part();
  }

  private void record(Write.Upsert plan, Changed row, RowEdit edit, Execution execution) {
    edits.add(edit);
    count(plan, execution);
    row.earlier.add(Rows.identity(values(plan, Write.Followed::before, execution)));
    row.values = values(plan, Write.Followed::after, execution);
    for (int i = 0; i < edit.values().size(); i++) {
      CommandBuilder.Part cell = edit.values().get(i);
      if (cell != null && edits.assignments().get(i).encrypted()) {
        row.cells.put(edits.assignments().get(i).column(), cell);
      }
    }
    lastEndsStatement =
        plan.movesKeys()
            || plan.keyChanges().stream()
                .anyMatch(
                    pair ->
                        !Objects.deepEquals(
                            execution.parameter(pair.get(0)), execution.parameter(pair.get(1))));
  }

  private static List<@Nullable Object> values(
      Write.Upsert plan, ToIntFunction<Write.Followed> slot, Execution execution) {
    List<@Nullable Object> values = new ArrayList<>();
    plan.followed().forEach(column -> values.add(execution.parameter(slot.applyAsInt(column))));
    return values;
  }

  private void count(Write.Upsert plan, Execution execution) {
    if (plan.uncountedSlot() >= 0 && Rows.isTrue(execution.parameter(plan.uncountedSlot()))) {
      uncounted++;
    }
  }

  /** Call when a statement has been sent. Gives what to add to the server's count. */
  long sent() {
    long missing = uncounted;
    uncounted = 0;
    written.addAll(rows.identities());
    keysMoved |= lastEndsStatement;
    edits.clear();
    rows.clear();
    lastEndsStatement = false;
    return missing;
  }
}
