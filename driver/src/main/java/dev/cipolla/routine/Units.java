package dev.cipolla.routine;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.exec.Runner;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.Trigger;
import dev.cipolla.sql.Syntax;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The functions, packages and triggers of a language that keeps each as one whole statement. While
 * one lives in the catalog, the server has nothing of it. A package and its body count as
 * functions.
 */
public interface Units {
  static Optional<Units> of(Syntax syntax) {
    return RoutineLanguage.find(syntax).flatMap(RoutineLanguage::units);
  }

  /** Gives a trigger the variables of its rows. */
  @FunctionalInterface
  interface RowNames {
    /** The name of the variable for a column, as it is used at one place of the text. */
    String of(boolean isNew, String column, int place) throws SQLException;
  }

  /** False for a server that only stands in for the real one, and cannot run this unit. */
  boolean mayStayOnServer(Dialect dialect, SchemaObject unit) throws SQLException;

  /** What a CREATE statement defines, with its names as they are qualified there. */
  SchemaObject read(String sql, Syntax syntax) throws SQLException;

  /** Those of the catalog, each package before its body. */
  List<SchemaObject> in(Schema schema);

  /** Adds or replaces one. Refuses what the driver cannot run by its form alone. */
  Schema with(Schema schema, SchemaObject unit, Syntax syntax) throws SQLException;

  /** A package takes its body along. */
  Schema without(Schema schema, SchemaObject unit, Syntax syntax) throws SQLException;

  /** Whether a trigger must run where the other triggers of its table do. */
  boolean followsSiblings(SchemaObject trigger, Syntax syntax) throws SQLException;

  /** The statement of a trigger that is switched on or off. */
  String switched(String trigger, boolean enabled, Syntax syntax) throws SQLException;

  /** A function of the server's, if the driver could run it for arguments that are protected. */
  Optional<Procedure> onServer(Runner runner, String name) throws SQLException;

  /** With the types that are taken from columns. */
  Signature signature(Runner runner, Procedure function) throws SQLException;

  /** {@code assigned} are the columns that an UPDATE sets; null if they are not known. */
  boolean fires(Trigger trigger, @Nullable Set<String> assigned, Syntax syntax) throws SQLException;

  /** A trigger as a block for {@link #block}, with variables in place of its rows. */
  String body(Trigger trigger, @Nullable Set<String> assigned, RowNames names, Syntax syntax)
      throws SQLException;

  Routine block(Runner runner, String body, Scope scope, List<Target.Local> row)
      throws SQLException;
}
