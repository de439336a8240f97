package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.workload.Workload;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads a workload file, whose queries the samplers then name. */
public final class WorkloadConfig extends ContextElement {
  private static final long serialVersionUID = 1;

  static final Setting FILE =
      Setting.line(
          "file",
          "Workload file",
          "",
          "YAML with named SQL, weights and parameters. Beside the plan, or else in the working folder.");

  @Override
  public List<Setting> settings() {
    return List.of(FILE);
  }

  @Override
  void setUp(TestContext context) {
    if (FILE.text(this).isEmpty()) {
      throw FILE.wrong(this, "the name of a YAML file");
    }
    Path named = Path.of(FILE.text(this));
    Path besidePlan = TestContext.planFolder().resolve(named);
    context.setWorkload(
        Workload.read(!Files.exists(besidePlan) && Files.exists(named) ? named : besidePlan));
  }
}
