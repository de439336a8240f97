package dev.cipolla.exec;

import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.dialect.ServerTriggers;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Context;
import dev.cipolla.plan.Footprint;
import dev.cipolla.plan.StoredLogic;
import dev.cipolla.plan.Write;
import dev.cipolla.schema.Table;
import dev.cipolla.value.Value;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The statements of one connection that are waiting for a trigger or function, the outermost first.
 * It holds the statements of those routines to the rules that the server has for them, and makes
 * the whole one atomic write.
 */
public final class Nesting {
  /** A statement that runs routines. */
  private static final class Level {
    final Footprint footprint;
    @Nullable HeldWrites held;

    /** Gives the session the statement's settings back, if it still has those of a routine. */
    @Nullable Work restore;

    /** Whether one of its routines is at work, and not the statement itself. */
    boolean inRoutine;

    /** Whether it only computes an expression of a routine, and so is no SQL statement. */
    boolean isExpression;

    /** Whether its routines may read the table that it writes, where they usually may not. */
    boolean showsTarget;

    Level(Footprint footprint) {
      this.footprint = footprint;
    }
  }

  private static final Pattern BARE =
      Pattern.compile("(?:`[^`]*+`(?: = \\?)?|[?0, ]|DEFAULT|AND)*+");

  private final Runner runner;
  private final Host host;
  private final Deque<Level> levels = new ArrayDeque<>();
  private final Set<String> functions = new HashSet<>();

  /** What the outermost statement has checked with the server already. */
  private final Set<Object> checked = Collections.newSetFromMap(new IdentityHashMap<>());

  private final Map<String, Optional<Object>> fixedValues = new HashMap<>();
  private boolean admitted;
  private boolean expectsExpression;
  private long rowsWritten;
  private @Nullable SQLException partlyDone;
  private long rowsCounted;

  public Nesting(Runner runner, Host host) {
    this.runner = runner;
    this.host = host;
  }

  /** How many rows the statements of triggers and functions have counted on this connection. */
  public long rowsCounted() {
    return rowsCounted;
  }

  public void count(long rows) {
    rowsCounted += rows;
  }

  /** Whether what runs now does so for a trigger or function. */
  public boolean isActive() {
    return !levels.isEmpty();
  }

  /**
   * False for what the outermost statement has asked about before, so that it checks each thing
   * once.
   */
  public boolean isFirstUse(Object definition) {
    return levels.isEmpty() || checked.add(definition);
  }

  /** The same for what the outermost statement itself uses, and false for all else. */
  public boolean isFirstDirectUse(Object definition) {
    return levels.size() == 1 && checked.add(definition);
  }

  /** Runs the query that stands for an expression of a routine. */
  public <T> T asExpression(Context.Loader<T> query) throws SQLException {
    expectsExpression = true;
    try {
      return query.load();
    } finally {
      expectsExpression = false;
    }
  }

  /** Whether the function that runs now was called by an expression of a routine. */
  public boolean isInExpression() {
    return levels.getLast().isExpression;
  }

  void showTarget(boolean shown) {
    levels.getLast().showsTarget = shown;
  }

  private boolean has(QueryTrait trait) {
    return runner.dialect().queries().has(trait);
  }

  private boolean hasStandIns() {
    return runner.dialect().schemas().routines(runner.raw()).isPresent();
  }

  ServerTriggers triggers() {
    return runner.dialect().schemas().routines(runner.raw()).orElseThrow().triggers();
  }

  /**
   * Sends the writes that have been held back. Call before the server could notice that they were.
   */
  public void flush() throws SQLException {
    Level level = levels.peekLast();
    if (level != null && level.held != null) {
      asRoutine(level, level.held::send);
    }
  }

  private static void asRoutine(Level level, Work work) throws SQLException {
    boolean before = level.inRoutine;
    level.inRoutine = true;
    try {
      work.run();
    } finally {
      level.inRoutine = before;
    }
  }

  /** Takes the way back from a routine's settings, as switching for each row would be slow. */
  public void restoreLater(Work restore) {
    Level level = levels.getLast();
    level.restore = level.restore == null ? restore : level.restore;
  }

  /**
   * Call before SQL goes to the server. Only bare names and values mean the same under any
   * settings.
   */
  void beforeSending(String sql) throws SQLException {
    Level level = levels.peekLast();
    if (level != null
        && level.restore != null
        && !level.inRoutine
        && !BARE.matcher(sql).matches()) {
      restore(level);
    }
  }

  private static void restore(Level level) throws SQLException {
    Work restore = level.restore;
    level.restore = null;
    if (restore != null) {
      restore.run();
    }
  }

  /** Lets the innermost statement and its triggers hold writes back, until it ends. */
  void hold(HeldWrites held) {
    levels.getLast().held = held;
  }

  /** Checks a routine's statement. True if it has been held back, and so must not run now. */
  boolean holdsBack(Executor.Bound statement) throws SQLException {
    Footprint footprint = statement.plan().footprint();
    for (Level level : levels) {
      if (has(QueryTrait.HIDES_CHANGING_TABLES)) {
        requireNoChangingTable(footprint, level);
      } else {
        requireUnused(footprint, level);
      }
    }
    HeldWrites held = levels.getLast().held;
    if (held != null && held.add(statement)) {
      return true;
    } else if (!footprint.tables().isEmpty()
        || footprint.callsServer()
        || footprint.routines().compareTo(Footprint.Routines.COMPUTE) > 0) {
      flush();
    }
    if (statement.plan().action() instanceof Write) {
      host.transactions().begin();
    }
    return false;
  }

  private static void requireUnused(Footprint inner, Level outer) throws SQLException {
    for (Table table : inner.written()) {
      if (outer.footprint.tables().contains(table.name())) {
        throw Fault.TABLE_IN_USE.error(
            "Can't update table '"
                + table.name()
                + "' in stored function/trigger because it is already used by statement which invoked this stored function/trigger.");
      }
    }
  }

  private static void requireNoChangingTable(Footprint inner, Level outer) throws SQLException {
    if (!inner.written().isEmpty() && outer.footprint.written().isEmpty() && !outer.isExpression) {
      throw Errors.refusal(
          "a query whose function writes, as the database would", "Call the function in a block.");
    }
    for (Table table : outer.footprint.written()) {
      boolean written = inner.written().stream().anyMatch(own -> own.name().equals(table.name()));
      if (written && outer.showsTarget) {
        throw Errors.refusal(
            "a trigger or function that writes to "
                + table.name()
                + " while the driver inserts into it",
            "Write in a statement of its own.");
      } else if (inner.tables().contains(table.name()) && !outer.showsTarget) {
        throw Fault.TABLE_IN_USE.error(
            "table " + table.name() + " is mutating, trigger/function may not see it");
      }
    }
  }

  /**
   * Runs a routine's write. If that fails, the server would keep the rows written by then, as such
   * a statement has no savepoint of its own. The driver cannot tell which those are, and notes it.
   */
  Result write(Write write, Context.Loader<Result> statement) throws SQLException {
    long before = rowsWritten;
    try {
      Result result = statement.load();
      wroteRow();
      return result;
    } catch (SQLException e) {
      boolean counted = write instanceof Write.InsertByRow || write instanceof Write.ChangeByRow;
      if (rowsWritten != before
          || !(counted || (write instanceof Write.Insert insert && Inserter.isOneRow(insert)))) {
        partlyDone = e;
      }
      throw e;
    }
  }

  void wroteRow() {
    rowsWritten++;
  }

  /**
   * Whether the server might have kept some work of the statement that has just failed with this.
   */
  public boolean mayBePartlyDone(SQLException error) {
    return error.equals(partlyDone);
  }

  /** Runs a statement that may run routines. */
  <T> T run(Footprint footprint, Context.Loader<T> statement) throws SQLException {
    Level level = new Level(footprint);
    level.isExpression = expectsExpression;
    expectsExpression = false;
    // What is held back stays so while a function only computes.
    level.held =
        footprint.routines() == Footprint.Routines.COMPUTE
                && isActive()
                && footprint.tables().isEmpty()
            ? levels.getLast().held
            : null;
    levels.addLast(level);
    try {
      Transactions transactions = host.transactions();
      return switch (footprint.routines()) {
        case NONE, COMPUTE -> statement.load();
        // In a transaction, the statement and its functions read one snapshot.
        case READ ->
            transactions.isInWrite() ? statement.load() : transactions.atomically(statement);
        case WRITE -> transactions.atomically(() -> admitted(statement));
      };
    } finally {
      levels.removeLast();
      if (levels.isEmpty()) {
        checked.clear();
        fixedValues.clear();
        partlyDone = null;
      }
      restore(level);
    }
  }

  /**
   * Does work that may hold writes back, and then sends them. It does so after a failure too: the
   * server would have used up their keys, even though they are undone.
   */
  void flushAfter(Work work) throws SQLException {
    try {
      work.run();
    } catch (SQLException e) {
      try {
        if (!RowInserter.endsTransaction(e)) {
          flush();
        }
      } catch (SQLException also) {
        e.addSuppressed(also);
      }
      throw e;
    }
    flush();
  }

  /** Does work whose writes pass the stand-ins of triggers. */
  <T> T admitted(Context.Loader<T> work) throws SQLException {
    if (admitted || !hasStandIns()) {
      return work.load();
    }
    try (ChangeSupport.Scope unused = triggers().admit()) {
      admitted = true;
      return work.load();
    } finally {
      admitted = false;
    }
  }

  /** Runs a trigger or function. This is the executor's only way to one. */
  void call(StoredLogic.Callee routine, List<Value> values, Control control) throws SQLException {
    asRoutine(
        levels.getLast(),
        () -> control.aside(() -> ((Compiled) routine).run(runner, values, control.nested())));
  }

  /** Does the work of a stored function, which must not be running already. */
  public void inFunction(String name, boolean writes, Work work) throws SQLException {
    if (!functions.add(name)) {
      throw hasStandIns()
          ? Fault.RECURSIVE_FUNCTION.error(
              "Recursive stored functions and triggers are not allowed.")
          : Errors.refusal("the function " + name + ", which calls itself", "Write it as a loop.");
    }
    try {
      if (writes) {
        keepingInsertId(work);
      } else {
        work.run();
      }
    } finally {
      functions.remove(name);
    }
  }

  /** Does work after which LAST_INSERT_ID() is as it was before. */
  void keepingInsertId(Work work) throws SQLException {
    if (!has(QueryTrait.REMEMBERS_INSERT_ID)) {
      work.run();
      return;
    }
    BigInteger before = triggers().lastInsertId();
    try (ChangeSupport.Scope unused =
        () -> runner.dialect().restoreLastInsertId(runner.raw(), before)) {
      work.run();
    }
  }

  /**
   * The answer to a query such as for the time, which is asked once for the outermost statement.
   */
  @Nullable Object serverValue(String query, Context.Loader<Optional<Object>> ask)
      throws SQLException {
    Optional<Object> known = isActive() ? fixedValues.get(query) : null;
    if (known == null) {
      known = ask.load();
      if (isActive() && hasStandIns() && triggers().isFixed(query)) {
        fixedValues.put(query, known);
      }
    }
    return known.orElse(null);
  }
}
