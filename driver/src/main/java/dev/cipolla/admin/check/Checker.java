package dev.cipolla.admin.check;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.ddl.Rehearsal;
import dev.cipolla.engine.Prepared;
import dev.cipolla.engine.Session;
import dev.cipolla.exec.Runner;
import dev.cipolla.plan.Plan;
import dev.cipolla.plan.ProtectedValue;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.Trigger;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.SessionStatement;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.StatementKind;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import dev.cipolla.sql.VariableName;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Judges objects and statements with the driver's own DDL rules, router and planner, against a
 * catalog that is stored nowhere. Nothing is run. Not thread-safe.
 */
public final class Checker {
  private static final Finding UNTOUCHED =
      Finding.of(Verdict.SERVER, "It uses nothing that is protected.");

  private final Session real;
  private final Rehearsal rehearsal;
  private final Set<String> onServer = new HashSet<>();

  /** The constant texts in user variables, and the verdicts of what PREPARE has named. */
  private final Map<String, String> texts = new HashMap<>();

  private final Map<String, Finding> named = new HashMap<>();
  private final Map<SchemaObject, Finding> objects = new LinkedHashMap<>();
  private final List<Plan.Explanation> seen = new ArrayList<>();
  private @Nullable Schema planned;
  private Session session;

  /** What the query that was planned last gives. */
  private List<ResultColumn> columns = List.of();

  /** Takes a session on the database that holds these objects, or their encrypted forms. */
  public Checker(Session real, Policy policy, List<SchemaObject> all) throws SQLException {
    this.real = real;
    this.session = real;
    this.rehearsal = new Rehearsal(real, policy);
    real.watchPlans(seen::add);
    for (SchemaObject object : all) {
      seen.clear();
      Optional<SQLException> refusal = rehearsal.refusal(object);
      objects.put(
          object,
          refusal.isPresent()
              ? Finding.of(Verdict.REFUSED, String.valueOf(refusal.get().getMessage()))
              : accepted(object));
      if (object.kind() == SchemaObject.Kind.TABLE
          && real.catalog().table(object.name()).isEmpty()) {
        onServer.add(real.dialect().foldTableName(object.name()));
      }
    }
  }

  public Map<SchemaObject, Finding> objects() {
    return objects;
  }

  private Finding accepted(SchemaObject object) {
    Schema schema = rehearsal.schema();
    String name = real.dialect().foldTableName(object.name());
    boolean inCatalog =
        switch (object.kind()) {
          case VIEW -> schema.view(name).isPresent();
          case PROCEDURE -> schema.procedure(name).isPresent();
          case FUNCTION -> schema.programs().function(name).isPresent();
          case TRIGGER ->
              schema.programs().triggers().stream()
                  .anyMatch(trigger -> trigger.name().equalsIgnoreCase(name));
          default -> false;
        };
    if (inCatalog) {
      return withPlansSeen(
          Finding.of(
              Verdict.DRIVER,
              "It moves into the catalog, and runs only for clients with the driver."));
    }
    Table table = object.kind() == SchemaObject.Kind.TABLE ? schema.table(name).orElse(null) : null;
    if (table == null || !table.hasProtectedColumns()) {
      return Finding.of(Verdict.SERVER, "It stays on the server.");
    }
    return table.constraints().stream().anyMatch(Table.Check::local)
            || table.columns().stream().anyMatch(Column::isComputed)
        ? Finding.of(
            Verdict.DRIVER,
            "It is encrypted, and the driver keeps its CHECKs, computed keys or generated columns.")
        : Finding.of(Verdict.SERVER, "It is encrypted.");
  }

  private Finding withPlansSeen(Finding finding) {
    return seen.stream().map(Finding::of).reduce(finding, Finding::and);
  }

  /** The catalog that the database would have. */
  public Catalog catalog() throws SQLException {
    return session().catalog();
  }

  private Session session() throws SQLException {
    Schema schema = rehearsal.schema();
    if (!schema.equals(planned)) {
      planned = schema;
      // The real catalog has no plain tables either.
      List<Table> own =
          schema.tables().stream()
              .filter(
                  table ->
                      table.hasProtectedColumns()
                          || !onServer.contains(table.name())
                          || rehearsal.isTemporary(table.name()))
              .toList();
      session = real.withCatalog(real.store().imagine(real.raw(), schema.withTables(own)));
    }
    return session;
  }

  /** A definition also takes effect for the statements that are judged after it. */
  public Finding judge(String sql) {
    try {
      Finding worst = null;
      for (Shape shape : Shape.split(sql, real.environment().syntax())) {
        Finding finding = withWhatItRuns(shape, judge(shape));
        worst = worst == null ? finding : worst.and(finding);
      }
      return worst == null ? UNTOUCHED : worst;
    } catch (SQLException e) {
      return Finding.of(e);
    }
  }

  /** For a query or write whose values are known. */
  public Finding judge(String sql, List<Value> parameters) {
    try {
      return session().prepare(sql).passesThrough() ? UNTOUCHED : plan(sql, parameters);
    } catch (SQLException e) {
      return Finding.of(e);
    }
  }

  private Finding plan(String sql, List<Value> parameters) throws SQLException {
    while (true) {
      try {
        Runner.Description description = session().describe(session().prepare(sql), parameters);
        columns = description.columns();
        return Finding.of(description.plan());
      } catch (ProtectedValue refusal) {
        if (!rehearsal.protect(refusal.table(), refusal.column())) {
          throw refusal;
        }
      }
    }
  }

  private Finding judge(Shape shape) {
    try {
      Prepared prepared = session().prepare(shape.text());
      if (shape.kind() == StatementKind.DEFINITION) {
        return definition(shape, prepared);
      } else if (!shape.kind().readsOrWritesRows()) {
        return prepared.isPlain() ? UNTOUCHED : sessionStatement(shape);
      } else if (prepared.passesThrough()) {
        return UNTOUCHED;
      }
      columns = List.of();
      Finding finding =
          Placeholders.judge(prepared.placeholders(), values -> judge(shape.text(), values));
      if (!columns.isEmpty()) {
        hold(shape.parseTopLevel().into());
      }
      return finding;
    } catch (SQLException e) {
      return Finding.of(e);
    }
  }

  /** Gives user variables the types of the last query's columns, for the statements after it. */
  private void hold(List<String> variables) {
    for (int i = 0; i < variables.size(); i++) {
      ResultColumn column = i < columns.size() ? columns.get(i) : null;
      texts.remove(variables.get(i));
      real.variables()
          .hold(
              variables.get(i),
              column == null ? Value.NULL : new Value(column.type(), null),
              column != null && column.secret());
    }
  }

  private Finding definition(Shape shape, Prepared prepared) {
    seen.clear();
    try {
      rehearsal.follow(shape);
    } catch (SQLException e) {
      return prepared.isPlain() ? UNTOUCHED : Finding.of(e);
    }
    return prepared.isPlain()
        ? UNTOUCHED
        : withPlansSeen(Finding.of(Verdict.DRIVER, "The driver carries it out."));
  }

  /** What it computes or prepares is judged as a statement of its own. */
  private Finding sessionStatement(Shape shape) throws SQLException {
    Finding finding = Finding.of(Verdict.DRIVER, "The driver carries it out.");
    SessionStatement tree = shape.parseSessionStatement();
    Tokens tokens = shape.tokens();
    if (tree instanceof SessionStatement.Assignments set) {
      for (SessionStatement.Assignment one : set.ofUserVariables()) {
        finding = finding.and(assignment(one, tokens.sql()));
      }
    } else if (tree instanceof SessionStatement.Do) {
      return finding.and(
          judge("SELECT " + tokens.sql().substring(tokens.get(0).end(), tokens.get(-1).end())));
    } else if (tree instanceof SessionStatement.Explain explain && explain.analyzes()) {
      return finding.and(judge(explain.sql()));
    } else if (tree instanceof SessionStatement.Execute execute) {
      return finding.and(named.getOrDefault(execute.name(), finding));
    } else if (tree instanceof SessionStatement.Prepare prepare) {
      // A text is used up, since it may itself be a PREPARE from that variable.
      String text =
          prepare.text() instanceof Expr.Variable variable
              ? texts.remove(VariableName.of(variable.text()))
              : text(prepare.text());
      finding =
          text == null
              ? Finding.of(Verdict.DRIVER, "Its text is known only when it runs.")
              : finding.and(judge(text));
      named.put(prepare.name(), finding);
    }
    return finding;
  }

  private Finding assignment(SessionStatement.Assignment one, String sql) throws SQLException {
    List<Token> value = one.tokens();
    String variable = String.valueOf(one.variable());
    columns = List.of();
    Finding finding =
        judge("SELECT " + sql.substring(value.get(0).start(), value.get(value.size() - 1).end()));
    hold(List.of(variable));
    if (one.value() instanceof Expr.Literal literal) {
      real.variables().set(variable, literal.value(), false);
    }
    Optional.ofNullable(text(one.value())).ifPresent(text -> texts.put(variable, text));
    return finding;
  }

  private static @Nullable String text(@Nullable Expr value) {
    return value instanceof Expr.Literal literal && literal.value().content() instanceof String text
        ? text
        : null;
  }

  /**
   * Adds the routines and triggers that it reaches, and refuses it if it needs a refused object.
   */
  private Finding withWhatItRuns(Shape shape, Finding own) {
    Finding finding = own;
    Set<String> words = shape.words();
    for (Map.Entry<SchemaObject, Finding> entry : objects.entrySet()) {
      SchemaObject object = entry.getKey();
      Verdict verdict = entry.getValue().verdict();
      if (verdict == Verdict.SERVER || !words.contains(object.table().toLowerCase(Locale.ROOT))) {
        continue;
      }
      boolean reached =
          switch (object.kind()) {
            case TABLE, VIEW -> verdict == Verdict.REFUSED;
            case PROCEDURE -> shape.verb().equals("CALL");
            case FUNCTION ->
                shape.kind() != StatementKind.DEFINITION && isCalled(object.name(), shape);
            case TRIGGER -> fires(object, shape);
            default -> false;
          };
      if (reached) {
        Finding through = entry.getValue().within(object.toString());
        finding = verdict == Verdict.REFUSED ? through.and(finding) : finding.and(through);
      }
    }
    return finding;
  }

  private static boolean isCalled(String function, Shape shape) {
    for (Tokens in = shape.tokens(); !in.atEnd(); in.next()) {
      if (in.peek().isName() && in.peek().text().equalsIgnoreCase(function) && in.peek(1).is("(")) {
        return true;
      }
    }
    return false;
  }

  private boolean fires(SchemaObject trigger, Shape shape) {
    try {
      Tokens definition = Tokens.of(trigger.sql(), real.dialect().syntax());
      definition.until("INSERT", "UPDATE", "DELETE");
      return Stream.of(Trigger.Event.values())
          .anyMatch(event -> definition.at(event.name()) && event.mayComeFrom(shape));
    } catch (SQLException unreadable) {
      return shape.kind() == StatementKind.WRITE;
    }
  }
}
