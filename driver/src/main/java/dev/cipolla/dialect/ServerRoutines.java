package dev.cipolla.dialect;

import dev.cipolla.schema.Definer;
import dev.cipolla.schema.Procedure;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The procedures on a server that keeps their settings, definers and grants. One that lives in the
 * catalog has a stand-in there.
 */
public interface ServerRoutines {

  /**
   * The statement that creates a stand-in. Its error is that of a missing procedure, which makes a
   * driver with an old catalog read the new one.
   *
   * @param header a CREATE PROCEDURE up to its body
   */
  String standIn(String header) throws SQLException;

  /** The same for the server's stored functions. */
  ServerRoutines functions();

  ServerTriggers triggers();

  /** A text that the server shows, with this body in place of a stand-in's. */
  String withBody(String shown, String body);

  /** Has the server check the right to call a procedure, which it does before all else. */
  void requireExecute(String name, int parameters) throws SQLException;

  /**
   * Throws the server's own error unless the procedure exists and may be called. Nothing is run.
   */
  void requireProcedure(@Nullable String database, String name) throws SQLException;

  Optional<Procedure.Settings> settingsOf(String name) throws SQLException;

  /** Whether the server has neither a built-in nor a stored function of this name. */
  boolean lacksFunction(String name) throws SQLException;

  /** Those of this database that the user may see. */
  List<String> names() throws SQLException;

  Procedure.Settings settingsOfSession() throws SQLException;

  /** How the settings of a session and those of a routine differ. */
  enum Difference {
    NONE,
    /** Only in how expressions and queries are evaluated. A row is stored alike under both. */
    IN_QUERIES,
    IN_WRITES
  }

  Difference compare(Procedure.Settings session, Procedure.Settings own);

  /**
   * A routine's settings as a session can take them. It must keep its character set and its
   * escapes, in which the driver sends the values of the routine's variables.
   */
  Procedure.Settings fitted(Procedure.Settings own, Procedure.Settings session);

  /** The statement that gives the session a procedure's settings. */
  String switchTo(Procedure.Settings settings);

  /** How often a procedure may be active besides its first call. */
  int recursionLimit() throws SQLException;

  /** A procedure's definition; nothing if there is none, or if this user may not read it. */
  Optional<Tokens> definition(@Nullable String database, String name) throws SQLException;

  void drop(String name) throws SQLException;

  /** The statements that give a procedure's grants back, which the server drops with it. */
  List<String> grantsOf(String name) throws SQLException;

  /** Whether an account has been granted rights on this view itself. */
  boolean hasGrants(String view) throws SQLException;

  /** True only if the server says that it has no such account. */
  boolean lacks(Definer definer) throws SQLException;
}
