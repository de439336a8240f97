package dev.cipolla.plan.bind;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.error.Errors;
import dev.cipolla.eval.Conversion;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Operand;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.Semantics;
import dev.cipolla.plan.Inputs;
import dev.cipolla.plan.Schemas;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Secrets;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Definer;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.View;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Query;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state that all parts of one statement share while it is bound, and the maker of its terms.
 */
public final class Binding {
  private static final int MAX_WORK = 5_000_000;

  private final Map<Relation, List<View>> views = new IdentityHashMap<>();
  private static final int MAX_TABLES = 2000;

  private final Schemas schemas;
  private final Semantics semantics;
  private final Inputs inputs;
  private final boolean writes;
  private final Secrets secrets = new Secrets();
  private final Map<Integer, Value> pinned = new HashMap<>();
  private final List<Relation.Scan> scans = new ArrayList<>();
  private final Map<Expr.Literal, Term> literals = new IdentityHashMap<>();
  private final Map<Table, String> derivedTables = new IdentityHashMap<>();
  private final List<Set<Symbol>> optionalSides = new ArrayList<>();
  private final VariableAssignments assignments;
  private final RoutineCalls calls = new RoutineCalls(this);
  private final Map<Integer, Integer> twins = new HashMap<>();
  private int parameters;
  private int work;

  /** The account that the view which is being bound runs as, unless that is the caller. */
  @Nullable Definer owner;

  public Binding(Schemas schemas, Inputs inputs, boolean writes) throws SQLException {
    this.writes = writes;
    this.schemas = schemas;
    this.semantics = schemas.semantics();
    this.inputs = inputs;
    this.parameters = inputs.values().size();
    this.assignments = new VariableAssignments(this, writes);
    inputs.secrets().forEach(secrets::declare);
  }

  public VariableAssignments assignments() {
    return assignments;
  }

  public RoutineCalls calls() {
    return calls;
  }

  public Schemas schemas() {
    return schemas;
  }

  public Semantics semantics() {
    return semantics;
  }

  public Secrets secrets() {
    return secrets;
  }

  /** The parameters whose values, and not only types, went into the plan. */
  public Map<Integer, Value> pinned() {
    return pinned;
  }

  /** From here on the plan is for their present values alone. */
  boolean haveOneValue(Expr.Parameter one, Expr.Parameter other) {
    Stream.of(one.index(), other.index())
        .forEach(index -> pinned.put(index, inputs.values().get(index)));
    return inputs.values().get(one.index()).equals(inputs.values().get(other.index()));
  }

  /** Binds a parameter as if it were another. */
  void identify(Expr.Parameter twin, Expr.Parameter original) {
    int one = firstTwin(twin.index());
    int other = firstTwin(original.index());
    if (one != other) {
      twins.put(one, other);
    }
  }

  private int firstTwin(int index) {
    Integer twin = twins.get(index);
    return twin == null ? index : firstTwin(twin);
  }

  /** Every table that has been bound so far. */
  public List<Relation.Scan> scans() {
    return scans;
  }

  /** The statement's parameters, and those that {@link #slot} added. */
  void addView(Relation rows, View view) {
    views.computeIfAbsent(rows, unused -> new ArrayList<>()).add(0, view);
  }

  /** The views whose rows are just these, the outermost first. */
  public List<View> viewsOf(Relation rows) {
    return views.getOrDefault(rows, List.of());
  }

  public int parameterCount() {
    return parameters;
  }

  /**
   * Counts a unit of planning. Views and aliases that each use the one before twice can make a
   * short statement endless.
   */
  public void work(int units) throws SQLException {
    work += units;
    if (work > MAX_WORK) {
      throw Errors.limit(
          "a statement with this many parts once its views are written out",
          MAX_WORK,
          "Split the statement.");
    }
  }

  void add(Relation.Scan scan) throws SQLException {
    scans.add(scan);
    if (scans.size() > MAX_TABLES) {
      throw Errors.limit(
          "a statement that reads this many tables once its views are written out",
          MAX_TABLES,
          "Split the statement.");
    }
  }

  void derive(Relation.Scan scan, String sql) {
    derivedTables.put(scan.table(), sql);
  }

  /** The SQL that takes the place of a system view's name; null for any other table. */
  public @Nullable String derivedTable(Relation.Scan scan) {
    return derivedTables.get(scan.table());
  }

  /** Notes the columns that an outer join fills with NULLs where it finds no row. */
  void addOptionalSide(List<Field> fields) {
    Set<Symbol> side = new HashSet<>();
    fields.forEach(field -> side.addAll(Terms.symbols(field.term())));
    optionalSides.add(side);
  }

  /** Whether it is a table's NOT NULL column, which no outer join fills with NULLs. */
  public boolean isNeverNull(Symbol column) {
    return optionalSides.stream().noneMatch(side -> side.contains(column))
        && scans.stream()
            .anyMatch(
                scan ->
                    scan.columns().contains(column)
                        && !scan.table().columns().get(scan.columns().indexOf(column)).nullable());
  }

  /** Whether some of the columns, but not all, are on the optional side of an outer join. */
  boolean spanOuterJoin(Set<Symbol> columns) {
    return optionalSides.stream()
        .anyMatch(side -> !side.containsAll(columns) && !Collections.disjoint(side, columns));
  }

  /** A further parameter, which the plan itself sets while it runs. */
  public Term.Parameter slot(SqlType type, boolean secret) {
    if (secret) {
      secrets.declare(parameters);
    }
    return new Term.Parameter(parameters++, type);
  }

  public Term parameter(int index) {
    return new Term.Parameter(
        firstTwin(index), semantics.constantType(inputs.values().get(index).type()));
  }

  /** Whether it is a value of the statement's own, and neither a variable nor a slot. */
  public boolean isPassed(Term.Parameter parameter) {
    return parameter.index() < inputs.values().size()
        && !inputs.variables().containsValue(parameter.index());
  }

  public @Nullable Term variable(String name) {
    Integer index = inputs.variables().get(name.toLowerCase(Locale.ROOT));
    return index == null ? null : new Term.Parameter(index, inputs.values().get(index).type());
  }

  /** Whether a variable is NULL. The plan then depends on its value. */
  boolean isNull(Term variable) {
    Value value = new Argument(variable, false).constant();
    return value != null && value.content() == null;
  }

  /**
   * The value of a literal or a parameter, on which the plan then depends; null for any other term.
   */
  @Nullable Value valueOf(Term term) {
    return new Argument(term, false).constant();
  }

  /** One term for all uses of a common table expression, so that it is secret in all or none. */
  Term literal(Expr.Literal literal) {
    return literals.computeIfAbsent(literal, unused -> constant(literal.value()));
  }

  public Term constant(Value value) {
    return new Term.Constant(new Value(semantics.constantType(value.type()), value.content()));
  }

  public Term call(String name, Term... operands) throws SQLException {
    return call(name, null, List.of(operands));
  }

  public Term call(String name, @Nullable String option, List<Term> given) throws SQLException {
    return call(name, option, given, false);
  }

  /** A comparison, IN or BETWEEN, which {@code filters} if it is a test of WHERE or ON. */
  Term test(String name, List<Term> operands, boolean filters) throws SQLException {
    return test(name, null, operands, filters);
  }

  /** The option of a BETWEEN is NOT if it stands under a negation. */
  Term test(String name, @Nullable String option, List<Term> operands, boolean filters)
      throws SQLException {
    Term.Call call = call(name, option, operands, filters);
    // The server plans the rewritten statement afresh, so a write checks its plain columns too.
    // A literal that was lifted out reaches it as a parameter, which it reads otherwise beside a
    // TIME, a long number or a date.
    boolean prepares = schemas.environment().modes().contains(Environment.SERVER_PREPARES);
    boolean timeParameters =
        prepares && operands.stream().anyMatch(operand -> operand.type().kind() == Kind.TIME);
    if (!writes
        && !timeParameters
        && !secrets.anyProtected(operands)
        && (!prepares || (followsTypes(call) && !mayRetypeParameters(call)))) {
      return call;
    }
    List<Term> checked =
        checked(operands, semantics.guards(name, arguments(operands, filters), writes));
    if (timeParameters && name.equals(Op.IN) && call.isComputable()) {
      // MySQL finds no TIME in a list of parameters.
      List<Term> equalities = new ArrayList<>();
      for (Term item : checked.subList(1, checked.size())) {
        equalities.add(call(Op.EQ, null, List.of(checked.get(0), item), filters));
      }
      return connect(Op.OR, equalities);
    }
    return call.with(checked);
  }

  /** A server that prepares gives a parameter the type of the column that it meets. */
  private static boolean mayRetypeParameters(Term.Call test) {
    List<SqlType> types = test.operands().stream().map(Term::type).toList();
    boolean unsigned =
        types.stream().anyMatch(type -> type.kind() == Kind.BIGINT && type.unsigned());
    boolean datesAndNumbers =
        test.is(Op.IN)
            && types.get(0).kind().hasDate()
            && types.stream()
                .anyMatch(type -> type.kind().isInteger() || type.kind() == Kind.DECIMAL);
    return (unsigned || datesAndNumbers)
        && test.operands().stream().anyMatch(Term.Parameter.class::isInstance);
  }

  /** Whether the database tests a row with this condition only if it passed the earlier ones. */
  public boolean testsInWrittenOrder(Term condition) {
    return condition instanceof Term.Call call
        ? semantics.testsInWrittenOrder(call.name(), arguments(call.operands(), true))
        : semantics.testsInWrittenOrder("IS TRUE", arguments(List.of(condition), true));
  }

  /** A branch of EXCEPT or INTERSECT, with the checks that a write needs on its values. */
  Relation.Branch checkedBranch(Bound branch, List<Symbol> columns) throws SQLException {
    Map<Integer, Conversion> guards = new HashMap<>();
    for (int i = 0; writes && i < columns.size(); i++) {
      Conversion guard =
          semantics.setGuard(columns.get(i).sources().stream().map(Term::type).toList());
      if (guard != null) {
        guards.put(i, guard);
      }
    }
    return new Relation.Branch(branch.relation(), checked(branch.terms(), guards));
  }

  /** The terms, each under the check that has its index. */
  static List<Term> checked(List<Term> terms, Map<Integer, Conversion> guards) {
    List<Term> checked = new ArrayList<>(terms);
    guards.forEach((index, guard) -> checked.set(index, checked(terms.get(index), guard)));
    return checked;
  }

  public static Term checked(Term term, Conversion guard) {
    Scalar.Compiler compiler =
        inputs -> (row, context) -> guard.apply(inputs.get(0).evaluate(row, context), context);
    return new Term.Call(
        Term.Call.CHECKED, null, List.of(term), new Scalar(term.type(), compiler, true));
  }

  /** Refuses a write whose rows would depend on how the server reads this derived table. */
  void checkDerived(Relation rows) throws SQLException {
    if (writes && semantics.misreadsDerivedSets() && subtracts(rows)) {
      throw Errors.refusal(
          "a write that reads EXCEPT or INTERSECT as a table, of which the database can lose or keep a row",
          "Use NOT EXISTS or EXISTS.");
    }
  }

  private static boolean subtracts(Relation rows) {
    if (rows instanceof Relation.Limit limit) {
      return subtracts(limit.input());
    } else if (rows instanceof Relation.Sort sort) {
      return subtracts(sort.input());
    }
    return rows instanceof Relation.SetOperation set && set.kind() != Query.SetKind.UNION;
  }

  /** Whether the outcome of a test can be found from the types of its operands. */
  public boolean followsTypes(Term.Call test) {
    return semantics.followsTypes(test.name(), arguments(test.operands(), true));
  }

  private List<Operand> arguments(List<Term> terms, boolean filters) {
    return terms.stream().<Operand>map(term -> new Argument(term, filters)).toList();
  }

  private Term.Call call(String name, @Nullable String option, List<Term> given, boolean filters)
      throws SQLException {
    List<Term> operands =
        name.equals(Op.OR) && secrets.anyProtected(given) ? asConditions(given) : given;
    List<Operand> arguments = arguments(operands, filters);
    Term.Call call =
        new Term.Call(
            name, option, operands, semantics.scalar(name, option, arguments).orElse(null));
    Scalar scalar = call.scalar();
    Term.Call stored =
        scalar == null && option == null && !Terms.isCondition(call)
            ? calls.bind(name, operands)
            : null;
    if (stored != null) {
      return stored;
    }
    if (scalar != null
        && scalar.compiler() == null
        && operands.size() == 1
        && operands.get(0) instanceof Term.Constant digits
        && Objects.equals(digits.value().content(), (long) call.type().scale())) {
      // The 6 of NOW(6) is part of the function's name, and no value to keep from the server.
      return new Term.Call(
          Term.Call.VERBATIM, name + "(" + call.type().scale() + ")", List.of(), scalar);
    }
    if (call.is("CAST")
        && scalar != null
        && semantics.onlyRelabels(operands.get(0).type(), scalar.type())) {
      return new Term.Call(Term.Call.RETYPED, null, operands, scalar);
    }
    secrets.note(call);
    // Without columns it would be computed once, and an unknown function may differ each time.
    SqlType type = scalar == null && !Terms.isConstant(call) ? statedType(call) : null;
    return type == null
        ? call
        : new Term.Call(name, option, operands, new Scalar(type, null, true));
  }

  /** The type of a condition or a cast, which holds even if only the server can compute it. */
  private @Nullable SqlType statedType(Term.Call call) throws SQLException {
    if (Terms.isCondition(call)) {
      return truthType();
    }
    if (!call.is("CAST")
        || !schemas.dialect().queries().has(QueryTrait.CAST_TYPE_IGNORES_OPERAND)
        || (call.operands().get(0).type().kind() != Kind.OPAQUE
            && !"BINARY".equals(call.option()))) {
      return null;
    }
    SqlType anyText = SqlType.text(Kind.TEXT, Integer.MAX_VALUE, schemas.environment().collation());
    Operand standIn = new Argument(Symbol.column("", anyText, false).ref(), false);
    return semantics
        .scalar(call.name(), call.option(), List.of(standIn))
        .map(Scalar::type)
        .orElse(null);
  }

  /** Negating a value of unknown type twice gives its truth, and keeps NULL. */
  private List<Term> asConditions(List<Term> terms) throws SQLException {
    List<Term> conditions = new ArrayList<>();
    for (Term term : terms) {
      conditions.add(term.type().kind() == Kind.OPAQUE ? call(Op.NOT, call(Op.NOT, term)) : term);
    }
    return conditions;
  }

  /** AND or OR of one or more conditions. */
  public Term connect(String connective, List<Term> conditions) throws SQLException {
    return conditions.size() == 1 ? conditions.get(0) : call(connective, null, conditions);
  }

  public SqlType truthType() throws SQLException {
    return call(Op.IS_NULL, constant(Value.of(0L))).type();
  }

  /** A new column that has the values of the terms. */
  public Symbol symbol(String name, SqlType type, List<Term> sources) {
    return new Symbol(name, type, secrets.anyProtected(sources), sources);
  }

  /** The term with the type and the digits that it gets in a temporary table. */
  Term materialised(Term term) {
    SqlType type = semantics.materialised(term.type());
    if ((term instanceof Term.Ref ref && ref.symbol().isColumn())
        || calls.isStored(term)
        || (type.equals(term.type()) && type.kind() != Kind.DECIMAL)) {
      return term;
    }
    Scalar.Compiler compiler =
        operands -> {
          Evaluator value = operands.get(0);
          Conversion rounding = semantics.convert(type, type);
          return (row, context) -> rounding.apply(value.evaluate(row, context), context);
        };
    return new Term.Call(Term.Call.RETYPED, null, List.of(term), new Scalar(type, compiler, true));
  }

  public boolean sameTable(String left, String right) {
    return schemas.dialect().foldTableName(left).equals(schemas.dialect().foldTableName(right));
  }

  private final class Argument implements Operand {
    private final Term term;

    private final boolean filters;

    Argument(Term term, boolean filters) {
      this.term = term;
      this.filters = filters;
    }

    @Override
    public boolean isWrittenOut() {
      return !(term instanceof Term.Ref);
    }

    @Override
    public boolean isFiltered() {
      return filters && isColumn();
    }

    @Override
    public boolean isIndexed() {
      return filters && term instanceof Term.Ref ref && ref.symbol().isIndexed();
    }

    @Override
    public boolean isLiteral() {
      return isConstant()
          && !Terms.contains(
              term,
              part ->
                  part instanceof Term.Parameter p && inputs.variables().containsValue(p.index()));
    }

    @Override
    public SqlType type() {
      return term.type();
    }

    @Override
    public boolean isColumn() {
      return term instanceof Term.Ref ref && ref.symbol().isColumn();
    }

    @Override
    public boolean isConstant() {
      // A slot changes from row to row.
      return Terms.isConstant(term)
          && !Terms.contains(term, part -> part instanceof Term.Parameter p && isSlot(p));
    }

    @Override
    public @Nullable Value constant() {
      if (term instanceof Term.Parameter parameter && !isSlot(parameter)) {
        Value value = inputs.values().get(parameter.index());
        pinned.put(parameter.index(), value);
        return value;
      }
      if (term.is(Op.NEGATE)
          && term.operands().get(0) instanceof Term.Constant number
          && number.value().content() instanceof Long whole) {
        return new Value(term.type(), -whole);
      }
      return term instanceof Term.Constant constant ? constant.value() : null;
    }

    private boolean isSlot(Term.Parameter parameter) {
      return parameter.index() >= inputs.values().size();
    }
  }
}
