package dev.cipolla.admin;

import dev.cipolla.dialect.Sql;
import dev.cipolla.schema.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Finds the rows whose foreign keys have no parent, where either table is protected. */
final class Orphans {
  private Orphans() {}

  static List<AuditReport.Damage> find(Endpoint endpoint) throws SQLException {
    List<AuditReport.Damage> found = new ArrayList<>();
    List<String> names = endpoint.schemas().names(endpoint.raw(), false);
    for (String name : names) {
      // The server's own description has the cells that each key is held on at this moment.
      Table child = endpoint.schemas().describe(endpoint.raw(), null, name).orElseThrow();
      for (Table.ForeignKey key : child.foreignKeys()) {
        if (names.contains(key.parent())
            && Stream.of(name, key.parent())
                .anyMatch(table -> endpoint.catalog().table(table).isPresent())) {
          find(endpoint, child, key).ifPresent(found::add);
        }
      }
    }
    return found;
  }

  private static Optional<AuditReport.Damage> find(
      Endpoint endpoint, Table child, Table.ForeignKey key) throws SQLException {
    StringJoiner orphan = new StringJoiner(" AND ");
    StringJoiner match = new StringJoiner(" AND ");
    for (int i = 0; i < key.columns().size(); i++) {
      String column = endpoint.quote(child.name()) + "." + endpoint.quote(key.columns().get(i));
      orphan.add(column + " IS NOT NULL");
      match.add("cipolla_parent." + endpoint.quote(key.parentColumns().get(i)) + " = " + column);
    }
    orphan.add(
        "NOT EXISTS (SELECT 1 FROM "
            + endpoint.quote(key.parent())
            + " cipolla_parent WHERE "
            + match
            + ")");
    long rows =
        Long.parseLong(
            Sql.column(
                    endpoint.raw(),
                    "SELECT COUNT(*) FROM " + endpoint.quote(child.name()) + " WHERE " + orphan)
                .get(0));
    return rows == 0
        ? Optional.empty()
        : Optional.of(
            new AuditReport.Damage(
                child.name(),
                key.name(),
                "has no parent in " + key.parent(),
                rows,
                List.of(orphan.toString())));
  }
}
