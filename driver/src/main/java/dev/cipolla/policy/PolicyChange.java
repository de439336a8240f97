package dev.cipolla.policy;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How one policy follows another. Protection is taken away only by the word {@code plain} after a
 * column's own name, and never by leaving something out.
 */
public final class PolicyChange {
  private PolicyChange() {}

  /**
   * The rules of {@code earlier} that protect what {@code later} leaves plain.
   *
   * @param trusted whether {@code later} is known to be the newer, so that its {@code plain} counts
   */
  public static Policy lost(Policy earlier, Policy later, boolean trusted) {
    Map<String, Map<String, Rule>> lost = new LinkedHashMap<>();
    for (String table : earlier.tableNames()) {
      if (earlier.rules(table).equals(later.rules(table))) {
        continue;
      }
      Map<String, Rule> rules = new LinkedHashMap<>();
      Set<String> columns = new LinkedHashSet<>(earlier.rules(table).keySet());
      columns.addAll(later.rules(table).keySet());
      for (String column : columns) {
        if (!earlier.rule(table, column).isPlain()
            && later.rule(table, column).isPlain()
            && !(trusted && later.names(table, column))) {
          rules.put(column, earlier.rule(table, column));
        }
      }
      if (rules.containsKey(Policy.WILDCARD)) {
        // The wildcard keeps its exceptions.
        columns.stream()
            .filter(column -> !rules.containsKey(column))
            .toList()
            .forEach(
                column ->
                    rules.put(
                        column,
                        (later.names(table, column) ? later : earlier).rule(table, column)));
      }
      if (!rules.isEmpty()) {
        lost.put(table, rules);
      }
    }
    Policy rules = new Policy(lost, joinsOf(earlier, lost));
    boolean ended = later.hasDefault() || (trusted && later.statesDefault());
    return earlier.hasDefault() && !ended ? rules.withDefaultOf(earlier) : rules;
  }

  /**
   * The stored rules that a migration to {@code file} leaves in force.
   *
   * @param existing the columns of each table. A rule for anything else ends.
   */
  public static Policy kept(Policy stored, Policy file, Map<String, List<String>> existing) {
    Map<String, Map<String, Rule>> kept = new LinkedHashMap<>();
    existing.forEach(
        (table, names) -> {
          List<String> columns = names.stream().map(Policy::fold).toList();
          Map<String, Rule> rules =
              new LinkedHashMap<>(lost(stored.only(table), file.only(table), true).rules(table));
          rules
              .keySet()
              .removeIf(column -> !column.equals(Policy.WILDCARD) && !columns.contains(column));
          boolean renamed =
              file.rules(table).keySet().stream()
                  .anyMatch(column -> !column.equals(Policy.WILDCARD) && !columns.contains(column));
          for (String column : columns) {
            Rule own = stored.rule(table, column);
            Rule given = file.rule(table, column);
            // An unchanged wildcard says nothing new about a column that was renamed under it.
            boolean passedOver =
                given.isPlain()
                    ? !rules.containsKey(Policy.WILDCARD)
                    : given.equals(stored.rule(table, Policy.WILDCARD))
                        && (renamed || given.revealsMoreThan(own));
            if (!own.isPlain() && !file.names(table, column) && passedOver && !given.equals(own)) {
              rules.put(column, own);
            }
          }
          if (!rules.isEmpty()) {
            kept.put(Policy.fold(table), rules);
          }
        });
    Policy result = overlay(file, new Policy(kept, List.of()));
    List<List<ColumnName>> joins =
        joinsOf(stored, kept).stream()
            .filter(
                group ->
                    group.stream()
                        .noneMatch(name -> result.rule(name.table(), name.column()).isPlain()))
            .filter(
                group -> group.stream().anyMatch(name -> !file.names(name.table(), name.column())))
            .toList();
    return new Policy(kept, joins);
  }

  /** {@code base} with these rules in place of its own for the same columns. */
  public static Policy overlay(Policy base, Policy rules) {
    Map<String, Map<String, Rule>> tables = new LinkedHashMap<>();
    for (String table : rules.tableNames()) {
      Map<String, Rule> both = new LinkedHashMap<>(base.rules(table));
      both.putAll(rules.rules(table));
      tables.put(table, both);
    }
    Policy merged = base.withTables(tables).withJoins(rules.joins());
    return rules.hasDefault() ? merged.withDefaultOf(rules) : merged;
  }

  private static List<List<ColumnName>> joinsOf(
      Policy policy, Map<String, Map<String, Rule>> tables) {
    return policy.joins().stream()
        .filter(group -> group.stream().anyMatch(name -> tables.containsKey(name.table())))
        .toList();
  }
}
