package dev.cipolla.plan;

import dev.cipolla.error.Fault;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.value.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change to tables. The driver computes rows of values, loads each into parameter slots, and runs
 * SQL whose bindings read those slots.
 */
public sealed interface Write extends Plan.Action {
  boolean ignoresErrors();

  /** Rows whose columns go into the {@code slots}. */
  record Feed(RowSource source, @Nullable RowLocks locks, List<Integer> slots) {}

  /** A CHECK or a view's check option. The slot is true for a row that violates it. */
  record Check(Violation violation, int slot) {}

  /** The error for a row that violates a check. */
  record Violation(Fault fault, String message) {}

  /** SQL to be bound for each row of the feed that passes the checks. */
  record PerRowSql(Feed feed, List<Check> checks, ServerSql sql) {}

  /**
   * INSERT or REPLACE.
   *
   * @param head the statement up to its rows
   * @param rows each gives the values of rows, without parentheses
   * @param tail what follows the rows
   * @param fromQuery whether the server should count out AUTO_INCREMENT values as it does for
   *     INSERT ... SELECT
   */
  record Insert(
      String head,
      List<PerRowSql> rows,
      ServerSql tail,
      boolean ignoresErrors,
      boolean generatesKeys,
      boolean fromQuery,
      @Nullable Upsert upsert,
      @Nullable ExistingCells existingCells)
      implements Write {}

  /**
   * The unique keys by which a new row can meet an existing one, in the order that the server
   * tries.
   *
   * @param identities for each key, what tells whether two new rows agree in it. A null part agrees
   *     with nothing.
   * @param lookup reads the rows that the new one meets, without a lock. Its first columns say for
   *     each key whether they meet in it.
   */
  record UniqueKeys(List<List<Evaluator>> identities, RowSource lookup) {}

  /**
   * ON DUPLICATE KEY UPDATE with assignments that the driver computes.
   *
   * @param branches one for each of the keys
   * @param again computes the assignments for a row that the same statement has met or added, from
   *     the values that the driver has {@code followed}; null if those are not enough
   * @param keyChanges pairs of slots that differ if the assignments change a unique key
   * @param movesKeys whether they may do so unseen
   * @param uncountedSlot true for a row that the server will count one too low; -1 if there is none
   */
  record Upsert(
      UniqueKeys keys,
      List<Branch> branches,
      ReportedKey reported,
      Target target,
      @Nullable Feed again,
      List<Followed> followed,
      List<List<Integer>> keyChanges,
      boolean movesKeys,
      int uncountedSlot) {}

  /**
   * An upsert's way with the row that it meets in one key.
   *
   * @param locked locks and reads that row, and computes its assignments
   * @param match a condition that only that row meets
   * @param identity as in {@link UniqueKeys}, for the row that a {@code locked} of any key has read
   */
  record Branch(Feed locked, ServerSql match, List<Evaluator> identity) {}

  /**
   * The last way to find the row that an upsert meets, for a key on a prefix or an expression, or
   * one that a trigger changes: a failing insert leaves the row's key in session variables.
   *
   * @param cells the physical columns of that key
   * @param slots where {@code branch} expects their values
   */
  record ReportedKey(List<String> cells, List<SqlType> types, List<Integer> slots, Branch branch) {}

  /**
   * The slots of a protected column in an upsert: its value in the new row, for {@code again}, and
   * as read and assigned.
   */
  record Followed(int incoming, int input, int before, int after) {}

  /**
   * Encrypting a value again gives new bytes, so the server would count an unchanged row as
   * changed. This lets a REPLACE or {@code c = VALUES(c)} keep the ciphertext of unchanged values.
   *
   * @param keys its lookup goes on with a value and its ciphertext for each of the cells
   */
  record ExistingCells(UniqueKeys keys, List<RandomisedCell> cells) {}

  /**
   * {@code encoder} encrypts the value in {@code valueSlot}; the bytes to send go into {@code
   * cellSlot}.
   */
  record RandomisedCell(int valueSlot, Evaluator encoder, int cellSlot) {}

  /**
   * One UPDATE or DELETE. If a value is bad, only {@code fallback} can tell whether any row would
   * get it.
   */
  record Direct(PerRowSql statement, @Nullable Computed fallback, boolean ignoresErrors)
      implements Write {}

  /**
   * An UPDATE or DELETE that goes row by row.
   *
   * @param readsInsertId whether it or its triggers may use LAST_INSERT_ID()
   */
  record ChangeByRow(
      Feed feed, List<RowPlan.Change> changes, boolean ignoresErrors, boolean readsInsertId)
      implements Write {}

  /**
   * An INSERT or REPLACE that goes row by row.
   *
   * @param keySlot that of the AUTO_INCREMENT column, or -1
   * @param generatesForZero whether 0 in that column asks for a key, as NULL does
   * @param readsTarget whether its query reads its own table, and so ends before any row is written
   */
  record InsertByRow(
      String head,
      List<RowPlan.Incoming> rows,
      RowPlan.Image row,
      int keySlot,
      boolean generatesForZero,
      RowPlan.@Nullable Conflicts conflicts,
      @Nullable ExistingCells existingCells,
      RowPlan.@Nullable Rebinding rebinding,
      boolean fromQuery,
      boolean readsTarget,
      boolean ignoresErrors,
      boolean readsInsertId)
      implements Write {}

  /**
   * Locks and reads the rows, then changes each by its key.
   *
   * @param ofOneRow whether it is an UPDATE that reads and changes only the row that a unique key
   *     names, and changes no key
   */
  record Computed(Feed feed, List<Target> targets, boolean ignoresErrors, boolean ofOneRow)
      implements Write {}

  /**
   * One table of a computed write.
   *
   * @param head the statement up to its assignments, or for a DELETE up to WHERE
   * @param match the condition for the row whose key is in {@code keySlots}
   * @param marker the table's marker column, quoted
   * @param repeats whether the feed may give a row more than once
   */
  record Target(
      String head,
      List<Setting> settings,
      ServerSql match,
      @Nullable String marker,
      List<Integer> keySlots,
      List<Check> checks,
      boolean repeats) {}

  /**
   * Assignments for one column. The slots are -1 if the driver does not follow its value.
   *
   * @param sameKeySlot for text that a foreign key refers to: whether its collation takes the old
   *     and the new value as equal
   */
  record Setting(
      String name,
      List<Assignment> assignments,
      When when,
      int oldSlot,
      int newSlot,
      int sameKeySlot,
      List<Cascade> cascades) {}

  /**
   * Completes ON UPDATE CASCADE in one column of a table below, of which the server changes only
   * the {@code eq} cell.
   *
   * @param converted gives the new value as that column holds it
   * @param sql writes all its cells in the rows that now have the new key
   * @param byRow does so in place of {@code sql} where each row needs cells of its own
   * @param children gives a row if any has the old key
   */
  record Cascade(
      String table,
      Feed converted,
      @Nullable ServerSql sql,
      @Nullable Computed byRow,
      RowSource children) {}

  /** A physical column and its new value. One that is {@code encrypted} may be chosen by a CASE. */
  record Assignment(String column, ServerSql value, boolean encrypted) {}

  enum When {
    ALWAYS,
    VALUE_CHANGED,
    ROW_CHANGED
  }

  /**
   * ON CONFLICT DO UPDATE with assignments that the driver computes. The insert's tail locks the
   * row that it meets, and leaves it as it is.
   *
   * @param key equal for two new rows that meet
   */
  record Conflicting(Insert insert, Computed update, List<Evaluator> key) implements Write {
    @Override
    public boolean ignoresErrors() {
      return false;
    }
  }
}
