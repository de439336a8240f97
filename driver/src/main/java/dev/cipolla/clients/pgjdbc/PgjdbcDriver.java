package dev.cipolla.clients.pgjdbc;

import dev.cipolla.jdbc.DriverOptions;
import dev.cipolla.jdbc.Getters;
import dev.cipolla.jdbc.Habit;
import dev.cipolla.jdbc.Parameters;
import dev.cipolla.jdbc.WrappedDriver;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Properties;
import java.util.TimeZone;

/** pgjdbc, the JDBC driver of PostgreSQL. Only its connections load the classes that name it. */
public final class PgjdbcDriver implements WrappedDriver {
  @Override
  public String namePrefix() {
    return "PostgreSQL";
  }

  @Override
  public DriverOptions options(Connection raw) {
    Properties values = new Properties();
    values.setProperty("useOldAliasMetadataBehavior", "true");
    values.setProperty("useColumnNamesInFindColumn", "false");
    values.setProperty("continueBatchOnError", "false");
    values.setProperty("useServerPrepStmts", "true");
    return new DriverOptions(
        this,
        EnumSet.of(
            Habit.ATOMIC_BATCHES,
            Habit.JUDGES_BY_RESULTS,
            Habit.KEYS_BY_RETURNING,
            Habit.NAMES_SERIAL_TYPES,
            Habit.DECIMAL_RADIX,
            Habit.FOLLOWS_SCHEMA),
        values,
        TimeZone.getDefault(),
        null);
  }

  @Override
  public Getters getters(DriverOptions options, boolean binary) {
    throw new IllegalStateException("pgjdbc's getters need their connection");
  }

  @Override
  public Getters getters(Connection raw, DriverOptions options, boolean binary)
      throws SQLException {
    return PgjdbcGetters.of(raw, options);
  }

  @Override
  public Optional<Parameters> parameters(Connection raw) throws SQLException {
    return Optional.of(PgjdbcParameters.of(raw));
  }

  @Override
  public SQLException translate(SQLException error) {
    return PgjdbcErrors.translate(error);
  }

  @Override
  public <T> T guard(Class<T> type, T unwrapped, SqlCheck check) {
    return CopyGuard.around(type, unwrapped, check);
  }
}
