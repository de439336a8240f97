package dev.cipolla.plan.bind;

import dev.cipolla.dialect.QueryDialect;
import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Environment;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Feature;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Query;
import dev.cipolla.value.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds the expressions of one clause. */
public final class TermBinder {
  private final QueryBinder queries;
  private final Binding binding;
  private final Scope scope;
  private final @Nullable GroupFunctions functions;
  private final boolean windowsAllowed;
  private Special special = call -> null;
  private List<Field> selected = List.of();
  private Scope aroundSubqueries;

  /** Binds the calls that have a meaning of their own in a write, or gives null. */
  @FunctionalInterface
  public interface Special {
    @Nullable Term bind(Expr.Call call) throws SQLException;
  }

  TermBinder(
      QueryBinder queries,
      Scope scope,
      @Nullable GroupFunctions functions,
      boolean windowsAllowed) {
    this.queries = queries;
    this.binding = queries.binding();
    this.scope = scope;
    this.aroundSubqueries = scope;
    this.functions = functions;
    this.windowsAllowed = windowsAllowed;
  }

  public TermBinder with(Special calls) {
    special = calls;
    return this;
  }

  /** Lets subqueries use the names of the select list, as far as it has been bound by then. */
  TermBinder selecting(List<Field> items) {
    selected = items;
    return this;
  }

  TermBinder withSubqueriesIn(Scope names) {
    aroundSubqueries = names;
    return this;
  }

  private Scope subqueryScope(Set<Symbol> outer) {
    List<Field> names =
        selected.stream()
            .filter(item -> !Terms.isUnstable(item.term()))
            .map(item -> Field.of(item.name(), item.term()))
            .toList();
    return (names.isEmpty()
            ? aroundSubqueries
            : scope.with(new Scope.Aliases(names, Scope.Rank.AFTER_COLUMNS)))
        .capture(outer, functions);
  }

  /** Binds WHERE. */
  public List<Term> conditions(Expr condition) throws SQLException {
    return conditions(condition, QueryTrait.IS_NULL_FINDS_ZERO_DATES);
  }

  /** Binds HAVING, or the ON of an inner join. */
  List<Term> laterConditions(Expr condition) throws SQLException {
    return conditions(condition, QueryTrait.IS_NULL_FINDS_ZERO_DATES_ANYWHERE);
  }

  private List<Term> conditions(Expr condition, QueryTrait findsZeroDates) throws SQLException {
    QueryDialect dialect = binding.schemas().dialect().queries();
    boolean anywhere = dialect.has(QueryTrait.IS_NULL_FINDS_ZERO_DATES_ANYWHERE);
    return outerConditions(
        dialect.has(findsZeroDates)
            ? new ZeroDateTests(binding, this, anywhere).spelledOut(condition)
            : condition);
  }

  /** Binds the ON of an outer join. */
  List<Term> outerConditions(Expr condition) throws SQLException {
    List<Term> conditions = Terms.conjuncts(filter(condition, false, false));
    binding.assignments().requireNone(conditions, "a condition");
    for (Term term : conditions) {
      binding.semantics().requireCondition(term.type());
    }
    return conditions;
  }

  private Term filter(Expr condition, boolean negated, boolean inverted) throws SQLException {
    if (!(condition instanceof Expr.Call call)) {
      return bind(condition);
    }
    Term search = TextSearches.bind(call, this, binding);
    if (search != null) {
      return search;
    }
    if (!Terms.isLogic(call.name())) {
      Term test = call(call, true, inverted);
      boolean equality = (call.name().equals(Op.EQ) || call.name().equals(Op.IN)) && !negated;
      if (!equality
          && !call.name().equals(Op.SAME)
          && call.arguments().stream().anyMatch(Expr.Row.class::isInstance)
          && binding.schemas().dialect().queries().has(QueryTrait.ROW_COMPARISON_DEPENDS_ON_PLAN)
          && binding.spanOuterJoin(Terms.symbols(test))) {
        // MySQL may then drop the rows that the outer join adds, though the test holds for them.
        throw Errors.refusal(
            "to compare a row of columns from both sides of an outer join, where the database's answer depends on its plan",
            "Write the comparison with AND and OR.");
      }
      return test;
    }
    List<Term> operands = new ArrayList<>();
    for (Expr argument : call.arguments()) {
      operands.add(
          filter(
              argument,
              negated || !(call.name().equals(Op.AND) || call.name().equals(Op.OR)),
              inverts(call, inverted)));
    }
    return binding.call(call.name(), call.option(), operands);
  }

  /** Whether the call's operands stand under an odd number of NOTs, through AND and OR alone. */
  private static boolean inverts(Expr.Call call, boolean inverted) {
    return call.name().equals(Op.NOT)
        ? !inverted
        : inverted && (call.name().equals(Op.AND) || call.name().equals(Op.OR));
  }

  public List<Term> bind(List<Expr> exprs) throws SQLException {
    List<Term> terms = new ArrayList<>(exprs.size());
    for (Expr expr : exprs) {
      terms.add(bind(expr));
    }
    return terms;
  }

  public Term bind(Expr expr) throws SQLException {
    if (expr instanceof Expr.Literal literal) {
      return binding.literal(literal);
    } else if (expr instanceof Expr.Parameter parameter) {
      return binding.parameter(parameter.index());
    } else if (expr instanceof Expr.Name) {
      // An alias of JSON is not the call itself, which a database may compare in its own way.
      Term named = field(expr).term();
      return named instanceof Term.Call && named.type().kind() == Kind.JSON
          ? binding.materialised(named)
          : named;
    } else if (expr instanceof Expr.Variable variable) {
      Term known = binding.assignments().read(variable.text());
      return known != null
          ? known
          : new Term.Call(Term.Call.VERBATIM, variable.text(), List.of(), null);
    } else if (expr instanceof Expr.Call call) {
      return call(call, false, false);
    } else if (expr instanceof Expr.Aggregate aggregate) {
      return aggregate(aggregate);
    } else if (expr instanceof Expr.Windowed windowed) {
      if (functions == null || !windowsAllowed) {
        throw Fault.MISPLACED_WINDOW.error(
            "You cannot use the window function '" + windowed.name() + "' in this context");
      }
      return functions.window(windowed, new TermBinder(queries, scope, functions, false));
    } else if (expr instanceof Expr.Exists exists) {
      return subquery(Term.Use.EXISTS, Op.EQ, List.of(), exists.query());
    } else if (expr instanceof Expr.Quantified quantified) {
      return quantified(quantified);
    } else if (expr instanceof Expr.Default) {
      throw Errors.refusal("DEFAULT inside an expression", "Write it as the whole value.");
    }
    List<Term> values = row(expr);
    checkWidth(values.size(), 1);
    return values.get(0);
  }

  Field field(Expr expr) throws SQLException {
    if (expr instanceof Expr.Name name) {
      // In PL/SQL a column hides a variable, and a record's field has a qualified name.
      boolean hidden = binding.schemas().dialect().syntax().has(Feature.COLUMNS_HIDE_VARIABLES);
      Term variable =
          (hidden ? scope.find(name.parts()) == null : name.parts().size() == 1)
              ? binding.variable(String.join(".", name.parts()))
              : null;
      String written = String.join(".", name.parts());
      if (variable == null
          && hidden
          && scope.find(name.parts()) == null
          && binding.calls().answersTo(written)) {
        return Field.of("", bind(Expr.Call.of(written)));
      }
      return variable != null ? Field.of("", variable) : scope.resolve(name);
    }
    Field field = Field.of("", bind(expr));
    boolean counts = expr instanceof Expr.Aggregate aggregate && aggregate.name().equals("COUNT");
    return counts ? new Field(null, "", field.term(), false, null, Field.Reach.ANY) : field;
  }

  /** A LIMIT, an OFFSET or a frame's distance. */
  public @Nullable Term rowCount(@Nullable Expr expr) throws SQLException {
    if (expr == null) {
      return null;
    }
    Term term = bind(expr);
    Kind kind = term.type().kind();
    if (!Terms.isConstant(term)
        || !(kind.isInteger()
            || kind == Kind.NULL
            || (kind == Kind.DECIMAL && term.type().scale() == 0))) {
      throw Fault.SYNTAX.error("A count of rows must be a constant integer");
    }
    return term;
  }

  /** Binds ORDER BY, where a bare name or number means an item of the select list if it can. */
  public List<Relation.SortKey> sortKeys(List<Query.Ordering> orderBy, List<Field> items)
      throws SQLException {
    boolean nullsLow = binding.schemas().dialect().queries().nullsSortLow();
    List<Relation.SortKey> keys = new ArrayList<>();
    for (Query.Ordering ordering : orderBy) {
      Term term = positional(ordering.key(), items);
      if (term == null && ordering.key() instanceof Expr.Name name && name.parts().size() == 1) {
        Field item = scope.selected(items, name.parts());
        term = item == null ? null : item.term();
      }
      boolean nullsFirst =
          ordering.nullsFirst() != null ? ordering.nullsFirst() : nullsLow != ordering.descending();
      keys.add(
          new Relation.SortKey(
              term != null ? term : bind(ordering.key()), ordering.descending(), nullsFirst));
    }
    return keys;
  }

  static @Nullable Term positional(Expr expr, List<Field> items) throws SQLException {
    if (items.isEmpty()
        || !(expr instanceof Expr.Literal literal
            && literal.value().content() instanceof Long position)
        || position < 0) {
      return null;
    }
    if (position == 0 || position > items.size()) {
      throw Fault.UNKNOWN_COLUMN.error("Unknown column '" + position + "'");
    }
    return items.get(position.intValue() - 1).term();
  }

  private Term aggregate(Expr.Aggregate aggregate) throws SQLException {
    Scope columnsFirst = scope.columnsFirst();
    List<Scope.Border> borders = scope.borders();
    TermBinder terms = queries.terms(columnsFirst);
    List<Term> arguments = terms.bind(aggregate.arguments());
    binding.assignments().requireNone(arguments, "an aggregate");
    Set<Symbol> read = new HashSet<>();
    arguments.forEach(argument -> read.addAll(Terms.symbols(argument)));
    boolean own = read.isEmpty() ? functions != null : read.stream().anyMatch(scope::owns);
    Term outer = own ? null : outerAggregate(aggregate, arguments, read, borders);
    if (outer != null) {
      return outer;
    }
    if (functions == null) {
      throw Fault.MISPLACED_AGGREGATE.error("Invalid use of group function");
    }
    return functions.aggregate(aggregate, arguments, terms);
  }

  /**
   * An aggregate that reads no column of its own block belongs to the outermost query that has all
   * its columns and allows it. Null if there is none.
   */
  private @Nullable Term outerAggregate(
      Expr.Aggregate aggregate, List<Term> arguments, Set<Symbol> read, List<Scope.Border> borders)
      throws SQLException {
    int crossed = 0;
    GroupFunctions owner = null;
    for (int i = 0; i < borders.size(); i++) {
      if (borders.get(i).functions() != null) {
        owner = borders.get(i).functions();
        crossed = i + 1;
      }
      if (read.stream().anyMatch(borders.get(i).outside()::owns)) {
        break;
      }
    }
    if (owner == null && read.isEmpty()) {
      return null;
    }
    if (owner == null
        || !aggregate.orderBy().isEmpty()
        || !(read.isEmpty() || read.stream().anyMatch(borders.get(crossed - 1).outside()::owns))) {
      throw Errors.refusal(
          aggregate.name() + "() of an outer query's column in this place",
          "Aggregate it in the outer query.");
    }
    Term result = owner.aggregate(aggregate, arguments, this);
    // The subqueries read the result, and not the columns that it is made from.
    for (Scope.Border border : borders.subList(0, crossed)) {
      border.captured().retainAll(border.before());
      border.captured().addAll(Terms.symbols(result));
    }
    return result;
  }

  private Term call(Expr.Call call, boolean filters, boolean inverted) throws SQLException {
    // A procedure gives some functions their values as variables.
    Term given = call.arguments().isEmpty() ? binding.variable(call.name() + "()") : null;
    Term own = given != null ? given : special.bind(call);
    if (own != null) {
      return own;
    }
    if (call.name().equals(Op.ASSIGN)) {
      return binding.assignments().assign(call, this);
    }
    if (call.name().equals(Op.ANY_ELEMENT) || call.name().equals(Op.EVERY_ELEMENT)) {
      return ArrayTests.bind(call, bind(call.arguments()), binding, filters);
    }
    if (call.name().equals("GROUPING")) {
      return aggregate(new Expr.Aggregate(call.name(), false, call.arguments(), List.of(), null));
    }
    if (call.name().equals(Op.BETWEEN)) {
      return binding.test(Op.BETWEEN, inverted ? Op.NOT : null, bind(call.arguments()), filters);
    }
    if (inverts(call, inverted)) {
      List<Term> operands = new ArrayList<>();
      for (Expr argument : call.arguments()) {
        operands.add(
            argument instanceof Expr.Call inner ? call(inner, false, true) : bind(argument));
      }
      return binding.call(call.name(), call.option(), operands);
    }
    if (filters && (call.name().equals(Op.IS_NULL) || call.name().equals("ISNULL"))) {
      checkNoAutoIsNull(call.arguments());
    }
    if (!Terms.isComparison(call.name()) && !call.name().equals(Op.IN)) {
      return binding.call(call.name(), call.option(), bind(call.arguments()));
    }
    List<Term> left = row(call.arguments().get(0));
    List<Term> operands = new ArrayList<>(left);
    List<Term> alternatives = new ArrayList<>();
    for (Expr argument : call.arguments().subList(1, call.arguments().size())) {
      List<Term> right = row(argument);
      checkWidth(right.size(), left.size());
      if (left.size() == 1) {
        operands.addAll(right);
      } else if (call.arguments().size() > 2) {
        alternatives.add(compareListedRows(left, right, filters));
      } else {
        alternatives.add(
            compareRows(call.name().equals(Op.IN) ? Op.EQ : call.name(), left, right, filters));
      }
    }
    // A list of one follows the rules of =, which differ from those of a list.
    String name = call.name().equals(Op.IN) && operands.size() == 2 ? Op.EQ : call.name();
    return left.size() == 1
        ? binding.test(name, operands, filters)
        : binding.connect(Op.OR, alternatives);
  }

  private void checkNoAutoIsNull(List<Expr> tested) throws SQLException {
    if (binding.schemas().environment().modes().contains(Environment.AUTO_IS_NULL)
        && tested.size() == 1
        && tested.get(0) instanceof Expr.Name) {
      ResultColumn.Origin origin = field(tested.get(0)).origin();
      if (origin != null && origin.autoIncrement()) {
        throw Errors.refusal(
            "IS NULL on an AUTO_INCREMENT column under sql_auto_is_null",
            "Compare it with LAST_INSERT_ID(), or switch the setting off.");
      }
    }
  }

  private Term compareRows(String comparison, List<Term> left, List<Term> right, boolean filters)
      throws SQLException {
    if (comparison.equals(Op.NE)) {
      return binding.call(Op.NOT, compareRows(Op.EQ, left, right, filters));
    }
    List<Term> first = List.of(left.get(0), right.get(0));
    if (left.size() == 1) {
      return binding.test(comparison, first, filters);
    }
    Term rest =
        compareRows(
            comparison, left.subList(1, left.size()), right.subList(1, right.size()), filters);
    if (!Terms.isOrdering(comparison)) {
      return binding.call(Op.AND, binding.test(comparison, first, filters), rest);
    }
    Term decided = binding.test(comparison.substring(0, 1), first, false);
    return binding.call(
        Op.OR, decided, binding.call(Op.AND, binding.test(Op.EQ, first, false), rest));
  }

  private Term compareListedRows(List<Term> left, List<Term> right, boolean filters)
      throws SQLException {
    List<Term> own = new ArrayList<>();
    List<Term> listed = new ArrayList<>();
    for (int i = 0; i < left.size(); i++) {
      List<Term> pair =
          Binding.checked(
              List.of(left.get(i), right.get(i)),
              binding.semantics().rowListGuards(left.get(i).type(), right.get(i).type()));
      own.add(pair.get(0));
      listed.add(pair.get(1));
    }
    return compareRows(Op.EQ, own, listed, filters);
  }

  /** The values of a row constructor or row subquery; any other expression is a row of one. */
  private List<Term> row(Expr expr) throws SQLException {
    if (expr instanceof Expr.Row row) {
      return bind(row.values());
    }
    if (!(expr instanceof Expr.Subquery value)) {
      return List.of(bind(expr));
    }
    Set<Symbol> outer = new LinkedHashSet<>();
    Bound rows = queries.bind(value.query(), subqueryScope(outer));
    return rows.terms().stream()
        .<Term>map(
            output ->
                new Term.Subquery(
                    Term.Use.VALUE,
                    Op.EQ,
                    List.of(),
                    rows.relation(),
                    List.of(output),
                    outer,
                    binding.semantics().ofSubquery(output.type())))
        .toList();
  }

  private Term quantified(Expr.Quantified quantified) throws SQLException {
    String comparison =
        quantified.all() ? Terms.negated(quantified.comparison()) : quantified.comparison();
    List<Term> left = row(quantified.left());
    checkWidth(comparison.equals(Op.EQ) ? 1 : left.size(), 1);
    Term any = subquery(Term.Use.ANY, comparison, left, quantified.query());
    return quantified.all() ? binding.call(Op.NOT, any) : any;
  }

  private Term subquery(Term.Use use, String comparison, List<Term> left, Query query)
      throws SQLException {
    Set<Symbol> outer = new LinkedHashSet<>();
    Bound rows = queries.bind(query, subqueryScope(outer));
    List<Term> outputs = use == Term.Use.ANY ? rows.terms() : List.of();
    checkWidth(outputs.size(), left.size());
    for (int i = 0; i < left.size(); i++) {
      binding.secrets().meet(List.of(left.get(i), outputs.get(i)));
    }
    return new Term.Subquery(
        use, comparison, left, rows.relation(), outputs, outer, binding.truthType());
  }

  private static void checkWidth(int actual, int expected) throws SQLException {
    if (actual != expected) {
      throw Fault.OPERAND_COLUMNS.error("Operand should contain " + expected + " column(s)");
    }
  }
}
