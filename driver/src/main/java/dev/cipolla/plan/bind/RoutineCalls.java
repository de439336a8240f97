package dev.cipolla.plan.bind;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Scalar;
import dev.cipolla.plan.Footprint;
import dev.cipolla.plan.Run;
import dev.cipolla.plan.StoredLogic;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.From;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.VariableName;
import dev.cipolla.value.SqlType;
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
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds one statement's calls of stored functions, and notes what its routines may do. */
public final class RoutineCalls {
  private static final Pattern NAME = Pattern.compile("(?:([^.]+)\\.)?([A-Za-z_][A-Za-z0-9_$]*)");
  private static final int REMEMBERED_RESULTS = 1024;

  private final Binding binding;
  private final List<Table> written = new ArrayList<>();
  private final Map<String, StoredLogic.StoredFunction> onServer = new LinkedHashMap<>();
  private final Set<String> variables = new HashSet<>();

  /** Equal calls share a term for the body, so that GROUP BY knows them as equal. */
  private final Map<List<Object>, Term.Parameter> bodies = new HashMap<>();

  private Footprint.Routines routines = Footprint.Routines.NONE;
  private Statement.@Nullable Update update;
  private boolean rowByRow;
  private boolean changesMeanwhile;
  private boolean callsFunctions;
  private boolean callsServer;

  RoutineCalls(Binding binding) {
    this.binding = binding;
  }

  /** Takes what the statement names, before any of it is bound. */
  public void expect(Mentions mentions) throws SQLException {
    changesMeanwhile =
        effects(mentions.functions(), false).stream().anyMatch(StoredLogic.Effects::writes);
    mentions.variables().stream()
        .filter(VariableName::isUser)
        .map(VariableName::of)
        .forEach(variables::add);
  }

  /** The statement takes the values of its variables once, so none of its routines may set them. */
  public void requireUnread(Set<String> assigned, String routine) throws SQLException {
    for (String name : variables) {
      if (assigned.contains(name)) {
        throw Errors.refusal(
            "a statement that reads "
                + VariableName.shown(name)
                + " while "
                + routine
                + ", which works on protected data, sets it",
            "Copy the value into another variable first.");
      }
    }
  }

  public void notes(Statement write) {
    update = write instanceof Statement.Update own ? own : null;
  }

  /** The columns that an UPDATE sets. Null unless it names this table itself, and no view. */
  public @Nullable Set<String> assigned(Relation.Scan target) {
    return update != null
            && update.from() instanceof From.Named named
            && binding.sameTable(named.name(), target.table().name())
        ? update.assignments().stream()
            .map(one -> one.column().parts())
            .map(parts -> parts.get(parts.size() - 1))
            .collect(Collectors.toSet())
        : null;
  }

  /** Whether the catalog has a function that this name calls without parentheses. */
  boolean answersTo(String name) {
    return binding.schemas().catalog().schema().programs().answersTo(name);
  }

  public void writes(Relation.Scan target) {
    if (target.database() == null) {
      written.add(target.table());
    }
  }

  /**
   * Whether one of these functions may read a table that is written.
   *
   * @param anywhere false for those of the catalog alone
   */
  public boolean mayReadWritten(Set<String> names, boolean anywhere) throws SQLException {
    return effects(names, anywhere).stream().anyMatch(this::readsWritten);
  }

  /** Notes that the statement writes each row before it computes the next, and runs triggers. */
  public void goesRowByRow() {
    rowByRow = true;
    changesMeanwhile = true;
    routines = Footprint.Routines.WRITE;
  }

  private boolean readsWritten(StoredLogic.Effects effects) {
    return effects.reads()
        && written.stream()
            .anyMatch(table -> effects.words().contains(table.name().toLowerCase(Locale.ROOT)));
  }

  private List<StoredLogic.Effects> effects(Set<String> names, boolean anywhere)
      throws SQLException {
    List<StoredLogic.Effects> effects = new ArrayList<>();
    for (String name : names) {
      if (anywhere
          || answersTo(name)
          || binding
              .schemas()
              .catalog()
              .schema()
              .programs()
              .function(name.substring(name.indexOf('.') + 1))
              .isPresent()) {
        find(name).ifPresent(function -> effects.add(function.effects()));
      }
    }
    return effects;
  }

  private Optional<StoredLogic.StoredFunction> find(String name) throws SQLException {
    if (answersTo(name)) {
      return binding.schemas().logic().function(name);
    }
    Matcher parts = NAME.matcher(name);
    return parts.matches()
            && (parts.group(1) == null
                || binding.sameTable(parts.group(1), binding.schemas().database()))
        ? binding.schemas().logic().function(parts.group(2))
        : Optional.empty();
  }

  /**
   * Binds a function that is not known as a built-in one. Null if it is no stored function either.
   */
  Term.@Nullable Call bind(String name, List<Term> arguments) throws SQLException {
    StoredLogic.StoredFunction function = find(name).orElse(null);
    if (function == null) {
      // Such as a function of another database, or a sequence's next value.
      boolean unreadable = name.matches("\\w+") && binding.schemas().logic().isOnServer(name);
      callsServer |= unreadable || !name.matches("\\w+");
      if (unreadable && binding.secrets().anyProtected(arguments)) {
        throw Errors.refusal(
            "to give the stored function "
                + name
                + " data that the policy protects, since it cannot read the definition to run it in the server's place",
            "Grant this user SHOW_ROUTINE, or compute the value in the application.");
      }
      return null;
    } else if (arguments.size() < function.parameters() && function.definition().isWhole()) {
      throw Errors.refusal(
          "a call of "
              + name
              + " in SQL that leaves arguments out, as the driver runs that function",
          "Give every argument.");
    } else if (arguments.size() != function.parameters()) {
      throw Fault.ARGUMENT_COUNT.error(
          "Incorrect number of arguments for FUNCTION "
              + binding.schemas().database()
              + "."
              + function.definition().name()
              + "; expected "
              + function.parameters()
              + ", got "
              + arguments.size());
    }
    StoredLogic.Effects effects = function.effects();
    boolean stable = !effects.varies() && !(effects.reads() && changesMeanwhile);
    if (function.isOnServer()) {
      onServer.put(name, function);
      if (!binding.secrets().anyProtected(arguments)) {
        callsServer = true;
        Scalar.Fallback fallback = values -> compile(function, arguments, values, false, stable);
        return new Term.Call(name, null, arguments, new Scalar(function.type(), fallback, stable));
      }
    }
    StoredLogic.Flow flow = function.flow(positions(arguments, binding.secrets()::isProtected));
    List<Term> operands = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      if (flow.meetProtected().contains(i)) {
        binding.secrets().mark(arguments.get(i));
      }
      operands.add(flow.reachResult().contains(i) ? arguments.get(i) : apart(arguments.get(i)));
    }
    // It stands for what the body itself adds to the result, and is marked where that must be
    // secret.
    Term.Parameter body =
        bodies.computeIfAbsent(
            List.of(function.definition().name(), arguments),
            key -> binding.slot(SqlType.NULL, flow.resultIsProtected()));
    operands.add(body);
    Scalar.Compiler compiler =
        values ->
            compile(
                function,
                arguments,
                values,
                binding.secrets().isSecret(body) && !flow.resultIsProtected(),
                stable);
    return new Term.Call(
        Term.Call.ROUTINE,
        function.definition().name(),
        operands,
        new Scalar(function.type(), compiler, stable));
  }

  private static Term apart(Term argument) {
    return new Term.Call(
        Term.Call.APART,
        null,
        List.of(argument),
        new Scalar(argument.type(), values -> values.get(0), true));
  }

  private static Set<Integer> positions(List<Term> terms, Predicate<Term> test) {
    return IntStream.range(0, terms.size())
        .filter(i -> test.test(terms.get(i)))
        .boxed()
        .collect(Collectors.toSet());
  }

  /** All terms have been bound by now, so it is known which are secret. */
  private Evaluator compile(
      StoredLogic.StoredFunction function,
      List<Term> arguments,
      List<Evaluator> values,
      boolean resultIsSecret,
      boolean stable)
      throws SQLException {
    StoredLogic.Effects effects = function.effects();
    if (!rowByRow && readsWritten(effects) && !effects.writes()) {
      throw Errors.refusal(
          "to run the function "
              + function.definition().name()
              + " on protected data in a write to a table that it reads",
          "Call it in a query of its own.");
    }
    requireUnread(effects.assigned(), "the function " + function.definition().name());
    StoredLogic.Callee callee =
        function.compile(positions(arguments, binding.secrets()::reveals), resultIsSecret);
    Footprint.Routines own =
        effects.writes()
            ? Footprint.Routines.WRITE
            : effects.reads() ? Footprint.Routines.READ : Footprint.Routines.COMPUTE;
    routines = own.compareTo(routines) > 0 ? own : routines;
    callsFunctions = true;
    return evaluator(
        callee, arguments.stream().map(Term::type).toList(), values, stable && effects.reads());
  }

  private static Evaluator evaluator(
      StoredLogic.Callee callee,
      List<SqlType> types,
      List<Evaluator> arguments,
      boolean remembers) {
    return (row, context) -> {
      List<Value> values = new ArrayList<>(types.size() + 1);
      List<@Nullable Object> key = new ArrayList<>(types.size());
      for (int i = 0; i < types.size(); i++) {
        key.add(arguments.get(i).evaluate(row, context));
        values.add(new Value(types.get(i), key.get(i)));
      }
      Map<List<@Nullable Object>, Value> known =
          remembers ? context.memo(callee, HashMap::new) : null;
      Value result = known == null ? null : known.get(key);
      if (result == null) {
        values.add(Value.NULL);
        Run.of(context).call(callee, values);
        result = values.get(types.size());
        if (known != null && known.size() < REMEMBERED_RESULTS) {
          known.put(key, result);
        }
      }
      return result.content();
    };
  }

  public Footprint footprint() {
    return new Footprint(
        binding.scans().stream()
            .filter(scan -> scan.database() == null)
            .map(scan -> scan.table().name())
            .collect(Collectors.toSet()),
        List.copyOf(written),
        onServer.values().stream().map(StoredLogic.StoredFunction::definition).toList(),
        routines,
        callsFunctions,
        callsServer);
  }

  /** Whether the term is a call of a stored function, whose type is declared as a column's is. */
  boolean isStored(Term term) {
    return term.is(Term.Call.ROUTINE)
        || (term instanceof Term.Call call && onServer.containsKey(call.name()));
  }
}
