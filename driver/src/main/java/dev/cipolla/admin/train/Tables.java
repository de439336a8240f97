package dev.cipolla.admin.train;

import dev.cipolla.onion.Form;
import dev.cipolla.onion.Granularity;
import dev.cipolla.policy.ColumnName;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What training needs to know of a database, read through JDBC. Names are kept in lower case. */
final class Tables {
  /** A column: the onions that its type can have, or none if it must stay plain. */
  record Facts(
      String table, String name, int type, Set<Form> forms, boolean text, boolean staysPlain) {}

  static final int SAMPLE_ROWS = 10_000;

  /** Fewer rows than this say nothing about the values to come. */
  private static final int MIN_SAMPLE = 100;

  final Map<ColumnName, Facts> columns = new LinkedHashMap<>();
  final List<List<ColumnName>> uniqueKeys = new ArrayList<>();

  /** Pairs of a child's and a parent's column. */
  final List<List<ColumnName>> foreignKeys = new ArrayList<>();

  private final Connection connection;
  private final Map<ColumnName, Double> shares = new HashMap<>();
  private final Map<ColumnName, Granularity> widths = new HashMap<>();

  Tables(Connection connection) throws SQLException {
    this.connection = connection;
    DatabaseMetaData meta = connection.getMetaData();
    String catalog = connection.getCatalog();
    String schema = connection.getSchema();
    List<String> names = names(connection);
    try (ResultSet rows = meta.getColumns(catalog, schema, "%", "%")) {
      while (rows.next()) {
        if (names.contains(rows.getString("TABLE_NAME"))) {
          addColumn(rows);
        }
      }
    }
    for (String table : names) {
      addKeys(meta, catalog, schema, table);
    }
  }

  static List<String> names(Connection connection) throws SQLException {
    List<String> names = new ArrayList<>();
    String[] types = {"TABLE"};
    try (ResultSet rows =
        connection
            .getMetaData()
            .getTables(connection.getCatalog(), connection.getSchema(), "%", types)) {
      while (rows.next()) {
        names.add(rows.getString("TABLE_NAME"));
      }
    }
    return names;
  }

  private void addColumn(ResultSet row) throws SQLException {
    String table = row.getString("TABLE_NAME");
    String name = row.getString("COLUMN_NAME");
    Set<Form> forms = forms(row.getInt("DATA_TYPE"), row.getString("TYPE_NAME"));
    boolean computed =
        "YES".equals(row.getString("IS_AUTOINCREMENT"))
            || "YES".equals(row.getString("IS_GENERATEDCOLUMN"));
    ColumnName column = new ColumnName(table, name);
    boolean text = forms.contains(Form.SEARCH);
    columns.put(
        column,
        new Facts(table, name, row.getInt("DATA_TYPE"), forms, text, computed || forms.isEmpty()));
  }

  private static Set<Form> forms(int type, String typeName) {
    if (typeName.matches("(?i)JSON|SET|GEOMETRY")) {
      return typeName.equalsIgnoreCase("JSON") ? Set.of(Form.RND) : Set.of();
    } else if (typeName.equalsIgnoreCase("ENUM")) {
      return Set.of(Form.DET);
    } else if (typeName.equalsIgnoreCase("YEAR")) {
      return Set.of(Form.DET, Form.OPE);
    }
    return switch (type) {
      case Types.TINYINT,
          Types.SMALLINT,
          Types.INTEGER,
          Types.BIGINT,
          Types.DECIMAL,
          Types.NUMERIC ->
          Set.of(Form.DET, Form.OPE, Form.BUCKET, Form.HOM);
      case Types.REAL, Types.FLOAT, Types.DOUBLE, Types.DATE, Types.TIME, Types.TIMESTAMP ->
          Set.of(Form.DET, Form.OPE, Form.BUCKET);
      case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.NCHAR, Types.NVARCHAR, Types.CLOB ->
          Set.of(Form.DET, Form.OPE, Form.SEARCH);
      case Types.BIT,
          Types.BOOLEAN,
          Types.BINARY,
          Types.VARBINARY,
          Types.LONGVARBINARY,
          Types.BLOB ->
          Set.of(Form.DET);
      default -> Set.of();
    };
  }

  private void addKeys(DatabaseMetaData meta, String catalog, String schema, String table)
      throws SQLException {
    Map<String, List<ColumnName>> indexes = new LinkedHashMap<>();
    try (ResultSet rows = meta.getIndexInfo(catalog, schema, table, true, true)) {
      while (rows.next()) {
        String column = rows.getString("COLUMN_NAME");
        if (column != null) {
          indexes
              .computeIfAbsent(rows.getString("INDEX_NAME"), key -> new ArrayList<>())
              .add(new ColumnName(table, column));
        }
      }
    }
    uniqueKeys.addAll(indexes.values());
    try (ResultSet rows = meta.getImportedKeys(catalog, schema, table)) {
      while (rows.next()) {
        foreignKeys.add(
            List.of(
                new ColumnName(table, rows.getString("FKCOLUMN_NAME")),
                new ColumnName(rows.getString("PKTABLE_NAME"), rows.getString("PKCOLUMN_NAME"))));
      }
    }
  }

  Facts facts(ColumnName column) {
    return Objects.requireNonNull(columns.get(column));
  }

  /** The share of the rows that one value selects on average; 0 if the data cannot tell. */
  double share(ColumnName column) throws SQLException {
    Double known = shares.get(column);
    if (known != null) {
      return known;
    }
    Set<String> distinct = new HashSet<>();
    int count = 0;
    try (Statement statement = connection.createStatement()) {
      statement.setMaxRows(SAMPLE_ROWS);
      Facts facts = facts(column);
      String sql = "SELECT " + quote(facts.name()) + " FROM " + quote(facts.table());
      try (ResultSet rows = statement.executeQuery(sql)) {
        while (rows.next()) {
          Object value = rows.getObject(1);
          if (value != null) {
            distinct.add(
                value instanceof byte[] bytes ? Arrays.toString(bytes) : rows.getString(1));
            count++;
          }
        }
      }
    }
    double share = count < MIN_SAMPLE ? 0 : 1.0 / distinct.size();
    shares.put(column, share);
    return share;
  }

  Granularity bucketWidth(ColumnName column) throws SQLException {
    Granularity width = widths.get(column);
    if (width == null) {
      Facts facts = facts(column);
      width = BucketWidths.of(connection, quote(facts.table()), quote(facts.name()), facts.type());
      widths.put(column, width);
    }
    return width;
  }

  private String quote(String name) throws SQLException {
    String quote = connection.getMetaData().getIdentifierQuoteString();
    return quote + name.replace(quote, quote + quote) + quote;
  }
}
