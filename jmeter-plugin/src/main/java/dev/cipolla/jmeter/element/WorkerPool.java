package dev.cipolla.jmeter.element;

import com.sun.management.OperatingSystemMXBean;
import dev.cipolla.jmeter.method.Cell;
import dev.cipolla.jmeter.method.Load;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.Slice;
import dev.cipolla.jmeter.method.Subject;
import dev.cipolla.jmeter.results.Results;
import dev.cipolla.jmeter.web.PageCheck;
import dev.cipolla.jmeter.web.Site;
import dev.cipolla.jmeter.workload.AnswerCheck;
import dev.cipolla.jmeter.workload.Draw;
import dev.cipolla.jmeter.workload.Feed;
import dev.cipolla.jmeter.workload.Query;
import dev.cipolla.jmeter.workload.Session;
import dev.cipolla.jmeter.workload.Tables;
import dev.cipolla.jmeter.workload.Workload;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.jmeter.threads.JMeterThread;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The worker threads of one Cipolla thread group on this machine, started as loads need them.
 *
 * <p>The coordinator calls it one step at a time, directly or on RMI threads, and {@code stop} may
 * come from any thread. Connecting and untimed statements must never fall inside {@code run}, whose
 * time is the measurement.
 */
final class WorkerPool implements LoadMachine {
  private static final OperatingSystemMXBean SYSTEM =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

  /** How many requests to prepare for a closed loop whose speed is not known yet. */
  private static final int FIRST_GUESS = 20;

  /** A slice lasts this many mean think times at least. */
  private static final int THOUGHTS_PER_SLICE = 5;

  private static final Logger LOG = LoggerFactory.getLogger(WorkerPool.class);

  private final TestContext context;
  private final List<Target> targets;
  private final List<Query> queries;
  private final boolean overHttp;
  private final IntFunction<JMeterThread> newThread;
  private final List<Worker> workers = new CopyOnWriteArrayList<>();
  private final Map<String, Feed> feeds = new LinkedHashMap<>();
  private final Map<String, ServerProbe> probes = new LinkedHashMap<>();
  private final Map<Subject, Long> positions = new HashMap<>();
  private final Map<Subject, Double> speeds = new HashMap<>();
  private volatile @Nullable Prepared prepared;
  private volatile @Nullable RunningLoad running;
  private volatile boolean stopped;

  private record Prepared(Load load, List<String> sequence, LoadParameters parameters) {}

  WorkerPool(
      TestContext context,
      List<String> targets,
      GroupQueries group,
      IntFunction<JMeterThread> newThread) {
    this.context = context;
    this.targets = targets.stream().map(context::target).toList();
    this.queries = group.queries();
    this.overHttp = group.overHttp();
    this.newThread = newThread;
  }

  @Override
  public Description open(int index, int count) {
    context.feeds().setMachine(index, count);
    Description description =
        new Description(
            new LinkedHashMap<>(), new LinkedHashMap<>(), new HashSet<>(), new LinkedHashMap<>());
    for (Target target : targets) {
      ServerProbe probe = probe(target);
      probes.put(target.name(), probe);
      description
          .urls()
          .put(
              target.name(),
              RunFailure.redact(
                  overHttp ? target.front().site().describe(target.url()) : target.url()));
      if (target.hasDatabase()) {
        description.products().put(target.name(), probe.product());
      }
      if (probe.sharesProcessors()) {
        description.sharingProcessors().add(target.name());
      }
    }
    for (Query query : queries) {
      feeds.put(query.name(), context.feed(query));
      description.queries().put(query.name(), Results.QueryText.of(query));
    }
    return description;
  }

  @Override
  public Map<String, AnswerCheck.Verdict> verify(Set<String> skipped) {
    Map<String, Session> sessions = new LinkedHashMap<>();
    try {
      databases().forEach(target -> sessions.put(target.name(), target.session()));
      List<Query> all = new ArrayList<>(queries);
      context.findWorkload().ifPresent(workload -> all.addAll(workload.queries().values()));
      List<Feed> wanted =
          feeds.values().stream().filter(feed -> !skipped.contains(feed.query().name())).toList();
      if (!overHttp) {
        return new AnswerCheck(sessions, all).compareAll(wanted);
      }
      Map<String, Site> sites = new LinkedHashMap<>();
      targets.forEach(target -> sites.put(target.name(), target.front().site()));
      return new PageCheck(sites, sessions, all).compareAll(wanted);
    } finally {
      targets.forEach(Target::release);
    }
  }

  @Override
  public Map<String, Map<String, Long>> countRows() {
    Set<String> words =
        queries.stream().flatMap(query -> query.words().stream()).collect(Collectors.toSet());
    Map<String, Map<String, Long>> rows = new LinkedHashMap<>();
    for (Target target : databases()) {
      try (Connection connection = target.connect()) {
        rows.put(target.name(), Tables.rows(connection, words::contains));
      } catch (SQLException e) {
        // The counts only describe the run, and the login may lack the right to take them.
        LOG.warn("Cannot count the rows of {}: {}", target.name(), RunFailure.describe(e));
      }
    }
    return rows;
  }

  @Override
  public Map<String, Map<String, Long>> checkInvariants() {
    Map<String, Map<String, Long>> broken = new LinkedHashMap<>();
    context
        .findWorkload()
        .map(Workload::invariants)
        .orElse(Map.of())
        .forEach(
            (name, sql) -> {
              for (Target target : databases()) {
                try (Session session = target.open()) {
                  broken
                      .computeIfAbsent(target.name(), key -> new LinkedHashMap<>())
                      .put(name, session.execute(sql, new Draw(Map.of())));
                } catch (SQLException e) {
                  throw new RunFailure("The invariant " + name + " fails on " + target.name(), e);
                }
              }
            });
    return broken;
  }

  @Override
  public void prepare(Load asked) {
    Cell cell = asked.cell();
    startWorkers(cell.threads());
    LoadParameters parameters = new LoadParameters(feeds, context.target(cell.target()));
    Load load = asked.atLeast(THOUGHTS_PER_SLICE * parameters.meanThinkNanos(asked));
    prepared = new Prepared(load, load.sequence(), parameters);
    double perNano =
        cell.isOpen() ? cell.rate() / 1e9 : 1.2 * speeds.getOrDefault(cell.subject(), 0.0);
    parameters.prepare(
        cell.mix(),
        Math.round(perNano * load.nanos()) + load.script().size() + FIRST_GUESS + cell.threads());
  }

  @Override
  public Slice run() {
    Prepared next = Objects.requireNonNull(prepared);
    Cell cell = next.load().cell();
    java.util.function.DoubleSupplier serverCpu =
        Objects.requireNonNull(probes.get(cell.target())).cpuNanos();
    double serverBefore = serverCpu.getAsDouble();
    long clientBefore = SYSTEM.getProcessCpuTime();
    RunningLoad current =
        new RunningLoad(
            next.load(),
            next.sequence(),
            positions.getOrDefault(cell.subject(), 0L),
            context.target(cell.target()),
            next.parameters());
    running = current;
    if (stopped) {
      current.cancel();
    }
    workers.stream().limit(cell.threads()).forEach(worker -> worker.assign(current));
    Slice slice = current.await();
    long client = SYSTEM.getProcessCpuTime() - clientBefore;
    slice.setCpuNanos(
        clientBefore < 0 ? Double.NaN : client, serverCpu.getAsDouble() - serverBefore);
    positions.put(cell.subject(), current.schedule().nextPosition());
    speeds.put(cell.subject(), slice.count() / (double) Math.max(1, slice.nanos()));
    return slice;
  }

  @Override
  public void undoWrites() {
    Prepared last = prepared;
    if (last != null) {
      last.parameters().undo();
    }
  }

  @Override
  public void reset() {
    for (Target target : targets) {
      target.reset();
      // A restarted server is a new process.
      probes.put(target.name(), probe(target));
    }
    undoWrites();
  }

  /** Ends the load in progress, and lets every thread finish its request and exit. */
  void stop() {
    stopped = true;
    RunningLoad current = running;
    if (current != null) {
      current.cancel();
    }
    for (Worker worker : workers) {
      worker.ready().cancel(false);
      worker.requestExit();
    }
  }

  boolean wasOpened() {
    return !probes.isEmpty();
  }

  List<Worker> workers() {
    return workers;
  }

  private List<Target> databases() {
    return targets.stream().filter(Target::hasDatabase).toList();
  }

  private ServerProbe probe(Target target) {
    return overHttp
        ? ServerProbe.of(target.front(), target.hasDatabase() ? target.probe() : null)
        : target.probe();
  }

  private void startWorkers(int threads) {
    while (workers.size() < threads && !stopped) {
      Worker worker = new Worker(newThread.apply(workers.size()), targets);
      workers.add(worker);
      worker.start();
    }
    if (stopped) {
      stop();
      throw new CancellationException();
    }
    workers.forEach(worker -> DistributedLoadGenerator.join(worker.ready()));
  }
}
