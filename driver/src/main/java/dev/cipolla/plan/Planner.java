package dev.cipolla.plan;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Environment;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.bind.Bound;
import dev.cipolla.plan.bind.Mentions;
import dev.cipolla.plan.bind.QueryBinder;
import dev.cipolla.plan.bind.Scope;
import dev.cipolla.plan.split.QuerySplit;
import dev.cipolla.plan.split.RowLockPlanner;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.write.ChangePlanner;
import dev.cipolla.plan.write.InsertPlanner;
import dev.cipolla.plan.write.PlainParts;
import dev.cipolla.sql.From;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Statement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes the plan for a statement. */
public final class Planner {
  private static final LongAdder MADE = new LongAdder();

  private Planner() {}

  /** How many statements this process has planned, which shows whether plans are being reused. */
  public static long plansMade() {
    return MADE.sum();
  }

  public static Plan plan(Statement statement, Inputs inputs, Schemas schemas) throws SQLException {
    MADE.increment();
    try {
      return make(statement, inputs, schemas);
    } catch (StackOverflowError e) {
      // Planning changes nothing, and how deep it can go depends on the caller's stack.
      throw Errors.refusal(
          "a statement nested too deeply for this thread's stack", "Flatten it, or raise -Xss.");
    }
  }

  private static Plan make(Statement whole, Inputs inputs, Schemas schemas) throws SQLException {
    Statement statement =
        whole instanceof Statement.Returning returning ? returning.write() : whole;
    if (schemas.environment().modes().contains("SQL_SELECT_LIMIT")) {
      throw Errors.refusal(
          "statements on protected tables under sql_select_limit, which would cut short what it reads",
          "Set it to DEFAULT, and use LIMIT or Statement.setMaxRows.");
    }
    boolean writes = !(statement instanceof Statement.Select);
    if (writes && schemas.environment().modes().contains(Environment.NO_CHECKS)) {
      throw Errors.refusal(
          "writes to protected tables while check_constraint_checks is off", "Switch it on.");
    }
    Binding binding = new Binding(schemas, inputs, writes);
    Mentions mentions = Mentions.of(whole);
    binding.assignments().expect(mentions.assigned());
    binding.calls().expect(mentions);
    Workspace workspace = new Workspace(binding, writes);
    Plan.Action action;
    if (statement instanceof Statement.Select select) {
      action = select(select.query(), workspace, inputs.keepsDigits());
    } else if (statement instanceof Statement.Insert insert) {
      action = InsertPlanner.plan(insert, workspace);
    } else if (statement instanceof Statement.Update update) {
      action = ChangePlanner.plan(update, workspace);
    } else {
      action = ChangePlanner.plan((Statement.Delete) statement, workspace);
    }
    Returning returned =
        whole instanceof Statement.Returning returning
            ? returning(returning, action, workspace)
            : null;
    workspace.serverValues().forEach(fetch -> workspace.notes().sends(fetch.sql()));

    Set<Integer> secret =
        IntStream.range(0, inputs.values().size())
            .filter(binding.secrets()::isSecret)
            .boxed()
            .collect(Collectors.toSet());
    List<Plan.PlainTable> plain =
        binding.scans().stream()
            .filter(scan -> !scan.table().isProtected())
            .map(scan -> new Plan.PlainTable(scan.database(), scan.table()))
            .distinct()
            .toList();
    Plan plan =
        new Plan(
            action,
            List.copyOf(workspace.serverValues()),
            binding.parameterCount(),
            Map.copyOf(binding.pinned()),
            secret,
            plain,
            PlainParts.usedBy(action, binding),
            binding.calls().footprint(),
            workspace.notes().explanation(),
            returned);
    PlanChecker.check(plan, inputs.secrets());
    return plan;
  }

  /** It is planned as a query of the table, whose select list then ends the write. */
  private static Returning returning(
      Statement.Returning statement, Plan.Action write, Workspace workspace) throws SQLException {
    SQLException refusal =
        Errors.refusal(
            "RETURNING through a view, or of more than expressions over the written table's row",
            "Return its key, and query by that.");
    From.Named target = statement.target();
    Binding binding = workspace.binding();
    if (binding.schemas().catalog().view(target.name()).isPresent()
        || write instanceof Write.InsertByRow
        || write instanceof Write.ChangeByRow) {
      throw refusal;
    }
    int first = binding.scans().size();
    Bound bound;
    try {
      bound =
          new QueryBinder(binding)
              .bind(
                  Query.of(
                      new Query.Select(
                          false, statement.items(), target, null, List.of(), false, null)),
                  Scope.empty(binding));
    } catch (SQLException e) {
      boolean joins = Mentions.of(statement.write()).tables().size() > 1;
      throw Fault.UNKNOWN_QUALIFIER.is(e) || (joins && Fault.UNKNOWN_COLUMN.is(e)) ? refusal : e;
    }
    Relation.Scan scan = binding.scans().get(first);
    workspace.unalias(scan);
    Plan.Select rows = workspace.notes().quietly(() -> select(bound, workspace, false));
    if (rows == null) {
      throw refusal;
    }
    Fetch fetch = Objects.requireNonNull(rows.rows().fetch());
    boolean starOfJoin =
        statement.items().contains(new Query.Star(null))
            && (statement.write() instanceof Statement.Update update
                    ? update.from()
                    : statement.write() instanceof Statement.Delete delete ? delete.from() : target)
                instanceof From.Join;
    if (starOfJoin
        || fetch.reads().size() > 1
        || !(bound.relation() instanceof Relation.Project project
            && project.input() instanceof Relation.Scan)) {
      throw refusal;
    }
    ServerSql read = fetch.sql();
    String items =
        read.text()
            .substring(
                "SELECT ".length(), read.text().lastIndexOf(" FROM " + workspace.name(scan)));
    return new Returning(
        new ServerSql(" RETURNING " + items, read.bindings(), read.literals()), rows);
  }

  private static Plan.Select select(Query query, Workspace workspace, boolean keepsDigits)
      throws SQLException {
    Binding binding = workspace.binding();
    return select(
        new QueryBinder(binding).bind(query, Scope.empty(binding)), workspace, keepsDigits);
  }

  private static Plan.Select select(Bound bound, Workspace workspace, boolean keepsDigits)
      throws SQLException {
    Binding binding = workspace.binding();
    boolean rounds = !keepsDigits || bound.relation().isMaterialised(false);
    QuerySplit split = QuerySplit.of(bound.relation(), bound.terms(), workspace, rounds);
    List<ResultColumn> columns =
        bound.fields().stream()
            .map(
                field ->
                    new ResultColumn(
                        field.name(),
                        field.term().type(),
                        field.nullable(),
                        field.origin(),
                        binding.secrets().reveals(field.term())))
            .toList();
    return new Plan.Select(
        split.rows(),
        RowLockPlanner.plan(bound.relation(), bound.terms(), split, workspace, true),
        columns,
        split.untyped(),
        workspace.growthSlot());
  }
}
