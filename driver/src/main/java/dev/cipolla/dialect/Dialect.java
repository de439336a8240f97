package dev.cipolla.dialect;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Semantics;
import dev.cipolla.sql.Services;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Collations;
import dev.cipolla.value.SqlType;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One kind of database server. */
public interface Dialect {
  /** The dialect of a connection, or a refusal for an unknown database. */
  static Dialect of(Connection raw) throws SQLException {
    String product = raw.getMetaData().getDatabaseProductName();
    List<String> known = new ArrayList<>();
    for (Provider provider : Provider.INSTALLED) {
      if (provider.products().contains(product)) {
        return provider.open(raw);
      }
      known.addAll(provider.products());
    }
    String last = known.remove(known.size() - 1);
    throw Errors.refusal(
        "the database " + product,
        "It works with " + String.join(", ", known) + " and " + last + ".");
  }

  /** How SQL is read in the server's default mode. */
  Syntax syntax();

  String quote(String identifier);

  /** Equal for two table names that the server takes as the same. */
  String foldTableName(String name);

  /** Reads the session's settings from the server. */
  Environment environment(Connection raw) throws SQLException;

  /** Reads the session's time zone from the server. */
  ZoneId zone(Connection raw) throws SQLException;

  Semantics semantics(Environment environment, Collations collations) throws SQLException;

  /** Whether a write with a bad value fails, instead of storing the nearest good one. */
  default boolean isStrict(Environment environment) {
    return true;
  }

  /** Whether the server has the functions that add Paillier ciphertexts. */
  boolean adds(Connection raw) throws SQLException;

  /** Registers those functions for the whole server, or removes them. */
  default void installFunctions(Connection raw, boolean install) throws SQLException {
    throw Errors.refusal(
        "to install functions on this database",
        "They are for MySQL and MariaDB; H2 gets its own with the first sum column.");
  }

  /** Reads a column of a server result as the class that {@link Kind} names. */
  default @Nullable Object read(ResultSet rows, int column, SqlType type) throws SQLException {
    return JdbcValues.read(rows, column, type);
  }

  /** The type of a column of a server result. */
  default SqlType typeOf(ResultSetMetaData columns, int column) throws SQLException {
    return SqlType.OPAQUE;
  }

  /** Sets a parameter from a value of the class that {@link Kind} names. */
  default void bind(PreparedStatement statement, int index, @Nullable Object value)
      throws SQLException {
    JdbcValues.bind(statement, index, value);
  }

  /** Prepares an INSERT whose generated keys are the values of its table's identity column. */
  default PreparedStatement prepareForKeys(Connection raw, String insert) throws SQLException {
    return Sql.prepareForKeys(raw, insert);
  }

  /** The fetch size with which the wrapped driver does not hold a whole result. */
  default int streamingFetchSize() {
    return 1000;
  }

  default SessionDialect sessions() {
    return SessionDialect.STANDARD;
  }

  /** Makes the session remember this key, after one INSERT was sent as several. */
  default void restoreLastInsertId(Connection raw, BigInteger key) throws SQLException {}

  /** Whether the error may mean that a statement names a table or column that has been replaced. */
  boolean mayBeStale(SQLException error);

  /**
   * The error that this database's applications expect in place of a {@link Fault} or a side effect
   * of a live change.
   */
  SQLException translate(SQLException error);

  QueryDialect queries();

  SchemaDialect schemas();

  /** Whether turning auto-commit back on is sure to commit. */
  default boolean commitsWhenAutoCommitResumes() {
    return true;
  }

  /** Whether an error that arises while rows are read needs {@link #translate} too. */
  default boolean translatesRowErrors() {
    return true;
  }

  /** Whether the server, when it prepares a statement, types each parameter by its place. */
  default boolean typesParametersByPlace() {
    return false;
  }

  /** A service that opens the dialect of some products. */
  interface Provider {
    List<Provider> INSTALLED = Services.load(Provider.class);

    /** As {@link java.sql.DatabaseMetaData#getDatabaseProductName} gives them. */
    List<String> products();

    /** Refuses a version or a setting that the dialect does not follow. */
    Dialect open(Connection raw) throws SQLException;
  }
}
