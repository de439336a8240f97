package dev.cipolla.catalog;

import dev.cipolla.policy.Policy;
import dev.cipolla.policy.PolicyChange;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Table;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * What a process knows of a database: the stored catalog, and what it has seen beyond that.
 *
 * @param remembered the rules that it has seen in force and that the catalog has since lost, as by
 *     a restore. They stay in force until a newer revision names their columns as plain.
 * @param highest the highest revision seen of this catalog
 * @param adjustments the tables that other clients have changed, by name
 */
record Knowledge(
    State state, Policy remembered, long highest, Map<String, Adjustment> adjustments) {
  static final Knowledge NONE = new Knowledge(State.NONE, Policy.EMPTY, 0, Map.of());

  /** The server has {@code actual} for as long as the catalog says {@code stored}. */
  record Adjustment(Table stored, Table actual) {}

  Knowledge with(State loaded) {
    long revision = loaded.contents().revision();
    boolean same = Objects.equals(loaded.id(), state.id());
    Policy earlier = PolicyChange.overlay(state.schema().policy(), remembered);
    Policy later = loaded.schema().policy();
    Policy lost =
        earlier == later
            ? Policy.EMPTY
            : PolicyChange.lost(earlier, later, same && revision > highest);
    Map<String, Adjustment> kept = new HashMap<>(adjustments);
    kept.values().removeIf(adjustment -> !holds(adjustment, loaded.schema()));
    return new Knowledge(loaded, lost, same ? Math.max(highest, revision) : revision, kept);
  }

  Knowledge with(Adjustment adjustment) {
    Map<String, Adjustment> all = new HashMap<>(adjustments);
    all.put(adjustment.stored().name(), adjustment);
    return new Knowledge(state, remembered, highest, all);
  }

  /** The same with the adjustments of an earlier moment. */
  Knowledge at(State moment, Map<String, Adjustment> earlier) {
    return new Knowledge(moment, remembered, highest, earlier);
  }

  /** The tables as the server has them, under all rules that are in force. */
  Schema schema() {
    Schema schema = state.schema();
    for (Adjustment adjustment : adjustments.values()) {
      schema = holds(adjustment, schema) ? schema.with(adjustment.actual()) : schema;
    }
    return GivenPolicy.extend(schema, remembered);
  }

  private static boolean holds(Adjustment adjustment, Schema schema) {
    return schema.table(adjustment.stored().name()).equals(Optional.of(adjustment.stored()));
  }
}
