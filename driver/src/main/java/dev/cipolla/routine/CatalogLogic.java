package dev.cipolla.routine;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.Context;
import dev.cipolla.exec.Compiled;
import dev.cipolla.exec.Runner;
import dev.cipolla.plan.StoredLogic;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.Trigger;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives one connection's planner the triggers and functions of its catalog and its server. */
public final class CatalogLogic implements StoredLogic {
  /** With one of these, a trigger can tell what its own statements have done. */
  private static final Set<String> OUTCOME_WORDS =
      Set.of("handler", "diagnostics", "row_count", "last_insert_id");

  private static final int LITERAL_COERCIBILITY = 4;

  private final Runner runner;
  private final Schema schema;
  private final KnownRoutines known;

  /** The functions whose statements are being planned, which may call them again. */
  private final Set<FunctionBody> analysing = new HashSet<>();

  /** The runner plans against the catalog that {@code known} belongs to. */
  public CatalogLogic(Runner runner, KnownRoutines known) {
    this.runner = runner;
    this.schema = runner.catalog().schema();
    this.known = known;
  }

  /** Refuses a trigger that the driver cannot run, and raises the errors of one that is invalid. */
  public static void validate(Runner runner, Trigger trigger, Table table) throws SQLException {
    new TriggerBody(trigger, table, runner, collation(runner), Set.of()).analyse(runner);
  }

  /** The same for a function. */
  public static void validate(Runner runner, Procedure function) throws SQLException {
    Routine routine = RoutineLanguage.of(runner.dialect().syntax()).reader(runner).read(function);
    Analysis.of(runner, routine, List.of(), List.of());
  }

  /** All the names that a table's triggers may reach, in lower case. */
  public static Set<String> wordsOfTriggers(Schema schema, String table, Syntax syntax)
      throws SQLException {
    return Reach.of(
            schema.programs().triggersOf(table).stream().map(Trigger::body).toList(),
            schema,
            syntax,
            name -> Optional.empty())
        .words();
  }

  private static String collation(Runner runner) throws SQLException {
    return String.valueOf(runner.dialect().schemas().collation(runner.raw(), null, null, null));
  }

  private Effects effects(List<String> bodies) throws SQLException {
    return Reach.of(
        bodies, schema, runner.dialect().syntax(), name -> known.onServer(runner, name));
  }

  @Override
  public Triggers triggers(Table table, Trigger.Event event, @Nullable Set<String> assigned)
      throws SQLException {
    List<Trigger> own =
        new ArrayList<>(schema.programs().triggersOf(runner.dialect().foldTableName(table.name())));
    if (own.stream().anyMatch(Trigger::moving)) {
      throw Errors.retry(
          "The triggers of "
              + table.name()
              + " are being moved. If that was interrupted, 'cipolla migrate' finishes it");
    }
    own.removeIf(trigger -> trigger.event() != event);
    Syntax syntax = runner.dialect().syntax();
    for (Trigger trigger : List.copyOf(own)) {
      if (trigger.isWhole() && !Units.of(syntax).orElseThrow().fires(trigger, assigned, syntax)) {
        own.remove(trigger);
      }
    }
    if (own.isEmpty()) {
      return Triggers.NONE;
    }
    List<Object> key =
        List.of(table, event, Optional.ofNullable(own.get(0).isWhole() ? assigned : null));
    Triggers triggers = known.triggers.get(key);
    if (triggers == null) {
      triggers = read(own, table, assigned);
      known.triggers.put(key, triggers);
    }
    return triggers;
  }

  private Triggers read(List<Trigger> triggers, Table table, @Nullable Set<String> changed)
      throws SQLException {
    List<TriggerBody> before = new ArrayList<>();
    List<TriggerBody> after = new ArrayList<>();
    Set<Column> columns = new HashSet<>();
    Set<Column> assigned = new HashSet<>();
    String collation = collation(runner);
    for (Trigger trigger : triggers) {
      TriggerBody body = new TriggerBody(trigger, table, runner, collation, changed);
      (trigger.before() ? before : after).add(body);
      columns.addAll(body.columns());
      assigned.addAll(body.assigned());
    }
    Effects effects = effects(triggers.stream().map(Trigger::body).toList());
    Set<String> words = effects.words();
    return new Triggers(
        inTurn(before),
        inTurn(after),
        columns,
        assigned,
        effects.assigned(),
        words.contains("last_insert_id"),
        Collections.disjoint(words, OUTCOME_WORDS));
  }

  private static @Nullable Compiled inTurn(List<TriggerBody> bodies) {
    return bodies.isEmpty()
        ? null
        : (runner, values, control) -> {
          for (TriggerBody body : bodies) {
            body.run(runner, values, control);
          }
          return List.of();
        };
  }

  @Override
  public boolean isOnServer(String function) throws SQLException {
    return known.isOnServer(runner, function);
  }

  @Override
  public Optional<StoredFunction> function(String name) throws SQLException {
    Optional<Procedure> inCatalog = schema.programs().function(name);
    Procedure definition =
        (inCatalog.isPresent() ? inCatalog : known.onServer(runner, name)).orElse(null);
    if (definition == null) {
      return Optional.empty();
    }
    FunctionBody body = known.functions.get(definition);
    if (body == null) {
      Syntax syntax = runner.dialect().syntax();
      body =
          new FunctionBody(
              definition,
              inCatalog.isEmpty(),
              definition.isWhole()
                  ? Units.of(syntax).orElseThrow().signature(runner, definition)
                  : Signature.of(definition, syntax, collation(runner)),
              effects(List.of(Signature.body(definition, syntax))));
      known.functions.put(definition, body);
    }
    return Optional.of(new Planned(body));
  }

  /** A function as this connection plans calls of it. */
  private final class Planned implements StoredFunction {
    private final FunctionBody body;

    Planned(FunctionBody body) {
      this.body = body;
    }

    @Override
    public Procedure definition() {
      return body.definition;
    }

    @Override
    public boolean isOnServer() {
      return body.onServer;
    }

    @Override
    public SqlType type() {
      SqlType declared = Objects.requireNonNull(body.signature.returns());
      // Beside a column, the result gives up its collation as a literal does.
      return declared.collation() == null
          ? declared
          : declared.withCollation(declared.collation(), LITERAL_COERCIBILITY);
    }

    @Override
    public int parameters() {
      return body.signature.parameters().size();
    }

    @Override
    public Effects effects() {
      return body.effects;
    }

    @Override
    public Flow flow(Set<Integer> protectedArguments) throws SQLException {
      // A function that calls itself fails when it does, so such a call has no result.
      return unlessAnalysing(
          () -> body.flow(runner, protectedArguments), new Flow(false, Set.of(), Set.of()));
    }

    @Override
    public Callee compile(Set<Integer> secretArguments, boolean resultIsSecret)
        throws SQLException {
      if (body.onServer && secretArguments.isEmpty() && !resultIsSecret) {
        return body.onServer();
      }
      Callee callee = body.callee(secretArguments, resultIsSecret);
      return unlessAnalysing(
          () -> {
            body.analyse(runner, secretArguments, resultIsSecret);
            return callee;
          },
          callee);
    }

    private <T> T unlessAnalysing(Context.Loader<T> work, T otherwise) throws SQLException {
      if (!analysing.add(body)) {
        return otherwise;
      }
      try {
        return work.load();
      } finally {
        analysing.remove(body);
      }
    }
  }
}
