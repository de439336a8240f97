package dev.cipolla.jmeter.gui;

import java.util.Collection;
import java.util.List;
import javax.swing.JPopupMenu;
import org.apache.jmeter.gui.util.MenuFactory;

/** The panel of a Cipolla thread group. */
abstract class GroupGui extends ElementGui {
  private static final long serialVersionUID = 1;

  @Override
  public Collection<String> getMenuCategories() {
    return List.of(MenuFactory.THREADS);
  }

  @Override
  public JPopupMenu createPopupMenu() {
    return MenuFactory.getDefaultControllerMenu();
  }
}
