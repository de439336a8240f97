package dev.cipolla.routine;

import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One statement of a procedure's body. */
public sealed interface Step {
  /** The statements and expressions that this step itself runs. */
  default List<Sql> parts() {
    if (this instanceof Assign assign) {
      return List.of(assign.value());
    } else if (this instanceof Run run) {
      return List.of(run.sql());
    } else if (this instanceof SelectInto select) {
      return List.of(select.query());
    } else if (this instanceof Call call) {
      return call.arguments();
    } else if (this instanceof Open open) {
      return List.of(open.cursor().query());
    } else if (this instanceof Choice choice) {
      return choice.branches().stream().map(Branch::condition).toList();
    } else if (this instanceof Loop loop) {
      return present(loop.before(), loop.until());
    } else if (this instanceof Diagnose diagnose) {
      return present(diagnose.condition(), null);
    }
    return this instanceof Signal signal ? present(signal.message(), signal.code()) : List.of();
  }

  /** The variables that this step itself sets. */
  default List<Target> targets() {
    return this instanceof Diagnose diagnose
        ? diagnose.items().stream().map(Item::target).toList()
        : List.of();
  }

  private static List<Sql> present(@Nullable Sql first, @Nullable Sql second) {
    return Stream.concat(Stream.ofNullable(first), Stream.ofNullable(second)).toList();
  }

  /** The place that LEAVE and ITERATE name, and that an EXIT handler ends. */
  final class Label {}

  record Block(Label label, List<Step> declarations, List<Handler> handlers, List<Step> body)
      implements Step {}

  /**
   * LOOP, WHILE or REPEAT.
   *
   * @param before must hold before each round
   * @param until ends the loop after a round
   */
  record Loop(Label label, @Nullable Sql before, List<Step> body, @Nullable Sql until)
      implements Step {}

  record Jump(Label label, boolean iterate) implements Step {}

  /** IF or CASE; {@code otherwise} is null for a CASE without ELSE, which fails. */
  record Choice(List<Branch> branches, @Nullable List<Step> otherwise) implements Step {}

  record Branch(Sql condition, List<Step> body) {}

  /** SET, or the start value in DECLARE. */
  record Assign(List<Target> targets, Sql value) implements Step {}

  /** A function's RETURN, which leaves the block around its body. */
  record Return(Assign result, Label body) implements Step {}

  /**
   * GET DIAGNOSTICS.
   *
   * @param condition the number of the condition; null for the items of the statement
   */
  record Diagnose(boolean stacked, @Nullable Sql condition, List<Item> items) implements Step {}

  record Item(Target target, String name) {}

  /** A write, or a query whose rows go to the caller. */
  record Run(Sql sql) implements Step {}

  record SelectInto(Sql query, List<Target> targets) implements Step {}

  record Call(List<String> name, List<Sql> arguments) implements Step {}

  /** COMMIT and its kin, which the server runs as they are. */
  record Transaction(String sql) implements Step {
    /** False for a statement about a savepoint. */
    boolean ends() {
      return !sql.matches("(?is)(SAVEPOINT|RELEASE|ROLLBACK(\\s+WORK)?\\s+TO)\\b.*");
    }
  }

  /**
   * A statement that runs as the application's would, such as DDL, PREPARE or the SET of a setting.
   *
   * @param carriers the user variables that stand in its text for the routine's own
   */
  record Verbatim(Kind kind, String sql, Map<String, Target.Local> carriers) implements Step {
    enum Kind {
      SETTING,
      TEMPORARY_TABLE,
      DEFINITION,
      DYNAMIC
    }
  }

  /** SIGNAL, or RESIGNAL, which may leave out the state. */
  record Signal(boolean again, @Nullable String state, @Nullable Sql message, @Nullable Sql code)
      implements Step {}

  record Open(DeclaredCursor cursor) implements Step {}

  record Fetch(DeclaredCursor cursor, List<Target> targets) implements Step {}

  /** CLOSE; {@code silent} where a declaration resets its cursor. */
  record Close(DeclaredCursor cursor, boolean silent) implements Step {}

  record DeclaredCursor(Label identity, Sql query) {}

  record Handler(boolean exits, List<Condition> conditions, Step body) {}

  /** An error code, or else an SQLState: a whole one, a class, or empty for SQLEXCEPTION. */
  record Condition(int code, String state) {
    /** How closely it names the error; 0 if it does not. */
    int match(SQLException error) {
      String actual = DiagnosticsArea.stateOf(error);

      if (code != 0) {
        return code == error.getErrorCode() ? 4 : 0;
      } else if (state.isEmpty()) {
        return error instanceof SQLWarning || actual.startsWith("02") ? 0 : 2;
      }
      return actual.equals(state) ? 3 : actual.startsWith(state) ? 1 : 0;
    }
  }

  /** A statement that runs itself. What it reads and writes is noted as other steps. */
  record Action(Work work) implements Step {}

  @FunctionalInterface
  interface Work {
    void run(Machine machine) throws SQLException;
  }
}
