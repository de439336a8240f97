package dev.cipolla.plan;

import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Table;
import java.util.List;
import java.util.Set;

/**
 * What a plan touches, which decides what the routines that it runs may do and what must wait for
 * them.
 *
 * @param tables the names of all that it reads or writes in this database
 * @param serverFunctions the server's stored functions that it was planned for
 * @param callsFunctions whether the driver runs functions while it reads rows
 * @param callsServer whether it has the server run a function that may read or write anything
 */
public record Footprint(
    Set<String> tables,
    List<Table> written,
    List<Procedure> serverFunctions,
    Routines routines,
    boolean callsFunctions,
    boolean callsServer) {
  public static final Footprint NONE =
      new Footprint(Set.of(), List.of(), List.of(), Routines.NONE, false, false);

  /** The most that the triggers and functions which the driver runs for it may do. */
  public enum Routines {
    NONE,
    COMPUTE,
    READ,
    WRITE
  }

  public boolean runsRoutines() {
    return routines != Routines.NONE;
  }
}
