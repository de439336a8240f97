package dev.cipolla.plan;

import dev.cipolla.schema.Table;
import java.util.Map;

/**
 * A system view, corrected to show the application's definitions. The server computes with it as
 * with a table, but never gets the cells that hold protected text.
 *
 * @param sql a derived table, in which those cells are NULL
 * @param rowNumber its column that numbers the rows with such cells
 * @param withheld those cells, by column and row number
 */
public record CorrectedView(
    Table table, String sql, String rowNumber, Map<String, Map<Long, String>> withheld) {
  @Override
  public String toString() {
    return "CorrectedView[" + table.name() + "]";
  }
}
