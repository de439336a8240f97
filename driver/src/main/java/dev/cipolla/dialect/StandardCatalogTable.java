package dev.cipolla.dialect;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** The reading and writing of catalog revisions that databases share. */
public abstract class StandardCatalogTable implements CatalogTable {
  /** The catalog table's name as SQL. */
  public abstract String table(String database);

  /** Any table's name as SQL. */
  public abstract String qualified(String database, String table);

  /** The rows of a query for revisions, given what follows its FROM clause. */
  protected final List<Revision> select(Connection raw, String database, String rest)
      throws SQLException {
    try (Statement statement = Sql.open(raw);
        ResultSet rows =
            statement.executeQuery(
                "SELECT revision, sealed FROM " + table(database) + " " + rest)) {
      List<Revision> revisions = new ArrayList<>();
      while (rows.next()) {
        revisions.add(new Revision(rows.getLong(1), rows.getBytes(2)));
      }
      return revisions;
    }
  }

  /** What ends a query that must see past the transaction's snapshot. */
  public String newest(Connection raw) throws SQLException {
    return "";
  }

  @Override
  public List<Revision> between(Connection raw, String database, long first, long last)
      throws SQLException {
    return first > last
        ? List.of()
        : select(
            raw,
            database,
            "WHERE revision BETWEEN "
                + first
                + " AND "
                + last
                + " ORDER BY revision"
                + newest(raw));
  }

  @Override
  public Optional<String> outline(Connection raw, String database, String table)
      throws SQLException {
    try (PreparedStatement statement =
        Sql.prepare(raw, "SELECT * FROM " + qualified(database, table))) {
      ResultSetMetaData columns = statement.getMetaData();
      StringJoiner outline = new StringJoiner("\n");
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        outline.add(
            columns.getColumnName(i)
                + " "
                + columns.getColumnTypeName(i)
                + " "
                + columns.getPrecision(i)
                + " "
                + columns.getScale(i)
                + " "
                + columns.isNullable(i));
      }
      return Optional.of(outline.toString());
    } catch (SQLException e) {
      return absent(raw, e);
    }
  }

  @Override
  public boolean exists(Connection raw, String database) throws SQLException {
    try {
      return stamp(raw, database).isPresent();
    } catch (SQLException e) {
      return absent(raw, e).isPresent();
    }
  }

  /** A name that the server cannot show is left for the statement itself to fail on. */
  protected static Optional<String> absent(Connection raw, SQLException error) throws SQLException {
    String state = String.valueOf(error.getSQLState());
    if (error instanceof SQLTransientException
        || state.startsWith("08")
        || state.startsWith("70")
        || raw.isClosed()) {
      throw error;
    }
    return Optional.empty();
  }

  @Override
  public boolean isBaseTable(Connection raw, String database, String table) throws SQLException {
    try (ResultSet tables = raw.getMetaData().getTables(null, database, table, null)) {
      return tables.next() && tables.getString("TABLE_TYPE").endsWith("TABLE");
    }
  }

  @Override
  public final void append(Connection raw, String database, Revision revision) throws SQLException {
    try (PreparedStatement insert =
        Sql.prepare(raw, "INSERT INTO " + table(database) + " (revision, sealed) VALUES (?, ?)")) {
      insert.setLong(1, revision.number());
      insert.setBytes(2, revision.sealed());
      insert.executeUpdate();
    }
  }

  @Override
  public final void purge(Connection raw, String database, long newest, boolean all)
      throws SQLException {
    String older = "SELECT revision FROM " + table(database) + " WHERE revision < " + newest;
    for (String revision : Sql.column(raw, all ? older : older + " FOR UPDATE SKIP LOCKED")) {
      Sql.execute(
          raw, "DELETE FROM " + table(database) + " WHERE revision = " + Long.parseLong(revision));
    }
  }
}
