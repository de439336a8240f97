package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.Schedule;
import dev.cipolla.jmeter.method.Slice;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.workload.Draw;
import dev.cipolla.jmeter.workload.Query;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.apache.jmeter.samplers.SampleResult;
import org.apache.jmeter.samplers.Sampler;
import org.apache.jmeter.threads.JMeterThread;
import org.jspecify.annotations.Nullable;

/** A JMeter thread of a Cipolla thread group. It sleeps until it is assigned a load. */
final class Worker extends Thread {
  private final java.util.concurrent.BlockingQueue<Optional<RunningLoad>> inbox =
      new java.util.concurrent.LinkedBlockingQueue<>();
  private final CompletableFuture<Worker> ready = new CompletableFuture<>();
  private final JMeterThread jmeterThread;
  private final Map<String, QuerySampler> samplers = new HashMap<>();
  private final List<Target> targets;
  private final @Nullable Sampler httpSampler;
  private final SplittableRandom random = new SplittableRandom();
  private @Nullable RunningLoad running;
  private Slice slice = new Slice();
  private @Nullable Request request;
  private @Nullable QueryResult result;
  private @Nullable SampleResult page;
  private long pageStart;
  private long pageNanos;
  private long started;

  /** What the sampler is to run next. */
  record Request(Schedule.Ticket ticket, Target target, Query query, Draw draw) {}

  Worker(JMeterThread jmeterThread, List<Target> targets) {
    super(jmeterThread, jmeterThread.getThreadName());
    this.jmeterThread = jmeterThread;
    this.targets = targets;
    this.httpSampler =
        HttpSampling.samplers(jmeterThread.getTestTree()).stream().findFirst().orElse(null);
    Trees.find(jmeterThread.getTestTree(), QuerySampler.class)
        .forEach(sampler -> samplers.put(sampler.getName(), sampler));
  }

  static @Nullable Worker current() {
    return Thread.currentThread() instanceof Worker worker ? worker : null;
  }

  JMeterThread jmeterThread() {
    return jmeterThread;
  }

  /** Completes when this thread has its connections. */
  CompletableFuture<Worker> ready() {
    return ready;
  }

  void assign(RunningLoad next) {
    inbox.add(Optional.of(next));
  }

  void requestExit() {
    jmeterThread.stop();
    inbox.add(Optional.empty());
  }

  Request request() {
    return Objects.requireNonNull(request);
  }

  void answered(QueryResult answer) {
    result = answer;
  }

  void sending() {
    pageStart = System.nanoTime();
  }

  void received(SampleResult answer) {
    pageNanos = System.nanoTime() - pageStart;
    page = answer;
  }

  /** Waits until the next request is due, and returns its sampler; null if asked to exit. */
  @Nullable Sampler nextSampler() {
    if (!ready.isDone() && !connect()) {
      return null;
    }
    while (true) {
      RunningLoad current = running == null ? awaitLoad() : running;
      if (current == null) {
        jmeterThread.stop();
        return null;
      }
      count(current);
      long now = System.nanoTime();
      awaitTurn(
          current.thinksUntil(request == null ? null : request.query(), now, random), now, current);
      now = started;
      request = current.next(now, slice, random);
      if (request != null && awaitTurn(request.ticket().intended(), now, current)) {
        return httpSampler != null ? httpSampler : samplers.get(request.query().name());
      }
      running = null;
      request = null;
      current.finish(slice, now);
    }
  }

  private boolean connect() {
    try {
      if (httpSampler == null) {
        targets.forEach(Target::session);
      }
      return ready.complete(this);
    } catch (RunFailure | UsageException e) {
      ready.completeExceptionally(e);
      jmeterThread.stop();
      return false;
    }
  }

  private @Nullable RunningLoad awaitLoad() {
    try {
      running = inbox.take().orElse(null);
    } catch (InterruptedException e) {
      interrupt();
      running = null;
    }
    slice = new Slice();
    return running;
  }

  /** Sleeps rather than spins, because spinning would take a processor from the database. */
  private boolean awaitTurn(long intended, long now, RunningLoad current) {
    started = now;
    while (started - intended < 0 && !current.isCancelled()) {
      LockSupport.parkNanos(Math.min(intended - started, 100_000_000));
      started = System.nanoTime();
    }
    return !current.isCancelled();
  }

  /** Counts the previous sample only now, because JMeter's assertions may still fail it. */
  private void count(RunningLoad current) {
    QueryResult last = page == null ? result : QueryResult.ofPage(request(), page, pageNanos);
    result = null;
    page = null;
    if (last != null && last.isSuccessful()) {
      current.schedule().record(request().ticket(), started, last.nanos(), slice);
      slice.recordSetbacks(last.query(), last.retries(), last.rolledBack());
    } else if (last != null) {
      slice.recordError(last.query(), QueryResult.problem(last), last.connectionLost());
      if (last.connectionLost()) {
        current.schedule().close();
      }
    }
  }
}
