package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.Experiment;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.Timing;
import dev.cipolla.jmeter.method.UsageException;
import java.rmi.NoSuchObjectException;
import java.rmi.RemoteException;
import java.rmi.server.UnicastRemoteObject;
import java.util.List;
import java.util.Objects;
import org.apache.jmeter.control.Controller;
import org.apache.jmeter.control.LoopController;
import org.apache.jmeter.engine.StandardJMeterEngine;
import org.apache.jmeter.rmi.RmiUtils;
import org.apache.jmeter.samplers.RemoteListenerWrapper;
import org.apache.jmeter.samplers.SampleEvent;
import org.apache.jmeter.samplers.SampleListener;
import org.apache.jmeter.samplers.Sampler;
import org.apache.jmeter.threads.AbstractThreadGroup;
import org.apache.jmeter.threads.JMeterContextService;
import org.apache.jmeter.threads.JMeterThread;
import org.apache.jmeter.threads.JMeterVariables;
import org.apache.jmeter.threads.ListenerNotifier;
import org.apache.jmeter.util.JMeterUtils;
import org.apache.jorphan.collections.ListedHashTree;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A thread group whose threads send the load that the Cipolla listener asks for. In remote mode the
 * listener is on the controller, which is what keeps several load machines in step.
 *
 * <p>JMeter's engine thread starts and stops the group. A thread of its own waits for the
 * experiment, so that {@code start} never blocks the engine.
 */
public abstract class CoordinatedGroup extends AbstractThreadGroup implements Configured {
  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(CoordinatedGroup.class);

  static final Setting TARGETS =
      Setting.line(
          "targets",
          "Targets",
          "",
          "Names between commas. Blank measures every connection that has a URL.");
  public static final Setting WORKLOAD_QUERIES =
      Setting.line(
          "workloadQueries",
          "Add workload queries",
          "",
          "Names between commas, or * for all; run as if each had a sampler here.");
  static final Setting COMPARE =
      Setting.of(
          Setting.Kind.FLAG,
          "compareAnswers",
          "Compare answers first",
          "true",
          "Fail unless every target answers as the first does.");
  static final Setting SECONDS =
      Setting.line(
          "seconds", "Steady seconds", "1", "The least steady load for each query on each target.");
  static final Setting WARM_UP =
      Setting.line(
          "warmUp",
          "Least warm-up seconds",
          "5",
          "Left out in any case. A longer start-up is found from the data.");
  static final Setting LIMIT =
      Setting.line(
          "limit",
          "Time limit seconds",
          "120",
          "When to stop waiting for a steady state, and say so.");

  static final Setting BUDGET =
      Setting.line(
          "budget",
          "Budget seconds",
          "",
          "For this whole group. To keep to it, each figure is measured more briefly.");

  private final transient LoopController loop = new RequestLoop();
  private transient volatile @Nullable WorkerPool pool;
  private transient volatile @Nullable Thread coordinator;

  /** Each request is one iteration of the group. */
  private static final class RequestLoop extends LoopController {
    private static final long serialVersionUID = 1;

    @Override
    public @Nullable Sampler next() {
      Sampler sampler = Objects.requireNonNull(Worker.current()).nextSampler();
      if (sampler != null) {
        fireIterationStart();
      }
      return sampler;
    }
  }

  abstract Experiment experiment(List<String> targets, GroupQueries groupQueries);

  Timing timing() {
    return new Timing(
        SECONDS.number(this),
        WARM_UP.number(this),
        LIMIT.number(this),
        Objects.requireNonNullElse(BUDGET.optionalNumber(this), 0.0));
  }

  @Override
  public void start(
      int number, ListenerNotifier notifier, ListedHashTree tree, StandardJMeterEngine engine) {
    List<SampleListener> listeners =
        Trees.find(tree, SampleListener.class).stream()
            .filter(
                listener ->
                    listener instanceof EvaluationListener
                        || listener instanceof RemoteListenerWrapper)
            .toList();
    Runnable work;
    try {
      TestContext context = TestContext.current();
      List<String> targets =
          TARGETS.list(this).isEmpty() ? context.targetNames() : TARGETS.list(this);
      if (listeners.stream().anyMatch(RemoteListenerWrapper.class::isInstance)) {
        PlanProperties.checkOnEngine(targets);
      }
      List<String> added = WORKLOAD_QUERIES.list(this);
      GroupQueries groupQueries =
          GroupQueries.of(
              this,
              tree,
              context,
              added.equals(List.of("*"))
                  ? List.copyOf(context.workload().queries().keySet())
                  : added);
      Experiment experiment = experiment(targets, groupQueries);
      boolean compare = COMPARE.flag(this);
      JMeterVariables variables = JMeterContextService.getContext().getVariables();
      WorkerPool threads =
          new WorkerPool(
              context,
              targets,
              groupQueries,
              thread -> {
                JMeterContextService.getContext().setVariables(variables);
                JMeterContextService.addTotalThreads(1);
                return makeThread(
                    engine, this, notifier, number, thread, cloneTree(tree), variables);
              });
      pool = threads;
      work = () -> runExperiment(threads, experiment, compare, listeners);
    } catch (UsageException e) {
      work = () -> send(new ExperimentMessage(RunFailure.describe(e)), listeners);
    }
    Thread thread = new Thread(work, getName() + " coordinator");
    coordinator = thread;
    thread.start();
  }

  private void runExperiment(
      WorkerPool threads, Experiment experiment, boolean compare, List<SampleListener> listeners) {
    boolean remote = listeners.stream().anyMatch(RemoteListenerWrapper.class::isInstance);
    try {
      send(
          new ExperimentMessage(
              new ExperimentMessage.Work(experiment, compare, remote ? export(threads) : threads)),
          listeners);
      if (!threads.wasOpened() && remote) {
        LOG.error(
            "{} did not run: the plan has no Cipolla Evaluation listener, or that refused it",
            getName());
      }
    } catch (RemoteException e) {
      send(
          new ExperimentMessage(
              "A load machine cannot listen for the controller: " + RunFailure.describe(e)),
          listeners);
    } finally {
      threads.stop();
      threads.workers().forEach(worker -> join(worker, 0));
      try {
        threads.undoWrites();
      } catch (RunFailure e) {
        send(new ExperimentMessage(RunFailure.describe(e)), listeners);
      }
      unexport(threads);
    }
  }

  private void send(ExperimentMessage message, List<SampleListener> listeners) {
    if (listeners.isEmpty()) {
      JMeterUtils.reportErrorToUser(getName() + " needs a Cipolla Evaluation listener in the plan");
    }
    listeners.forEach(listener -> listener.sampleStarted(new SampleEvent(message, getName())));
  }

  /** With JMeter's own socket factories, so that its RMI keystore and address apply here too. */
  private static LoadMachine export(WorkerPool threads) throws RemoteException {
    return (LoadMachine)
        UnicastRemoteObject.exportObject(
            threads,
            JMeterUtils.getPropDefault(PlanProperties.RMI_PORT, 0),
            RmiUtils.createClientSocketFactory(),
            RmiUtils.createServerSocketFactory());
  }

  private static void unexport(WorkerPool threads) {
    try {
      UnicastRemoteObject.unexportObject(threads, true);
    } catch (NoSuchObjectException e) {
      LOG.trace("The worker pool was not exported", e);
    }
  }

  @Override
  public Controller getSamplerController() {
    return loop;
  }

  /** The threads are added as the experiment asks for them. */
  @Override
  public int getNumThreads() {
    return 0;
  }

  @Override
  public JMeterThread addNewThread(int delay, StandardJMeterEngine engine) {
    throw new UnsupportedOperationException(getName() + " sets its own thread count");
  }

  /** A load cannot go on with a thread missing, so one that ends, ends the group. */
  @Override
  public void threadFinished(JMeterThread thread) {
    stop();
  }

  @Override
  public boolean stopThread(String name, boolean now) {
    boolean found = workers().stream().anyMatch(worker -> worker.getName().equals(name));
    if (found) {
      stop();
    }
    return found;
  }

  @Override
  public void stop() {
    WorkerPool threads = pool;
    if (threads != null) {
      threads.stop();
    }
  }

  @Override
  public void tellThreadsToStop() {
    stop();
    workers().forEach(worker -> worker.jmeterThread().interrupt());
  }

  @Override
  public int numberOfActiveThreads() {
    return (int) workers().stream().filter(Thread::isAlive).count();
  }

  @Override
  public boolean verifyThreadsStopped() {
    workers().forEach(worker -> join(worker, DEFAULT_THREAD_STOP_TIMEOUT.toMillis()));
    return numberOfActiveThreads() == 0;
  }

  @Override
  public void waitThreadsStopped() {
    Thread thread = coordinator;
    if (thread != null) {
      join(thread, 0);
    }
  }

  private List<Worker> workers() {
    WorkerPool threads = pool;
    return threads == null ? List.of() : threads.workers();
  }

  private static void join(Thread thread, long millis) {
    try {
      thread.join(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
