package dev.cipolla.plan.split;

import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.sql.Op;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Plans a group of inner joins with their conditions: first the joins that the server can do, then
 * the driver's.
 */
final class JoinPlanner {
  private final Splitter splitter;
  private final List<Stage> inputs = new ArrayList<>();
  private final List<Term> pending = new ArrayList<>();

  JoinPlanner(Splitter splitter) {
    this.splitter = splitter;
  }

  Stage plan(Relation relation) throws SQLException {
    collect(relation);
    for (int i = 0; i < inputs.size(); i++) {
      inputs.set(i, withConditions(inputs.get(i)));
    }
    boolean merged = true;
    while (merged) {
      merged = mergeByEquality();
    }
    // The rows that change come first, so that the index of the others is made only once.
    inputs.sort(Comparator.comparing(input -> !input.varies));
    Stage joined = inputs.remove(0);
    while (!inputs.isEmpty()) {
      joined = joinNext(joined);
    }
    return splitter.filter(joined, pending);
  }

  private void collect(Relation relation) throws SQLException {
    if (relation instanceof Relation.Filter filter) {
      collect(filter.input());
      pending.addAll(filter.conditions());
    } else if (!(relation instanceof Relation.Join join)) {
      inputs.add(splitter.split(relation));
    } else if (join.outer() || !join.lateral().isEmpty()) {
      inputs.add(fixedOrder(join));
    } else {
      collect(join.left());
      collect(join.right());
      pending.addAll(join.conditions());
    }
  }

  /**
   * Gives the stage the pending conditions that it covers. One that changes from call to call waits
   * for the end.
   */
  private Stage withConditions(Stage stage) throws SQLException {
    List<Term> covered = new ArrayList<>();
    pending.removeIf(
        condition ->
            stage.covers(condition) && !Terms.isUnstable(condition) && covered.add(condition));
    return splitter.filter(stage, covered);
  }

  private List<Term> between(Stage left, Stage right) {
    return pending.stream()
        .filter(
            condition ->
                Terms.symbols(condition).stream()
                    .allMatch(
                        symbol -> left.symbols.contains(symbol) || right.symbols.contains(symbol)))
        .toList();
  }

  private boolean mergeByEquality() throws SQLException {
    for (int i = 0; i < inputs.size(); i++) {
      for (int j = i + 1; j < inputs.size(); j++) {
        List<Term> equalities =
            between(inputs.get(i), inputs.get(j)).stream()
                .filter(condition -> condition.is(Op.EQ))
                .toList();
        ServerStage merged = equalities.isEmpty() ? null : merge(inputs.get(i), inputs.get(j));
        if (merged != null && rendersAny(merged, equalities)) {
          inputs.remove(j);
          inputs.set(i, withConditions(merged));
          return true;
        }
      }
    }
    return false;
  }

  private static boolean rendersAny(ServerStage stage, List<Term> conditions) throws SQLException {
    for (Term condition : conditions) {
      if (stage.renderer().condition(condition) != null) {
        return true;
      }
    }
    return false;
  }

  private Stage joinNext(Stage left) throws SQLException {
    Stage right =
        inputs.stream()
            .filter(input -> isHashable(left, input))
            .findFirst()
            .or(() -> inputs.stream().filter(input -> !between(left, input).isEmpty()).findFirst())
            .orElse(inputs.get(0));
    inputs.remove(right);
    List<Term> conditions = between(left, right);
    ServerStage merged = isHashable(left, right) ? null : merge(left, right);
    if (merged != null && (conditions.isEmpty() || rendersAny(merged, conditions))) {
      return withConditions(merged);
    }
    return withConditions(new JoinStage(left, right, List.of(), false, Set.of()));
  }

  private boolean isHashable(Stage left, Stage right) {
    return between(left, right).stream()
        .anyMatch(
            condition -> condition.is(Op.EQ) && JoinStage.rightOperand(condition, right) >= 0);
  }

  private @Nullable ServerStage merge(Stage left, Stage right) {
    ServerStage first = left instanceof ServerStage server ? server.opened() : null;
    ServerStage second = right instanceof ServerStage server ? server.opened() : null;
    return first == null || second == null
        ? null
        : new ServerStage(
            Block.join(first.block(), second.block()), splitter.outer(), List.of(first, second));
  }

  private Stage fixedOrder(Relation.Join join) throws SQLException {
    Stage left = splitter.split(join.left());
    Stage unfiltered = splitter.split(join.right());
    Map<Boolean, List<Term>> byRight =
        join.conditions().stream()
            .collect(
                Collectors.partitioningBy(
                    condition -> unfiltered.covers(condition) && !Terms.isUnstable(condition)));
    Stage right = splitter.filter(unfiltered, Objects.requireNonNull(byRight.get(true)));
    List<Term> conditions = Objects.requireNonNull(byRight.get(false));
    ServerStage merged =
        join.lateral().isEmpty()
                && left instanceof ServerStage kept
                && right instanceof ServerStage other
            ? outerOnServer(kept.opened(), nullable(other), conditions)
            : null;
    return merged != null
        ? merged
        : new JoinStage(left, right, conditions, join.outer(), join.lateral());
  }

  private static @Nullable ServerStage nullable(ServerStage stage) {
    if (!stage.isExact()) {
      return null;
    }
    boolean computes =
        stage.block().definitions.values().stream().anyMatch(term -> !(term instanceof Term.Ref));
    return computes
        ? stage.wrapped(new Symbol("row", SqlType.BIGINT, false, List.of()))
        : stage.opened();
  }

  private @Nullable ServerStage outerOnServer(
      @Nullable ServerStage left, @Nullable ServerStage right, List<Term> conditions)
      throws SQLException {
    if (left == null || right == null) {
      return null;
    }
    ServerStage merged =
        new ServerStage(
            Block.joinOptional(left.block(), right.block()),
            splitter.outer(),
            List.of(left, right));
    List<String> on = new ArrayList<>();
    for (Term condition : conditions) {
      String sql = merged.renderer().condition(condition);
      if (sql == null) {
        return null;
      }
      on.add(sql);
    }
    merged.block().makeOuter(left.block(), right.block(), on);
    return merged;
  }
}
