package dev.cipolla.exec;

import java.sql.SQLException;

/** Work on the connection that gives nothing back. */
@FunctionalInterface
public interface Work {
  void run() throws SQLException;
}
