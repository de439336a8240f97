package dev.cipolla.plan.split;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.Conversion;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.plan.Fetch;
import dev.cipolla.plan.Fetched;
import dev.cipolla.plan.Step;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The server reads of one query, which become one statement. */
final class Reads {
  private final Workspace workspace;
  private final List<Read> reads = new ArrayList<>();
  private @Nullable Place lastUntyped;
  private boolean reducesLocally;

  private record Read(Block block, Columns columns) {}

  /** A column of a read. */
  record Place(Columns columns, int index) {}

  /** The select list of one read. */
  static final class Columns {
    private final List<String> sql = new ArrayList<>();
    private final List<Fetched> fetched = new ArrayList<>();
    private final Map<List<Object>, Integer> positions = new HashMap<>();
    private final List<String> absent = new ArrayList<>();
    private int offset;
  }

  Reads(Workspace workspace) {
    this.workspace = workspace;
  }

  int count() {
    return reads.size();
  }

  /**
   * Notes that the driver joins, groups or cuts rows, so that a read of whole tables is the
   * policy's doing.
   */
  void reduceLocally() {
    reducesLocally = true;
  }

  boolean reducesLocally() {
    return reducesLocally;
  }

  Evaluator fetch(Columns columns, Remote remote, SqlType type) throws SQLException {
    String sql = remote.value().get();
    if (remote instanceof Remote.Clear) {
      sql = workspace.queries().fetchable(sql, type);
    }
    // A key's cell is fetched both for its value and as bytes.
    int index =
        columns.positions.computeIfAbsent(
            List.of(sql, type, remote.getClass()), unused -> columns.sql.size());
    if (index == columns.sql.size()) {
      columns.sql.add(sql);
      columns.absent.add(workspace.queries().absent(workspace.serverType(remote, type)));
      columns.fetched.add(
          new Fetched(
              index + 1,
              remote instanceof Remote.Clear ? type : SqlType.BYTES,
              decoder(remote, type)));
    }
    if (type.kind() == Kind.OPAQUE) {
      lastUntyped = new Place(columns, index);
    }
    return Carried.at(index);
  }

  private @Nullable Conversion decoder(Remote remote, SqlType type) throws SQLException {
    if (remote instanceof Remote.Encrypted encrypted) {
      return encrypted.source().decoder(workspace);
    }
    if (!(remote instanceof Remote.Sum sum)) {
      return null;
    }
    workspace.notes().sumsOnServer();
    ColumnCipher cipher = sum.source().cipher(workspace);
    Conversion typed =
        workspace
            .semantics()
            .assign(
                SqlType.of(Kind.DECIMAL, 65, sum.source().storage().type().scale()),
                type,
                sum.source().name());
    return (product, context) -> {
      BigDecimal total = product == null ? null : cipher.decryptSum((byte[]) product);
      return total != null && type.kind() == Kind.DECIMAL ? total : typed.apply(total, context);
    };
  }

  /** The untyped column that was fetched since the last call, if any. */
  @Nullable Place takeUntyped() {
    Place place = lastUntyped;
    lastUntyped = null;
    return place;
  }

  /** Where a column is in the result of the statement that {@link #finish} made. */
  static int position(Place place) {
    return place.columns().offset + place.index() + 1;
  }

  Step add(Block block, Columns columns) {
    reads.add(new Read(block, columns));
    return new Step.Read(reads.size() - 1);
  }

  @Nullable Fetch finish(Step root) throws SQLException {
    int streamed = driving(root);
    if (reads.isEmpty()) {
      return null;
    }
    if (reads.size() == 1) {
      Read read = reads.get(0);
      return fetch(
          read.block().select(workspace.queries().named(read.columns().sql), true),
          streamed,
          List.of());
    }
    List<String> absent = new ArrayList<>(List.of("NULL"));
    for (Read read : reads) {
      read.columns().offset = absent.size();
      absent.addAll(read.columns().absent);
    }
    List<String> locks = workspace.queries().locksAnyQuery() ? List.of() : tableLocks();
    List<String> parts = new ArrayList<>();
    for (int i = 0; i < reads.size(); i++) {
      Columns columns = reads.get(i).columns();
      List<String> items = new ArrayList<>(absent);
      items.set(0, Integer.toString(i));
      for (int column = 0; column < columns.sql.size(); column++) {
        items.set(columns.offset + column, columns.sql.get(column));
      }
      parts.add(
          workspace
              .queries()
              .branch(
                  reads.get(i).block().select(workspace.queries().named(items), locks.isEmpty())));
    }
    if (streamed >= 0) {
      parts.add(parts.remove(streamed));
    }
    return fetch(String.join(" UNION ALL ", parts), streamed, locks);
  }

  /** Where a UNION ALL cannot lock its rows, a write locks their tables before it reads them. */
  private List<String> tableLocks() throws SQLException {
    if (reads.stream().allMatch(read -> read.block().lock == null)) {
      return List.of();
    }
    if (!workspace.writes()) {
      throw Errors.refusal(
          "FOR UPDATE on a query that the driver must join or combine",
          "Lock the rows with a query on their table alone.");
    }
    return workspace.binding().scans().stream()
        .filter(scan -> scan.lock() != null)
        .map(scan -> "LOCK TABLE " + workspace.name(scan) + " IN EXCLUSIVE MODE")
        .distinct()
        .toList();
  }

  private Fetch fetch(String sql, int streamed, List<String> locks) {
    List<List<Fetched>> columns =
        reads.stream()
            .map(
                read ->
                    read.columns().fetched.stream()
                        .map(
                            column ->
                                new Fetched(
                                    column.position() + read.columns().offset,
                                    column.type(),
                                    column.decoder()))
                        .toList())
            .toList();
    return new Fetch(
        workspace.notes().sends(workspace.parts().finish(sql)), columns, streamed, locks);
  }

  /** The read that the plan goes through once, and so need not keep. */
  private static int driving(Step step) {
    if (step instanceof Step.Read read) {
      return read.read();
    } else if (step instanceof Step.Filter filter) {
      return driving(filter.input());
    } else if (step instanceof Step.Project project) {
      return driving(project.input());
    } else if (step instanceof Step.Limit limit) {
      return driving(limit.input());
    } else if (step instanceof Step.Sort sort) {
      return driving(sort.input());
    } else if (step instanceof Step.Aggregate aggregate) {
      return driving(aggregate.input());
    } else if (step instanceof Step.Window window) {
      return driving(window.input());
    } else if (step instanceof Step.SetOperation operation) {
      return driving(operation.branches().get(0));
    }
    return step instanceof Step.Join join ? driving(join.left().input()) : -1;
  }
}
