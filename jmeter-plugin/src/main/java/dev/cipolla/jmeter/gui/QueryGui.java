package dev.cipolla.jmeter.gui;

import dev.cipolla.jmeter.element.Configured;
import dev.cipolla.jmeter.element.QuerySampler;
import java.util.Collection;
import java.util.List;
import javax.swing.JPopupMenu;
import org.apache.jmeter.gui.util.MenuFactory;

/** The panel of a {@link QuerySampler}. */
public final class QueryGui extends ElementGui {
  private static final long serialVersionUID = 1;

  @Override
  public String getStaticLabel() {
    return "Cipolla Query";
  }

  @Override
  public Configured makeTestElement() {
    return new QuerySampler();
  }

  @Override
  public Collection<String> getMenuCategories() {
    return List.of(MenuFactory.SAMPLERS);
  }

  @Override
  public JPopupMenu createPopupMenu() {
    return MenuFactory.getDefaultSamplerMenu();
  }
}
