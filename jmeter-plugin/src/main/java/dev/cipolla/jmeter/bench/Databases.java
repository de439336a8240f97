package dev.cipolla.jmeter.bench;

import java.sql.SQLException;
import java.util.Optional;
import java.util.OptionalLong;

/** A server on which a run creates its own databases. Closing removes them, and only them. */
public interface Databases extends AutoCloseable {
  /** Creates an empty database, and returns its ordinary JDBC URL with the login. */
  String create(String name) throws SQLException;

  /** Brings the optimiser's statistics up to date, and returns the bytes of tables and indexes. */
  long analyse(String url) throws SQLException;

  /** The server's process, if it was started here. */
  OptionalLong pid();

  /** What a reader should know if the server cannot keep this many bytes in memory. */
  Optional<String> memoryWarning(long bytes) throws SQLException;

  @Override
  void close();
}
