package dev.cipolla.dialect;

import dev.cipolla.schema.Procedure;
import dev.cipolla.sql.Tokens;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.List;

/**
 * The triggers on a server. One that lives in the catalog has a stand-in there, which fails every
 * write that the driver has not {@linkplain #admit admitted}.
 */
public interface ServerTriggers {
  /**
   * A trigger as the server has it.
   *
   * @param definition its CREATE statement
   */
  record Stored(String name, Tokens definition, Procedure.Settings settings, boolean standIn) {}

  /**
   * The statement that creates a stand-in. Its error is that of a missing routine, which makes a
   * driver with an old catalog read the new one.
   *
   * @param header a CREATE TRIGGER up to its body
   */
  String standIn(String header);

  /** Those of a table that this user may see. Those of one time and event are in their order. */
  List<Stored> of(String table) throws SQLException;

  boolean anyOn(String table) throws SQLException;

  /** Keeps other sessions from a table while its triggers are exchanged. */
  ChangeSupport.Scope lock(String table) throws SQLException;

  /**
   * Lets this session's writes pass the stand-ins. It also stops the session's clock, since a
   * statement has one NOW() in all its triggers.
   */
  ChangeSupport.Scope admit() throws SQLException;

  /** Whether a query without tables has one answer for as long as the clock is stopped. */
  boolean isFixed(String query);

  /** What LAST_INSERT_ID() gives. */
  BigInteger lastInsertId() throws SQLException;
}
