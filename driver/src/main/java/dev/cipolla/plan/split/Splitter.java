package dev.cipolla.plan.split;

import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Walks a relation from its tables up, leaving each part on the server for as long as it can. */
final class Splitter {
  private final Workspace workspace;
  private final @Nullable Renderer outer;
  private final boolean readsKeepOrder;
  private boolean picksForServerWrite;
  private boolean sortsOnServer;
  private boolean leavesConditions;

  /** Ends an attempt to leave a whole subquery to the server. */
  private static final class NeedsDriver extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NeedsDriver() {
      super(null, null, false, false);
    }
  }

  /**
   * @param outer the enclosing block, if this is a subquery that must stay on the server whole
   * @param readsKeepOrder false when reads will be parts of a UNION ALL, which have no order
   */
  Splitter(Workspace workspace, @Nullable Renderer outer, boolean readsKeepOrder) {
    this.workspace = workspace;
    this.outer = outer;
    this.readsKeepOrder = readsKeepOrder;
  }

  /** The relation as one block, or null if the driver would have to do some of it. */
  static @Nullable ServerStage onServer(Relation relation, Workspace workspace, Renderer outer)
      throws SQLException {
    try {
      return (ServerStage) new Splitter(workspace, outer, true).split(relation);
    } catch (NeedsDriver e) {
      return null;
    }
  }

  /** A block with at least the relation's rows, or null if there is none. */
  static @Nullable ServerStage candidates(Relation relation, Workspace workspace, Renderer outer)
      throws SQLException {
    Splitter splitter = new Splitter(workspace, outer, true);
    splitter.leavesConditions = true;
    try {
      return (ServerStage) splitter.split(relation);
    } catch (NeedsDriver e) {
      return null;
    }
  }

  /** For the rows of a write that the server runs itself. */
  static Splitter forServerWrite(Workspace workspace) {
    Splitter splitter = new Splitter(workspace, null, true);
    splitter.picksForServerWrite = true;
    return splitter;
  }

  /** Whether a write reads its rows with a SELECT, in which a division by zero is no error. */
  boolean readsForWrite() {
    return workspace.writes() && outer == null && !picksForServerWrite;
  }

  void noteSortOnServer() {
    sortsOnServer = true;
  }

  /** Whether it has had the server sort a read, which a UNION ALL of several would undo. */
  boolean sortsOnServer() {
    return sortsOnServer;
  }

  Workspace workspace() {
    return workspace;
  }

  @Nullable Renderer outer() {
    return outer;
  }

  Stage split(Relation relation) throws SQLException {
    return checked(stage(relation));
  }

  private Stage checked(Stage stage) {
    if (outer != null
        && !(stage instanceof ServerStage server && (leavesConditions || server.isExact()))) {
      throw new NeedsDriver();
    }
    return stage;
  }

  private Stage stage(Relation relation) throws SQLException {
    if (relation instanceof Relation.Scan scan) {
      return new ServerStage(Block.of(scan, workspace), outer, List.of());
    } else if (relation instanceof Relation.Filter || relation instanceof Relation.Join) {
      return new JoinPlanner(this).plan(relation);
    } else if (relation instanceof Relation.Project project) {
      return project(project.definitions(), split(project.input()));
    } else if (relation instanceof Relation.Aggregate aggregate) {
      boolean counts =
          aggregate.keys().isEmpty()
              && aggregate.calls().stream().allMatch(call -> call.name().equals("COUNT"));
      return aggregate(aggregate, split(counts ? unsorted(aggregate.input()) : aggregate.input()));
    } else if (relation instanceof Relation.Window window) {
      Stage input = split(window.input());
      ServerStage server =
          input instanceof ServerStage stage ? ServerWindows.apply(window.calls(), stage) : null;
      return server != null ? server : new WindowStage(input, window.calls());
    } else if (relation instanceof Relation.Sort sort) {
      Stage input = split(sort.input());
      ServerStage sorted = readsKeepOrder ? sortOnServer(input, sort.keys()) : null;
      return sorted != null ? sorted : new SortStage(input, sort.keys(), null);
    } else if (relation instanceof Relation.Limit limit) {
      return limit(limit);
    }
    return SourceStage.of(relation, this);
  }

  /** Applies conditions, each as deep in the stage as it will go. */
  Stage filter(Stage input, List<Term> conditions) throws SQLException {
    Stage stage = input;
    List<Term> correlated = new ArrayList<>();
    for (Term condition : conditions) {
      if (outer == null && !stage.covers(condition)) {
        correlated.add(condition);
      } else if (!stage.absorb(condition, this)) {
        workspace.noteDroppedRows(stage);
        stage = new FilterStage(stage, condition);
      }
    }
    // As a join with one row, the inner rows are indexed once for all the outer query's rows.
    return correlated.isEmpty()
        ? checked(stage)
        : new JoinStage(new SourceStage.Single(), stage, correlated, false, Set.of());
  }

  private Stage project(Map<Symbol, Term> definitions, Stage input) {
    // A definition in a block is evaluated anew for each use.
    if (input instanceof ServerStage server
        && Inlining.fits(definitions, server.block().definitions)
        && definitions.values().stream()
            .allMatch(term -> !Terms.isUnstable(term) && (outer != null || input.covers(term)))) {
      server.block().definitions.putAll(definitions);
      server.block().correlated |= !definitions.values().stream().allMatch(input::covers);
      server.adopt();
      return server;
    }
    return new ProjectStage(input, definitions);
  }

  private static Relation unsorted(Relation relation) {
    if (relation instanceof Relation.Project project) {
      return new Relation.Project(unsorted(project.input()), project.definitions());
    }
    return relation instanceof Relation.Sort sort ? sort.input() : relation;
  }

  private Stage aggregate(Relation.Aggregate aggregate, Stage input) throws SQLException {
    ServerStage server =
        input instanceof ServerStage stage && stage.isExact() ? stage.opened() : null;
    if (server != null) {
      server = ServerAggregation.narrowed(aggregate, server);
    }
    if (server != null && ServerAggregation.apply(aggregate, server)) {
      server.adopt();
      return server;
    }
    return new AggregateStage(
        outer == null ? EarlyStop.extreme(input, aggregate, workspace) : input, aggregate);
  }

  private @Nullable ServerStage sortOnServer(Stage input, List<Relation.SortKey> keys)
      throws SQLException {
    ServerStage server = input instanceof ServerStage stage ? stage.opened() : null;
    List<String> order =
        server == null ? null : ServerStage.orderBy(keys, server.block(), server.renderer());
    if (server == null || order == null) {
      return null;
    }
    noteSortOnServer();
    server.block().orderBy.clear();
    server.block().orderBy.addAll(order);
    return server;
  }

  private Stage limit(Relation.Limit limit) throws SQLException {
    if (!(limit.input() instanceof Relation.Sort sort)) {
      Stage input = split(limit.input());
      if (limitOnServer(input, limit)) {
        return input;
      }
      workspace.noteDroppedRows(input);
      if (outer == null) {
        EarlyStop.cut(input, limit, workspace);
      }
      return new LimitStage(input, limit);
    }
    Stage input = split(sort.input());
    boolean useful = readsKeepOrder || (input instanceof ServerStage server && server.isExact());
    ServerStage sorted = useful ? sortOnServer(input, sort.keys()) : null;
    if (sorted != null && limitOnServer(sorted, limit)) {
      return readsKeepOrder ? sorted : new SortStage(sorted, sort.keys(), null);
    }
    workspace.noteDroppedRows(input);
    if (outer != null) {
      throw new NeedsDriver();
    } else if (sorted != null && readsKeepOrder) {
      EarlyStop.cut(sorted, limit, workspace);
      return new LimitStage(sorted, limit);
    }
    input.keepHead(sort.keys(), limit, workspace);
    Stage head = EarlyStop.head(input, sort.keys(), limit, workspace);
    return new LimitStage(new SortStage(head, sort.keys(), limit), limit);
  }

  private boolean limitOnServer(Stage input, Relation.Limit limit) throws SQLException {
    if (!(input instanceof ServerStage server)
        || !server.isExact()
        || server.block().limit != null) {
      return false;
    }
    String count = limit.count() == null ? null : rowCount(limit.count(), server);
    String offset = limit.offset() == null ? null : server.renderer().clear(limit.offset());
    if ((count == null) != (limit.count() == null)
        || (offset == null) != (limit.offset() == null)) {
      return false;
    }
    Block block = server.block();
    if (block.lock == null || workspace.queries().locksAnyQuery()) {
      block.limit = workspace.queries().limit(count, offset);
    } else {
      // Such a condition comes before grouping and sorting, and a write may go on to wrap its read.
      boolean fits =
          offset == null
              && block.orderBy.isEmpty()
              && !block.grouped
              && outer == null
              && !workspace.writes();
      String first = fits && count != null ? workspace.queries().firstRows(count) : null;
      if (first == null) {
        return false;
      }
      block.where.add(first);
      block.limit = "";
    }
    server.block().narrowed = true;
    server.block().selective = true;
    return true;
  }

  /** A count that has to be computed is sent as its result. */
  private @Nullable String rowCount(Term count, ServerStage server) throws SQLException {
    String sql = server.renderer().clear(count);
    return sql != null && count instanceof Term.Call && Terms.isComputable(count)
        ? workspace.parts().shown(count, TermCompiler.constant(count, workspace))
        : sql;
  }
}
