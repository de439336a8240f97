package dev.cipolla.plan;

import dev.cipolla.catalog.TableName;
import dev.cipolla.schema.Table;
import dev.cipolla.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How to run a statement for parameters of certain types. Immutable, and shared between
 * connections.
 *
 * @param serverValues queries for values that only the server can compute, run first
 * @param parameters the statement's, and the slots after them
 * @param pinned the parameters that must have these values
 * @param secretParameters those that must stay off the server
 * @param plainPartsOf the protected tables with whose plain columns or keys a write works in the
 *     driver
 */
public record Plan(
    Action action,
    List<Fetch> serverValues,
    int parameters,
    Map<Integer, Value> pinned,
    Set<Integer> secretParameters,
    List<PlainTable> plainTables,
    List<TableName> plainPartsOf,
    Footprint footprint,
    Explanation explanation,
    @Nullable Returning returning) {
  /** The columns of its result; none for a write without RETURNING. */
  public List<ResultColumn> columns() {
    return action instanceof Select select
        ? select.columns()
        : returning == null ? List.of() : returning.rows().columns();
  }

  /** A table outside the catalog, as it was when the plan was made. */
  public record PlainTable(@Nullable String database, Table table) {}

  public sealed interface Action permits Select, Write {}

  /**
   * {@code untyped} maps the outputs whose type the server alone knows to their positions in the
   * fetch.
   *
   * @param growthSlot -1, or where to put the factor by which each {@link Step.Cut} lets more rows
   *     through. While that slot is empty, none cuts.
   */
  public record Select(
      RowSource rows,
      @Nullable RowLocks locks,
      List<ResultColumn> columns,
      Map<Integer, Integer> untyped,
      int growthSlot)
      implements Action {}

  /**
   * One read of the server's, as far as it says how many rows come.
   *
   * @param limited whether the server stops after a number of rows
   * @param oneRow whether the server aggregates all rows into one
   */
  public record Read(List<String> tables, List<Test> tests, boolean limited, boolean oneRow) {}

  /**
   * A condition on the server.
   *
   * @param column as {@code table.column}, or other text if it is on none
   * @param values how many values it picks; 0 if it is no equality
   */
  public record Test(String column, int values) {}

  /** {@code wholeTables} are the tables that must be fetched whole. */
  public record Explanation(
      List<String> server,
      List<String> driver,
      List<String> hints,
      List<String> wholeTables,
      List<Read> reads,
      boolean sumsOnServer) {}
}
