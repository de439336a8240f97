package dev.cipolla.exec;

import dev.cipolla.plan.UserVariables;
import java.sql.SQLException;
import java.time.ZoneId;

/** What an execution needs from its connection. */
public interface Host {
  Server server();

  Transactions transactions();

  Nesting nesting();

  ZoneId zone() throws SQLException;

  /** Whether sql_mode makes writes strict. */
  boolean isStrict() throws SQLException;

  /** Whether update counts leave out the rows that did not change. */
  boolean countsChangedRows();

  /**
   * False while a table may be temporary or locked, and so may be named only once in a statement.
   */
  boolean readsTablesTwice();

  Limits limits();

  UserVariables variables();
}
