package dev.cipolla.jmeter.gui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.jmeter.element.Configured;
import dev.cipolla.jmeter.element.Trees;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.jmeter.gui.JMeterGUIComponent;
import org.apache.jmeter.save.SaveService;
import org.apache.jmeter.testelement.TestElement;
import org.apache.jmeter.util.JMeterUtils;
import org.apache.jorphan.collections.HashTree;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the GUI does when a plan is opened, each element is clicked, and the plan is saved. */
class PlanRoundTripTest {
  @BeforeAll
  static void startJMeter() {
    System.setProperty("java.awt.headless", "true");
    JMeterUtils.setJMeterHome(Path.of("target/jmeter").toAbsolutePath().toString());
    JMeterUtils.loadJMeterProperties("target/jmeter/bin/jmeter.properties");
    JMeterUtils.initLocale();
  }

  static List<Path> plans() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("../test-plans"))) {
      return files.filter(file -> file.toString().endsWith(".jmx")).sorted().toList();
    }
  }

  private static String saved(HashTree tree) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    SaveService.saveTree(tree, out);
    return out.toString(UTF_8);
  }

  @ParameterizedTest
  @MethodSource("plans")
  void aPlanComesThroughItsPanelsUnchanged(Path plan) throws Exception {
    HashTree tree = SaveService.loadTree(plan.toFile());
    for (TestElement element : Trees.find(tree, TestElement.class)) {
      JMeterGUIComponent panel =
          (JMeterGUIComponent)
              Class.forName(element.getPropertyAsString(TestElement.GUI_CLASS))
                  .getConstructor()
                  .newInstance();
      panel.clearGui();
      panel.configure(element);
      panel.modifyTestElement(element);
    }

    assertThat(saved(tree)).isEqualToNormalizingNewlines(Files.readString(plan));
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        ConnectionGui.class,
        WorkloadGui.class,
        QueryGui.class,
        MixGui.class,
        AdaptiveGui.class,
        OpenLoadGui.class,
        StartUpGui.class,
        EvaluationGui.class
      })
  void aNewElementKeepsWhatIsTypedIntoEveryField(Class<? extends ElementGui> type)
      throws Exception {
    ElementGui panel = type.getConstructor().newInstance();
    Configured element = (Configured) panel.createTestElement();
    assertThat(element.settings())
        .isNotEmpty()
        .allSatisfy(setting -> assertThat(setting.raw(element)).isEqualTo(setting.initial()));
    element
        .settings()
        .forEach(setting -> element.setProperty(setting.key(), "${" + setting.key() + "}"));

    panel.configure(element);
    Configured copy = panel.makeTestElement();
    panel.modifyTestElement(copy);

    assertThat(copy.settings())
        .allSatisfy(setting -> assertThat(setting.raw(copy)).isEqualTo(setting.raw(element)));
    assertThat(copy.getName()).startsWith("Cipolla ");
  }

  @Test
  void lookingAtAnElementOfTheTreeLeavesItEqualToWhatWasLoaded() {
    ConnectionGui panel = new ConnectionGui();
    TestElement element = panel.createTestElement();
    element.setEnabled(true);
    Object loaded = element.clone();
    panel.configure(element);
    panel.modifyTestElement(element);
    assertThat(element).isEqualTo(loaded);
  }
}
