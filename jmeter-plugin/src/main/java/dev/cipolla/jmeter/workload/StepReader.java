package dev.cipolla.jmeter.workload;

import java.sql.Connection;
import java.sql.JDBCType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the YAML of one script into steps, and makes sure that each name is given before its use.
 */
final class StepReader {
  /** The keys of a query that say how its steps are run. */
  static final List<String> CONDUCT_KEYS =
      List.of("transaction", "isolation", "rollback", "retries");

  private static final int DEFAULT_RETRIES = 10;
  private static final String[] KEYS = {
    "sql",
    "steps",
    "let",
    "rollback",
    "as",
    "row",
    "out",
    "batch",
    "if",
    "chance",
    "else",
    "repeat",
    "each",
    "counter",
    "parameters"
  };
  private static final Map<String, Integer> ISOLATION =
      Map.of(
          "read-uncommitted", Connection.TRANSACTION_READ_UNCOMMITTED,
          "read-committed", Connection.TRANSACTION_READ_COMMITTED,
          "repeatable-read", Connection.TRANSACTION_REPEATABLE_READ,
          "serializable", Connection.TRANSACTION_SERIALIZABLE);
  private static final Map<String, JDBCType> OUT_TYPES =
      Map.of(
          "integer",
          JDBCType.BIGINT,
          "decimal",
          JDBCType.DECIMAL,
          "double",
          JDBCType.DOUBLE,
          "text",
          JDBCType.VARCHAR,
          "date",
          JDBCType.DATE,
          "timestamp",
          JDBCType.TIMESTAMP,
          "binary",
          JDBCType.VARBINARY);
  private static final Map<String, Step.Pick> PICKS =
      Map.of("first", Step.Pick.FIRST, "middle", Step.Pick.MIDDLE, "last", Step.Pick.LAST);

  private final SourceReader reader;
  private final Map<String, Source> sources;
  private final Set<String> given = new HashSet<>();

  /** The parameters that loops declare are added to {@code sources}. */
  StepReader(SourceReader reader, Map<String, Source> sources) {
    this.reader = reader;
    this.sources = sources;
  }

  /** A query's own script, from its sql or its steps. */
  Script timed(Yaml query, Map<String, Yaml> keys) {
    Yaml sql = keys.get("sql");
    Yaml listed = keys.get("steps");
    Yaml body = sql == null ? listed : sql;
    if (body == null || (sql != null && listed != null)) {
      throw query.mistake("a query needs sql or steps, and not both");
    }
    if (sql != null && !sql.isScalar()) {
      throw sql.mistake("sql takes one statement; list several under steps");
    }
    double rollback = Yaml.optional(keys, "rollback", share -> share.number(0, 1), 0.0);
    boolean transaction =
        Yaml.optional(keys, "transaction", Yaml::flag, listed != null || rollback > 0);
    int retries =
        Yaml.optional(
            keys, "retries", most -> (int) most.whole(0, 1000), transaction ? DEFAULT_RETRIES : 0);
    Script script =
        script(
            body,
            new Script.Conduct(
                transaction,
                Yaml.optional(
                    keys, "isolation", level -> level.oneOf(ISOLATION), Script.DEFAULT_ISOLATION),
                rollback,
                retries));
    if (!transaction && (rollback > 0 || (retries > 0 && listed != null))) {
      throw query.mistake("rollback and retries need a transaction");
    }
    return script;
  }

  Script untimed(Yaml body) {
    return script(body, Script.Conduct.AUTO_COMMIT);
  }

  private Script script(Yaml body, Script.Conduct conduct) {
    Script script = new Script(steps(body), conduct);
    if (script.statements().isEmpty()) {
      throw body.mistake("the steps have no statement");
    }
    if (!conduct.transaction()
        && Step.flatten(script.steps()).anyMatch(Step.Rollback.class::isInstance)) {
      throw body.mistake("rollback needs a transaction");
    }
    return script;
  }

  private List<Step> steps(Yaml node) {
    List<Step> steps = new ArrayList<>();
    for (Yaml item : node.isList() ? node.list() : List.of(node)) {
      steps.addAll(guarded(item, item.isScalar() ? Map.of("sql", item) : item.map(KEYS)));
    }
    return steps;
  }

  /** A condition stands outside a loop of the same step. */
  private List<Step> guarded(Yaml node, Map<String, Yaml> keys) {
    needs(keys, "else", "if", "chance");
    Yaml test = keys.get("if");
    if (test == null && !keys.containsKey("chance")) {
      return looped(node, keys);
    }
    return List.of(
        new Step.Choice(
            test == null ? null : formula(test),
            Yaml.optional(keys, "chance", share -> share.number(0, 1), 1.0),
            looped(node, keys),
            Yaml.optional(keys, "else", this::steps, List.of())));
  }

  private List<Step> looped(Yaml node, Map<String, Yaml> keys) {
    needs(keys, "counter", "repeat", "each");
    needs(keys, "parameters", "repeat", "each");
    Yaml repeat = keys.get("repeat");
    Yaml each = keys.get("each");
    if (repeat != null && each != null) {
      throw node.mistake("a step has repeat or each, and not both");
    }
    List<Formula> times =
        repeat == null ? List.of() : repeat.bounds().stream().map(this::formula).toList();
    Map<String, Source> own = reader.sources(keys.get("parameters"));
    own.forEach(
        (name, source) -> {
          if (sources.putIfAbsent(name, source) != null) {
            throw node.mistake(
                "there is a parameter " + name + " already; give this one another name");
          }
        });
    List<String> fresh = List.copyOf(own.keySet());
    String counter = give(keys.get("counter"));
    if (each != null) {
      String name = each.text().replaceFirst("^:", "");
      use(each, List.of(new Reference(name, null)));
      return List.of(new Step.Each(name, counter, fresh, action(node, keys)));
    }
    List<Step> action = action(node, keys);
    return times.isEmpty()
        ? action
        : List.of(new Step.Repeat(times.get(0), times.get(1), counter, fresh, action));
  }

  private List<Step> action(Yaml node, Map<String, Yaml> keys) {
    List<String> actions =
        Stream.of("sql", "steps", "let", "rollback").filter(keys::containsKey).toList();
    if (actions.size() != 1) {
      throw node.mistake("a step has exactly one of sql, steps, let or rollback");
    }
    List.of("as", "out", "batch").forEach(key -> needs(keys, key, "sql"));
    needs(keys, "row", "as");
    Yaml value = Objects.requireNonNull(keys.get(actions.get(0)));
    return switch (actions.get(0)) {
      case "sql" -> List.of(statement(value, keys));
      case "steps" -> steps(value);
      case "rollback" -> value.flag() ? List.of(new Step.Rollback()) : List.of();
      default -> {
        List<Step> lets = new ArrayList<>();
        value
            .map()
            .forEach(
                (name, formula) -> {
                  lets.add(new Step.Let(name, formula(formula)));
                  given.add(name);
                });
        yield lets;
      }
    };
  }

  private Step statement(Yaml text, Map<String, Yaml> keys) {
    NamedSql sql = text.as(NamedSql::parse);
    Map<String, JDBCType> out = new LinkedHashMap<>();
    Yaml.optional(keys, "out", Yaml::map, Map.<String, Yaml>of())
        .forEach(
            (name, type) -> {
              if (!sql.references().contains(new Reference(name, null))) {
                throw type.mistake("the statement has no :" + name);
              }
              out.put(name, type.oneOf(OUT_TYPES));
            });
    given.addAll(out.keySet());
    use(text, sql.references());
    boolean batch = Yaml.optional(keys, "batch", Yaml::flag, false);
    if (batch && (keys.containsKey("as") || !out.isEmpty() || sql.onlyReads())) {
      throw text.mistake("batch is for a write whose result is not used");
    }
    return new Step.Sql(
        sql,
        give(keys.get("as")),
        Yaml.optional(keys, "row", row -> row.oneOf(PICKS), Step.Pick.FIRST),
        out,
        batch);
  }

  private Formula formula(Yaml node) {
    Formula formula = node.as(Formula::new);
    use(node, formula.references());
    return formula;
  }

  private @Nullable String give(@Nullable Yaml name) {
    if (name == null) {
      return null;
    }
    if (!name.text().matches("[\\p{L}_][\\p{L}\\d_]*") || sources.containsKey(name.text())) {
      throw name.mistake(
          "expected a name of letters, digits and _ that no parameter has, not " + name.text());
    }
    given.add(name.text());
    return name.text();
  }

  private void use(Yaml node, List<Reference> references) {
    for (Reference reference : references) {
      Source source = sources.get(reference.source());
      if (source == null && !given.contains(reference.source())) {
        throw node.mistake(
            reference + " is not among the parameters, and no earlier step gives it");
      }
      if (source instanceof Source.Text text) {
        if (text.references().stream()
            .anyMatch(r -> sources.get(r.source()) instanceof Source.Text)) {
          throw node.mistake(reference + " is text that names other text");
        }
        use(node, text.references());
      }
    }
  }

  private static void needs(Map<String, Yaml> keys, String key, String... others) {
    Yaml value = keys.get(key);
    if (value != null && Stream.of(others).noneMatch(keys::containsKey)) {
      throw value.mistake(key + " goes with " + String.join(" or ", others));
    }
  }
}
