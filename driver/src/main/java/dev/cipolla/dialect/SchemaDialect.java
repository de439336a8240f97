package dev.cipolla.dialect;

import dev.cipolla.schema.Column;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.Table;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a database describes and defines tables. A null database is the connection's own. */
public interface SchemaDialect {
  /** A plain table or view on the server, temporary ones included, with its columns and indexes. */
  Optional<Table> describe(Connection raw, @Nullable String database, String name)
      throws SQLException;

  /** What the connection's database holds, in an order that it can be created in. */
  List<SchemaObject> objects(Connection raw) throws SQLException;

  /** Views, routines, triggers and events, each with at least the SQL of its body. */
  default List<SchemaObject> programs(Connection raw) throws SQLException {
    return objects(raw).stream().filter(object -> !object.kind().isPartOfTable()).toList();
  }

  /** The base tables of the connection's database, or else its views. */
  List<String> names(Connection raw, boolean views) throws SQLException;

  /** The tables that have a foreign key to this one. */
  List<String> children(Connection raw, String table) throws SQLException;

  /** The connection's database or schema. */
  @Nullable String database(Connection raw) throws SQLException;

  /**
   * The collation that a table or column gets; null on a database where they do not choose one.
   *
   * @param inherited the table's, or null for the database's
   */
  @Nullable String collation(
      Connection raw,
      @Nullable String charset,
      @Nullable String collation,
      @Nullable String inherited)
      throws SQLException;

  /** Takes a new session to the schema that its account is there to use, if that is another's. */
  default void goHome(Connection raw) throws SQLException {}

  /** OPAQUE for a type that the driver does not know. */
  SqlType type(String text, @Nullable String collation);

  /** Raises the database's error if it would not accept a protected column of this type. */
  void validate(Column column) throws SQLException;

  /** Raises the database's error if it would not accept this table, which it never gets to see. */
  default void validate(Connection raw, Table table, List<Table> others) throws SQLException {}

  /**
   * The server's error if the stored form of this table is past one of its limits, such as the
   * length of a row or a key. Nothing if it cannot tell without leaving a trace.
   *
   * @param create gives the statement that creates a table's stored form
   */
  default Optional<SQLException> pastLimits(
      Connection raw, Table table, Function<Table, String> create) throws SQLException {
    return Optional.empty();
  }

  /** Whether the database lets a foreign key join columns of these types. */
  boolean canReference(SqlType child, SqlType parent);

  /** Registers the functions that add Paillier ciphertexts, if the server can run them. */
  void installSums(Connection raw) throws SQLException;

  /** Nothing for a database without SHOW statements of MySQL's kind. */
  Optional<Listings> listings();

  /** Nothing for a database whose procedures have neither settings nor a definer to keep. */
  default Optional<ServerRoutines> routines(Connection raw) {
    return Optional.empty();
  }

  /** Nothing for a database on which the driver generates no columns. */
  default Optional<GenerationRules> generations() {
    return Optional.empty();
  }

  /** Whether a temporary table that is made of a query shows which types its columns get. */
  default boolean typesQueries() {
    return false;
  }

  /** Whether a nullable column whose default was dropped must be given a value. */
  default boolean demandsValueWithoutDefault() {
    return false;
  }

  boolean hasProcedure(Connection raw, String name) throws SQLException;

  DdlWriter writer();

  CatalogTable catalogTable();

  ChangeSupport changes();

  /** The query for the name and the SQL of each view in the connection's database. */
  default String viewsQuery() {
    return "SELECT TABLE_NAME, VIEW_DEFINITION FROM INFORMATION_SCHEMA.VIEWS WHERE TABLE_SCHEMA = CURRENT_SCHEMA";
  }

  /** Commits as the server does for a definition, even one that fails or changes nothing. */
  default void commitForDefinition(Connection raw) throws SQLException {}

  /**
   * Whether a default is rejected at once if it is NULL for NOT NULL, or the time in another
   * precision.
   */
  default boolean checksDefaults() {
    return false;
  }

  /** Whether shortening a VARCHAR below its values reports them as truncated, not as too long. */
  default boolean reportsShorteningAsTruncation() {
    return false;
  }

  /** Whether a new key takes over the index that was made for it beforehand. */
  default boolean keysAdoptIndexes() {
    return false;
  }

  default boolean has(SchemaTrait trait) {
    return false;
  }

  /** Whether a table or an index has this name, on a database where they share their names. */
  default boolean isRelation(Connection raw, String name) throws SQLException {
    return false;
  }
}
