package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.workload.Feeds;
import dev.cipolla.jmeter.workload.Workload;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a workload file, whose queries the samplers then name. */
public final class WorkloadConfig extends ContextElement {
  private static final long serialVersionUID = 1;

  static final Setting FILE =
      Setting.of(
          Setting.Kind.FILE,
          "file",
          "Workload file",
          "",
          "YAML with named SQL, weights and parameters. Beside the plan, or else in the working folder.");

  private transient @Nullable Feeds sharedFeeds;

  @Override
  public List<Setting> settings() {
    return List.of(FILE);
  }

  /** Makes this plan one of several whose samples and sequences carry over. */
  public void drawFrom(Feeds feeds) {
    sharedFeeds = feeds;
  }

  @Override
  void setUp(TestContext context) {
    context.setWorkload(read());
    if (sharedFeeds != null) {
      context.setFeeds(sharedFeeds);
    }
  }

  public Workload read() {
    if (FILE.text(this).isEmpty()) {
      throw new UsageException("A Cipolla Workload needs the name of a YAML file");
    }
    Path named = Path.of(FILE.text(this));
    Path besidePlan = TestContext.planFolder().resolve(named);
    return Workload.read(!Files.exists(besidePlan) && Files.exists(named) ? named : besidePlan);
  }
}
