package dev.cipolla.jmeter.gui;

import dev.cipolla.jmeter.element.Configured;
import dev.cipolla.jmeter.element.WorkloadConfig;
import java.util.Collection;
import java.util.List;
import org.apache.jmeter.gui.util.MenuFactory;

/** The panel of a {@link WorkloadConfig}. */
public final class WorkloadGui extends ElementGui {
  private static final long serialVersionUID = 1;

  @Override
  public String getStaticLabel() {
    return "Cipolla Workload";
  }

  @Override
  public Configured makeTestElement() {
    return new WorkloadConfig();
  }

  @Override
  public Collection<String> getMenuCategories() {
    return List.of(MenuFactory.CONFIG_ELEMENTS);
  }
}
