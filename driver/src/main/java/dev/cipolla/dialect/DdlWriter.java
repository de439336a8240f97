package dev.cipolla.dialect;

import dev.cipolla.schema.Column;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.Table;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Writes table definitions, and knows the names and indexes that the database adds unasked. */
public interface DdlWriter {
  /** The definition of a physical column that holds at most, or else exactly, so many bytes. */
  String bytes(long width, boolean fixed, boolean nullable);

  /** How many bytes of such a column an index takes; 0 for all. */
  int indexedPrefix(long width);

  /**
   * The definition of a marker. One that is {@code quiet} is invisible and has a default. Any other
   * makes an INSERT that leaves it out fail.
   */
  String marker(String name, boolean quiet);

  /** The SQL after a column's name, written from its type and attributes. */
  String definition(Column column, @Nullable String tableCollation);

  /** A constant, as a default shows it. */
  String literal(Object value, SqlType type);

  /** Creates a physical table. */
  Script create(Table table);

  Script alter(Alteration alteration) throws SQLException;

  /** The statements that define a table: the first creates it, and any others add indexes. */
  List<String> show(Table table);

  /** A table, its indexes and its foreign keys, as objects that can be created one by one. */
  List<SchemaObject> objects(Table table);

  /** Drops a view or procedure, if it exists. */
  String drop(SchemaObject object);

  /** Renames tables in one step; each entry has the old name and the new. */
  String rename(List<Map.Entry<String, String>> renames) throws SQLException;

  /** The name of an index that was given {@code index.name()}, which may be empty. */
  String indexName(Table.Index index, Predicate<String> taken);

  /** The name of a foreign key, or else a CHECK, that was given none. */
  String constraintName(String table, boolean foreignKey, List<String> others);

  /** Whether a foreign key's index is one like any other, with a name that the table shows. */
  boolean indexesForeignKeys();

  /** Whether REFERENCES within a column's definition makes a foreign key. */
  boolean honoursInlineReferences();

  /** The CHECK that is part of a column's definition, and so is lost when that is replaced. */
  default Optional<Table.Check> ownCheck(Table table, String column) {
    return Optional.empty();
  }

  /** As {@link #indexName(Table.Index, Predicate)}, where the table's name is part of it. */
  default String indexName(String table, Table.Index index, Predicate<String> taken) {
    return indexName(index, taken);
  }

  /**
   * As {@link #constraintName(String, boolean, List)}, where the names of its columns are part of
   * it.
   */
  default String constraintName(
      String table, List<String> columns, boolean foreignKey, List<String> others) {
    return constraintName(table, foreignKey, others);
  }
}
