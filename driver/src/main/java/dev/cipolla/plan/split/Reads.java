package dev.cipolla.plan.split;

import dev.cipolla.dialect.QueryTrait;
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

    /** Equal for columns that a UNION ALL can stack without converting either. */
    private final List<Object> kinds = new ArrayList<>();

    /** Each column's position in the statement's result, from 1. */
    private final List<Integer> places = new ArrayList<>();
  }

  Reads(Workspace workspace) {
    this.workspace = workspace;
  }

  int count() {
    return reads.size();
  }

  boolean anySorted() {
    return reads.stream().anyMatch(read -> !read.block().orderBy.isEmpty());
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
      columns.kinds.add(kind(remote, type));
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

  private static Object kind(Remote remote, SqlType type) {
    if (remote instanceof Remote.Encrypted column) {
      return column.source().storage();
    }
    boolean exact =
        remote instanceof Remote.Clear && type.kind() != Kind.OPAQUE && !type.equals(SqlType.BYTES);
    return exact ? type : new Object();
  }

  private @Nullable Conversion decoder(Remote remote, SqlType type) throws SQLException {
    if (remote instanceof Remote.Encrypted encrypted) {
      return encrypted.source().decoder(workspace, encrypted.neverNull());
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
    return place.columns().places.get(place.index());
  }

  Step add(Block block, Columns columns) {
    reads.add(new Read(block, columns));
    return new Step.Read(reads.size() - 1);
  }

  @Nullable Fetch finish(Step root) throws SQLException {
    boolean mixed = reads.size() > 1 && workspace.queries().has(QueryTrait.MIXES_UNION_PARTS);
    int streamed = mixed ? -1 : driving(root);
    if (reads.isEmpty()) {
      return null;
    }
    if (reads.size() == 1) {
      Read read = reads.get(0);
      read.columns().fetched.forEach(column -> read.columns().places.add(column.position()));
      return fetch(
          read.block().select(workspace.queries().named(read.columns().sql), true),
          streamed,
          List.of());
    }
    List<String> absent = layOut();
    List<String> locks = workspace.queries().locksAnyQuery() ? List.of() : tableLocks();
    List<String> parts = new ArrayList<>();
    for (int i = 0; i < reads.size(); i++) {
      Columns columns = reads.get(i).columns();
      List<String> items = new ArrayList<>(absent);
      items.set(0, Integer.toString(i));
      for (int column = 0; column < columns.sql.size(); column++) {
        items.set(columns.places.get(column) - 1, columns.sql.get(column));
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

  /**
   * Places the columns of several reads, and gives what a read shows in the places that it does not
   * use. Reads share places, or the statement would grow with the square of their number.
   */
  private List<String> layOut() {
    List<String> absent = new ArrayList<>(List.of("NULL"));
    Map<List<Object>, Integer> places = new HashMap<>();
    for (Read read : reads) {
      Columns columns = read.columns();
      Map<Object, Integer> used = new HashMap<>();
      for (int i = 0; i < columns.sql.size(); i++) {
        Object kind = columns.kinds.get(i);
        int place =
            places.computeIfAbsent(
                List.of(kind, used.merge(kind, 1, Integer::sum)), unused -> absent.size() + 1);
        if (place > absent.size()) {
          absent.add(columns.absent.get(i));
        }
        columns.places.add(place);
      }
    }
    return absent;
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
                                    read.columns().places.get(column.position() - 1),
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
    } else if (step instanceof Step.Cut cut) {
      return driving(cut.input());
    } else if (step instanceof Step.Head head) {
      return driving(head.input());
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
