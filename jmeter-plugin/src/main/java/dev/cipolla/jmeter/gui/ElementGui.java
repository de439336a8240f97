package dev.cipolla.jmeter.gui;

import dev.cipolla.jmeter.element.Configured;
import java.util.Map;
import java.util.Objects;
import javax.swing.JPopupMenu;
import javax.swing.JTextArea;
import org.apache.jmeter.config.gui.AbstractConfigGui;
import org.apache.jmeter.control.gui.AbstractControllerGui;
import org.apache.jmeter.gui.AbstractJMeterGuiComponent;
import org.apache.jmeter.gui.GUIFactory;
import org.apache.jmeter.gui.util.MenuFactory;
import org.apache.jmeter.samplers.gui.AbstractSamplerGui;
import org.apache.jmeter.testelement.TestElement;
import org.apache.jmeter.testelement.property.JMeterProperty;
import org.apache.jmeter.threads.gui.AbstractThreadGroupGui;
import org.apache.jmeter.visualizers.gui.AbstractVisualizer;

/** The panel of an element that is all settings. */
abstract class ElementGui extends AbstractJMeterGuiComponent {
  private static final long serialVersionUID = 1;

  /** For each menu category, the JMeter panel whose icon is reused. */
  private static final Map<String, Class<?>> STOCK_PANELS =
      Map.of(
          MenuFactory.CONFIG_ELEMENTS,
          AbstractConfigGui.class,
          MenuFactory.SAMPLERS,
          AbstractSamplerGui.class,
          MenuFactory.CONTROLLERS,
          AbstractControllerGui.class,
          MenuFactory.THREADS,
          AbstractThreadGroupGui.class,
          MenuFactory.LISTENERS,
          AbstractVisualizer.class);

  static {
    OpenedPlans.watch();
  }

  private final SettingsForm form;

  ElementGui() {
    form = new SettingsForm(makeTestElement().settings());
    form.fill(this, makeTitlePanel());
    Class<?> lookalike =
        Objects.requireNonNull(STOCK_PANELS.get(getMenuCategories().iterator().next()));
    for (boolean enabled : new boolean[] {true, false}) {
      javax.swing.ImageIcon icon = GUIFactory.getIcon(lookalike, enabled);
      if (icon != null && enabled) {
        GUIFactory.registerIcon(getClass().getName(), icon);
      } else if (icon != null) {
        GUIFactory.registerDisabledIcon(getClass().getName(), icon);
      }
    }
  }

  @Override
  public abstract Configured makeTestElement();

  /** A label whose lines wrap. */
  static JTextArea note() {
    JTextArea note = new JTextArea();
    note.setEditable(false);
    note.setOpaque(false);
    note.setBorder(javax.swing.BorderFactory.createEmptyBorder());
    note.setLineWrap(true);
    note.setWrapStyleWord(true);
    return note;
  }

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
    // JMeter's tree sets this property and its panels remove it, which would count as an edit.
    JMeterProperty enabled = element.getPropertyOrNull(TestElement.ENABLED);
    super.modifyTestElement(element);
    if (enabled != null && enabled.getBooleanValue() && element.isEnabled()) {
      element.setEnabled(true);
    }
    form.store(element);
  }

  @Override
  public void clearGui() {
    super.clearGui();
    form.reset();
  }
}
