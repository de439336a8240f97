package dev.cipolla.plan.bind;

import dev.cipolla.dialect.SessionDialect;
import dev.cipolla.error.Errors;
import dev.cipolla.eval.Scalar;
import dev.cipolla.plan.Run;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.VariableName;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import dev.cipolla.value.Value;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Binds {@code @x := value}, and the reads of the variables that a statement sets so. The driver
 * computes them row by row, from left to right, after it has sorted and limited the rows. Where the
 * server's plan would decide their order, they are refused.
 */
public final class VariableAssignments {
  private static final String READ = "a variable that is read";
  private static final String WRITE = "a variable that is set";

  private static final SqlType UNSET = SqlType.text(Kind.TEXT, 16_777_215, "utf8mb4_bin");

  /** What is known of a variable at the place that is being bound. */
  private static final class Known {
    SqlType type = SqlType.NULL;
    boolean secret;
    int plainReads;
  }

  private final Binding binding;
  private final boolean writes;
  private final Map<String, Known> variables = new HashMap<>();

  /** The columns of inner queries that have run to their end before their first row is read. */
  private final Set<Symbol> settled = new HashSet<>();

  /** Whether a query or write that is still being bound sets a variable. */
  private boolean setting;

  /** Whether a condition reads what an inner query has left in a variable. */
  private boolean finalValuesAreRead;

  /** A read that was taken for plain may see a protected value of an earlier row. */
  private volatile boolean allAreSecret;

  VariableAssignments(Binding binding, boolean writes) {
    this.binding = binding;
    this.writes = writes;
  }

  /** The statement's inputs must have a value for each of these variables. */
  public void expect(Set<String> assigned) throws SQLException {
    for (String name : assigned) {
      Term start = binding.variable(name);
      if (start == null) {
        throw Errors.refusal(
            "an assignment to " + VariableName.shown(name) + " in this place",
            "Use SET, or SELECT ... INTO.");
      }
      Known known = new Known();
      // One that has never been set is a string of bytes, with which the server also computes.
      known.type = start.type().kind().isBinary() && binding.isNull(start) ? UNSET : start.type();
      known.secret = binding.secrets().isProtected(start);
      variables.put(name, known);
    }
  }

  /** Null for a variable that only the server knows. */
  @Nullable Term read(String written) {
    String name = VariableName.isUser(written) ? VariableName.of(written) : written;
    Known known = variables.get(name);
    if (known == null) {
      Term given = binding.variable(name);
      return given != null ? given : binding.variable(written);
    }
    known.plainReads += known.secret ? 0 : 1;
    SqlType type = known.type;
    Scalar.Compiler compiler =
        unused -> (row, context) -> as(type, Run.of(context).variables().get(name), name);
    // The operand only tells the planner whether the value is protected.
    Term secrecy = binding.slot(SqlType.NULL, known.secret);
    return new Term.Call(
        Term.Call.STORED, READ, List.of(secrecy), new Scalar(type, compiler, false));
  }

  /** A variable keeps one type for a whole statement, whatever it is given. */
  private static @Nullable Object as(SqlType type, Value value, String name) throws SQLException {
    Object content = value.content();
    Kind kind = type.kind();
    if (content == null || kind == value.type().kind()) {
      return content;
    } else if (kind.isBinary()) {
      return Text.of(content, value.type()).getBytes(StandardCharsets.UTF_8);
    } else if (kind.isText()) {
      return Text.of(content, value.type());
    } else if (content instanceof Number number && kind == Kind.DOUBLE) {
      return number.doubleValue();
    } else if (value.type().kind().isInteger() && kind == Kind.DECIMAL) {
      return new BigDecimal(content.toString());
    }
    throw Errors.refusal(
        "to read " + VariableName.shown(name) + " in the statement that changes its type",
        "SET it to a value of its later type first.");
  }

  Term assign(Expr.Call call, TermBinder terms) throws SQLException {
    String name = String.valueOf(call.option());
    Known known = variables.get(name);
    if (known == null) {
      throw Errors.refusal(
          "an assignment to " + VariableName.shown(name) + " in a definition", "Leave it out.");
    }
    if (finalValuesAreRead) {
      throw unordered("a condition");
    }
    setting = true;
    int earlierReads = known.plainReads;
    Term value = terms.bind(call.arguments().get(0));
    boolean secret = binding.secrets().reveals(value);
    Kind kind = value.type().kind();
    boolean widens = known.type.kind().isInteger() && (kind == Kind.DECIMAL || kind == Kind.DOUBLE);
    if (secret && earlierReads > 0) {
      allAreSecret = true;
      if (writes) {
        throw Errors.refusal(
            "a write that reads " + VariableName.shown(name) + " before it gives it protected data",
            "Read the rows with a query, and write them with parameters.");
      }
    }
    known.secret |= secret;
    if (widens) {
      // A running total starts as 0, and the server adds to its exact value.
      known.type = kind == Kind.DOUBLE ? SqlType.of(kind) : SqlType.of(kind, 65, 0);
    }
    if (isIn(value, READ) && (widens || secret)) {
      value = terms.bind(call.arguments().get(0));
    }
    known.plainReads = secret ? earlierReads : known.plainReads;
    return writing(name, value, secret);
  }

  private Term writing(String name, Term value, boolean secret) throws SQLException {
    SessionDialect sessions = binding.schemas().dialect().sessions();
    String collation = binding.schemas().environment().collation();
    SqlType given = binding.semantics().ofAssignment(value.type());
    SqlType kept = sessions.asVariable(new Value(given, null), collation).type();
    // What is computed from a decimal variable is shown as the variable then holds it.
    boolean showsHeld = given.kind() == Kind.DECIMAL && given.scale() == kept.scale();
    SqlType type = showsHeld ? kept : given;
    Scalar.Compiler compiler =
        operands ->
            (row, context) -> {
              Object content = operands.get(0).evaluate(row, context);
              Value held = sessions.asVariable(new Value(type, content), collation);
              Run.of(context).variables().set(name, held, secret || allAreSecret);
              return showsHeld ? held.content() : content;
            };
    return new Term.Call(
        Term.Call.STORED, WRITE, List.of(value), new Scalar(type, compiler, false));
  }

  boolean occurIn(Term term) {
    return !variables.isEmpty() && (isIn(term, READ) || isIn(term, WRITE));
  }

  private static boolean isIn(Term term, String use) {
    return Terms.contains(
        term, part -> part instanceof Term.Call call && use.equals(call.option()));
  }

  void requireNone(List<Term> terms, String place) throws SQLException {
    for (Term term : terms) {
      if (!occurIn(term)) {
        continue;
      } else if (setting || isIn(term, WRITE) || !readsSettled(term)) {
        throw unordered(place);
      }
      finalValuesAreRead = true;
    }
  }

  private boolean readsSettled(Term term) {
    return Terms.symbols(term).stream()
        .anyMatch(
            symbol ->
                settled.contains(symbol)
                    || (symbol.sources().size() == 1 && readsSettled(symbol.sources().get(0))));
  }

  void requireNoReads(List<Term> terms, String place) throws SQLException {
    if (!variables.isEmpty() && terms.stream().anyMatch(term -> isIn(term, READ))) {
      throw unordered(place);
    }
  }

  private static SQLException unordered(String place) {
    return Errors.refusal(
        "a user variable in "
            + place
            + " of a statement on protected data that also sets it, since the server's plan decides its value there",
        "Use a window function such as ROW_NUMBER(), or sort and filter in a derived table.");
  }

  /** Has a query's items that use such variables computed once for every row, in their order. */
  Bound rowByRow(Bound rows, boolean inner, boolean readsTables) throws SQLException {
    if (rows.terms().stream().noneMatch(this::occurIn)) {
      return rows;
    }
    Relation relation = rows.relation();
    List<Field> fields = new ArrayList<>();
    for (Field field : rows.fields()) {
      Term term = field.term();
      if (occurIn(term)) {
        Symbol symbol = Symbol.alias(term, binding.secrets().isProtected(term));
        Scalar.Compiler computes =
            operands ->
                (row, context) -> {
                  operands.get(0).evaluate(row, context);
                  return 1L;
                };
        // Values are computed when they are read, so a condition that always holds reads each.
        Term computed =
            new Term.Call(
                Term.Call.STORED,
                null,
                List.of(symbol.ref()),
                new Scalar(binding.truthType(), computes, false));
        relation =
            new Relation.Filter(
                new Relation.Project(relation, Map.of(symbol, term)), List.of(computed));
        term = symbol.ref();
      }
      fields.add(field.with(term));
    }
    setting &= !inner;
    if (inner && readsTables) {
      // Sorting by nothing holds all the rows, as the server's derived table does.
      relation = new Relation.Sort(relation, List.of());
      fields.forEach(field -> settled.addAll(Terms.symbols(field.term())));
    }
    // No condition of an outer query passes a limit.
    Term all = binding.constant(Value.of(Long.MAX_VALUE));
    return new Bound(new Relation.Limit(relation, all, null), fields);
  }
}
