package dev.cipolla.studies.pope;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.report.Format;
import dev.cipolla.studies.Study;
import dev.cipolla.studies.StudyContext;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Sends the same photos and range queries to POPE and to the database, and checks every answer. */
@Command(
    name = "pope",
    description = {
      "Partial order-preserving encoding on a photo index, beside plain, order, buckets and []. Without --db those run on a temporary H2.",
      ""
    },
    footer = {
      "",
      "Example:",
      "  cipolla study pope --db 'jdbc:mysql://localhost:3306/?user=root' --photos 300 --round-trip 30"
    })
public final class PopeStudy extends Study {
  static final int STAGES = 10;

  private static final int WARM_UP_SHARE = 5;

  @Option(
      names = "--photos",
      paramLabel = "N",
      description = "A multiple of 100. Default: 5000; full: 30000, as in the paper.")
  @Nullable Integer photos;

  @Option(
      names = "--capacities",
      split = ",",
      paramLabel = "L",
      description = "How many items POPE's client can hold. Default: 32,256,10000000.")
  List<Integer> capacities = List.of(32, 256, 10_000_000);

  private record Contender(
      String name, @Nullable Integer capacity, Store store, Meter inserts, Meter queries) {
    Contender(String name, @Nullable Integer capacity, Store store) {
      this(name, capacity, store, new Meter(store.link()), new Meter(store.link()));
    }
  }

  public PopeStudy() {
    super("pope", "Partial order-preserving encoding on a photo index");
  }

  @Override
  protected Outcome measure(StudyContext context) throws SQLException {
    int items = choose(photos, 5000, 30_000);
    require(items > 0 && items % 100 == 0, "--photos takes a positive multiple of 100");
    require(
        !capacities.isEmpty() && Collections.min(capacities) >= 2,
        "--capacities takes numbers of at least 2");
    context.note("Size", Format.count(items) + " photos");
    context.note(
        "Buckets",
        Album.DIMENSIONS.stream()
            .map(
                each ->
                    each.column()
                        + " "
                        + each.least()
                        + " to "
                        + each.most()
                        + " by "
                        + each.bucketWidth())
            .collect(Collectors.joining("; ")));
    context.progress("Creating the tables");
    TableStore.create(context);
    try {
      play(context, "Warming up", Math.max(100, items / WARM_UP_SHARE), false);
      return new PopeResults(
          items,
          context.roundTripMillis(),
          play(context, "Random queries", items, false),
          play(context, "Fixed queries", items, true));
    } catch (IOException e) {
      throw new RunFailure("POPE's connection failed", e);
    }
  }

  /** The stores take turns at being first. */
  private List<PopeResults.Figures> play(
      StudyContext context, String title, int items, boolean fixed)
      throws IOException, SQLException {
    List<Contender> contenders = new ArrayList<>();
    try {
      for (TableStore.Layout layout : TableStore.Layout.values()) {
        contenders.add(new Contender(layout.label, null, new TableStore(context, layout)));
      }
      for (int capacity : new TreeSet<>(capacities)) {
        contenders.add(
            new Contender(
                "POPE, L = " + Format.count(capacity),
                capacity,
                new PopeStore(Album.DIMENSIONS.size(), capacity, context::linkTo)));
      }
      List<Contender> turns = new ArrayList<>(contenders);
      Album album = new Album();
      for (int first = 0; first < items; first += Album.INSERTS_PER_QUERY) {
        context.progress(
            title + ": " + Format.count(first) + " of " + Format.count(items) + " photos");
        List<int[]> batch = Stream.generate(album::next).limit(Album.INSERTS_PER_QUERY).toList();
        List<Album.Range> query = album.query(fixed);
        BitSet expected = album.answer(query);
        for (Contender contender : turns) {
          step(contender, first, batch, query, expected);
        }
        Collections.rotate(turns, 1);
      }
      return contenders.stream().map(contender -> figures(contender, album)).toList();
    } finally {
      for (Contender contender : contenders) {
        contender.store().close();
      }
    }
  }

  private static void step(
      Contender contender, int first, List<int[]> batch, List<Album.Range> query, BitSet expected)
      throws IOException, SQLException {
    for (int i = 0; i < batch.size(); i++) {
      int id = first + i;
      contender.inserts().measure(() -> contender.store().insert(id, batch.get(id - first)));
    }
    BitSet found = new BitSet();
    contender.queries().measure(() -> found.or(contender.store().find(query)));
    if (!found.equals(expected)) {
      throw new RunFailure(
          contender.name() + " gave a wrong answer at " + (first + batch.size()) + " photos");
    }
  }

  private static PopeResults.Figures figures(Contender contender, Album album) {
    Pairs open = Pairs.NONE;
    Pairs all = Pairs.NONE;
    for (int dimension = 0; dimension < Album.DIMENSIONS.size(); dimension++) {
      open = open.plus(contender.store().unordered(dimension, album.values(dimension)));
      all = all.plus(Pairs.among(album.values(dimension)));
    }
    return new PopeResults.Figures(
        contender.name(),
        contender.capacity(),
        contender.inserts().cost(),
        contender.queries().cost(),
        contender.queries().stages(STAGES),
        (double) open.all() / all.all(),
        (double) open.different() / all.different());
  }
}
