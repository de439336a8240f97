package dev.cipolla.routine;

import dev.cipolla.error.Errors;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.schema.Procedure;
import dev.cipolla.sql.Language;
import dev.cipolla.sql.Services;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A service for the language in which a database's procedures are written. It holds no state of a
 * connection.
 */
public interface RoutineLanguage {
  List<RoutineLanguage> INSTALLED = Services.load(RoutineLanguage.class);

  /** Reads procedures for one connection. */
  @FunctionalInterface
  interface Reader {
    Routine read(Procedure procedure) throws SQLException;
  }

  /** Statements outside a procedure that run as a block, whose placeholders are its variables. */
  interface Blocks {
    boolean takes(Shape shape);

    /** Whether a block builds SQL as it runs, in which the driver cannot see protected tables. */
    boolean isDynamic(Shape shape);

    /** Puts the values that the statement assigns to placeholders into {@code parameters}. */
    List<Result> run(Runner runner, Shape shape, List<Value> parameters, Control control)
        throws SQLException;

    /** What each placeholder is: an input, something assigned to, or a procedure's parameter. */
    List<Signature.Parameter> placeholders(Runner runner, Shape shape) throws SQLException;
  }

  /** Refuses a database whose procedures the driver cannot run. */
  static RoutineLanguage of(Syntax syntax) throws SQLException {
    return find(syntax)
        .orElseThrow(
            () ->
                Errors.refusal(
                    "a stored procedure over protected tables on this database",
                    "Move its statements into the application."));
  }

  static Optional<RoutineLanguage> find(Syntax syntax) {
    return INSTALLED.stream().filter(own -> own.serves(syntax.language())).findFirst();
  }

  boolean serves(Language language);

  Reader reader(Runner runner) throws SQLException;

  /** Reads the start of a CREATE PROCEDURE, in a database that has this collation. */
  Signature signature(Tokens in, @Nullable String collation) throws SQLException;

  /** The type of a parameter or a variable; OPAQUE if the driver does not know it. */
  SqlType type(String text, @Nullable String collation);

  /** The name that qualifies the connection's own procedures. */
  @Nullable String qualifier(Connection raw) throws SQLException;

  /** May refuse a call from a procedure in the catalog to one on the server. */
  default void checkCallToServer(Step.Call call) throws SQLException {}

  /** Whether a CALL counts the rows of all its statements, and not only of the last. */
  default boolean sumsRowCounts(Syntax syntax) {
    return false;
  }

  /** Whether GET DIAGNOSTICS still finds a statement's conditions after a SET or a DECLARE. */
  default boolean keepsConditionsOverAssignments(Syntax syntax) {
    return false;
  }

  default Optional<Blocks> blocks() {
    return Optional.empty();
  }

  default Optional<Units> units() {
    return Optional.empty();
  }
}
