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
    Explanation explanation) {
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

  /** {@code wholeTables} are the tables that must be fetched whole. */
  public record Explanation(
      List<String> server,
      List<String> driver,
      List<String> hints,
      List<String> wholeTables,
      boolean sumsOnServer) {}
}
