package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.Load;
import dev.cipolla.jmeter.method.Schedule;
import dev.cipolla.jmeter.method.Slice;
import dev.cipolla.jmeter.workload.Draw;
import dev.cipolla.jmeter.workload.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * A load in progress on one machine. Worker threads take requests from it and hand in their slices,
 * while the coordinator's thread waits for the last of them.
 */
final class RunningLoad {
  private final Schedule schedule;
  private final Target target;
  private final LoadParameters parameters;
  private final CountDownLatch working;
  private final long meanThink;
  private final long end;
  private final List<Slice> slices = new ArrayList<>();
  private long lastFinish;
  private volatile boolean cancelled;

  RunningLoad(
      Load load, List<String> sequence, long position, Target target, LoadParameters parameters) {
    this.target = target;
    this.parameters = parameters;
    this.meanThink = parameters.meanThinkNanos(load);
    this.working = new CountDownLatch(load.cell().threads());
    this.lastFinish = System.nanoTime();
    this.schedule = new Schedule(load, sequence, position, lastFinish);
    this.end = lastFinish + load.nanos();
  }

  /**
   * When a thread that is free now has thought about its last request. One that has had none starts
   * at a random point of a thought, so that the threads do not all begin together.
   */
  long thinksUntil(@Nullable Query last, long now, SplittableRandom random) {
    if (meanThink == 0) {
      return now;
    }
    return now
        + Math.min(
            end - now, last == null ? random.nextLong(meanThink) : last.think().nanos(random));
  }

  Schedule schedule() {
    return schedule;
  }

  Worker.@Nullable Request next(long now, Slice slice, SplittableRandom random) {
    Schedule.Ticket ticket = schedule.next(now, slice);
    if (ticket == null) {
      return null;
    }
    Draw draw = parameters.take(ticket.query(), random);
    if (draw == null) {
      schedule.close();
      return null;
    }
    return new Worker.Request(ticket, target, parameters.query(ticket.query()), draw);
  }

  synchronized void finish(Slice slice, long now) {
    slices.add(slice);
    lastFinish = Math.max(lastFinish, now);
    working.countDown();
  }

  void cancel() {
    cancelled = true;
    schedule.close();
    while (working.getCount() > 0) {
      working.countDown();
    }
  }

  boolean isCancelled() {
    return cancelled;
  }

  /** Waits until the backlog has drained. */
  Slice await() {
    try {
      working.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      cancel();
    }
    if (cancelled) {
      throw new CancellationException();
    }
    synchronized (this) {
      Slice all = Slice.parallel(slices);
      all.setNanos(schedule.elapsed(lastFinish));
      return all;
    }
  }
}
