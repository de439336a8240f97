package dev.cipolla.clients.connectorj;

import java.sql.DataTruncation;
import java.sql.SQLDataException;
import java.sql.SQLException;

/** A value that does not fit its column, in the class that Connector/J gives that error. */
final class TruncatedData extends DataTruncation {
  private static final long serialVersionUID = 1L;

  private final String message;
  private final int code;

  private TruncatedData(SQLException error) {
    super(-1, false, false, -1, -1);
    this.message = String.valueOf(error.getMessage());
    this.code = error.getErrorCode();
    setStackTrace(error.getStackTrace());
  }

  static SQLException inPlaceOf(SQLException error) {
    return error instanceof SQLDataException && "22001".equals(error.getSQLState())
        ? new TruncatedData(error)
        : error;
  }

  @Override
  public String getMessage() {
    return message;
  }

  @Override
  public int getErrorCode() {
    return code;
  }
}
