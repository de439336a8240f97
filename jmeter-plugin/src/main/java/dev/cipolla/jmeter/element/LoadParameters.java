package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.Load;
import dev.cipolla.jmeter.method.Mix;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.workload.Draw;
import dev.cipolla.jmeter.workload.Feed;
import dev.cipolla.jmeter.workload.Query;
import dev.cipolla.jmeter.workload.Script;
import dev.cipolla.jmeter.workload.Session;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parameters for one load. A query's untimed statements run outside it: {@code before} for as
 * many requests as are expected, and {@code after} for all of them once the load is over.
 */
final class LoadParameters {
  private final Map<String, Feed> feeds;
  private final Target target;
  private final Map<String, Queue<Draw>> prepared = new HashMap<>();
  private final Map<String, Queue<Draw>> toUndo = new LinkedHashMap<>();

  LoadParameters(Map<String, Feed> feeds, Target target) {
    this.feeds = feeds;
    this.target = target;
  }

  /** Gets ready for about this many requests of a mix. A load that needs more ends early. */
  void prepare(Mix mix, long requests) {
    SplittableRandom random = new SplittableRandom();
    for (String name : mix.queries()) {
      Query query = query(name);
      Queue<Draw> used = new ConcurrentLinkedQueue<>();
      if (query.after() != null) {
        toUndo.put(name, used);
      }
      if (query.before() != null) {
        long count = (long) Math.ceil(requests * mix.share(name)) + 1;
        List<Draw> draws = Stream.generate(() -> feed(name).draw(random)).limit(count).toList();
        execute(query.before(), draws, "The statement before " + name);
        used.addAll(draws);
        prepared.put(name, new ConcurrentLinkedQueue<>(draws));
      }
    }
  }

  /** The next request's parameters, or null if the prepared ones have run out. */
  @Nullable Draw take(String name, SplittableRandom random) {
    Queue<Draw> ready = prepared.get(name);
    if (ready != null) {
      return ready.poll();
    }
    Draw draw = feed(name).draw(random);
    Queue<Draw> used = toUndo.get(name);
    if (used != null) {
      used.add(draw);
    }
    return draw;
  }

  /** Leaves the data as it was. May be called again after a failure. */
  void undo() {
    toUndo.forEach(
        (name, draws) -> {
          execute(query(name).after(), draws, "The statement after " + name);
          draws.clear();
        });
  }

  /** Only the threads of a timed closed loop think. */
  long meanThinkNanos(Load load) {
    return load.cell().isOpen() || !load.script().isEmpty()
        ? 0
        : Math.round(1e9 * load.cell().mix().mean(name -> query(name).think().meanSeconds()));
  }

  Query query(String name) {
    return feed(name).query();
  }

  private Feed feed(String name) {
    return Objects.requireNonNull(feeds.get(name), name);
  }

  private void execute(@Nullable Script script, Collection<Draw> draws, String what) {
    try (Session session = target.open()) {
      session.executeAll(script, draws);
    } catch (SQLException e) {
      throw new RunFailure(what + " failed on " + target.name(), e);
    }
  }
}
