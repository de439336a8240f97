package dev.cipolla.jmeter.gui;

import dev.cipolla.jmeter.element.Configured;
import dev.cipolla.jmeter.element.MixController;
import java.util.Collection;
import java.util.List;
import javax.swing.JPopupMenu;
import org.apache.jmeter.gui.util.MenuFactory;

/** The panel of a {@link MixController}. */
public final class MixGui extends ElementGui {
  private static final long serialVersionUID = 1;

  @Override
  public String getStaticLabel() {
    return "Cipolla Mix";
  }

  @Override
  public Configured makeTestElement() {
    return new MixController();
  }

  @Override
  public Collection<String> getMenuCategories() {
    return List.of(MenuFactory.CONTROLLERS);
  }

  @Override
  public JPopupMenu createPopupMenu() {
    return MenuFactory.getDefaultControllerMenu();
  }
}
