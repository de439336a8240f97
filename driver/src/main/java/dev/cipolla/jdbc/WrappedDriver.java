package dev.cipolla.jdbc;

import dev.cipolla.exec.Client;
import dev.cipolla.sql.Services;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * What a wrapped JDBC driver does its own way. Each is a service, shared by all threads, and holds
 * no state.
 */
public interface WrappedDriver {
  /** One for each folder under {@code clients}. */
  List<WrappedDriver> INSTALLED = Services.load(WrappedDriver.class);

  static WrappedDriver of(Connection raw) throws SQLException {
    String name = raw.getMetaData().getDriverName();
    return INSTALLED.stream()
        .filter(driver -> name.startsWith(driver.namePrefix()))
        .findFirst()
        .or(() -> INSTALLED.stream().filter(WrappedDriver::standsInForUnknown).findFirst())
        .orElseThrow();
  }

  /** How the name in the driver's metadata begins. */
  String namePrefix();

  /** Whether its conversions are also used for a driver that no folder knows. */
  default boolean standsInForUnknown() {
    return false;
  }

  DriverOptions options(Connection raw) throws SQLException;

  /** {@code binary} is true for the results of statements that the server has prepared. */
  Getters getters(DriverOptions options, boolean binary);

  default Client client(Connection raw) throws SQLException {
    return Client.STANDARD;
  }

  /** An error in the class that this driver gives it. */
  default SQLException translate(SQLException error) {
    return error;
  }

  /** A URL of this driver's with the options that send a batch at once; any other as it is. */
  default String withFastBatches(String url) {
    return url;
  }

  /**
   * As {@link #getters(DriverOptions, boolean)}, for a driver whose conversions depend on the
   * session.
   */
  default Getters getters(Connection raw, DriverOptions options, boolean binary)
      throws SQLException {
    return getters(options, binary);
  }

  /** Nothing for a driver whose parameters its habits describe. */
  default Optional<Parameters> parameters(Connection raw) throws SQLException {
    return Optional.empty();
  }

  /** Refuses SQL that must not go round the engine. */
  interface SqlCheck {
    void requirePlain(String sql) throws SQLException;
  }

  /**
   * What an application gets when it unwraps the connection, which may run SQL in ways of its own.
   */
  default <T> T guard(Class<T> type, T unwrapped, SqlCheck check) {
    return unwrapped;
  }
}
