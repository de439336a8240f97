package dev.cipolla.differential;

import dev.cipolla.differential.Domain.Family;
import dev.cipolla.differential.RandomSchema.Field;
import dev.cipolla.differential.RandomSchema.Relation;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes, some of which fail. None moves protected data into a plain column. */
final class RandomWrites {
  private final Dice dice;
  private final RandomSchema schema;
  private final RandomExpressions expressions;

  RandomWrites(Dice dice, RandomSchema schema, RandomExpressions expressions) {
    this.dice = dice;
    this.schema = schema;
    this.expressions = expressions;
  }

  String next(Relation table) {
    List<Field> scope = table.as(table.name());
    String where = " WHERE " + expressions.condition(scope, dice.below(3));
    String first = dice.maybe(5, () -> " ORDER BY " + dice.pick(scope).name() + ", id LIMIT 3");
    return switch (dice.below(10)) {
      case 0, 1, 2 -> insert(table);
      case 3 -> insertSelect(table);
      case 4 -> "DELETE FROM " + table.name() + where + first;
      case 5 -> joined(table);

      default -> "UPDATE " + table.name() + " SET " + assignments(table, scope) + where + first;
    };
  }

  private String insert(Relation table) {
    List<Field> given =
        table.fields().stream().filter(f -> f.name().equals("id") || !dice.oneIn(8)).toList();

    Supplier<String> row =
        () -> given.stream().map(this::value).collect(Collectors.joining(", ", "(", ")"));
    String rest = " INTO " + table.name() + " " + names(given) + " VALUES " + dice.list(1, 3, row);
    String column = dice.pick(table.fields().subList(1, table.fields().size())).name();
    return switch (dice.below(6)) {
      case 0 -> "REPLACE" + rest;
      case 1 -> "INSERT IGNORE" + rest;
      case 2 ->
          "INSERT" + rest + " ON DUPLICATE KEY UPDATE " + column + " = VALUES(" + column + ")";
      case 3 ->
          "INSERT"
              + rest
              + " ON DUPLICATE KEY UPDATE "
              + assignments(table, table.as(table.name()));
      default -> "INSERT" + rest;
    };
  }

  private static String names(List<Field> fields) {
    return fields.stream().map(Field::name).collect(Collectors.joining(", ", "(", ")"));
  }

  private String validValue(Field field) {
    boolean key = field.name().equals("id");
    return RandomExpressions.bindable(
        key ? String.valueOf(1 + dice.below(3 * RandomSchema.ROWS)) : schema.stored(field));
  }

  private String value(Field field) {
    return switch (field.name().equals("id") ? -1 : dice.below(25)) {
      case 0 -> "DEFAULT";
      case 1 -> "NULL";
      case 2 -> RandomExpressions.bindable(dice.pick(field.domain().strangers()));
      default -> validValue(field);
    };
  }

  private String insertSelect(Relation table) {
    List<Field> scope = table.as("s");
    String rest = scope.stream().skip(1).map(Field::name).collect(Collectors.joining(", "));
    return (dice.pick("INSERT", "INSERT IGNORE", "REPLACE") + " INTO " + table.name())
        + (" SELECT s.id + " + dice.pick("10", "50") + ", " + rest + " FROM " + table.name() + " s")
        + (" WHERE " + expressions.condition(scope, 1) + " ORDER BY s.id LIMIT 3");
  }

  /** The other table is joined by its key, so that each row is changed from one row at most. */
  private String joined(Relation table) {
    Relation other = dice.pick(schema.tables.stream().filter(t -> t != table).toList());
    List<Field> own = table.as(table.name());
    List<Field> both = Stream.concat(own.stream(), other.as("o").stream()).toList();
    String from = table.name() + " JOIN " + other.name() + " o ON o.id = " + own.get(1).name();
    String where = " WHERE " + expressions.condition(both, 0);
    return dice.oneIn(3)
        ? "DELETE " + table.name() + " FROM " + from + where
        : "UPDATE " + from + " SET " + assignment(table, both) + where;
  }

  private String assignments(Relation table, List<Field> scope) {
    return dice.list(1, 2, () -> assignment(table, scope));
  }

  private String assignment(Relation table, List<Field> scope) {
    Field target = dice.pick(table.fields().subList(1, table.fields().size()));
    Family family = target.domain().family();
    List<Field> sources =
        scope.stream().filter(field -> target.isProtected() || !field.isProtected()).toList();
    boolean computed = dice.oneIn(2) && !RandomExpressions.fields(sources, family).isEmpty();

    return (table.name() + "." + target.name() + " = ")
        + (computed ? expressions.of(family, sources, 1) : value(target));
  }
}
