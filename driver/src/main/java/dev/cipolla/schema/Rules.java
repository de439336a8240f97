package dev.cipolla.schema;

import dev.cipolla.policy.Policy;
import dev.cipolla.policy.Rule;
import java.util.Collection;
import java.util.List;

/** The policy's rules as they apply to columns. */
public final class Rules {
  private Rules() {}

  /** A wildcard passes over AUTO_INCREMENT columns, whose values the server makes. */
  public static Rule of(Policy policy, String table, Column column) {
    boolean passedOver = column.autoIncrement() && !policy.names(table, column.name());
    boolean own = Names.isReserved(column.name()) && policy.takesDefault(table, column.name());
    return passedOver || own ? Rule.PLAIN : policy.rule(table, column.name());
  }

  /**
   * The policy with its default applied to these tables, unless they are the driver's or another
   * database's.
   */
  public static Policy covering(Policy policy, Collection<String> tables) {
    return policy.hasDefault()
        ? policy.covering(
            tables.stream().filter(name -> !Names.isReserved(name) && !name.contains(".")).toList())
        : policy;
  }

  public static Policy covering(Policy policy, String table) {
    return covering(policy, List.of(table));
  }

  /** The rule that a storage carries out. */
  public static Rule of(Storage storage) {
    return storage instanceof Storage.Encrypted encrypted ? Rule.of(encrypted.cells()) : Rule.PLAIN;
  }
}
