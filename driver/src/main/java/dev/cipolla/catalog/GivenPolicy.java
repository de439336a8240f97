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
import java.util.LinkedHashMap;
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
    Map<String, Table> tables = new HashMap<>();
    if (!given.tables().isEmpty()) {
      schema.tables().forEach(table -> tables.put(Policy.fold(table.name()), table));
    }
    Map<String, Map<String, Rule>> changed = new LinkedHashMap<>();
    for (String name : given.tableNames()) {
      Map<String, Rule> rules = new LinkedHashMap<>(stored.rules(name));
      List<Column> columns =
          Optional.ofNullable(tables.get(name)).map(Table::columns).orElse(List.of());
      given
          .rules(name)
          .forEach(
              (column, rule) -> {
                // A wildcard that was stored would hide that it covers a plain column.
                boolean exists =
                    column.equals(Policy.WILDCARD)
                        ? columns.stream().anyMatch(each -> isExposed(given, name, each))
                        : columns.stream()
                            .anyMatch(each -> Policy.fold(each.name()).equals(column));
                // The default that comes with it must spare the columns which it names as plain.
                boolean spared =
                    given.hasDefault()
                        && rule.isPlain()
                        && columns.stream()
                            .noneMatch(
                                each ->
                                    each.isProtected() && Policy.fold(each.name()).equals(column));
                if ((!exists || spared) && !(rule.isPlain() && stored.names(name, column))) {
                  rules.put(column, rule);
                }
              });
      if (!rules.equals(stored.rules(name)) || !stored.lists(name)) {
        changed.put(name, rules);
      }
    }
    Policy policy = stored.withTables(changed).withJoins(given.joins());
    if (given.hasDefault() && isNoWeaker(given, stored)) {
      policy = policy.withDefaultOf(given);
    }
    return policy == stored ? schema : schema.withPolicy(policy);
  }

  private static boolean isNoWeaker(Policy given, Policy stored) {
    return given.refusesByDefault()
        || (!stored.refusesByDefault()
            && !given.defaultRule().revealsMoreThan(stored.defaultRule()));
  }

  /** Fails if the policy brings in a default while a column that neither policy names is plain. */
  static void checkDefault(Policy given, Schema schema, Connection raw, Dialect dialect)
      throws SQLException {
    if (!given.hasDefault() || schema.policy().hasDefault()) {
      return;
    }
    List<String> names = dialect.schemas().names(raw, false);
    Policy merged = Rules.covering(extend(schema, given).policy(), names);
    for (String name : names) {
      Optional<Table> table = schema.table(dialect.foldTableName(name));
      if (table.isEmpty() && merged.protects(name)) {
        table = dialect.schemas().describe(raw, null, name);
      }
      for (Column column : table.map(Table::columns).orElse(List.of())) {
        if (isExposed(merged, name, column)) {
          throw Errors.setup(
              "The policy does not name "
                  + name
                  + "."
                  + column.name()
                  + ", and its default forbids that column to be in the clear",
              "Name it as plain, or run 'cipolla migrate' with this policy.");
        }
      }
    }
  }

  private static boolean isExposed(Policy policy, String table, Column column) {
    return !column.isProtected() && !Rules.of(policy, table, column).isPlain();
  }

  /** Fails if a column has an onion that the policy does not allow, since writes would fill it. */
  static void checkOnions(Policy given, Schema schema) throws SQLException {
    for (Table table : schema.tables()) {
      String name = table.name();
      for (Column column : table.declared().columns()) {
        Rule allowed = given.rule(name, column.name());
        Rule stored = Rules.of(column.storage());
        // A column keeps its onions when it is renamed, which the same wildcard does not object to.
        boolean renamed =
            !given.names(name, column.name())
                && allowed.equals(schema.policy().rule(name, Policy.WILDCARD));
        if (!stored.isPlain() && !renamed && stored.revealsMoreThan(allowed)) {
          throw Errors.setup(
              "The policy gives "
                  + name
                  + "."
                  + column.name()
                  + " "
                  + allowed
                  + ", but the database stores it with "
                  + stored,
              "Run 'cipolla migrate' with this policy, or connect with the database's own policy or with none.");
        }
      }
    }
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
        if (isExposed(given, name, column)) {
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
