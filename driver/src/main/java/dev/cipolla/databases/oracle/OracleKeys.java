package dev.cipolla.databases.oracle;

import dev.cipolla.dialect.Sql;
import dev.cipolla.schema.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads one table's keys, indexes and CHECKs from Oracle's data dictionary. */
record OracleKeys(Connection raw, String owner, String table) {
  private static final String CONSTRAINTS =
      " FROM all_constraints c WHERE c.owner = ? AND c.table_name = ? AND c.status = 'ENABLED'";

  /** A key is named as its constraint, and the index behind it is left out. */
  List<Table.Index> indexes() throws SQLException {
    List<Table.Index> indexes = new ArrayList<>();
    Set<String> behindKeys = new HashSet<>();
    for (List<String> row :
        Sql.rows(
            raw,
            "SELECT constraint_name, constraint_type, index_name"
                + CONSTRAINTS
                + " AND constraint_type IN ('P', 'U') ORDER BY 2, 1",
            owner,
            table)) {
      Table.IndexKind kind =
          row.get(1).equals("P") ? Table.IndexKind.PRIMARY : Table.IndexKind.UNIQUE;
      indexes.add(Table.Index.of(row.get(0), kind, columns(owner, row.get(0))));
      behindKeys.add(row.get(2));
    }
    for (List<String> row :
        Sql.rows(
            raw,
            "SELECT index_name, uniqueness, owner FROM all_indexes WHERE table_owner = ? AND table_name = ? AND index_type NOT IN ('LOB', 'IOT - TOP') ORDER BY 1",
            owner,
            table)) {
      if (!behindKeys.contains(row.get(0))) {
        Table.IndexKind kind =
            row.get(1).equals("UNIQUE") ? Table.IndexKind.UNIQUE : Table.IndexKind.ORDINARY;
        indexes.add(new Table.Index(row.get(0), kind, parts(row.get(2), row.get(0)), "", false));
      }
    }
    return indexes;
  }

  /** The dictionary shows a descending column as an expression that is its quoted name. */
  private List<Table.Part> parts(String indexOwner, String index) throws SQLException {
    List<Table.Part> parts = new ArrayList<>();
    for (List<String> row :
        Sql.rows(
            raw,
            "SELECT c.column_name, c.descend, e.column_expression FROM all_ind_columns c LEFT JOIN all_ind_expressions e"
                + " ON e.index_owner = c.index_owner AND e.index_name = c.index_name AND e.column_position = c.column_position"
                + " WHERE c.index_owner = ? AND c.index_name = ? ORDER BY c.column_position",
            indexOwner,
            index)) {
      String text =
          row.get(2).isEmpty() ? row.get(0) : row.get(2).replaceFirst("^\"([^\"]+)\"$", "$1");
      boolean expression = text.equals(row.get(2));
      text = expression ? OracleObjects.local(text, owner) : text;
      parts.add(
          new Table.Part(
              text, expression, 0, row.get(1).equals("DESC"), expression ? null : text, null));
    }
    return parts;
  }

  List<Table.ForeignKey> foreignKeys() throws SQLException {
    List<Table.ForeignKey> keys = new ArrayList<>();
    for (List<String> row :
        Sql.rows(
            raw,
            "SELECT c.constraint_name, c.r_owner, c.r_constraint_name, c.delete_rule,"
                + " (SELECT p.table_name FROM all_constraints p WHERE p.owner = c.r_owner AND p.constraint_name = c.r_constraint_name)"
                + CONSTRAINTS
                + " AND c.constraint_type = 'R' ORDER BY 1",
            owner,
            table)) {
      String parent = (row.get(1).equals(owner) ? "" : row.get(1) + ".") + row.get(4);
      keys.add(
          new Table.ForeignKey(
              row.get(0),
              columns(owner, row.get(0)),
              parent,
              columns(row.get(1), row.get(2)),
              Table.ForeignKey.NO_ACTION,
              row.get(3),
              Table.Link.STORED));
    }
    return keys;
  }

  /** Oracle keeps NOT NULL as a CHECK, which the column shows already. */
  List<Table.Check> checks() throws SQLException {
    return Sql.rows(
            raw,
            "SELECT constraint_name, search_condition"
                + CONSTRAINTS
                + " AND constraint_type = 'C' ORDER BY 1",
            owner,
            table)
        .stream()
        .filter(row -> !row.get(1).matches("\"[^\"]+\" IS NOT NULL"))
        .map(row -> new Table.Check(row.get(0), row.get(1), true, false))
        .toList();
  }

  private List<String> columns(String constraintOwner, String constraint) throws SQLException {
    return Sql.column(
        raw,
        "SELECT column_name FROM all_cons_columns WHERE owner = ? AND constraint_name = ? ORDER BY position",
        constraintOwner,
        constraint);
  }
}
