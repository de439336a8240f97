package dev.cipolla.plan;

import dev.cipolla.schema.Column;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.Trigger;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The triggers and stored functions that a statement may run, as planning sees them. */
public interface StoredLogic {
  StoredLogic NONE = new StoredLogic() {};

  /** A routine that a plan holds for the executor to call. Connections share it. */
  interface Callee {}

  /**
   * The triggers of one table and event. Their callees take the old row's values and then the new
   * row's, and put what they assign into that list.
   *
   * @param columns those of OLD and NEW that they name
   * @param assigned those of NEW that they may set
   * @param variables the user variables that they may set
   * @param readsInsertId whether they may ask for LAST_INSERT_ID()
   * @param ignoresOutcomes whether they go on alike whatever their own writes do, short of failing
   */
  record Triggers(
      @Nullable Callee before,
      @Nullable Callee after,
      Set<Column> columns,
      Set<Column> assigned,
      Set<String> variables,
      boolean readsInsertId,
      boolean ignoresOutcomes) {
    public static final Triggers NONE =
        new Triggers(null, null, Set.of(), Set.of(), Set.of(), false, true);

    public boolean isEmpty() {
      return before == null && after == null;
    }
  }

  /**
   * What a routine may do, also through those that it calls.
   *
   * @param words all its names, in lower case
   * @param assigned the user variables that it may set
   * @param varies whether equal arguments and tables may give different results
   */
  record Effects(
      Set<String> words, Set<String> assigned, boolean reads, boolean writes, boolean varies) {
    @Override
    public String toString() {
      return "Effects";
    }
  }

  /**
   * Where the arguments of a function go, by their positions.
   *
   * @param meetProtected those that it stores in protected columns or compares with them
   * @param reachResult those that its result may be computed from
   */
  record Flow(boolean resultIsProtected, Set<Integer> meetProtected, Set<Integer> reachResult) {}

  /** A function in the catalog, or one on the server that the driver could run in its place. */
  interface StoredFunction {
    Procedure definition();

    boolean isOnServer();

    SqlType type();

    int parameters();

    Effects effects();

    Flow flow(Set<Integer> protectedArguments) throws SQLException;

    /** The callee takes the arguments and one more value, which it replaces with the result. */
    Callee compile(Set<Integer> secretArguments, boolean resultIsSecret) throws SQLException;
  }

  /** {@code assigned} are the columns that an UPDATE sets; null if they are not known. */
  default Triggers triggers(Table table, Trigger.Event event, @Nullable Set<String> assigned)
      throws SQLException {
    return Triggers.NONE;
  }

  /**
   * Whether the server has a function of this name, even one that {@link #function} cannot give.
   */
  default boolean isOnServer(String function) throws SQLException {
    return false;
  }

  /** A function of this database. */
  default Optional<StoredFunction> function(String name) throws SQLException {
    return Optional.empty();
  }
}
