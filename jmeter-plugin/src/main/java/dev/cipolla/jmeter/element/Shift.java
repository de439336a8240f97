package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.Load;
import dev.cipolla.jmeter.method.Schedule;
import dev.cipolla.jmeter.method.Slice;
import dev.cipolla.jmeter.workload.Draw;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** One load as the threads of one machine work through it. */
final class Shift {
  private final Schedule schedule;
  private final Target target;
  private final Supply supply;
  private final CountDownLatch working;
  private final List<Slice> slices = new ArrayList<>();
  private long lastFinish;
  private volatile boolean cancelled;

  Shift(Load load, long position, Target target, Supply supply) {
    this.target = target;
    this.supply = supply;
    this.working = new CountDownLatch(load.cell().threads());
    this.lastFinish = System.nanoTime();
    this.schedule = new Schedule(load, position, lastFinish);
  }

  Schedule schedule() {
    return schedule;
  }

  Worker.@Nullable Request next(long now, Slice slice, SplittableRandom random) {
    Schedule.Ticket ticket = schedule.next(now, slice);
    if (ticket == null) {
      return null;
    }
    Draw draw = supply.take(ticket.query(), random);
    if (draw == null) {
      schedule.close();
      return null;
    }
    return new Worker.Request(ticket, target, supply.query(ticket.query()), draw);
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
