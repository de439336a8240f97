package dev.cipolla.plan;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.schema.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a write that goes row by row, so that triggers can see and change each one. A first
 * feed puts the old and the new row into slots. The BEFORE triggers run on those, and only then are
 * the checks made and the cells computed, by a second feed that reads nothing but the slots.
 */
public final class RowPlan {
  private RowPlan() {}

  /**
   * A row as its triggers see it. Each list has a slot for each column, or -1 where none is needed.
   *
   * @param generated computes the generated columns among the {@code fresh} ones
   */
  public record Image(
      Table table,
      StoredLogic.Triggers triggers,
      List<Integer> old,
      List<Integer> fresh,
      Write.@Nullable Feed generated) {}

  /**
   * The UPDATE or DELETE of one row.
   *
   * @param keySlots where the first feed puts the row's key; none if the match may fit further,
   *     equal rows
   * @param settled the second feed
   * @param compared the columns that tell whether the row changes, by position
   * @param changedByNull those of them for which the server takes NULL over NULL as a change
   * @param keepsKeys whether it leaves every unique and every foreign key as it is
   */
  public record Change(
      Image row,
      List<Integer> keySlots,
      Write.Feed settled,
      Write.Target target,
      List<Integer> compared,
      List<Integer> changedByNull,
      List<Stamp> stamps,
      boolean keepsKeys) {}

  /**
   * Writes a new row's bound cells again, once its generated key is in {@code keySlot}.
   *
   * @param passesTriggers whether the table has UPDATE triggers in the catalog, which it must not
   *     fire
   */
  public record Rebinding(int keySlot, ServerSql sql, boolean passesTriggers) {}

  /** A column with ON UPDATE CURRENT_TIMESTAMP, by position, and the slot that has the time. */
  public record Stamp(int column, int nowSlot) {}

  /**
   * Rows of an INSERT.
   *
   * @param feed the first feed
   * @param required the NOT NULL columns in the image, which may be NULL until the triggers have
   *     run
   * @param showsNullKey whether the triggers see NULL in the AUTO_INCREMENT column, and not 0
   * @param sql the second feed, and the row's values
   */
  public record Incoming(
      Write.Feed feed, List<Required> required, boolean showsNullKey, Write.PerRowSql sql) {}

  /**
   * A NOT NULL column.
   *
   * @param missing whether the statement gives it no value, and it has no default
   * @param quiet whether it then takes the implicit value without complaint, as an ENUM does
   * @param implicit what it gets for NULL where that is no error
   */
  public record Required(
      String column, int slot, boolean missing, boolean quiet, Evaluator implicit) {}

  /**
   * How a new row finds the rows in its way.
   *
   * @param change what becomes of such a row; null if it stays, and the new one is left out
   * @param guard a clause with which the INSERT overflows if it meets a row after all. Unlike a
   *     duplicate key, that leaves an exclusive lock, so two such statements do not deadlock.
   */
  public record Conflicts(
      List<Lookup> keys, @Nullable Change change, boolean replaces, String guard) {}

  /**
   * Looks in one unique key.
   *
   * @param slots those of the new row's columns in the key. A NULL in one meets no row.
   * @param unlocked gives a row if there is one, without locking a gap
   * @param locked locks that row, and is the first feed of its change
   */
  public record Lookup(String key, List<Integer> slots, RowSource unlocked, Write.Feed locked) {}
}
