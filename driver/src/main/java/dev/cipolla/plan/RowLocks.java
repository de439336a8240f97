package dev.cipolla.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Marks a locking read from which the driver drops rows. Sent as it is, it would lock all that the
 * server cannot rule out.
 *
 * @param byKey null if the rows cannot be locked by key, or not at this isolation level
 * @param afterwards for a read that groups its rows: the read without locks, which gives the answer
 *     once {@code byKey} has locked the rows
 */
public record RowLocks(@Nullable ByKey byKey, @Nullable RowSource afterwards) {
  /**
   * Finds candidates without locks, and then locks and checks them in their order.
   *
   * @param candidates gives keys, and then the values that the rows are sorted by
   * @param rows locks and checks the rows whose keys are in the slots. It gives the read's own
   *     columns, and then those of {@code candidates}.
   * @param slots for each column of the keys, one slot for each candidate of a round
   * @param candidateWidth the number of columns of {@code candidates}
   * @param repeats whether an outer join may give a key more than once
   * @param skipsLocked whether it is SKIP LOCKED
   * @param needsNewSnapshot whether the candidates come from the transaction's snapshot, and so are
   *     the newest rows only if it has none yet
   */
  public record ByKey(
      RowSource candidates,
      RowSource rows,
      List<List<Integer>> slots,
      int candidateWidth,
      Step.Slice slice,
      boolean repeats,
      boolean skipsLocked,
      boolean needsNewSnapshot) {}
}
