package dev.cipolla.jmeter.gui;

import dev.cipolla.jmeter.element.Configured;
import dev.cipolla.jmeter.element.ConnectionConfig;
import java.util.Collection;
import java.util.List;
import org.apache.jmeter.gui.util.MenuFactory;

/** The panel of a {@link ConnectionConfig}. */
public final class ConnectionGui extends ElementGui {
  private static final long serialVersionUID = 1;

  @Override
  public String getStaticLabel() {
    return "Cipolla Connection";
  }

  @Override
  public Configured makeTestElement() {
    return new ConnectionConfig();
  }

  @Override
  public Collection<String> getMenuCategories() {
    return List.of(MenuFactory.CONFIG_ELEMENTS);
  }
}
