package dev.cipolla.jmeter.gui;

import dev.cipolla.jmeter.element.Configured;
import dev.cipolla.jmeter.element.OpenLoadGroup;

/** The panel of a {@link OpenLoadGroup}. */
public final class OpenLoadGui extends GroupGui {
  private static final long serialVersionUID = 1;

  @Override
  public String getStaticLabel() {
    return "Cipolla Open Load";
  }

  @Override
  public Configured makeTestElement() {
    return new OpenLoadGroup();
  }
}
