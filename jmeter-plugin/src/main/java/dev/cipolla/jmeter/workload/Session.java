package dev.cipolla.jmeter.workload;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One connection with its prepared statements, for one thread. */
public final class Session implements AutoCloseable {
  private static final int MOST_STATEMENTS = 256;

  /** Serialisation failure, PostgreSQL's deadlock, and H2's concurrent update. */
  private static final Set<String> RETRY_STATES = Set.of("40001", "40P01", "90131");

  /** Oracle gives its deadlock and serialisation failure no state of their own. */
  private static final Pattern RETRY_MESSAGES = Pattern.compile("ORA-(00060|08177)");

  private final Connection connection;
  private final Map<Shape, PreparedStatement> statements = new HashMap<>();
  private volatile @Nullable Statement running;
  private boolean autoCommit = true;
  private int isolation = Script.DEFAULT_ISOLATION;
  private int ownIsolation;

  /** Is shown what the statements of a request give. */
  public interface Cells {
    Cells NONE = (column, value) -> {};

    void accept(int column, @Nullable Object value) throws SQLException;

    /** The columns of the cells that follow. */
    default void columns(List<String> labels) {}

    /** The statement has ended, having read or changed this many rows. */
    default void finished(NamedSql sql, long rows) {}

    /** What was shown is void, because the transaction starts again. */
    default void restart() {}
  }

  /**
   * How a request went.
   *
   * @param rows read or changed
   */
  public record Outcome(long rows, int retries, boolean rolledBack) {}

  /** How a statement is prepared. */
  enum Form {
    PLAIN,
    WITH_KEYS,
    CALLABLE
  }

  private record Shape(String sql, Form form) {}

  public Session(Connection connection) {
    this.connection = connection;
  }

  /** Runs a statement and reads every cell. Returns the number of rows read or changed. */
  public long execute(NamedSql sql, Draw draw) throws SQLException {
    return execute(sql, draw, Cells.NONE);
  }

  long execute(NamedSql sql, Draw draw, Cells cells) throws SQLException {
    return run(Script.of(sql), draw, cells).rows();
  }

  /** Runs a request to its commit or rollback, and again if it is a deadlock's victim. */
  public Outcome run(Script script, Draw draw, Cells cells) throws SQLException {
    Script.Conduct conduct = script.conduct();
    adopt(!conduct.transaction(), conduct.isolation());
    for (int retries = 0; ; retries++) {
      try {
        StepRunner steps = new StepRunner(this, draw, cells);
        boolean commit =
            steps.run(script.steps())
                && (conduct.rollback() == 0 || draw.luck("end") >= conduct.rollback());
        if (!autoCommit && commit) {
          connection.commit();
        } else if (!autoCommit) {
          connection.rollback();
        }
        return new Outcome(steps.rows(), retries, !commit);
      } catch (SQLException | RuntimeException e) {
        abandon(e);
        if (retries >= conduct.retries()
            || !(e instanceof SQLException failure && asksForRetry(failure))) {
          throw e;
        }
        cells.restart();
      }
    }
  }

  /** Runs a script, if there is one, once for each draw and in one transaction. */
  public void executeAll(@Nullable Script script, Collection<Draw> draws) throws SQLException {
    if (script == null || draws.isEmpty()) {
      return;
    }
    adopt(false, Script.DEFAULT_ISOLATION);
    try {
      for (Draw draw : draws) {
        new StepRunner(this, draw, Cells.NONE).run(script.steps());
      }
      connection.commit();
    } catch (SQLException | RuntimeException e) {
      abandon(e);
      throw e;
    }
    adopt(true, Script.DEFAULT_ISOLATION);
  }

  /** Cancels the statement in progress, from any thread. */
  public void cancel() throws SQLException {
    Statement statement = running;
    if (statement != null) {
      statement.cancel();
    }
  }

  /** The connection, under auto-commit. */
  public Connection connection() throws SQLException {
    adopt(true, Script.DEFAULT_ISOLATION);
    return connection;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  /** The statement that is to run next. Those in {@code busy} hold a batch, and must stay open. */
  PreparedStatement prepared(String sql, Form form, Collection<PreparedStatement> busy)
      throws SQLException {
    Shape shape = new Shape(sql, form);
    PreparedStatement statement = statements.get(shape);
    if (statement == null) {
      if (statements.size() >= MOST_STATEMENTS && busy.isEmpty()) {
        closeStatements();
      }
      statement =
          switch (form) {
            case PLAIN -> connection.prepareStatement(sql);
            case WITH_KEYS -> connection.prepareStatement(sql, Statement.RETURN_GENERATED_KEYS);
            case CALLABLE -> connection.prepareCall(sql);
          };
      statements.put(shape, statement);
    }
    running = statement;
    return statement;
  }

  /** Changes only what differs, since each change is a round trip. */
  private void adopt(boolean wantedAutoCommit, int wantedIsolation) throws SQLException {
    if (isolation != wantedIsolation) {
      if (isolation == Script.DEFAULT_ISOLATION) {
        ownIsolation = connection.getTransactionIsolation();
      }
      connection.setTransactionIsolation(
          wantedIsolation == Script.DEFAULT_ISOLATION ? ownIsolation : wantedIsolation);
      isolation = wantedIsolation;
    }
    if (autoCommit != wantedAutoCommit) {
      connection.setAutoCommit(wantedAutoCommit);
      autoCommit = wantedAutoCommit;
    }
  }

  private void abandon(Exception cause) {
    try {
      if (!autoCommit) {
        connection.rollback();
      }
    } catch (SQLException e) {
      cause.addSuppressed(e);
    }
  }

  private static boolean asksForRetry(SQLException failure) {
    return RETRY_STATES.contains(String.valueOf(failure.getSQLState()))
        || RETRY_MESSAGES.matcher(String.valueOf(failure.getMessage())).find();
  }

  private void closeStatements() throws SQLException {
    for (PreparedStatement old : statements.values()) {
      old.close();
    }
    statements.clear();
  }
}
