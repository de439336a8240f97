package dev.cipolla.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;

/** Describes the database as the application defined it. */
final class LogicalMetaData extends ForwardingDatabaseMetaData {
  private final CipollaConnection connection;

  LogicalMetaData(CipollaConnection connection, DatabaseMetaData raw) {
    super(raw);
    this.connection = connection;
  }

  @Override
  ResultSet guard(ResultSet rows) {
    return new PlainResultSet(rows, null);
  }

  @Override
  public Connection getConnection() {
    return connection;
  }
}
