package dev.cipolla.schema;

import dev.cipolla.policy.Policy;
import dev.cipolla.policy.Rule;

/** The policy's rules as they apply to columns. */
public final class Rules {
  private Rules() {}

  /** A wildcard passes over AUTO_INCREMENT columns, whose values the server makes. */
  public static Rule of(Policy policy, String table, Column column) {
    boolean passedOver = column.autoIncrement() && !policy.names(table, column.name());
    return passedOver ? Rule.PLAIN : policy.rule(table, column.name());
  }

  /** The rule that a storage carries out. */
  public static Rule of(Storage storage) {
    return storage instanceof Storage.Encrypted encrypted ? Rule.of(encrypted.cells()) : Rule.PLAIN;
  }
}
