package dev.cipolla.plan.split;

import dev.cipolla.eval.Conversion;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.plan.Run;
import dev.cipolla.plan.Step;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Query;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stage whose columns are fixed: a set operation, a recursive query, or the row of a query
 * without FROM.
 */
abstract class SourceStage extends Stage {
  final List<Symbol> columns;

  SourceStage(List<Symbol> columns) {
    super(List.of());
    this.columns = columns;
    symbols.addAll(columns);
  }

  static Stage of(Relation relation, Splitter splitter) throws SQLException {
    if (relation instanceof Relation.SetOperation operation) {
      return new Combined(operation, operation.columns(), operation.branches(), splitter);
    }
    if (relation instanceof Relation.Expand expand) {
      return new Expanded(expand);
    }
    if (relation instanceof Relation.Recursive recursive) {
      List<Relation.Branch> branches =
          Stream.concat(Stream.of(recursive.anchor()), recursive.steps().stream()).toList();
      return new Combined(recursive, recursive.columns(), branches, splitter);
    }
    return relation instanceof Relation.Previous previous ? new Previous(previous) : new Single();
  }

  @Override
  @Nullable Evaluator provide(Term term, TermCompiler compiler) {
    return term instanceof Term.Ref ref ? Carried.at(columns.indexOf(ref.symbol())) : null;
  }

  static final class Single extends SourceStage {
    Single() {
      super(List.of());
    }

    @Override
    Step build(TermCompiler compiler) {
      return new Step.Single();
    }
  }

  private static final class Expanded extends SourceStage {
    private final Relation.Expand expand;

    Expanded(Relation.Expand expand) {
      super(expand.columns());
      this.expand = expand;
      uses(List.of(expand.value()));
    }

    @Override
    Step build(TermCompiler compiler) throws SQLException {
      compiler.workspace().notes().step("make rows of JSON", List.of(expand.value()));
      return new Step.Expand(
          compiler.compile(expand.value(), new Single()), expand.expansion().rows());
    }
  }

  private static final class Previous extends SourceStage {
    private final Object identity;

    Previous(Relation.Previous previous) {
      super(previous.columns());
      identity = previous.identity();
      varies = true;
    }

    @Override
    Step build(TermCompiler compiler) {
      return new Step.Previous(identity);
    }
  }

  private static final class Combined extends SourceStage {
    private final Relation relation;
    private final List<Relation.Branch> branches;
    private final List<Stage> inputs = new ArrayList<>();

    Combined(
        Relation relation, List<Symbol> columns, List<Relation.Branch> branches, Splitter splitter)
        throws SQLException {
      super(columns);
      this.relation = relation;
      this.branches = branches;
      for (Relation.Branch branch : branches) {
        inputs.add(splitter.split(branch.relation()));
      }
      varies = inputs.stream().anyMatch(input -> input.varies);
    }

    @Override
    void carryKeys(List<Stage> enclosing) throws SQLException {
      for (Stage branch : inputs) {
        branch.carryKeys(enclosing);
      }
    }

    private static boolean keepsItsType(Symbol column) {
      SqlType type = column.type();
      return column.sources().stream()
          .map(Term::type)
          .allMatch(
              source ->
                  source.kind() == type.kind()
                      && source.scale() == type.scale()
                      && Objects.equals(source.collation(), type.collation()));
    }

    @Override
    void keepHead(List<Relation.SortKey> keys, Relation.Limit limit, Workspace workspace)
        throws SQLException {
      if (!(relation instanceof Relation.SetOperation operation)
          || operation.kind() != Query.SetKind.UNION) {
        return;
      }
      for (int i = 0; i < inputs.size(); i++) {
        List<Term> outputs = branches.get(i).outputs();
        List<Relation.SortKey> own =
            leading(
                keys,
                term ->
                    term instanceof Term.Ref ref
                            && columns.contains(ref.symbol())
                            && keepsItsType(ref.symbol())
                            && outputs.get(columns.indexOf(ref.symbol())) instanceof Term.Ref output
                            && output.symbol().isColumn()
                        ? output
                        : null);
        inputs.set(
            i,
            operation.all()
                ? EarlyStop.head(inputs.get(i), own, limit, workspace)
                : EarlyStop.groups(inputs.get(i), own, limit, workspace));
      }
    }

    @Override
    void narrow(Term term, CarriedKeys keys) throws SQLException {
      int position = term instanceof Term.Ref ref ? columns.indexOf(ref.symbol()) : -1;
      for (int i = 0;
          i < inputs.size() && position >= 0 && relation instanceof Relation.SetOperation;
          i++) {
        Term output = branches.get(i).outputs().get(position);
        SqlType type = output.type();
        if (type.kind().isInteger() ? term.type().kind().isInteger() : type.equals(term.type())) {
          inputs.get(i).narrow(output, keys);
        }
      }
    }

    /**
     * Filters the branches, if the columns that the condition reads have their final types there.
     */
    @Override
    boolean absorb(Term condition, Splitter splitter) throws SQLException {
      boolean sameTypes = Terms.symbols(condition).stream().allMatch(Combined::keepsItsType);
      if (!(relation instanceof Relation.SetOperation operation)
          || operation.kind() != Query.SetKind.UNION
          || !sameTypes
          || Terms.hasSubquery(condition)
          || Terms.isUnstable(condition)
          || !(operation.all()
              || condition.is(Op.EQ)
              || Terms.symbols(condition).stream()
                  .allMatch(symbol -> symbol.type().kind().isInteger()))) {
        return false;
      }
      for (int i = 0; i < inputs.size(); i++) {
        List<Term> outputs = branches.get(i).outputs();
        Term inBranch =
            Terms.replace(
                condition,
                part ->
                    part instanceof Term.Ref ref
                        ? outputs.get(columns.indexOf(ref.symbol()))
                        : null);
        inputs.set(i, splitter.filter(inputs.get(i), List.of(inBranch)));
      }
      return true;
    }

    @Override
    Step build(TermCompiler compiler) throws SQLException {
      Relation.SetOperation operation = relation instanceof Relation.SetOperation set ? set : null;
      compiler
          .workspace()
          .notes()
          .step(
              operation == null
                  ? "repeat a recursive query"
                  : operation.kind().name().toLowerCase(Locale.ROOT),
              List.of());
      boolean keepsAll =
          operation == null
              ? ((Relation.Recursive) relation).all()
              : operation.all() && operation.kind() == Query.SetKind.UNION;
      List<Evaluator> keys = new ArrayList<>();
      for (int i = 0; i < columns.size() && !keepsAll; i++) {
        Evaluator value = TermCompiler.computable(Carried.at(i), columns.get(i).type());
        keys.add(TermCompiler.keyed(value, compiler.keys(columns.get(i).ref())));
      }
      List<Step> steps = new ArrayList<>();
      for (int i = 0; i < inputs.size(); i++) {
        List<Evaluator> outputs = new ArrayList<>();
        for (Term output : branches.get(i).outputs()) {
          outputs.add(
              output(
                  output,
                  columns.get(outputs.size()),
                  inputs.get(i),
                  operation == null && i > 0,
                  compiler));
        }
        steps.add(new Step.Project(inputs.get(i).build(compiler), outputs));
      }
      return operation != null
          ? new Step.SetOperation(operation.kind(), operation.all(), steps, columns.size(), keys)
          : new Step.Recursive(
              steps.get(0),
              steps.subList(1, steps.size()),
              columns.size(),
              keys,
              ((Relation.Recursive) relation).identity(),
              compiler.workspace().binding().schemas().environment().limits());
    }

    /** A recursive query stores its later rows in columns that the first SELECT typed. */
    private static Evaluator output(
        Term term, Symbol column, Stage input, boolean stored, TermCompiler compiler)
        throws SQLException {
      // A column of a type that the driver does not know needs no conversion to that same column's.
      boolean isItself =
          term.type().kind() == Kind.OPAQUE
              && term instanceof Term.Ref ref
              && ref.symbol().isColumn()
              && column.sources().get(0) instanceof Term.Ref first
              && first.symbol().toString().equals(ref.symbol().toString());
      if (!stored || isItself) {
        return compiler.settled(term, column.type(), input);
      }
      Conversion assign =
          compiler.workspace().semantics().assign(term.type(), column.type(), column.toString());
      Evaluator value = compiler.operand(term, input);
      return (row, context) ->
          assign.apply(value.evaluate(row, context), Run.of(context).storing());
    }
  }
}
