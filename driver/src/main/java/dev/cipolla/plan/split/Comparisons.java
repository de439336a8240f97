package dev.cipolla.plan.split;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Row;
import dev.cipolla.eval.Semantics;
import dev.cipolla.eval.TextSearch;
import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.onion.Form;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Storage;
import dev.cipolla.sql.Feature;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Kind;
import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes conditions on encrypted columns in terms of their cells. */
final class Comparisons {
  /**
   * A second form repeats its operands, which in nested subqueries doubles the SQL at each level.
   */
  private static final int LONGEST_REPEATED = 2000;

  private static final int MOST_RANGES = 50;

  private final Workspace workspace;
  private final Renderer renderer;
  private final Map<List<Object>, Optional<Semantics.Locator>> locators = new HashMap<>();

  /** Two operands whose bytes compare as their values do. */
  record Pair(String left, String right) {}

  /**
   * A term with what the server has of it; {@code listed} if it is a bound of BETWEEN or an item of
   * IN.
   */
  record Side(Term term, @Nullable Remote remote, boolean listed) {
    Side inList() {
      return new Side(term, remote, true);
    }
  }

  Comparisons(Workspace workspace, Renderer renderer) {
    this.workspace = workspace;
    this.renderer = renderer;
  }

  /** The call with the same outcome, if it is a condition that cells can decide. */
  @Nullable String exact(Term.Call call) throws SQLException {
    if (call.is(Op.IS_NULL)) {
      Remote remote = renderer.remote(call.operands().get(0));
      if (remote instanceof Remote.Encrypted column && column.has(Form.DET)) {
        return "(" + column.cell(Form.DET) + " IS NULL)";
      }
      return remote == null ? null : "(" + remote.value().get() + " IS NULL)";
    }
    return render(call, true);
  }

  /**
   * A condition that is true at least where the call is, or with {@code negated} where it is false.
   */
  @Nullable String candidates(Term.Call call, boolean negated, BucketRanges ranges)
      throws SQLException {
    if (call.is(TextSearch.NAME)) {
      return negated ? null : new WordFilters(workspace, renderer).candidates(call);
    }
    String own = ofColumns(call, negated);
    own = own != null ? own : ofBuckets(call, negated, ranges);
    return own != null || !workspace.binding().followsTypes(call)
        ? own
        : ofFunction(call, negated, ranges);
  }

  /** For a range of a column that has buckets. */
  private @Nullable String ofBuckets(Term.Call call, boolean negated, BucketRanges ranges)
      throws SQLException {
    if (!(call.is(Op.BETWEEN) || Terms.isOrdering(call.name()))
        || !workspace.binding().followsTypes(call)) {
      return null;
    }
    Side left = side(call.operands().get(0));
    Side right = side(call.operands().get(1));
    if (!call.is(Op.BETWEEN)) {
      return bound(negated ? Terms.negated(call.name()) : call.name(), left, right, ranges);
    }
    String low =
        bound(
            negated ? Op.LT : Op.GE,
            left,
            right.inList(),
            negated ? new BucketRanges(workspace) : ranges);
    String high =
        bound(
            negated ? Op.GT : Op.LE,
            left,
            side(call.operands().get(2)).inList(),
            negated ? new BucketRanges(workspace) : ranges);
    if (low == null || high == null) {
      return negated ? null : low != null ? low : high;
    }
    return "(" + low + (negated ? " OR " : " AND ") + high + ")";
  }

  private @Nullable String bound(String comparison, Side left, Side right, BucketRanges ranges)
      throws SQLException {
    if (Terms.isConstant(left.term()) && right.remote() != null) {
      return bound(Terms.mirrored(comparison), right, left, ranges);
    }
    if (!(left.remote() instanceof Remote.Encrypted column)
        || !BucketRanges.serve(column)
        || !Terms.isConstant(right.term())
        || !meetsAsColumn(left.term(), right.term())) {
      return null;
    }
    Locating position = locating(column.source(), right.term(), true, right.listed());
    boolean isLower = comparison.equals(Op.GT) || comparison.equals(Op.GE);
    return position == null
        ? null
        : ranges.add(
            column,
            right.term(),
            (buckets, row, context) ->
                isLower
                    ? buckets.from(position.of(row, context))
                    : buckets.until(position.of(row, context), comparison.equals(Op.LT)));
  }

  /** For a test of a function that leaves an onion of its column useful. */
  private @Nullable String ofFunction(Term.Call call, boolean negated, BucketRanges shared)
      throws SQLException {
    boolean isComparison = Terms.isComparison(call.name());
    if (negated
        ? !(Terms.isOrdering(call.name()) || call.is(Op.BETWEEN))
        : !(isComparison || call.is(Op.BETWEEN) || call.is(Op.IN))) {
      return null;
    }
    List<Term> operands = new ArrayList<>(call.operands().stream().map(renderer::expand).toList());
    String name = negated && isComparison ? Terms.negated(call.name()) : call.name();
    if (isComparison && Terms.isConstant(operands.get(0))) {
      Collections.reverse(operands);
      name = Terms.mirrored(name);
    }
    Term tested = operands.remove(0);
    CaseBlindTests caseBlind = CaseBlindTests.of(tested, renderer, workspace);
    if (caseBlind != null) {
      return name.equals(Op.EQ) || name.equals(Op.IN) ? caseBlind.among(operands) : null;
    }
    MonotoneTests monotone = MonotoneTests.of(tested, renderer, workspace);
    // The items of a list are compared in one type, which each of them alone may not have.
    if (monotone == null
        || operands.size() > MOST_RANGES
        || (operands.stream().map(item -> item.type().kind()).distinct().count() > 1
            && !ImpliedTests.comparesAsOneType(tested, operands))) {
      return null;
    }
    boolean either = call.is(Op.IN) || (negated && !isComparison);
    StringJoiner ranges = new StringJoiner(either ? " OR " : " AND ", "(", ")");
    for (int i = 0; i < operands.size(); i++) {
      String comparison = isComparison ? name : call.is(Op.IN) ? Op.EQ : i == 0 ? Op.GE : Op.LE;
      String range =
          monotone.range(
              negated && !isComparison ? Terms.negated(comparison) : comparison,
              operands.get(i),
              either ? new BucketRanges(workspace) : shared);
      if (range == null) {
        return null;
      }
      ranges.add(range);
    }
    return ranges.toString();
  }

  private @Nullable String ofColumns(Term.Call call, boolean negated) throws SQLException {
    if (negated) {
      return Terms.isOrdering(call.name()) && workspace.binding().followsTypes(call)
          ? compare(
              Terms.negated(call.name()), call.operands().get(0), call.operands().get(1), false)
          : null;
    }
    return call.is(Op.LIKE) ? search(call) : render(call, false);
  }

  private @Nullable String render(Term.Call call, boolean exact) throws SQLException {
    if (!workspace.binding().followsTypes(call)) {
      return null;
    }
    List<Term> operands = call.operands();
    if (Terms.isComparison(call.name())) {
      return compare(call.name(), operands.get(0), operands.get(1), exact);
    }
    if (call.is(Op.BETWEEN)) {
      String low = compare(Op.GE, side(operands.get(0)), side(operands.get(1)).inList(), exact);
      String high = compare(Op.LE, side(operands.get(0)), side(operands.get(2)).inList(), exact);
      return low == null || high == null ? null : "(" + low + " AND " + high + ")";
    }
    return call.is(Op.IN) ? in(operands.get(0), operands.subList(1, operands.size()), exact) : null;
  }

  Side side(Term term) throws SQLException {
    Term expanded = renderer.expand(term);
    return new Side(expanded, Terms.isConstant(expanded) ? null : renderer.remote(expanded), false);
  }

  @Nullable String compare(String comparison, Term leftTerm, Term rightTerm, boolean exact)
      throws SQLException {
    return compare(comparison, side(leftTerm), side(rightTerm), exact);
  }

  private @Nullable String compare(String comparison, Side left, Side right, boolean exact)
      throws SQLException {
    boolean ordered = Terms.isOrdering(comparison);
    if (!exact && comparison.equals(Op.NE)) {
      return null;
    }
    List<String> parts = new ArrayList<>();
    for (Form form : forms(left, right, ordered, exact)) {
      if (!parts.isEmpty() && parts.get(0).length() > LONGEST_REPEATED) {
        break;
      }
      Pair pair = pair(left, right, form, ordered);
      if (pair == null) {
        return null;
      }
      // Values that differ after the prefix that OPE covers have equal cells.
      String operator = ordered && !exact ? comparison.charAt(0) + "=" : comparison;
      parts.add(
          comparison.equals(Op.SAME)
              ? workspace.queries().same(pair.left(), pair.right())
              : pair.left() + " " + operator + " " + pair.right());
    }
    return parts.isEmpty()
        ? null
        : "(" + String.join(comparison.equals(Op.NE) ? " OR " : " AND ", parts) + ")";
  }

  private @Nullable String in(Term value, List<Term> list, boolean exact) throws SQLException {
    Side left = side(value);
    List<String> parts = new ArrayList<>();
    if (left.remote() instanceof Remote.Encrypted column
        && list.stream()
            .allMatch(item -> Terms.isConstant(item) && meetsAsColumn(left.term(), item))) {
      for (Form form : forms(left, side(list.get(0)), false, exact)) {
        StringJoiner tokens = new StringJoiner(", ", column.cell(form) + " IN (", ")");
        for (Term constant : list) {
          String token = token(column.source(), form, constant, false, list.size() > 1);
          if (token == null) {
            return null;
          }
          tokens.add(token);
        }
        parts.add(tokens.toString());
      }
      return parts.isEmpty() ? null : "(" + String.join(" AND ", parts) + ")";
    }
    for (Term item : list) {
      String part = compare(Op.EQ, left, side(item).inList(), exact);
      if (part == null) {
        return null;
      }
      parts.add(part);
    }
    return "(" + String.join(" OR ", parts) + ")";
  }

  /** The forms to compare in, the deciding one first. A second is there for its index. */
  List<Form> forms(Side left, Side right, boolean ordered, boolean exact) throws SQLException {
    List<Remote.Encrypted> columns = new ArrayList<>();
    for (Side side : List.of(left, right)) {
      if (side.remote() instanceof Remote.Encrypted column) {
        columns.add(column);
      } else if (!Terms.isConstant(side.term())) {
        return List.of();
      }
    }
    if (columns.isEmpty()) {
      return List.of();
    }
    Protected first = columns.get(0).source();
    Protected last = columns.get(columns.size() - 1).source();
    boolean det = !ordered && columns.stream().allMatch(column -> column.has(Form.DET));
    boolean alike = Objects.equals(first.storage().granularity(), last.storage().granularity());
    boolean ope = alike && columns.stream().allMatch(column -> column.has(Form.OPE));
    boolean bucket =
        alike && !ordered && columns.stream().allMatch(column -> column.has(Form.BUCKET));
    if (!det && !ope) {
      columns.stream()
          .filter(
              column ->
                  !column.has(ordered ? Form.OPE : Form.DET)
                      && !(column.has(Form.BUCKET) && columns.size() == 1))
          .forEach(
              column -> {
                if (ordered && columns.size() == 1) {
                  workspace.notes().wantsRange(column.source());
                } else {
                  workspace.notes().wants(column.source(), ordered ? "order" : "eq");
                }
              });
    }
    if (!first.storage().keyId().equals(last.storage().keyId())) {
      workspace.notes().wantsJoin(first, last);
      return List.of();
    }
    if (det) {
      Form second = bucket ? Form.BUCKET : Form.OPE;
      boolean indexed = (ope || bucket) && (first.isIndexed(second) || last.isIndexed(second));
      return indexed ? List.of(Form.DET, second) : List.of(Form.DET);
    } else if (bucket) {
      return exact ? List.of() : List.of(Form.BUCKET);
    }

    // ENUMs sort by position, as their cells do, but compare with each other as text.
    boolean usable =
        ope && !(ordered && columns.size() == 2 && first.storage().type().kind() == Kind.ENUM);
    return usable && (!exact || first.cipher(workspace).orderIsExact())
        ? List.of(Form.OPE)
        : List.of();
  }

  @Nullable Pair pair(Side left, Side right, Form form, boolean ordered) throws SQLException {
    String leftSql = operand(left, right, form, ordered);
    String rightSql = operand(right, left, form, ordered);
    return leftSql == null || rightSql == null ? null : new Pair(leftSql, rightSql);
  }

  private @Nullable String operand(Side own, Side other, Form form, boolean ordered)
      throws SQLException {
    if (own.remote() instanceof Remote.Encrypted column) {
      return column.cell(form);
    }
    return other.remote() instanceof Remote.Encrypted column
            && meetsAsColumn(other.term(), own.term())
        ? token(column.source(), form, own.term(), ordered, own.listed())
        : null;
  }

  /** Only a column turns a constant into a TIME or a YEAR; its MIN or MAX does not. */
  private static boolean meetsAsColumn(Term encrypted, Term constant) {
    Kind kind = encrypted.type().kind();
    return (encrypted instanceof Term.Ref ref && ref.symbol().isColumn())
        || kind == constant.type().kind()
        || (kind != Kind.TIME && kind != Kind.YEAR);
  }

  private @Nullable String token(
      Protected column, Form form, Term constant, boolean ordered, boolean listed)
      throws SQLException {
    Locating position = locating(column, constant, ordered, listed);
    ColumnCipher cipher = column.cipher(workspace);
    return position == null
        ? null
        : workspace
            .parts()
            .hidden(constant, (row, context) -> cipher.token(form, position.of(row, context)));
  }

  /** Finds where a constant falls among a column's values, as its cipher has them. */
  private interface Locating {
    Position of(Row row, Context context) throws SQLException;
  }

  private @Nullable Locating locating(
      Protected column, Term constant, boolean ordered, boolean listed) throws SQLException {
    Storage.Encrypted storage = column.storage();
    List<Object> key = List.of(storage, constant.type(), ordered);
    Optional<Semantics.Locator> known = locators.get(key);
    if (known == null) {
      known =
          workspace
              .semantics()
              .locate(storage.type(), storage.encoding().type(), constant.type(), ordered);
      locators.put(key, known);
    }
    if (known.isEmpty()) {
      return null;
    }
    Semantics.Locator locator = listed ? known.get().listed() : known.get();
    Evaluator value = TermCompiler.constant(constant, workspace);
    return (row, context) ->
        column.atCipher(locator.locate(value.evaluate(row, context), context), context);
  }

  private @Nullable String search(Term.Call like) throws SQLException {
    Term pattern = renderer.expand(like.operands().get(1));
    Term tested = renderer.expand(like.operands().get(0));
    CaseBlindTests caseBlind = CaseBlindTests.of(tested, renderer, workspace);
    if (!(renderer.remote(caseBlind == null ? tested : caseBlind.inner())
            instanceof Remote.Encrypted column)
        || !Terms.isConstant(pattern)) {
      return null;
    }
    SqlType type = column.source().storage().type();
    // A pattern with a collation of its own would match by other rules than the filter was made
    // with.
    if (!type.kind().isText()
        || !pattern.type().kind().isText()
        || (pattern.type().coercibility() <= type.coercibility()
            && !Objects.equals(pattern.type().collation(), type.collation()))) {
      return null;
    }
    if (!column.has(Form.SEARCH)) {
      workspace.notes().wants(column.source(), "search");
    }
    Syntax syntax = workspace.binding().schemas().environment().syntax();
    boolean backslash = syntax.backslashEscapes() || syntax.has(Feature.LIKE_ESCAPES_BY_BACKSLASH);
    String option = like.option();
    if (option == null
        ? !backslash && !syntax.has(Feature.LIKE_HAS_NO_DEFAULT_ESCAPE)
        : option.isEmpty()) {
      return null;
    }
    int escape = option != null ? option.codePointAt(0) : backslash ? '\\' : -1;
    return new PatternTests(workspace, column, pattern, escape, caseBlind).candidates(renderer);
  }

  /** SQL that is equal for equal values, for GROUP BY and DISTINCT. */
  @Nullable String identity(Term term) throws SQLException {
    Remote remote = renderer.remote(term);
    if (remote instanceof Remote.Encrypted column) {
      if (column.has(Form.DET)) {
        return column.cell(Form.DET);
      }
      if (ordersExactly(column)) {
        return column.cell(Form.OPE);
      }
      workspace.notes().wants(column.source(), "eq");
    }
    return remote instanceof Remote.Clear clear ? clear.value().get() : null;
  }

  /** SQL that sorts as the term does. */
  @Nullable String rank(Term term) throws SQLException {
    Remote remote = renderer.remote(term);
    if (remote instanceof Remote.Encrypted column) {
      if (!column.has(Form.OPE) && !term.type().kind().isText()) {
        workspace.notes().wants(column.source(), "order");
      }
      return ordersExactly(column) ? column.cell(Form.OPE) : null;
    }
    return remote instanceof Remote.Clear clear ? clear.value().get() : null;
  }

  private boolean ordersExactly(Remote.Encrypted column) throws SQLException {
    return column.has(Form.OPE) && column.source().cipher(workspace).orderIsExact();
  }
}
