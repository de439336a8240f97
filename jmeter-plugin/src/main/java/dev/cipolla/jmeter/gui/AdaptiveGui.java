package dev.cipolla.jmeter.gui;

import dev.cipolla.jmeter.element.AdaptiveGroup;
import dev.cipolla.jmeter.element.Configured;

/** The panel of a {@link AdaptiveGroup}. */
public final class AdaptiveGui extends GroupGui {
  private static final long serialVersionUID = 1;

  @Override
  public String getStaticLabel() {
    return "Cipolla Adaptive Load";
  }

  @Override
  public Configured makeTestElement() {
    return new AdaptiveGroup();
  }
}
