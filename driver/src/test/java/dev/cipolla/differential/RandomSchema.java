package dev.cipolla.differential;

import dev.cipolla.testkit.MySqlServer;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * Three tables with a policy, and a view. Each has a primary key {@code id}, and may have a unique
 * key, a foreign key and a check. The last table may stay plain.
 */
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
  static final String VIEW = "SELECT * FROM t0 WHERE c00 IS NULL OR c00 <> 2";
  private static final int DATA_COLUMNS = 6;

  final List<Relation> tables = new ArrayList<>();
  final Relation view;
  final List<String> setup = new ArrayList<>();
  private final StringBuilder policy = new StringBuilder("tables:\n");
  private final List<String> joinable = new ArrayList<>();
  private final Dice dice;

  RandomSchema(Dice dice) {
    this.dice = dice;
    String collation = dice.pick(UCA, UCA, "utf8mb4_general_ci", "utf8mb4_bin");
    setup.add("SET NAMES utf8mb4 COLLATE " + collation);
    setup.add("SET time_zone = '" + dice.pick("+00:00", "-03:30") + "'");
    for (int i = 0; i < 3; i++) {
      addTable("t" + i, i == 2 && dice.oneIn(2), collation);
    }
    if (joinable.size() > 1 && !dice.oneIn(3)) {
      policy.append("joins:\n  - ").append(joinable).append('\n');
    }
    view = new Relation("v", tables.get(0).fields());
    setup.add("CREATE VIEW v AS " + VIEW);
  }

  String policy() {
    return policy.toString();
  }

  /** Gives numbers and times buckets or a precision in place of their order, and binds tables. */
  void coarsenAndBind(Dice own) {
    String text = policy();
    List<String> bound = new ArrayList<>();
    for (Relation table : tables) {
      for (Field field : table.fields()) {
        String width =
            switch (field.domain().family()) {
              case NUMBER, UNSIGNED, FLOAT -> own.pick("1", "2", "0.25", "100");
              case DATE -> own.pick("1 month", "1 week", "6 hours", "1 year");
              case TIME -> own.pick("1 hour", "10 seconds");
              default -> null;
            };
        if (width != null && field.isProtected() && !field.name().equals("id")) {
          String rest =
              field.rule().replaceAll("(sealed-)?order,? ?|^\\[|]$", "").replaceFirst(", $", "");
          String word = own.pick("buckets", "buckets", "order") + "(" + width + ")";
          text =
              text.replace(
                  " " + field.name() + ": " + field.rule(),
                  " " + field.name() + ": [" + word + (rest.isEmpty() ? "" : ", " + rest) + "]");
        }
      }
      if (table.fields().stream().anyMatch(Field::isProtected) && !own.oneIn(3)) {
        bound.add(table.name());
      }
    }
    policy.setLength(0);
    policy.append(text).append("bound: ").append(bound).append('\n');
  }

  private void addTable(String name, boolean plain, String collation) {
    String keyRule = plain ? "plain" : dice.pick("plain", "plain", "[eq]", "[eq, order]");
    List<Field> fields = new ArrayList<>(List.of(new Field("id", Domain.INT, keyRule, false)));
    List<String> definitions = new ArrayList<>(List.of("id INT PRIMARY KEY"));
    String prefix = name.replace('t', 'c');
    for (int i = 0; i < DATA_COLUMNS; i++) {
      Domain domain = i == 0 ? Domain.INT : dice.pick(Domain.ALL);
      String rule = plain || (i > 0 && dice.oneIn(4)) ? "plain" : rule(domain);
      Field field = new Field(prefix + i, domain, rule, !dice.oneIn(5));
      fields.add(field);
      boolean hasDefault =
          domain.canBeIndexed() && (field.nullable() ? dice.oneIn(3) : !dice.oneIn(4));
      definitions.add(
          (field.name() + " " + domain.sql() + (field.nullable() ? "" : " NOT NULL"))
              + (hasDefault ? " DEFAULT " + dice.pick(domain.values()) : ""));
      if (domain.canBeIndexed() && dice.oneIn(4)) {
        definitions.add("KEY (" + field.name() + ")");
      }
    }
    if (dice.oneIn(3)) {
      definitions.add("CHECK (" + prefix + "0 > -4)");
    }
    if (dice.oneIn(3)) {
      fields.add(new Field(prefix + "u", Domain.CODE, plain ? "plain" : "[eq]", true));
      definitions.add(prefix + "u " + Domain.CODE.sql() + " UNIQUE");
    }
    if (name.equals("t1") && dice.oneIn(2)) {
      String parentRule = tables.get(0).fields().get(0).rule();
      fields.add(new Field("c1p", Domain.PARENT, parentRule, true));

      String action = dice.pick("CASCADE", "RESTRICT", "SET NULL");
      definitions.add("c1p INT, FOREIGN KEY (c1p) REFERENCES t0 (id) ON DELETE " + action);
    }
    Relation table = new Relation(name, fields);
    tables.add(table);
    addRules(table);
    String columns = String.join(", ", definitions);
    setup.add("CREATE TABLE " + name + " (" + columns + ") COLLATE " + collation);
    addRows(table);
  }

  private void addRules(Relation table) {
    policy.append("  ").append(table.name()).append(":\n");
    for (Field field : table.fields()) {
      policy.append("    ").append(field.name()).append(": ").append(field.rule()).append('\n');
      if (field.domain() == Domain.INT && field.rule().startsWith("[eq")) {
        joinable.add(table.name() + "." + field.name());
      }
    }
  }

  private void addRows(Relation table) {
    StringJoiner rows = new StringJoiner(", ", "INSERT INTO " + table.name() + " VALUES ", "");
    for (int id = 1; id <= ROWS; id++) {
      StringJoiner row = new StringJoiner(", ", "(", ")").add(String.valueOf(id));
      for (Field field : table.fields().subList(1, table.fields().size())) {
        row.add(field.domain() == Domain.CODE ? "'k" + id + "'" : stored(field));
      }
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
