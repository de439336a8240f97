package dev.cipolla.plan;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Semantics;
import dev.cipolla.schema.Table;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What planning needs to know about a connection and its database. */
public interface Schemas {
  Catalog catalog();

  Dialect dialect();

  Environment environment() throws SQLException;

  Semantics semantics() throws SQLException;

  /** The name of the database that the catalog describes. */
  String database() throws SQLException;

  /** A table or view that the catalog does not have. */
  Optional<Table> plainTable(@Nullable String database, String name) throws SQLException;

  /** Nothing but for a system view whose rows on the server differ from the definitions. */
  Optional<CorrectedView> correctedView(@Nullable String database, String name) throws SQLException;

  /**
   * The quoted alias for one use of a table in a statement, counted from 0. Null if any will do.
   */
  default @Nullable String alias(@Nullable String database, String table, int use) {
    return null;
  }

  /**
   * False while a table may be temporary or locked, and so may be named only once in a statement.
   */
  default boolean readsTablesTwice() {
    return true;
  }

  /** The triggers and stored functions. */
  default StoredLogic logic() throws SQLException {
    return StoredLogic.NONE;
  }

  /**
   * Whether the server is to add Paillier ciphertexts.
   *
   * @param once whether the driver then decrypts one sum for all the rows
   */
  boolean serverAdds(boolean once) throws SQLException;

  /** Whether update counts leave out the rows that did not change. */
  boolean countsChangedRows();

  /** Whether the isolation level keeps locks on matching rows alone, as READ COMMITTED does. */
  default boolean locksMatchesOnly() {
    return false;
  }
}
