package dev.cipolla.exec;

import dev.cipolla.plan.Write;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs {@link Write.ExistingCells}: a value that a row has already keeps its ciphertext. */
final class CellReuse {
  /** Each row is pairs of a value and its cell. */
  private final MetRows<@Nullable Object[]> rows = new MetRows<>();

  /** The same for stored rows, by their cells. Those are random, and so tell the rows apart. */
  private final Map<List<@Nullable Object>, @Nullable Object[]> byCells = new HashMap<>();

  /** Puts the cells for the new row into their slots. */
  void choose(Write.ExistingCells plan, Execution execution) throws SQLException {
    int width = 2 * plan.cells().size();
    var met = rows.find(plan.keys(), MetRows.unlocked(plan.keys(), width, execution), execution);
    @Nullable Object[] stored = met == null ? null : met.stored();
    @Nullable Object[] known = met == null ? null : met.unsent();
    @Nullable Object[] pairs =
        known != null
            ? known
            : stored != null
                ? latest(Arrays.copyOfRange(stored, stored.length - width, stored.length))
                : new Object[width];
    for (int i = 0; i < plan.cells().size(); i++) {
      Write.RandomisedCell cell = plan.cells().get(i);
      Object value = execution.parameter(cell.valueSlot());
      if (!Objects.deepEquals(pairs[2 * i], value)) {
        pairs[2 * i] = value;
        pairs[2 * i + 1] = cell.encoder().evaluate(Execution.NO_ROW, execution);
      }
      execution.set(cell.cellSlot(), pairs[2 * i + 1]);
    }
    if (met == null) {
      rows.rememberNew(plan.keys(), pairs, execution);
    } else {
      rows.remember(met.key(), plan.keys().identities().get(met.key()), pairs, execution);
    }
  }

  /** An earlier row of the statement may have met the same row in another key. */
  private @Nullable Object[] latest(@Nullable Object[] stored) {
    return Arrays.stream(stored).allMatch(Objects::isNull)
        ? stored
        : byCells.computeIfAbsent(Rows.identity(Arrays.asList(stored)), unused -> stored);
  }

  /** Call when a statement has been sent. */
  void sent() {
    rows.clear();
    byCells.clear();
  }
}
