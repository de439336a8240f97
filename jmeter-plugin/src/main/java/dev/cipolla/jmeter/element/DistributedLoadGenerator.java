package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.Load;
import dev.cipolla.jmeter.method.LoadGenerator;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.Slice;
import dev.cipolla.jmeter.workload.AnswerCheck;
import java.rmi.RemoteException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * Applies a load through all load machines: splits it among them, starts them together, and merges
 * what they measured. The experiment's thread uses it, and it calls the machines on threads of its
 * own.
 */
final class DistributedLoadGenerator implements LoadGenerator, AutoCloseable {
  private final List<LoadMachine> machines;
  private final BooleanSupplier abandoned;
  private final CompilerPause pause = new CompilerPause();
  private final ExecutorService callers = Executors.newCachedThreadPool();

  private interface Call<T> {
    T on(LoadMachine machine, int index) throws RemoteException;
  }

  private interface Step {
    void on(LoadMachine machine, int index) throws RemoteException;
  }

  DistributedLoadGenerator(List<LoadMachine> machines, BooleanSupplier abandoned) {
    this.machines = machines;
    this.abandoned = abandoned;
  }

  LoadMachine.Description open() {
    List<LoadMachine.Description> all =
        ask((machine, index) -> machine.open(index, machines.size()));
    if (all.stream().map(LoadMachine.Description::queries).distinct().count() > 1) {
      throw new RunFailure(
          "The load machines have different SQL for the same queries; give them the same workload file");
    }
    return all.get(0);
  }

  /** One machine compares the answers, because two would disturb each other's writes. */
  Map<String, AnswerCheck.Verdict> verify(Set<String> skipped) {
    return call((machine, index) -> machine.verify(skipped), 0);
  }

  Map<String, Map<String, Long>> countRows() {
    return call((machine, index) -> machine.countRows(), 0);
  }

  Map<String, Map<String, Long>> checkInvariants() {
    return call((machine, index) -> machine.checkInvariants(), 0);
  }

  @Override
  public void rest() {
    pause.afterRound();
  }

  @Override
  public Slice run(Load load) {
    if (abandoned.getAsBoolean()) {
      throw new CancellationException();
    }
    tell((machine, index) -> machine.prepare(load.part(index, machines.size())));
    Slice slice = Slice.parallel(ask((machine, index) -> machine.run()));
    if (!slice.broken()) {
      tell((machine, index) -> machine.undoWrites());
    }
    return slice;
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public void reset() {
    tell((machine, index) -> machine.reset());
  }

  @Override
  public void close() {
    callers.shutdown();
  }

  /** Waits, and throws what the other thread threw. */
  static <T> T join(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private void tell(Step step) {
    ask(
        (machine, index) -> {
          step.on(machine, index);
          return index;
        });
  }

  private <T> List<T> ask(Call<T> call) {
    if (machines.size() == 1) {
      return List.of(call(call, 0));
    }
    List<CompletableFuture<T>> answers =
        IntStream.range(0, machines.size())
            .mapToObj(i -> CompletableFuture.supplyAsync(() -> call(call, i), callers))
            .toList();
    join(
        CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
            .thenApply(done -> answers));
    return answers.stream().map(DistributedLoadGenerator::join).toList();
  }

  private <T> T call(Call<T> call, int index) {
    try {
      return call.on(machines.get(index), index);
    } catch (RemoteException e) {
      throw new RunFailure("Lost load machine " + (index + 1), e);
    }
  }
}
