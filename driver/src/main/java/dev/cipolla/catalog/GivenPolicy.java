package dev.cipolla.catalog;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.error.Errors;
import dev.cipolla.policy.Policy;
import dev.cipolla.policy.Rule;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Rules;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How the policy that a connection is given relates to the one in the catalog. */
final class GivenPolicy {
  private GivenPolicy() {}

  /**
   * The given policy decides about columns to come, but never makes plain what the stored one
   * protects.
   */
  static Schema extend(Schema schema, Policy given) {
    Policy stored = schema.policy();
    Policy policy = stored.withJoins(given.joins());
    for (Map.Entry<String, Map<String, Rule>> table : given.tables().entrySet()) {
      String name = table.getKey();
      for (Map.Entry<String, Rule> rule : table.getValue().entrySet()) {
        String column = rule.getKey();
        boolean exists =
            schema.tables().stream()
                .anyMatch(
                    known ->
                        known.name().equalsIgnoreCase(name) && known.column(column).isPresent());
        boolean weakens = rule.getValue().isPlain() && stored.names(name, column);
        if (!exists && !weakens) {
          policy = policy.with(name, column, rule.getValue());
        }
      }
    }
    return schema.withPolicy(policy);
  }

  /**
   * Fails if it protects a column that is stored plain. Gives a warning for each name that matches
   * nothing.
   */
  static List<String> check(Policy given, Schema schema, Connection raw, Dialect dialect)
      throws SQLException {
    Map<String, List<String>> existing = new HashMap<>();
    for (String name :
        given.tables().isEmpty() ? List.<String>of() : dialect.schemas().names(raw, false)) {
      Optional<Table> table = schema.table(dialect.foldTableName(name));
      if (table.isEmpty() && given.protects(name)) {
        table = dialect.schemas().describe(raw, null, name);
      }
      List<Column> columns = table.map(Table::columns).orElse(List.of());
      if (columns.stream().anyMatch(column -> Names.isMarker(column.name()))) {
        throw Source.missing(name);
      }
      for (Column column : columns) {
        if (!column.isProtected() && !Rules.of(given, name, column).isPlain()) {
          throw Errors.setup(
              "The policy protects "
                  + name
                  + "."
                  + column.name()
                  + ", but the database holds that column in the clear",
              "Run 'cipolla migrate' with this policy, or take the column out of it.");
        }
      }
      existing.put(name, columns.stream().map(Column::name).toList());
    }
    return given.check(existing);
  }
}
