package dev.cipolla.databases.oracle;

import dev.cipolla.dialect.Sql;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Writes the tables of a schema as objects, with what {@link Table} has no place for. */
final class OracleTables {
  private final OracleDdl writer;
  private final Map<String, String> temporary = new HashMap<>();
  private final Map<String, String> deferrable = new HashMap<>();
  private final Set<String> withDeferrableKeys = new HashSet<>();
  private final List<SchemaObject> objects = new ArrayList<>();

  /** These come last, since they may refer to a key that is added late. */
  private final List<SchemaObject> references = new ArrayList<>();

  OracleTables(Connection raw, String owner, OracleDdl writer) throws SQLException {
    this.writer = writer;
    for (List<String> row :
        Sql.rows(
            raw,
            "SELECT table_name, duration FROM all_tables WHERE owner = ? AND temporary = 'Y'",
            owner)) {
      temporary.put(row.get(0), row.get(1).equals("SYS$SESSION") ? "PRESERVE" : "DELETE");
    }
    for (List<String> row :
        Sql.rows(
            raw,
            "SELECT constraint_name, deferred, constraint_type, table_name FROM all_constraints WHERE owner = ? AND status = 'ENABLED' AND deferrable = 'DEFERRABLE'",
            owner)) {
      deferrable.put(row.get(0), " DEFERRABLE INITIALLY " + row.get(1));
      if (row.get(2).equals("P") || row.get(2).equals("U")) {
        withDeferrableKeys.add(row.get(3));
      }
    }
  }

  /** A deferrable constraint is an object of its own, which no protected column can have. */
  void add(Table table) {
    Map<String, String> late = new LinkedHashMap<>();
    Table rest =
        table
            .withIndexes(
                table.indexes().stream()
                    .filter(index -> stays(index.name(), writer.addIndex(table, index), late))
                    .toList())
            .withConstraints(
                table.constraints().stream()
                    .filter(check -> stays(check.name(), writer.addCheck(table, check), late))
                    .toList());
    late.forEach((name, sql) -> objects.add(deferred(name, table, sql)));
    for (SchemaObject object : writer.objects(rest)) {
      String rows = temporary.get(table.name());
      if (object.kind() == SchemaObject.Kind.TABLE && rows != null) {
        // It has no rows to copy.
        String sql =
            object.sql().replaceFirst("CREATE", "CREATE GLOBAL TEMPORARY")
                + " ON COMMIT "
                + rows
                + " ROWS";
        objects.add(new SchemaObject(object.kind(), object.name(), object.table(), sql));
      } else if (object.kind() == SchemaObject.Kind.FOREIGN_KEY && isLate(table, object.name())) {
        references.add(deferred(object.name(), table, object.sql()));
      } else {
        objects.add(object);
      }
    }
  }

  private boolean stays(String name, String sql, Map<String, String> late) {
    if (deferrable.containsKey(name)) {
      late.put(name, sql);
    }
    return !deferrable.containsKey(name);
  }

  private boolean isLate(Table table, String foreignKey) {
    return deferrable.containsKey(foreignKey)
        || table.foreignKeys().stream()
            .anyMatch(
                key -> key.name().equals(foreignKey) && withDeferrableKeys.contains(key.parent()));
  }

  private SchemaObject deferred(String name, Table table, String sql) {
    return new SchemaObject(
        SchemaObject.Kind.ADDITION, name, table.name(), sql + deferrable.getOrDefault(name, ""));
  }

  List<SchemaObject> objects() {
    return Stream.concat(objects.stream(), references.stream()).toList();
  }
}
