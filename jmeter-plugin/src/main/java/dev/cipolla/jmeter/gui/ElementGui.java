package dev.cipolla.jmeter.gui;

import dev.cipolla.jmeter.element.Configured;
import javax.swing.JPopupMenu;
import org.apache.jmeter.gui.AbstractJMeterGuiComponent;
import org.apache.jmeter.gui.util.MenuFactory;
import org.apache.jmeter.testelement.TestElement;

/** The panel of an element that is all settings. */
abstract class ElementGui extends AbstractJMeterGuiComponent {
  private static final long serialVersionUID = 1;

  private final SettingsForm form;

  ElementGui() {
    form = new SettingsForm(makeTestElement().settings());
    form.fill(this, makeTitlePanel());
  }

  @Override
  public abstract Configured makeTestElement();

  SettingsForm form() {
    return form;
  }

  @Override
  public String getLabelResource() {
    return getClass().getSimpleName();
  }

  @Override
  public String getDocAnchor() {
    return getLabelResource();
  }

  @Override
  public JPopupMenu createPopupMenu() {
    return MenuFactory.getDefaultConfigElementMenu();
  }

  @Override
  public void assignDefaultValues(TestElement element) {
    super.assignDefaultValues(element);
    makeTestElement()
        .settings()
        .forEach(setting -> element.setProperty(setting.key(), setting.initial(), ""));
  }

  @Override
  public void configure(TestElement element) {
    super.configure(element);
    form.show(element);
  }

  @Override
  public void modifyTestElement(TestElement element) {
    super.modifyTestElement(element);
    form.store(element);
  }

  @Override
  public void clearGui() {
    super.clearGui();
    form.reset();
  }
}
