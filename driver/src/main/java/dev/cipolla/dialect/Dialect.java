package dev.cipolla.dialect;

import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Semantics;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Collations;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One kind of database server. */
public interface Dialect {
  /** The dialect of a connection, or a refusal for an unknown database. */
  static Dialect of(Connection raw) throws SQLException {
    throw new UnsupportedOperationException();
  }

  /** How SQL is read in the server's default mode. */
  Syntax syntax();

  String quote(String identifier);

  /** Equal for two table names that the server takes as the same. */
  String foldTableName(String name);

  /** Reads the session's settings from the server. */
  Environment environment(Connection raw) throws SQLException;

  Semantics semantics(Environment environment, Collations collations) throws SQLException;

  /** Reads a column of a server result as the class that {@link Kind} names. */
  @Nullable Object read(ResultSet rows, int column, SqlType type) throws SQLException;

  /** Sets a parameter from a value of the class that {@link Kind} names. */
  void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException;

  SchemaDialect schemas();
}
