package dev.cipolla.exec;

import java.math.BigInteger;
import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A write for the server with its values bound. */
public record Command(String sql, List<@Nullable Object> values, boolean generatesKeys) {
  Result.Count run(Server server, Control control) throws SQLException {
    try (Server.Lease lease = server.lease(sql, values, generatesKeys, control)) {
      long count = control.waitFor(lease.bind(values)::executeLargeUpdate);
      List<BigInteger> keys = generatesKeys ? lease.generatedKeys() : List.of();
      lease.forwardWarnings();
      return new Result.Count(count, keys);
    }
  }

  /** Runs commands with the same SQL as one batch. The first has all generated keys. */
  public static List<Result.Count> runBatch(List<Command> commands, Server server, Control control)
      throws SQLException {
    Command first = commands.get(0);
    try (Server.Lease lease = server.lease(first.sql, first.values, first.generatesKeys, control)) {
      PreparedStatement statement = lease.bind(first.values);
      try {
        for (Command command : commands) {
          lease.bind(command.values).addBatch();
        }
        List<Result.Count> counts = new ArrayList<>();
        for (long count : control.waitFor(statement::executeLargeBatch)) {
          counts.add(
              new Result.Count(
                  count,
                  counts.isEmpty() && first.generatesKeys ? lease.generatedKeys() : List.of()));
        }
        control.generated(counts.get(0).generatedKeys());
        lease.forwardWarnings();
        return counts;
      } catch (SQLException e) {
        // A statement with part of a batch in it is not used again.
        lease.configure();
        if (first.generatesKeys && e instanceof BatchUpdateException) {
          keepKeys(lease, control, e);
        }
        throw e;
      }
    }
  }

  @Override
  public String toString() {
    return "Command[" + sql + "]";
  }

  /** The most bytes that a statement takes on the wire, where bytes may go as hexadecimal text. */
  static long size(String sql, List<@Nullable Object> values) {
    long size = sql.length();
    for (Object value : values) {
      size +=
          value instanceof byte[] cell
              ? 2L * cell.length + 12
              : value instanceof String text ? 3L * text.length() + 4 : 32;
    }
    return size;
  }

  public long size() {
    return size(sql, values);
  }

  private static void keepKeys(Server.Lease lease, Control control, SQLException failure) {
    try {
      control.generated(lease.generatedKeys());
    } catch (SQLException also) {
      failure.addSuppressed(also);
    }
  }
}
