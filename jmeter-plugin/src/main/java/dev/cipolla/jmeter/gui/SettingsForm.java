package dev.cipolla.jmeter.gui;

import dev.cipolla.jmeter.element.Setting;
import java.awt.BorderLayout;
import java.awt.Font;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.swing.JComboBox;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JPasswordField;
import javax.swing.JScrollPane;
import javax.swing.JTextArea;
import javax.swing.JTextField;
import javax.swing.text.JTextComponent;
import net.miginfocom.swing.MigLayout;
import org.apache.jmeter.testelement.TestElement;

/** A labelled field, with a line of help, for each of an element's settings. */
final class SettingsForm extends JPanel {
  private static final long serialVersionUID = 1;

  private final transient Map<Setting, JTextComponent> fields = new LinkedHashMap<>();

  SettingsForm(List<Setting> settings) {
    super(new MigLayout("fillx, wrap 2, insets 8 0 0 0, gapy 1", "[right][fill, grow]"));
    for (Setting setting : settings) {
      JComponent editor = editor(setting);
      JLabel label = new JLabel(setting.label() + ":");
      label.setLabelFor(editor);
      add(label, setting.kind() == Setting.Kind.TEXT ? "top" : "");
      add(editor, "wmin 100");
      JLabel help = org.apache.jorphan.gui.JFactory.small(new JLabel(setting.help()));
      add(help, "skip, wmin 100, gapbottom 6");
    }
    reset();
  }

  /** Lays a panel out as its title above this form. */
  void fill(JPanel panel, java.awt.Component title) {
    panel.setLayout(new BorderLayout());
    panel.setBorder(javax.swing.BorderFactory.createEmptyBorder(10, 10, 5, 10));
    panel.add(title, BorderLayout.NORTH);
    panel.add(this, BorderLayout.CENTER);
  }

  void reset() {
    fields.forEach((setting, field) -> field.setText(setting.initial()));
  }

  void show(TestElement element) {
    fields.forEach(
        (setting, field) -> {
          field.setText(setting.raw(element));
          field.setToolTipText(
              setting.initial().isEmpty() ? null : "If blank: " + setting.initial());
          field.setCaretPosition(0);
        });
  }

  void store(TestElement element) {
    fields.forEach((setting, field) -> element.setProperty(setting.key(), field.getText(), ""));
  }

  private JComponent editor(Setting setting) {
    switch (setting.kind()) {
      case TEXT -> {
        JTextArea area = new JTextArea(7, 40);
        area.setFont(new Font(Font.MONOSPACED, Font.PLAIN, area.getFont().getSize()));
        area.setLineWrap(true);
        area.setWrapStyleWord(true);
        fields.put(setting, area);
        return new JScrollPane(area);
      }
      case FLAG -> {
        // Not a check box, because the value may be a function.
        JComboBox<String> choice = new JComboBox<>(new String[] {"true", "false"});
        choice.setEditable(true);
        choice.setEditor(new javax.swing.plaf.basic.BasicComboBoxEditor());
        fields.put(setting, (JTextComponent) choice.getEditor().getEditorComponent());
        return choice;
      }
      default -> {
        JTextField field =
            setting.kind() == Setting.Kind.SECRET ? new JPasswordField() : new JTextField();
        fields.put(setting, field);
        return field;
      }
    }
  }
}
