package dev.cipolla.dialect;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;

/** The reading and writing of catalog revisions that databases share. */
abstract class StandardCatalogTable implements CatalogTable {
  /** The catalog table's name as SQL. */
  abstract String table(String database);

  /** The first row of a query for revisions, given what follows its FROM clause. */
  final Optional<Revision> select(Connection raw, String database, String rest)
      throws SQLException {
    try (Statement statement = raw.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT revision, sealed FROM " + table(database) + " " + rest)) {
      return rows.next()
          ? Optional.of(new Revision(rows.getLong(1), rows.getBytes(2)))
          : Optional.empty();
    }
  }

  @Override
  public final void append(Connection raw, String database, Revision revision) throws SQLException {
    try (PreparedStatement insert =
        raw.prepareStatement(
            "INSERT INTO " + table(database) + " (revision, sealed) VALUES (?, ?)")) {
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
