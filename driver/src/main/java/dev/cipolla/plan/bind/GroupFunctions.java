package dev.cipolla.plan.bind;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Aggregator;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Semantics;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Expr.Frame;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects the aggregate and window functions of one SELECT. */
final class GroupFunctions {
  private static final Set<String> RANKS = Set.of("ROW_NUMBER", "RANK", "DENSE_RANK", "NTILE");
  private static final Set<String> SHARES = Set.of("PERCENT_RANK", "CUME_DIST");
  private static final Set<String> PICKS =
      Set.of("LAG", "LEAD", "FIRST_VALUE", "LAST_VALUE", "NTH_VALUE");

  private static final Relation.Frame WHOLE_SO_FAR =
      new Relation.Frame(false, new Relation.Bound(-1, null), new Relation.Bound(0, null));

  private final Binding binding;
  private final Map<List<Object>, Relation.AggregateCall> aggregates = new LinkedHashMap<>();
  private final List<Relation.WindowCall> windows = new ArrayList<>();

  GroupFunctions(Binding binding) {
    this.binding = binding;
  }

  List<Relation.AggregateCall> aggregates() {
    return List.copyOf(aggregates.values());
  }

  List<Relation.WindowCall> windows() {
    return windows;
  }

  List<Relation.WindowCall> windows(UnaryOperator<Term> rewrite) {
    return windows.stream()
        .map(
            call ->
                new Relation.WindowCall(
                    call.result(),
                    call.name(),
                    call.arguments().stream().map(rewrite).toList(),
                    call.partitionBy().stream().map(rewrite).toList(),
                    call.orderBy().stream()
                        .map(
                            key ->
                                new Relation.SortKey(
                                    rewrite.apply(key.term()), key.descending(), key.nullsFirst()))
                        .toList(),
                    call.frame(),
                    call.aggregator()))
        .toList();
  }

  boolean readsResult(Term term) {
    Set<Symbol> symbols = Terms.symbols(term);
    return aggregates.values().stream().anyMatch(call -> symbols.contains(call.result()))
        || windows.stream().anyMatch(call -> symbols.contains(call.result()));
  }

  Term aggregate(Expr.Aggregate call, List<Term> arguments, TermBinder terms) throws SQLException {
    if ((call.name().equals("MIN") || call.name().equals("MAX"))
        && arguments.get(0) instanceof Term.Ref ref
        && ref.symbol().isSecret()
        && ref.symbol().isIndexed()
        && !ref.type().members().isEmpty()) {
      // The server compares the members as text, but by position if it reads them from the index.
      throw Errors.refusal(
          "to compare an indexed ENUM or SET in MIN or MAX, where the database's answer depends on its plan",
          "CAST it to CHAR, or use ORDER BY with LIMIT.");
    }
    if (arguments.stream().anyMatch(this::readsResult)) {
      throw Fault.MISPLACED_AGGREGATE.error("Invalid use of group function");
    }
    List<Field> positions = arguments.stream().map(argument -> Field.of("", argument)).toList();
    List<Relation.SortKey> orderBy = terms.sortKeys(call.orderBy(), positions);
    List<Object> identity =
        List.of(
            call.name(),
            call.distinct(),
            arguments,
            orderBy,
            Optional.ofNullable(call.separator()));
    binding.secrets().meet(arguments);
    Relation.AggregateCall known = aggregates.get(identity);
    if (known == null) {
      boolean counts = call.name().equals("COUNT") || call.name().equals("GROUPING");
      Aggregator aggregator =
          call.name().equals("GROUPING") ? null : resolve(call.name(), arguments, call.separator());
      SqlType type =
          aggregator != null ? aggregator.type() : counts ? SqlType.BIGINT : SqlType.OPAQUE;
      Symbol result =
          binding.symbol(name(call.name(), arguments), type, counts ? List.of() : arguments);
      known =
          new Relation.AggregateCall(
              result,
              call.name(),
              call.distinct(),
              arguments,
              orderBy,
              call.separator(),
              aggregator);
      aggregates.put(identity, known);
    }
    return known.result().ref();
  }

  Term window(Expr.Windowed call, TermBinder terms) throws SQLException {
    List<Term> arguments = terms.bind(call.arguments());
    List<Term> sources = arguments;
    Aggregator aggregator = null;
    SqlType type;
    if (RANKS.contains(call.name()) || SHARES.contains(call.name())) {
      type =
          RANKS.contains(call.name())
              ? binding.schemas().dialect().queries().rankType()
              : binding.schemas().dialect().queries().shareType();
    } else if (PICKS.contains(call.name()) && !arguments.isEmpty()) {
      sources =
          arguments.size() == 3
              ? List.of(arguments.get(0), arguments.get(2))
              : arguments.subList(0, 1);
      Semantics semantics = binding.semantics();
      type = semantics.ofOtherRow(semantics.unify(sources.stream().map(Term::type).toList()));
    } else {
      aggregator = resolve(call.name(), arguments, null);
      if (aggregator == null) {
        throw Errors.refusal(
            "the window function " + name(call.name(), arguments),
            "Compute it in the application.");
      }
      if (aggregator.type().kind() == Kind.DOUBLE
          && binding.schemas().environment().modes().contains(Environment.ROUGH_WINDOWS)) {
        throw Errors.refusal(
            "a window function on floating-point numbers without windowing_use_high_precision",
            "Switch that setting on.");
      }
      type = aggregator.type();
      sources = call.name().equals("COUNT") ? List.of() : arguments;
    }
    binding.secrets().meet(sources);
    List<Relation.SortKey> orderBy = terms.sortKeys(call.orderBy(), List.of());
    Symbol result = binding.symbol(name(call.name(), arguments) + " OVER (...)", type, sources);
    windows.add(
        new Relation.WindowCall(
            result,
            call.name(),
            arguments,
            terms.bind(call.partitionBy()),
            orderBy,
            frame(call.frame(), orderBy, terms),
            aggregator));
    return result.ref();
  }

  /** A condition that holds for the first row, in this order, of those that agree in the keys. */
  Term isFirst(List<Term> keys, List<Relation.SortKey> order) throws SQLException {
    List<Relation.SortKey> within =
        order.stream().filter(key -> !keys.contains(key.term())).toList();
    Set<Symbol> read = new HashSet<>();
    Stream.concat(keys.stream(), within.stream().map(Relation.SortKey::term))
        .forEach(term -> read.addAll(Terms.symbols(term)));
    if (windows.stream().anyMatch(call -> read.contains(call.result()))) {
      throw Errors.refusal(
          "DISTINCT ON by the result of a window function",
          "Put the window function into a derived table.");
    }
    Symbol number =
        binding.symbol("ROW_NUMBER()", binding.schemas().dialect().queries().rankType(), List.of());
    windows.add(
        new Relation.WindowCall(number, "ROW_NUMBER", List.of(), keys, within, WHOLE_SO_FAR, null));
    return binding.call(Op.EQ, number.ref(), binding.constant(Value.of(1)));
  }

  private Relation.Frame frame(
      @Nullable Frame frame, List<Relation.SortKey> orderBy, TermBinder terms) throws SQLException {
    if (frame == null) {
      return WHOLE_SO_FAR;
    }
    return new Relation.Frame(
        frame.rows(),
        bound(frame.start(), frame.rows(), orderBy, terms),
        bound(frame.end(), frame.rows(), orderBy, terms));
  }

  private Relation.Bound bound(
      Expr.Bound bound, boolean rows, List<Relation.SortKey> orderBy, TermBinder terms)
      throws SQLException {
    if (bound.offset() != null
        && bound.unit() != null
        && !Terms.isConstant(terms.bind(bound.offset()))) {
      throw Errors.refusal(
          "a window frame whose INTERVAL is not a constant", "Pass its length as a parameter.");
    }
    if (bound.offset() == null || rows) {
      return new Relation.Bound(bound.direction(), terms.rowCount(bound.offset()));
    }
    if (orderBy.size() != 1 || orderBy.get(0).term().type().kind().isText()) {
      throw Fault.BAD_RANGE_FRAME.error(
          "A RANGE frame with an offset requires one ORDER BY expression of numeric or temporal type");
    }
    boolean adds = (bound.direction() > 0) != orderBy.get(0).descending();
    String name = bound.unit() == null ? (adds ? "+" : "-") : (adds ? "DATE_ADD" : "DATE_SUB");
    return new Relation.Bound(
        bound.direction(),
        binding.call(
            name, bound.unit(), List.of(orderBy.get(0).term(), terms.bind(bound.offset()))));
  }

  private @Nullable Aggregator resolve(
      String name, List<Term> arguments, @Nullable String separator) throws SQLException {
    return binding
        .semantics()
        .aggregate(name, arguments.stream().map(Term::type).toList(), separator)
        .orElse(null);
  }

  private static String name(String function, List<Term> arguments) {
    return function
        + "("
        + (arguments.isEmpty() && function.equals("COUNT")
            ? "*"
            : arguments.stream().map(Terms::describe).collect(Collectors.joining(", ")))
        + ")";
  }
}
