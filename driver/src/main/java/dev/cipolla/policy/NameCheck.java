package dev.cipolla.policy;

import dev.cipolla.error.Errors;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the names in a policy that match nothing. A later migration may create them, but one that
 * resembles an unprotected name is more likely a slip that would leave data in the clear.
 */
final class NameCheck {
  private final Policy policy;
  private final Map<String, List<String>> existing = new HashMap<>();
  private final List<String> unnamed;
  private final List<SQLException> nearMisses = new ArrayList<>();
  private final Set<String> warnings = new LinkedHashSet<>();

  NameCheck(Policy policy, Map<String, List<String>> tables) {
    this.policy = policy;
    tables.forEach(
        (table, columns) ->
            existing
                .computeIfAbsent(Policy.fold(table), name -> new ArrayList<>())
                .addAll(columns.stream().map(Policy::fold).toList()));
    unnamed =
        existing.keySet().stream()
            .filter(name -> !policy.lists(name) && !policy.hasDefault())
            .toList();
    compare();
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  void refuseNearMisses() throws SQLException {
    if (!nearMisses.isEmpty()) {
      throw nearMisses.get(0);
    }
  }

  private void compare() {
    for (String table : policy.tableNames()) {
      List<String> columns = existing.get(table);
      if (columns == null) {
        checkMissingTable(table);
        continue;
      }
      for (String column : policy.rules(table).keySet()) {
        if (!column.equals(Policy.WILDCARD) && !columns.contains(column)) {
          checkMissingColumn(table, column, columns);
        }
      }
    }
    for (List<ColumnName> group : policy.joins()) {
      for (ColumnName name : group) {
        List<String> columns = existing.get(name.table());
        if (columns != null && !columns.contains(name.column())) {
          warn("column " + name);
        }
      }
    }
  }

  private void checkMissingTable(String table) {
    if (policy.hasDefault() && policy.rules(table).isEmpty()) {
      // The default has listed it while it existed.
      return;
    }
    if (policy.protects(table)) {
      findNearMiss("table ", table, unnamed);
    }
    warn("table " + table);
  }

  private void checkMissingColumn(String table, String column, List<String> columns) {
    if (!policy.rule(table, column).isPlain()) {
      List<String> unprotected =
          columns.stream()
              .filter(name -> !policy.names(table, name) && policy.rule(table, name).isPlain())
              .toList();
      findNearMiss("column " + table + ".", column, unprotected);
    }
    warn("column " + table + "." + column);
  }

  private void findNearMiss(String prefix, String name, List<String> unprotected) {
    Optional<String> meant =
        unprotected.stream().filter(other -> Slips.mayMean(name, other)).sorted().findFirst();
    if (meant.isPresent()) {
      nearMisses.add(
          Errors.setup(
              "The policy names the "
                  + prefix
                  + name
                  + ", which does not exist, and leaves "
                  + meant.get()
                  + " unprotected",
              "Correct the name, or if both are meant, list "
                  + meant.get()
                  + " in the policy as plain."));
    }
  }

  private void warn(String what) {
    warnings.add("The policy names the " + what + ", which does not exist");
  }
}
