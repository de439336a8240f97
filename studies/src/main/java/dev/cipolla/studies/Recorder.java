package dev.cipolla.studies;

import com.sun.management.OperatingSystemMXBean;
import dev.cipolla.jmeter.element.QueryResult;
import dev.cipolla.jmeter.element.ServerProbe;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.report.Format;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.jmeter.engine.util.NoThreadClone;
import org.apache.jmeter.samplers.SampleEvent;
import org.apache.jmeter.samplers.SampleListener;
import org.apache.jmeter.samplers.SampleResult;
import org.apache.jmeter.testelement.AbstractTestElement;
import org.jspecify.annotations.Nullable;

/** Pairs the samples of a plan's only thread with the requests that caused them. */
final class Recorder extends AbstractTestElement implements SampleListener, NoThreadClone {
  private static final long serialVersionUID = 1;
  private static final int PROGRESS_NANOS = 1_000_000_000;

  private final transient List<Request> requests;
  private final boolean cpu;
  private final transient Consumer<String> progress;
  private final String plan;
  private final transient List<Timed> timings = new ArrayList<>();
  private final transient Map<String, ServerProbe> servers = new HashMap<>();
  private @Nullable String failure;
  private double clientBefore = Double.NaN;
  private double serverBefore = Double.NaN;
  private long lastProgress = System.nanoTime() - PROGRESS_NANOS;

  Recorder(List<Request> requests, boolean cpu, Consumer<String> progress, String plan) {
    this.requests = requests;
    this.cpu = cpu;
    this.progress = progress;
    this.plan = plan;
  }

  @Override
  public synchronized void sampleOccurred(SampleEvent event) {
    SampleResult sample = event.getResult();
    if (failure != null || timings.size() == requests.size()) {
      return;
    }
    Request request = requests.get(timings.size());
    if (!sample.isSuccessful()) {
      failure = sample.getSampleLabel() + " failed: " + sample.getResponseMessage();
    } else if (sample instanceof QueryResult result
        && sample.getSampleLabel().startsWith(request.step() + " (")) {
      record(request, result);
    } else {
      failure = plan + " has no Cipolla Query named " + request.step();
    }
  }

  @Override
  public void sampleStarted(SampleEvent event) {}

  @Override
  public void sampleStopped(SampleEvent event) {}

  /** One for each request. */
  synchronized List<Timed> timings() {
    if (timings.size() < requests.size()) {
      throw new RunFailure(failure != null ? failure : plan + " ended early; see jmeter.log");
    }
    return timings;
  }

  /** A request's CPU time counts from the end of the one before, so the first has none. */
  private void record(Request request, QueryResult result) {
    double client = clientCpu() - clientBefore;
    double server = serverCpu(request) - serverBefore;
    long rows = Long.parseLong(result.getResponseMessage().replace(" rows", ""));
    timings.add(
        new Timed(request, result.getSamplerData(), rows, result.nanos() / 1e6, client, server));
    if (System.nanoTime() - lastProgress >= PROGRESS_NANOS) {
      lastProgress = System.nanoTime();
      progress.accept(
          "Running "
              + plan
              + ": "
              + Format.count(timings.size())
              + " of "
              + Format.count(requests.size())
              + " requests");
    }
    if (timings.size() < requests.size()) {
      serverBefore = serverCpu(requests.get(timings.size()));
      clientBefore = clientCpu();
    }
  }

  private double clientCpu() {
    return cpu
        ? ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime()
            / 1e6
        : Double.NaN;
  }

  private double serverCpu(Request request) {
    return cpu
        ? servers.computeIfAbsent(request.target(), ServerProbe::of).cpuNanos().getAsDouble() / 1e6
        : Double.NaN;
  }
}
