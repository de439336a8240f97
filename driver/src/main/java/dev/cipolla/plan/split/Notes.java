package dev.cipolla.plan.split;

import dev.cipolla.eval.Context;
import dev.cipolla.onion.Form;
import dev.cipolla.plan.Plan;
import dev.cipolla.plan.ServerSql;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a plan does, in words and in SQL, for its explanation. */
public final class Notes {
  private final List<ServerSql> statements = new ArrayList<>();

  private final List<String> steps = new ArrayList<>();
  private final Set<String> hints = new LinkedHashSet<>();
  private final Set<String> wholeTables = new LinkedHashSet<>();
  private final List<Plan.Read> reads = new ArrayList<>();
  private boolean sumsOnServer;

  public ServerSql sends(ServerSql statement) {
    statements.add(statement);
    return statement;
  }

  public void step(String what, List<? extends Term> terms) {
    steps.add(
        what
            + (terms.isEmpty()
                ? ""
                : " "
                    + terms.stream()
                        .limit(20)
                        .map(Terms::describe)
                        .collect(Collectors.joining(", "))));
  }

  /** Notes that a policy word would let the server do more. */
  void wants(Protected column, String word) {
    hints.add(column.name() + ": " + word);
  }

  /** For a range between constants, which buckets narrow down without showing the order. */
  void wantsRange(Protected column) {
    wants(column, column.storage().encoding().supports(Form.BUCKET) ? "buckets(WIDTH)" : "order");
  }

  void wantsJoin(Protected left, Protected right) {
    hints.add("joins: [" + left.name() + ", " + right.name() + "]");
  }

  void fetchesWhole(List<String> tables) {
    wholeTables.addAll(tables);
  }

  void reads(Block block) {
    reads.add(
        new Plan.Read(
            List.copyOf(block.tables),
            List.copyOf(block.tests),
            block.limit != null,
            block.grouped && block.groupBy.isEmpty()));
  }

  void sumsOnServer() {
    sumsOnServer = true;
  }

  /** How much has been noted so far. */
  record Mark(int statements, int steps, int reads) {}

  Mark mark() {
    return new Mark(statements.size(), steps.size(), reads.size());
  }

  /** Forgets an attempt that is being replaced. */
  void undo(Mark mark) {
    statements.subList(mark.statements(), statements.size()).clear();
    steps.subList(mark.steps(), steps.size()).clear();
    reads.subList(mark.reads(), reads.size()).clear();
  }

  /** Plans something that is left out of the explanation; null if it is refused. */
  public <T> @Nullable T quietly(Context.Loader<T> planning) throws SQLException {
    Mark start = mark();
    try {
      return planning.load();
    } catch (SQLFeatureNotSupportedException refused) {
      return null;
    } finally {

      undo(start);
    }
  }

  public Plan.Explanation explanation() {
    // Steps are noted from the top of the plan down, and run from the bottom up.
    List<String> inOrder = new ArrayList<>(steps);
    Collections.reverse(inOrder);
    return new Plan.Explanation(
        statements.stream().map(ServerSql::shown).distinct().toList(),
        inOrder,
        List.copyOf(hints),
        List.copyOf(wholeTables),
        List.copyOf(reads),
        sumsOnServer);
  }
}
