package dev.cipolla.plan;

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
  record Feed(RowSource source, List<Integer> slots) {}

  /** A CHECK, whose outcome is in the slot. */
  record Check(String name, int slot) {}

  /** SQL to be bound for each row of the feed that passes the checks. */
  record Fed(Feed feed, List<Check> checks, ServerSql sql) {}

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
      List<Fed> rows,
      ServerSql tail,
      boolean ignoresErrors,
      boolean generatesKeys,
      boolean fromQuery,
      @Nullable Upsert upsert,
      @Nullable Twin twin)
      implements Write {}

  /**
   * The driver's half of ON DUPLICATE KEY UPDATE. The insert locks a row that is in its way, and
   * leaves its key and a nonce in server variables.
   *
   * @param variables the query for the nonce and the key
   * @param slots where they go; the first holds the nonce that the insert sends
   */
  record Upsert(String variables, List<SqlType> types, List<Integer> slots, Computed update) {}

  /**
   * Finds the row that a write may leave as it is, which the server can tell only if it gets that
   * row's own cells.
   *
   * @param row gives pairs of a value and its randomised cell
   * @param valueSlots where the new values are, one for each pair
   * @param cellSlots where a cell to use again goes
   */
  record Twin(RowSource row, List<Integer> valueSlots, List<Integer> cellSlots) {}

  /**
   * One UPDATE or DELETE. If a value is bad, only {@code fallback} can tell whether any row would
   * get it.
   */
  record Direct(Fed statement, @Nullable Computed fallback, boolean ignoresErrors)
      implements Write {}

  /** Locks and reads the rows, then changes each by its key. */
  record Computed(Feed feed, List<Target> targets, boolean ignoresErrors) implements Write {}

  /**
   * One table of a computed write. {@code head}, the settings that apply and {@code where} make a
   * row's statement.
   */
  record Target(
      String head,
      List<Setting> settings,
      ServerSql where,
      List<Integer> keySlots,
      List<Check> checks) {}

  /** Assignments for one column; the slots are -1 if the driver does not follow its value. */
  record Setting(ServerSql sql, When when, int oldSlot, int newSlot) {}

  enum When {
    ALWAYS,
    VALUE_CHANGED,
    ROW_CHANGED
  }
}
