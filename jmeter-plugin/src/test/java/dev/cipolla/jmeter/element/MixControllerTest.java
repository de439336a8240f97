package dev.cipolla.jmeter.element;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.jmeter.method.UsageException;
import java.util.Arrays;
import org.apache.jmeter.control.Controller;
import org.apache.jmeter.control.GenericController;
import org.apache.jmeter.sampler.DebugSampler;
import org.apache.jmeter.samplers.Sampler;
import org.apache.jmeter.testelement.TestElement;
import org.apache.jmeter.threads.JMeterContextService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class MixControllerTest {
  private static MixController controller(String weights, TestElement... children) {
    MixController controller = new MixController();
    controller.setProperty(MixController.WEIGHTS.key(), weights);
    Arrays.stream(children).forEach(controller::addTestElement);
    controller.initialize();
    return controller;
  }

  private static <T extends TestElement> T named(T element, String name) {
    element.setName(name);
    return element;
  }

  private static TestElement sampler(String name) {
    return named(new DebugSampler(), name);
  }

  /** Each iteration's samplers, with a bar after it. */
  private static String iterations(Controller controller, int count) {
    StringBuilder names = new StringBuilder();
    for (int i = 0; i < count; i++) {
      for (Sampler sampler = controller.next(); sampler != null; sampler = controller.next()) {
        names.append(sampler.getName());
      }
      names.append('|');
    }
    return names.toString();
  }

  @AfterEach
  void forgetTheThread() {
    JMeterContextService.getContext().clear();
  }

  @Test
  void oneChildRunsInEachIterationInExactProportion() {
    assertThat(iterations(controller("a=3\nc=0", sampler("a"), sampler("b"), sampler("c")), 8))
        .isEqualTo("a|a|b|a|a|a|b|a|");
  }

  @Test
  void aChildControllerRunsWhole() {
    GenericController both = named(new GenericController(), "both");
    both.addTestElement(sampler("x"));
    both.addTestElement(sampler("y"));

    assertThat(iterations(controller("", both, sampler("z")), 4)).isEqualTo("xy|z|xy|z|");
  }

  @Test
  void threadsStartAtDifferentPlaces() {
    var group = new org.apache.jmeter.threads.ThreadGroup();
    group.setNumThreads(2);
    JMeterContextService.getContext().setThreadGroup(group);
    JMeterContextService.getContext().setThreadNum(1);

    assertThat(
            iterations(controller("", sampler("a"), sampler("b"), sampler("c"), sampler("d")), 4))
        .isEqualTo("c|d|a|b|");
  }

  @Test
  void aWeightForNoChildIsAMistake() {
    assertThatThrownBy(() -> controller("q=2", sampler("a")).next())
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("q=2");
  }
}
