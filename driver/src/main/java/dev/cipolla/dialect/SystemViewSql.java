package dev.cipolla.dialect;

import dev.cipolla.dialect.SystemView.Part;
import dev.cipolla.schema.Column;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a server's own information_schema, and writes the SQL that corrects it. */
public interface SystemViewSql {
  /** The server's own rows about a database as text, without NULLs, by the object's name. */
  Map<String, List<Map<String, Object>>> read(Connection raw, Part part, String database)
      throws SQLException;

  /** The objects of a database that the server shows to this user. */
  Set<String> names(Connection raw, Part part, String database) throws SQLException;

  /**
   * A derived table: the server's rows, less those about the driver's own objects and the {@code
   * replaced} ones, plus the {@code given} rows. Only their text and numbers are sent.
   */
  String derivedTable(
      Part part,
      String database,
      List<Column> columns,
      Collection<String> replaced,
      List<Map<String, Object>> given);

  /** Its columns with the added ones, or none if this server lacks the view. */
  List<Column> columns(Connection raw, SystemView view, SchemaDialect schemas) throws SQLException;
}
