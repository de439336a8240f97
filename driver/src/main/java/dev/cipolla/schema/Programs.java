package dev.cipolla.schema;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The triggers and stored functions of a catalog, which the driver runs within statements. */
public record Programs(List<Trigger> triggers, List<Procedure> functions) {
  public static final Programs NONE = new Programs(List.of(), List.of());

  public Optional<Trigger> trigger(String name) {
    return triggers.stream().filter(trigger -> trigger.name().equalsIgnoreCase(name)).findFirst();
  }

  /** In the order in which those of one time and event fire. */
  public List<Trigger> triggersOf(String table) {
    return triggers.stream()
        .filter(trigger -> trigger.table().equals(table))
        .sorted(Comparator.comparingInt(Trigger::order))
        .toList();
  }

  public Optional<Procedure> function(String name) {
    return functions.stream()
        .filter(function -> function.name().equalsIgnoreCase(name))
        .findFirst();
  }

  /** Whether this word alone, without parentheses, may call a function or name a package. */
  public boolean answersTo(String word) {
    return function(word).filter(Procedure::isWhole).isPresent();
  }

  /** Replaces all the triggers of a table. */
  public Programs withTriggers(String table, List<Trigger> own) {
    return new Programs(
        Stream.concat(triggers.stream().filter(old -> !old.table().equals(table)), own.stream())
            .toList(),
        functions);
  }

  /** Replaces the function of this name; null removes it. */
  public Programs withFunction(String name, @Nullable Procedure function) {
    return new Programs(
        triggers,
        Stream.concat(
                functions.stream().filter(old -> !old.name().equalsIgnoreCase(name)),
                Stream.ofNullable(function))
            .toList());
  }

  /** Lets a table's triggers follow it to a new name. */
  public Programs withTableRenamed(String from, String to) {
    return new Programs(
        triggers.stream().map(old -> old.table().equals(from) ? old.withTable(to) : old).toList(),
        functions);
  }

  /** One row if any is kept whole, which a driver that expects stand-ins could not run. */
  public static List<List<String>> wholeRows(Schema schema) {
    Programs programs = schema.programs();
    boolean any =
        programs.triggers.stream().anyMatch(Trigger::isWhole)
            || programs.functions.stream().anyMatch(Procedure::isWhole);
    return any ? List.of(List.of("whole")) : List.of();
  }

  /** The triggers as the catalog stores them. */
  public static List<List<String>> triggerRows(Schema schema) {
    return schema.programs().triggers.stream()
        .map(
            trigger ->
                row(
                    trigger.name(),
                    trigger.body(),
                    trigger.settings(),
                    trigger.table(),
                    trigger.before() ? "BEFORE" : "AFTER",
                    trigger.event().name(),
                    Integer.toString(trigger.order()),
                    trigger.moving() ? "moving" : ""))
        .toList();
  }

  public static Schema readTrigger(Schema schema, List<String> row) {
    Trigger trigger =
        new Trigger(
            row.get(0),
            row.get(6),
            row.get(7).equals("BEFORE"),
            Trigger.Event.valueOf(row.get(8)),
            Integer.parseInt(row.get(9)),
            row.get(1),
            settings(row),
            !row.get(10).isEmpty());
    Programs known = schema.programs();
    return schema.withPrograms(
        new Programs(
            Stream.concat(known.triggers.stream(), Stream.of(trigger)).toList(), known.functions));
  }

  /** The functions as the catalog stores them. */
  public static List<List<String>> functionRows(Schema schema) {
    return schema.programs().functions.stream()
        .map(
            function ->
                row(function.name(), function.sql(), Objects.requireNonNull(function.settings())))
        .toList();
  }

  public static Schema readFunction(Schema schema, List<String> row) {
    return schema.withPrograms(
        schema
            .programs()
            .withFunction(row.get(0), new Procedure(row.get(0), row.get(1), settings(row))));
  }

  private static List<String> row(
      String name, String sql, Procedure.Settings settings, String... more) {
    Definer definer = settings.definer();
    return Stream.concat(
            Stream.of(
                name,
                sql,
                definer.account(),
                definer.security(),
                settings.sqlMode(),
                settings.collation()),
            Stream.of(more))
        .toList();
  }

  private static Procedure.Settings settings(List<String> row) {
    return new Procedure.Settings(
        row.get(4), row.get(5), new Definer(row.get(2), row.get(3).equals("INVOKER")));
  }
}
