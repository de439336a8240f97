package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.Mix;
import dev.cipolla.jmeter.method.UsageException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.jmeter.control.Controller;
import org.apache.jmeter.control.GenericController;
import org.apache.jmeter.control.NextIsNullException;
import org.apache.jmeter.samplers.Sampler;
import org.apache.jmeter.testelement.TestElement;
import org.apache.jmeter.threads.JMeterContext;
import org.apache.jmeter.threads.JMeterContextService;
import org.jspecify.annotations.Nullable;

/**
 * Runs one child per iteration, in exact proportion to the weights. Each thread starts at its own
 * place in the sequence, so that threads do not send the same query together.
 */
public final class MixController extends GenericController implements Configured {
  private static final long serialVersionUID = 1;

  public static final Setting WEIGHTS =
      Setting.of(
          Setting.Kind.TEXT,
          "weights",
          "Weights",
          "",
          "NAME=WEIGHT, by child name, on lines or between commas. Others have 1, or in a Cipolla thread group their workload's weight.");

  private transient int @Nullable [] sequence;
  private transient int position;

  @Override
  public List<Setting> settings() {
    return List.of(WEIGHTS);
  }

  /** The weights as written, by name. */
  public Map<String, Double> weights() {
    Map<String, Double> weights = new LinkedHashMap<>();
    for (String entry : WEIGHTS.text(this).split("[,\\n]", -1)) {
      Matcher parts =
          Pattern.compile("\\s*(.*\\S)\\s*=\\s*(\\d{0,6}\\.?\\d{1,6})\\s*").matcher(entry);
      if (parts.matches()) {
        weights.put(parts.group(1), Double.valueOf(parts.group(2)));
      } else if (!entry.isBlank()) {
        throw WEIGHTS.wrong(this, "a list such as Q7=3, Q8=0.5");
      }
    }
    return weights;
  }

  /** The mix of the given children, leaving out those of weight 0. */
  Mix mix(List<String> children, ToDoubleFunction<String> unlisted) {
    Map<String, Double> written = weights();
    if (!children.containsAll(written.keySet()) || Set.copyOf(children).size() < children.size()) {
      throw WEIGHTS.wrong(
          this, "by the names of its enabled children, which must differ: " + children);
    }
    Map<String, Double> weights = new LinkedHashMap<>();
    children.forEach(
        name -> weights.put(name, written.getOrDefault(name, unlisted.applyAsDouble(name))));
    return Mix.weighted(weights);
  }

  @Override
  public @Nullable Sampler next() {
    if (isFirst() && !getSubControllers().isEmpty()) {
      int[] order = sequence();
      current = order[position];
      position = (position + 1) % order.length;
    }
    return super.next();
  }

  /** After one child, the iteration is over. */
  @Override
  protected void incrementCurrent() {
    current = getSubControllers().size();
  }

  @Override
  protected @Nullable Sampler nextIsAController(Controller child) throws NextIsNullException {
    Sampler sampler = child.next();
    return sampler == null ? nextIsNull() : sampler;
  }

  private int[] sequence() {
    if (sequence == null) {
      List<String> names = getSubControllers().stream().map(TestElement::getName).toList();
      try {
        sequence = mix(names, name -> 1).sequence().stream().mapToInt(names::indexOf).toArray();
      } catch (UsageException e) {
        Evaluation.reportMistake(e);
        throw e;
      }
      JMeterContext context = JMeterContextService.getContext();
      int threads = context.getThreadGroup() == null ? 0 : context.getThreadGroup().getNumThreads();
      // If the threads outnumber the positions, or are not counted, each starts one further on.
      int stride = Math.max(1, threads == 0 ? 0 : sequence.length / threads);
      position = context.getThreadNum() * stride % sequence.length;
    }
    return sequence;
  }
}
