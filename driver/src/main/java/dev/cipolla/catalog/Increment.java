package dev.cipolla.catalog;

import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Programs;
import dev.cipolla.schema.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What makes a stored revision a list of changes, whose contents hold only what is new. A large
 * catalog is stored so, because writing all of it for each statement would take quadratic time.
 *
 * @param base the whole revision that the chain starts from
 * @param previous the digest of the revision before, which ties the chain together
 * @param schema how the schema follows from that revision's
 * @param next how the announced schema follows from this revision's
 */
record Increment(long base, String previous, List<String> schema, List<String> next) {
  private static final String SAME_POLICY = "same policy";
  private static final String TABLE = "drop table ";
  private static final String VIEW = "drop view ";
  private static final String PROCEDURE = "drop procedure ";
  private static final String TRIGGER = "drop trigger ";
  private static final String FUNCTION = "drop function ";

  /** Gives {@code after} as its changes to {@code before}, which has no more retired tables. */
  static Body.Stored between(Contents before, Contents after, long base, String previous) {
    Increment increment = new Increment(base, previous, new ArrayList<>(), new ArrayList<>());
    Pending pending = after.pending();
    Map<String, byte[]> collations = new TreeMap<>(after.collations());
    collations.keySet().removeAll(before.collations().keySet());
    return new Body.Stored(
        new Contents(
            after.revision(),
            changes(before.schema(), after.schema(), increment.schema),
            pending == null
                ? null
                : pending.withNext(changes(after.schema(), pending.next(), increment.next)),
            collations,
            after.retired().subList(before.retired().size(), after.retired().size()),
            after.unknown()),
        increment);
  }

  Contents apply(Contents before, Contents changes) {
    Schema now = apply(before.schema(), changes.schema(), schema);
    Pending pending = changes.pending();
    Map<String, byte[]> collations = new TreeMap<>(before.collations());
    collations.putAll(changes.collations());
    return new Contents(
        changes.revision(),
        now,
        pending == null ? null : pending.withNext(apply(now, pending.next(), next)),
        collations,
        Stream.concat(before.retired().stream(), changes.retired().stream()).toList(),
        changes.unknown());
  }

  private static Schema changes(Schema before, Schema after, List<String> notes) {
    boolean samePolicy = after.policy().equals(before.policy());
    if (samePolicy) {
      notes.add(SAME_POLICY);
    }
    return new Schema(
        samePolicy ? Policy.EMPTY : after.policy(),
        changes(before.tables(), after.tables(), table -> TABLE + table.name(), notes),
        changes(before.views(), after.views(), view -> VIEW + view.name(), notes),
        changes(before.procedures(), after.procedures(), each -> PROCEDURE + each.name(), notes),
        after.job(),
        new Programs(
            changes(
                before.programs().triggers(),
                after.programs().triggers(),
                each -> TRIGGER + each.name(),
                notes),
            changes(
                before.programs().functions(),
                after.programs().functions(),
                each -> FUNCTION + each.name(),
                notes)),
        after.format());
  }

  private static Schema apply(Schema before, Schema changes, List<String> notes) {
    return new Schema(
        notes.contains(SAME_POLICY) ? before.policy() : changes.policy(),
        apply(before.tables(), changes.tables(), table -> TABLE + table.name(), notes),
        apply(before.views(), changes.views(), view -> VIEW + view.name(), notes),
        apply(before.procedures(), changes.procedures(), each -> PROCEDURE + each.name(), notes),
        changes.job(),
        new Programs(
            apply(
                before.programs().triggers(),
                changes.programs().triggers(),
                each -> TRIGGER + each.name(),
                notes),
            apply(
                before.programs().functions(),
                changes.programs().functions(),
                each -> FUNCTION + each.name(),
                notes)),
        changes.format());
  }

  /** The new and changed items. The notes get the keys of those that are gone. */
  private static <T> List<T> changes(
      List<T> before, List<T> after, Function<T, String> key, List<String> notes) {
    int same = 0;
    while (same < Math.min(before.size(), after.size())
        && before.get(same).equals(after.get(same))) {
      same++;
    }
    Map<String, T> old = new LinkedHashMap<>();
    before.subList(same, before.size()).forEach(item -> old.put(key.apply(item), item));
    List<T> changed = new ArrayList<>();
    for (T item : after.subList(same, after.size())) {
      if (!item.equals(old.remove(key.apply(item)))) {
        changed.add(item);
      }
    }
    notes.addAll(old.keySet());
    return changed;
  }

  private static <T> List<T> apply(
      List<T> before, List<T> changed, Function<T, String> key, List<String> notes) {
    Map<String, T> items = new LinkedHashMap<>();
    Stream.concat(before.stream(), changed.stream())
        .forEach(item -> items.put(key.apply(item), item));
    notes.forEach(items::remove);
    return List.copyOf(items.values());
  }

  List<List<String>> rows() {
    return List.of(List.of(Long.toString(base), previous), schema, next);
  }

  static Increment of(List<List<String>> rows) {
    return new Increment(
        Long.parseLong(rows.get(0).get(0)), rows.get(0).get(1), rows.get(1), rows.get(2));
  }
}
