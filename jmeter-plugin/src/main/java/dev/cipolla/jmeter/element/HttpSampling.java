package dev.cipolla.jmeter.element;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.web.Site;
import dev.cipolla.jmeter.workload.Call;
import java.util.List;
import java.util.Objects;
import org.apache.jmeter.config.Arguments;
import org.apache.jmeter.processor.PostProcessor;
import org.apache.jmeter.processor.PreProcessor;
import org.apache.jmeter.protocol.http.control.Header;
import org.apache.jmeter.protocol.http.control.HeaderManager;
import org.apache.jmeter.protocol.http.sampler.HTTPSamplerBase;
import org.apache.jmeter.samplers.SampleResult;
import org.apache.jmeter.testelement.AbstractTestElement;
import org.apache.jmeter.testelement.TestElement;
import org.apache.jorphan.collections.HashTree;

/**
 * Lets JMeter's own HTTP Request send the queries of a Cipolla thread group. Two processors, which
 * no plan saves, fill it in before each sample and take its time in nanoseconds. So managers,
 * assertions and listeners work on it as on any other.
 */
public final class HttpSampling {
  private HttpSampling() {}

  /** The HTTP Requests of a tree. */
  public static List<HTTPSamplerBase> samplers(HashTree tree) {
    return Trees.find(tree, HTTPSamplerBase.class);
  }

  /** Adds the processors to a group's HTTP Request, and returns false if it has none. */
  static boolean install(TestElement group, HashTree tree) {
    List<HTTPSamplerBase> samplers = samplers(tree);
    if (samplers.isEmpty()) {
      return false;
    }
    HashTree children = tree.getTree(group);
    if (samplers.size() > 1 || !children.containsKey(samplers.get(0))) {
      throw new UsageException(
          group.getName()
              + " takes one HTTP Request, directly below it, and sends all its queries with that");
    }
    children.getTree(samplers.get(0)).add(List.of(new Before(), new After()));
    return true;
  }

  /** Sets the URL, the method, the body and the headers. Public so that JMeter can clone it. */
  public static final class Before extends AbstractTestElement implements PreProcessor {
    private static final long serialVersionUID = 1;

    @Override
    public void process() {
      Worker worker = Objects.requireNonNull(Worker.current());
      Worker.Request request = worker.request();
      Call call = Site.call(request.query(), request.draw());
      HTTPSamplerBase sampler = (HTTPSamplerBase) getThreadContext().getCurrentSampler();
      sampler.setMethod(call.method());
      // The sampler takes a path that is a whole URL as it is.
      sampler.setProperty(
          HTTPSamplerBase.PATH, request.target().front().site().url() + call.path());
      sampler.setContentEncoding(UTF_8.name());
      sampler.setArguments(new Arguments());
      sampler.setPostBodyRaw(!call.body().isEmpty());
      if (!call.body().isEmpty()) {
        sampler.addNonEncodedArgument("", call.body(), "");
      }
      if (!call.headers().isEmpty()) {
        HeaderManager headers = new HeaderManager();
        call.headers().forEach((name, value) -> headers.add(new Header(name, value)));
        sampler.setHeaderManager(headers);
      }
      worker.sending();
    }
  }

  /** Hands the page to the worker. Public so that JMeter can clone it. */
  public static final class After extends AbstractTestElement implements PostProcessor {
    private static final long serialVersionUID = 1;

    @Override
    public void process() {
      Worker worker = Objects.requireNonNull(Worker.current());
      SampleResult page = getThreadContext().getPreviousResult();
      worker.received(page);
      page.setSampleLabel(
          worker.request().query().name() + " (" + worker.request().target().name() + ")");
    }
  }
}
