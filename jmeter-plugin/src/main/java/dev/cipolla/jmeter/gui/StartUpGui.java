package dev.cipolla.jmeter.gui;

import dev.cipolla.jmeter.element.Configured;
import dev.cipolla.jmeter.element.StartUpGroup;

/** The panel of a {@link StartUpGroup}. */
public final class StartUpGui extends GroupGui {
  private static final long serialVersionUID = 1;

  @Override
  public String getStaticLabel() {
    return "Cipolla Start-up";
  }

  @Override
  public Configured makeTestElement() {
    return new StartUpGroup();
  }
}
