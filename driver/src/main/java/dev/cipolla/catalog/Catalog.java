package dev.cipolla.catalog;

import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.Trigger;
import dev.cipolla.schema.View;
import dev.cipolla.value.Collation;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One version of a database's catalog. It is immutable, and shared between connections. */
public interface Catalog {
  /** Rises with every change, and differs from that of any other catalog in the JVM. */
  long version();

  Schema schema();

  default Policy policy() {
    return schema().policy();
  }

  /**
   * Whether a lower-case word is the name of a protected table, view or routine, of a table that
   * the policy names but that does not exist yet, or of one of the catalog's own tables.
   */
  boolean guards(String word);

  /** The writes to a table of this name, protected or not, for which the driver runs triggers. */
  default Set<Trigger.Event> triggeringEvents(String word) {
    return Set.of();
  }

  /** A protected table. Names match as they do on the server. */
  Optional<Table> table(String name);

  /**
   * Whether a column's values are protected. A temporary table may encrypt others too, in case they
   * turn out to be.
   */
  default boolean isSecret(Table table, Column column) {
    return column.storage() instanceof Storage.Encrypted;
  }

  /** Refuses a table that holds a column in the clear which must be protected. */
  default void requireNoExposure(Table table) throws SQLException {
    TableWatch.requireNoExposure(table, table.isProtected() ? List.of() : List.of(policy()));
  }

  Optional<View> view(String name);

  default Optional<Procedure> procedure(String name) {
    return schema().procedure(name);
  }

  default List<Table> tables() {
    return schema().tables();
  }

  default List<View> views() {
    return schema().views();
  }

  default List<Procedure> procedures() {
    return schema().procedures();
  }

  /**
   * Fails with a permission error if this principal lacks the key. The names go into error
   * messages.
   */
  ColumnCipher cipher(String table, String column, Storage.Encrypted storage) throws SQLException;

  /** A collation that the catalog has pinned. */
  Optional<Collation> collation(String name);
}
