package dev.cipolla.admin;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Services;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Moves whole tables in and out of one kind of server without loss, whatever conversions the
 * options in a URL ask of its JDBC driver.
 */
public interface BulkIo {
  static BulkIo of(Connection raw, Dialect dialect) throws SQLException {
    String product = raw.getMetaData().getDatabaseProductName();
    return Provider.INSTALLED.stream()
        .filter(provider -> provider.serves(product))
        .findFirst()
        .map(provider -> provider.open(dialect))
        .orElseGet(() -> new StandardBulkIo(dialect));
  }

  /** A service for a database that needs more than {@link StandardBulkIo}. */
  interface Provider {
    List<Provider> INSTALLED = Services.load(Provider.class);

    boolean serves(String product);

    BulkIo open(Dialect dialect);
  }

  /** Sets a session up for reading and creating definitions. */
  void configure(Connection raw) throws SQLException;

  /** The privileges for want of which the server hides objects, each with their kind. */
  default Map<String, String> missingPrivileges(Connection raw, String database)
      throws SQLException {
    return Map.of();
  }

  /**
   * A table's definition without a counter that writes move, if {@link #moveCounter} can set it.
   */
  default String withoutCounter(String definition) {
    return definition;
  }

  /**
   * A table's definition in a storage engine with transactions, which protected tables need.
   *
   * @param change what to tell the user, as in "from one engine to another"
   */
  record Converted(String definition, String change) {
    public String notice(String table) {
      return "The table "
          + table
          + " changes "
          + change
          + ", since a protected table needs transactions";
    }
  }

  /** Nothing for a table that has transactions, and for any other statement. */
  default Optional<Converted> withTransactions(String definition) throws SQLException {
    return Optional.empty();
  }

  /** The statement that gives an existing table the counter in this definition. */
  default Optional<String> moveCounter(String quotedTable, String definition) {
    return Optional.empty();
  }

  /** What makes a session store rows just as they are given, if anything is needed. */
  @Nullable String loadingSettings();

  /** The isolation level under which a transaction reads all tables as of one moment. */
  int snapshotIsolation();

  /** A statement whose results arrive row by row. */
  Statement streaming(Connection raw) throws SQLException;

  /** What to select for {@link #read}. */
  String select(String quotedColumn, SqlType type);

  /** A value that {@link #bind} stores unchanged in a column of the same type. */
  @Nullable Object read(ResultSet rows, int index, SqlType type) throws SQLException;

  /** Converts what {@link #read} gave to the class that ciphers take; null if there is none. */
  @Nullable Object typed(Object read, SqlType type);

  /** A value in a form that stays the same when it is written to this database and read again. */
  default Object comparable(Object value, SqlType type) {
    return value;
  }

  void bind(PreparedStatement insert, int index, @Nullable Object value, SqlType type)
      throws SQLException;

  /** The most bytes that a statement may have on this connection. */
  default long maxStatement(Connection raw) throws SQLException {
    return Long.MAX_VALUE;
  }

  /**
   * Conditions that find the rows of a plain table which a copy would fail on or alter, each with
   * the reason.
   *
   * @param future the table as the target is going to have it
   */
  default Map<String, String> unfitRows(Table plain, Table future, Connection target)
      throws SQLException {
    return Map.of();
  }

  /** The text between an INSERT's columns and its rows. */
  String valuesClause();

  /** True if one INSERT of many rows is faster than a JDBC batch. */
  boolean joinsRows();

  /** Statements after which a session creates the object as the source's session once did. */
  List<String> settingsFor(Connection source, SchemaObject object) throws SQLException;

  /**
   * The definitions, by quoted name, of those indexes of a table that one atomic ALTER TABLE can
   * drop, and another add again.
   */
  Map<String, String> secondaryIndexes(Connection raw, String quotedTable) throws SQLException;

  /** What the source holds that a copy would lose. */
  default List<String> uncopied(Connection raw) throws SQLException {
    return List.of();
  }
}
