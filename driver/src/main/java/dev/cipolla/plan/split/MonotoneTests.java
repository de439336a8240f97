package dev.cipolla.plan.split;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.onion.Form;
import dev.cipolla.plan.Step;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Narrows a comparison of a constant with a function that keeps or reverses the order of one
 * encrypted column, such as {@code YEAR(born) = ?} or {@code pay * 12 > ?}, to a range of the
 * column's order cells or buckets.
 *
 * @param direction 1 if the function rises with the column, -1 if it falls, 0 if a constant decides
 */
record MonotoneTests(
    Workspace workspace, Term function, Term.Ref source, Remote.Encrypted column, int direction) {
  private static final Set<String> OF_A_DATE =
      Set.of("DATE", "YEAR", "TO_DAYS", "LAST_DAY", "DATE_FORMAT", "YEARWEEK", "LEFT");
  private static final Set<String> DEFAULTS = Set.of("COALESCE", "IFNULL");
  private static final Set<String> ROUNDINGS =
      Set.of("FLOOR", "CEIL", "CEILING", "ROUND", "TRUNCATE");
  private static final Set<String> FIXED_UNITS = Set.of("SECOND", "MINUTE", "HOUR", "DAY", "WEEK");
  private static final Set<String> CALENDAR_UNITS = Set.of("MONTH", "QUARTER", "YEAR");
  private static final Set<String> RISING_FORMATS =
      Set.of(
          "%Y",
          "%Y-%m",
          "%Y-%m-%d",
          "%Y%m",
          "%Y%m%d",
          "%Y/%m",
          "%Y/%m/%d",
          "%Y-%m-%d %H",
          "%Y-%m-%d %H:%i",
          "%Y-%m-%d %H:%i:%s",
          "%Y-%m-%d %T",
          "%Y%m%d%H",
          "%Y%m%d%H%i%s");

  /** Local times go back by no more than this when a zone's offset changes. */
  private static final Duration OFFSET_CHANGE = Duration.ofHours(3);

  /** Days that a shorter month lacks fall on its last, where their times of day get mixed. */
  private static final Duration MONTH_ENDS = Duration.ofDays(4);

  /** Null unless the term is such a function. */
  static @Nullable MonotoneTests of(Term term, Renderer renderer, Workspace workspace)
      throws SQLException {
    int direction = 1;
    Term inner = term;
    while (inner instanceof Term.Call call) {
      List<Term> varying =
          call.operands().stream().filter(operand -> !Terms.isConstant(operand)).toList();
      Integer own =
          varying.size() == 1 ? direction(call, call.operands().indexOf(varying.get(0))) : null;
      if (own == null) {
        return null;
      }
      direction *= own;
      inner = varying.get(0);
    }
    if (inner == term
        || !Terms.isComputableBeforehand(term)
        || !(inner instanceof Term.Ref ref
            && renderer.remote(ref) instanceof Remote.Encrypted column)
        || Domain.of(ref.type()) == null) {
      return null;
    } else if (!column.has(Form.OPE) && !BucketRanges.serve(column)) {
      workspace.notes().wantsRange(column.source());
      return null;
    }
    return new MonotoneTests(workspace, term, ref, column, direction);
  }

  /** Null for a function that may both rise and fall with the operand at that position. */
  private static @Nullable Integer direction(Term.Call call, int at) {
    SqlType type = call.operands().get(at).type();
    String option = Objects.requireNonNullElse(call.option(), "");
    if (call.is(Term.Call.CHECKED)) {
      return 1;
    } else if (type.kind().hasDate()) {
      return switch (call.name()) {
        case "DATEDIFF" -> at == 0 ? 1 : -1;
        case "TIMESTAMPDIFF" -> at == 0 ? -1 : 1;
        case "TIMESTAMPADD" -> at == 1 && isUnit(option) ? 1 : null;
        case "TIMESTAMP" -> call.operands().size() == 1 ? 1 : null;
        case "COALESCE", "IFNULL" ->
            at == 0 && (call.type().kind().hasDate() || call.type().kind().isText()) ? 1 : null;
        default -> at == 0 && risesWithDate(call.name(), option) ? 1 : null;
      };
    } else if (!isNumber(type) && type.kind() != Kind.YEAR) {
      return null;
    }
    return switch (call.name()) {
      case "+" -> 1;
      case "-" -> at == 0 ? 1 : -1;
      case Op.NEGATE -> -1;
      case "*" -> 0;
      case "/", "DIV" -> at == 0 ? 0 : null;
      case "COALESCE", "IFNULL" -> at == 0 && isNumber(call.type()) ? 1 : null;
      case "GREATEST", "LEAST" ->
          call.operands().stream().map(Term::type).allMatch(MonotoneTests::isNumber) ? 1 : null;
      case "CAST" ->
          option.startsWith("DECIMAL")
                  || option.equals("DOUBLE")
                  || (option.equals("SIGNED") && !type.unsigned())
              ? 1
              : null;
      default -> at == 0 && ROUNDINGS.contains(call.name()) ? 1 : null;
    };
  }

  private static boolean isNumber(SqlType type) {
    return type.kind().isInteger() || type.kind() == Kind.DECIMAL || type.kind() == Kind.DOUBLE;
  }

  private static boolean isUnit(String option) {
    return FIXED_UNITS.contains(option) || CALENDAR_UNITS.contains(option);
  }

  private static boolean risesWithDate(String name, String option) {
    return switch (name) {
      case "CAST" -> option.startsWith("DATE") || option.equals("CHAR");
      case "EXTRACT" -> option.equals("YEAR") || option.equals("YEAR_MONTH");
      case "DATE_ADD", "DATE_SUB" -> isUnit(option);
      default -> OF_A_DATE.contains(name);
    };
  }

  /** The calls on the way from the function to its column. */
  private Stream<Term.Call> calls(Term term) {
    return term instanceof Term.Call call && !Terms.isConstant(call)
        ? Stream.concat(Stream.of(call), call.operands().stream().flatMap(this::calls))
        : Stream.empty();
  }

  /** How far apart two times must be for the function to be sure to keep their order. */
  private Duration slack() {
    long months =
        calls(function)
            .filter(
                call ->
                    call.type().kind().hasDate()
                        && CALENDAR_UNITS.contains(String.valueOf(call.option())))
            .count();
    return MONTH_ENDS
        .multipliedBy(months)
        .plus(source.type().kind() == Kind.TIMESTAMP ? OFFSET_CHANGE : Duration.ZERO);
  }

  /** A condition that holds wherever the function's value stands so to the constant. */
  @Nullable String range(String comparison, Term constant, BucketRanges shared)
      throws SQLException {
    Binding binding = workspace.binding();
    if (!Terms.isConstant(constant)
        || !(comparison.equals(Op.EQ) || Terms.isOrdering(comparison))
        || (function.type().kind().isText()
            && !constant.type().kind().isText()
            && !(function.is("DATE_FORMAT")
                ? isNumber(constant.type())
                : DEFAULTS.stream().anyMatch(function::is) && constant.type().kind().hasDate()))) {
      return null;
    }
    Term below = binding.call(Op.LT, function, constant);
    Term above = binding.call(Op.GT, function, constant);
    if (!Terms.isComputableBeforehand(below) || !Terms.isComputableBeforehand(above)) {
      return null;
    }
    List<Symbol> row = new ArrayList<>(List.of(source.symbol()));
    List<Evaluator> constants = new ArrayList<>();
    Kind kind = source.type().kind();
    boolean mayOverflow =
        (kind.isInteger() && workspace.queries().has(QueryTrait.SMALL_INTEGERS_OVERFLOW))
            || kind == Kind.BIGINT
            || kind == Kind.DOUBLE
            || (kind.isInteger() && source.type().unsigned())
            || calls(function).anyMatch(call -> call.is("-") && call.type().unsigned());
    Bisection search =
        new Bisection(
            compile(below, row, constants),
            compile(above, row, constants),
            constants,
            comparison,
            Objects.requireNonNull(Domain.of(source.type())),
            direction,
            mayOverflow);
    boolean bucketed = column.has(Form.BUCKET);
    if (bucketed && mayOverflow) {
      return null;
    }
    String cell = column.cell(bucketed ? Form.BUCKET : Form.OPE);
    // A cell that stands for an interval may hold values on both sides of a bound.
    String orEqual = column.source().storage().granularity() == null ? " " : "= ";
    StringJoiner ranges = new StringJoiner(" OR ", "(", ")");
    ranges.add(
        bucketed
            ? shared.add(column, constant, buckets(search))
            : "("
                + cell
                + " >"
                + orEqual
                + token(search, constant, true)
                + " AND "
                + cell
                + " <"
                + orEqual
                + token(search, constant, false)
                + ")");
    if (mayOverflow) {
      // Rows for which the function fails must reach the driver, which raises their error.
      ColumnCipher cipher = column.source().cipher(workspace);
      for (boolean low : List.of(true, false)) {
        Evaluator end =
            (none, context) ->
                cipher.token(Form.OPE, new Position.At(search.lastSound(low, none, context)));
        ranges.add(cell + (low ? " <" : " >") + orEqual + workspace.parts().hidden(constant, end));
      }
    }
    if (calls(function)
        .anyMatch(
            call -> DEFAULTS.contains(call.name()) || call.is("GREATEST") || call.is("LEAST"))) {
      ranges.add(cell + " IS NULL");
    }
    return ranges.toString();
  }

  /** Compiles the test for a row of the column's value and then those of its constants. */
  private Evaluator compile(Term test, List<Symbol> row, List<Evaluator> constants)
      throws SQLException {
    List<Term> found = new ArrayList<>();
    Term ofRow =
        Terms.replace(
            test,
            part -> {
              if (!Terms.isConstant(part)) {
                return null;
              }
              found.add(part);
              row.add(new Symbol("constant", part.type(), false, List.of()));
              return row.get(row.size() - 1).ref();
            });
    for (Term constant : found) {
      constants.add(TermCompiler.constant(constant, workspace));
    }
    Stage values =
        new SourceStage(List.copyOf(row)) {
          @Override
          Step build(TermCompiler compiler) {
            return new Step.Single();
          }
        };
    return new TermCompiler(new Splitter(workspace, null, true)).compile(ofRow, values);
  }

  private BucketRanges.Bound buckets(Bisection search) throws SQLException {
    Evaluator low = bound(search, true);
    Evaluator high = bound(search, false);
    return (buckets, row, context) ->
        (low.evaluate(row, context) instanceof Position from ? buckets.from(from) : buckets.all())
            .and(
                high.evaluate(row, context) instanceof Position until
                    ? buckets.until(until, true)
                    : buckets.all());
  }

  private String token(Bisection search, Term constant, boolean low) throws SQLException {
    ColumnCipher cipher = column.source().cipher(workspace);
    byte[] aboveAll = new byte[cipher.orderWidth() + 1];
    Arrays.fill(aboveAll, (byte) 0xFF);
    Evaluator bound = bound(search, low);
    return workspace
        .parts()
        .hidden(
            constant,
            (row, context) ->
                bound.evaluate(row, context) instanceof Position position
                    ? cipher.token(Form.OPE, position)
                    : low ? cipher.token(Form.OPE, new Position.BeforeAll()) : aboveAll);
  }

  /**
   * Gives the position of the nearest value outside the range at one end, or null if that is open.
   */
  private Evaluator bound(Bisection search, boolean low) throws SQLException {
    Duration slack = slack();
    Term formatted = calls(function).filter(call -> call.is("DATE_FORMAT")).findAny().orElse(null);
    Evaluator format =
        formatted == null ? null : TermCompiler.constant(formatted.operands().get(1), workspace);
    return (row, context) -> {
      boolean rises =
          format == null || RISING_FORMATS.contains(String.valueOf(format.evaluate(row, context)));
      Object bound = rises ? search.lastOutside(low, row, context) : null;
      if (bound instanceof LocalDateTime time) {
        bound = low ? time.minus(slack) : time.plus(slack);
      }
      return bound == null ? null : column.source().atCipher(new Position.At(bound), context);
    };
  }
}
