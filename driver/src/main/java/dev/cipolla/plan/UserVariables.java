package dev.cipolla.plan;

import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * A session's user variables, each named as {@link dev.cipolla.sql.VariableName#of} spells it. One
 * that is set here stays in the driver until a statement or a server's routine uses it on plain
 * data, and one that is protected never leaves.
 */
public interface UserVariables {
  /** Asks the server for a variable that the driver does not hold. */
  Value get(String name) throws SQLException;

  /** Whether its value derives from protected data. */
  boolean isProtected(String name);

  /** Stores any value as the database would keep it in a variable. */
  void set(String name, Value value, boolean isProtected) throws SQLException;

  /** Keeps a value in the type that it has. */
  void hold(String name, Value value, boolean isProtected);

  /** The type of a variable that the driver holds; null for one on the server. */
  @Nullable SqlType heldType(String name);

  /** Call before SQL that names these goes to the server as it is. A protected one is refused. */
  void giveToServer(Collection<String> names) throws SQLException;
}
