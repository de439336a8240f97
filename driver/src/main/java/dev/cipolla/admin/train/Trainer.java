package dev.cipolla.admin.train;

import static dev.cipolla.schema.Names.CATALOG;

import dev.cipolla.admin.PlainDatabase;
import dev.cipolla.admin.check.Checker;
import dev.cipolla.admin.check.Finding;
import dev.cipolla.ddl.Inventory;
import dev.cipolla.engine.Session;
import dev.cipolla.error.Errors;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.onion.Cell;
import dev.cipolla.plan.Inputs;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.bind.Bound;
import dev.cipolla.plan.bind.QueryBinder;
import dev.cipolla.plan.bind.Scope;
import dev.cipolla.policy.ColumnName;
import dev.cipolla.policy.Policy;
import dev.cipolla.routine.CallStatement;
import dev.cipolla.routine.Procedures;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Storage;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.From;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Value;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads statements, and proposes a policy for them. Each is bound as the planner would bind it, so
 * one that names a missing column is an error. Nothing is run or changed. Not thread-safe.
 */
public final class Trainer {
  private static final Set<String> WITH_FILTERS =
      Set.of("SELECT", "UPDATE", "DELETE", "INSERT", "REPLACE");
  private static final Set<String> WITHOUT_FILTERS =
      Set.of(
          ("ALTER ANALYZE BEGIN CHECK CHECKSUM COMMENT COMMIT CREATE DEALLOCATE DESC DESCRIBE DO DROP EXECUTE EXPLAIN"
                  + " FLUSH GET GRANT KILL LOAD LOCK OPTIMIZE PREPARE RELEASE RENAME REPAIR REVOKE ROLLBACK SAVEPOINT"
                  + " SET SHOW START TRUNCATE UNLOCK USE XA")
              .split(" "));

  /** The driver's planner on this database under a policy. */
  private interface Planning {
    Checker under(Policy policy) throws SQLException;
  }

  private final Tables tables;
  private final TrainingSchemas schemas;
  private final Demands demands = new Demands();
  private final Map<String, List<String>> texts = new HashMap<>();
  private final Planning planning;

  private Trainer(Connection logical, Connection raw, Schema stored, Planning planning)
      throws SQLException {
    this.planning = planning;
    this.tables = new Tables(logical);
    this.schemas = new TrainingSchemas(raw, stored);
  }

  public static boolean isEncrypted(Connection raw) throws SQLException {
    return Tables.names(raw).stream().anyMatch(CATALOG::equalsIgnoreCase);
  }

  /** Takes the same database twice. */
  public static Trainer ofPlain(Connection connection, PlainDatabase plain) throws SQLException {
    return new Trainer(
        connection,
        connection,
        Schema.EMPTY,
        policy -> new Checker(plain.session(), policy, plain.objects(policy, notice -> {})));
  }

  /** Takes a connection through the encrypting driver. */
  public static Trainer ofEncrypted(Connection connection) throws SQLException {
    Session session = Connections.session(connection);
    return new Trainer(
        connection,
        session.raw(),
        session.store().current().schema(),
        policy ->
            new Checker(
                session,
                policy,
                Inventory.of(session.raw(), session.dialect(), session.catalog())));
  }

  public String database() throws SQLException {
    return schemas.database();
  }

  public Syntax syntax() {
    return schemas.environment().syntax();
  }

  /** Takes note of a statement. Those that read no rows, such as DDL and COMMIT, need nothing. */
  public void add(Workload.Entry entry) throws SQLException {
    texts.computeIfAbsent(entry.name(), name -> new ArrayList<>()).add(entry.sql());
    for (Shape shape : Shape.split(entry.sql(), syntax())) {
      if (shape.verb().equals("CALL")) {
        for (Procedures.BodyStatement part :
            schemas.procedure(CallStatement.of(shape).procedure())) {
          Map<String, Value> variables = new HashMap<>();
          part.variables().forEach(name -> variables.put(name, Value.NULL));
          add(entry, part.statement(), Inputs.named(variables, Set.of()));
        }
      } else if (WITH_FILTERS.contains(shape.verb())) {
        List<Value> unknown = Collections.nCopies(shape.placeholders(), Value.NULL);
        add(entry, shape.parse(), Inputs.of(shape.values(unknown)));
      } else if (!WITHOUT_FILTERS.contains(shape.verb()) && !shape.tokens().atEnd()) {
        throw Errors.setup(
            "Its first word starts no statement that training knows",
            "Look for a slip, or for an invisible character such as a no-break space.");
      }
    }
  }

  private void add(Workload.Entry entry, Statement statement, Inputs inputs) throws SQLException {
    Query query = rowsRead(statement);
    if (query != null) {
      Binding binding = new Binding(schemas, inputs, false);
      Bound bound = new QueryBinder(binding).bind(query, Scope.empty(binding));
      new DemandFinder(tables, demands, entry.name()).visitQuery(bound.relation());
    }
  }

  /** The query that finds a statement's rows; null for an INSERT of given values. */
  private static @Nullable Query rowsRead(Statement statement) {
    if (statement instanceof Statement.Update update) {
      List<Query.Item> values =
          update.assignments().stream()
              .filter(set -> !(set.value() instanceof Expr.Default))
              .<Query.Item>map(set -> new Query.Single(set.value(), "", false))
              .toList();
      Query.Select rows = select(values, update.from(), update.where());
      return new Query(update.with(), rows, update.orderBy(), update.limit(), null, null);
    } else if (statement instanceof Statement.Delete delete) {
      Query.Select rows = select(List.of(), delete.from(), delete.where());
      return new Query(delete.with(), rows, delete.orderBy(), delete.limit(), null, null);
    } else if (statement instanceof Statement.Insert insert) {
      return insert.query();
    }
    return statement instanceof Statement.Select select ? select.query() : null;
  }

  private static Query.Select select(List<Query.Item> items, From from, @Nullable Expr where) {
    return new Query.Select(false, items, from, where, List.of(), false, null);
  }

  /**
   * The policy as YAML.
   *
   * @param scope says which columns to protect, whatever its words for them; null for all that can
   *     be
   * @param maxShare the largest share of rows that a selective filter leaves
   * @param sums whether summed columns get {@code sum}
   */
  public String propose(@Nullable Policy scope, double maxShare, boolean sums) throws SQLException {
    Set<ColumnName> columns = protectedColumns(scope);
    Set<Proposal.Use> useless = new HashSet<>();
    while (true) {
      Proposal proposal = new Proposal(tables, columns, maxShare);
      proposal.keepKeys();
      proposal.keepJoins(demands.joins);
      proposal.keepFilters(demands.narrowings, useless);
      proposal.keepSums(sums ? demands.sums : List.of());
      if (proposal.filterUses().isEmpty() || !useless.addAll(unused(proposal))) {
        return proposal.text();
      }
    }
  }

  /** The onions that were granted to statements whose real plans do without them. */
  private List<Proposal.Use> unused(Proposal proposal) throws SQLException {
    Checker checker = planning.under(Policy.parse(proposal.text(), "the proposal"));
    List<Proposal.Use> unused = new ArrayList<>();
    for (Proposal.Use use : proposal.filterUses()) {
      Tables.Facts facts = tables.facts(use.need().column());
      Optional<Cell> cell =
          checker
              .catalog()
              .table(facts.table())
              .flatMap(table -> table.column(facts.name()))
              .flatMap(
                  column ->
                      column.storage() instanceof Storage.Encrypted storage
                          ? storage.open(use.need().form())
                          : Optional.empty());
      List<Finding> findings =
          texts.getOrDefault(use.statement(), List.of()).stream().map(checker::judge).toList();
      List<String> sent =
          findings.stream()
              .flatMap(finding -> finding.plans().stream())
              .flatMap(plan -> plan.server().stream())
              .toList();
      if (cell.isPresent()
          && !sent.isEmpty()
          && sent.stream().noneMatch(sql -> picksRowsBy(sql, cell.get()))) {
        unused.add(use);
      }
    }
    return unused;
  }

  /** A write names every cell that it stores, and a query the cells that it reads. */
  private boolean picksRowsBy(String sql, Cell cell) {
    return Pattern.compile(
            "(?s)\\b(WHERE|ON|ORDER BY|MIN|MAX)\\b.*"
                + Pattern.quote(schemas.dialect().quote(cell.name())))
        .matcher(sql)
        .find();
  }

  private Set<ColumnName> protectedColumns(@Nullable Policy scope) throws SQLException {
    Set<ColumnName> chosen = new LinkedHashSet<>();
    Map<String, List<String>> existing = new HashMap<>();
    tables.columns.forEach(
        (column, facts) -> {
          existing.computeIfAbsent(facts.table(), key -> new ArrayList<>()).add(facts.name());
          boolean wanted = scope == null || !scope.rule(column.table(), column.column()).isPlain();
          if (wanted && !facts.staysPlain()) {
            chosen.add(column);
          }
        });
    List<String> unmatched = scope == null ? List.of() : scope.check(existing);
    if (!unmatched.isEmpty()) {
      throw Errors.setup(unmatched.get(0).replaceFirst("\\.$", ""), "Correct the policy.");
    }
    // Both ends of a foreign key are protected, or neither.
    boolean changed = true;
    while (changed) {
      changed = false;
      for (List<ColumnName> pair : tables.foreignKeys) {
        if (!chosen.containsAll(pair) && pair.stream().anyMatch(chosen::contains)) {
          if (scope != null
              && pair.stream()
                  .anyMatch(c -> scope.names(c.table(), c.column()) && chosen.contains(c))) {
            throw Errors.setup(
                "A foreign key links " + pair.get(0) + " to " + pair.get(1),
                "Protect both columns in the policy, or neither.");
          }
          pair.forEach(chosen::remove);
          changed = true;
        }
      }
    }
    return chosen;
  }
}
