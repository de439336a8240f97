package dev.cipolla.differential;

import dev.cipolla.testkit.MySqlServer;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Three tables with a policy. Each has a primary key {@code id}; the last may stay plain. */
final class RandomSchema {
  private static final String UCA =
      MySqlServer.isMariaDb() ? "utf8mb4_unicode_520_nopad_ci" : "utf8mb4_0900_ai_ci";

  /** A column, or what a query calls it; {@code rule} is as in a policy. */
  record Field(String name, Domain domain, String rule, boolean nullable) {
    boolean isProtected() {
      return !rule.equals("plain");
    }

    Field in(String table) {
      return new Field(table + "." + name, domain, rule, nullable);
    }
  }

  record Relation(String name, List<Field> fields) {
    List<Field> as(String alias) {
      return fields.stream().map(field -> field.in(alias)).toList();
    }
  }

  static final int ROWS = 14;

  final List<Relation> tables = new ArrayList<>();
  final List<String> setup = new ArrayList<>();
  private final StringBuilder policy = new StringBuilder("tables:\n");
  private final List<String> joinable = new ArrayList<>();
  private final Dice dice;

  RandomSchema(Dice dice) {
    this.dice = dice;
    String collation = dice.pick(UCA, UCA, "utf8mb4_general_ci", "utf8mb4_bin");
    for (int i = 0; i < 3; i++) {
      addTable("t" + i, i == 2 && dice.oneIn(2), collation);
    }
    if (joinable.size() > 1 && !dice.oneIn(3)) {
      policy.append("joins:\n  - ").append(joinable).append('\n');
    }
  }

  String policy() {
    return policy.toString();
  }

  private void addTable(String name, boolean plain, String collation) {
    String keyRule = plain ? "plain" : dice.pick("plain", "plain", "[eq]", "[eq, order]");
    List<Field> fields = new ArrayList<>(List.of(new Field("id", Domain.INT, keyRule, false)));
    List<String> definitions = new ArrayList<>(List.of("id INT PRIMARY KEY"));
    for (int i = 0; i < 6; i++) {
      Domain domain = i == 0 ? Domain.INT : dice.pick(Domain.ALL);
      String rule = plain || (i > 0 && dice.oneIn(4)) ? "plain" : rule(domain);
      Field field = new Field(name.replace('t', 'c') + i, domain, rule, !dice.oneIn(5));
      fields.add(field);
      boolean hasDefault = domain.canBeIndexed() && dice.oneIn(3);
      definitions.add(
          (field.name() + " " + domain.sql() + (field.nullable() ? "" : " NOT NULL"))
              + (hasDefault ? " DEFAULT " + dice.pick(domain.values()) : ""));
      if (domain.canBeIndexed() && dice.oneIn(4)) {
        definitions.add("KEY (" + field.name() + ")");
      }
    }
    policy.append("  ").append(name).append(":\n");
    for (Field field : fields) {
      policy.append("    ").append(field.name()).append(": ").append(field.rule()).append('\n');
      if (field.domain() == Domain.INT && field.rule().startsWith("[eq")) {
        joinable.add(name + "." + field.name());
      }
    }
    tables.add(new Relation(name, fields));
    setup.add(
        "CREATE TABLE " + name + " (" + String.join(", ", definitions) + ") COLLATE " + collation);
    StringJoiner rows = new StringJoiner(", ", "INSERT INTO " + name + " VALUES ", "");
    for (int id = 1; id <= ROWS; id++) {
      StringJoiner row = new StringJoiner(", ", "(", ")").add(String.valueOf(id));
      fields.stream().skip(1).forEach(field -> row.add(stored(field)));
      rows.add(row.toString());
    }
    setup.add(rows.toString());
  }

  private String rule(Domain domain) {
    List<String> words = new ArrayList<>();
    for (String word : domain.policyWords()) {
      // Making a key for sums is slow.
      if (dice.oneIn(word.equals("sum") ? 8 : 2)) {
        words.add(word.matches("eq|order") && dice.oneIn(8) ? "sealed-" + word : word);
      }
    }
    return words.toString();
  }

  /** A literal that the column can hold. */
  String stored(Field field) {
    if (field.nullable() && dice.oneIn(6)) {
      return "NULL";
    }
    boolean marked = field.isProtected() && field.domain().marker() != null && dice.oneIn(8);
    return marked ? field.domain().marker() : dice.pick(field.domain().values());
  }
}
