package dev.cipolla.jmeter.gui;

import dev.cipolla.jmeter.element.Setting;
import java.awt.BorderLayout;
import java.awt.Font;
import java.awt.event.FocusAdapter;
import java.awt.event.FocusEvent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.swing.JButton;
import javax.swing.JComboBox;
import javax.swing.JComponent;
import javax.swing.JFileChooser;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JPasswordField;
import javax.swing.JScrollPane;
import javax.swing.JTextArea;
import javax.swing.JTextField;
import javax.swing.text.JTextComponent;
import net.miginfocom.swing.MigLayout;
import org.apache.jmeter.engine.util.CompoundVariable;
import org.apache.jmeter.services.FileServer;
import org.apache.jmeter.testelement.TestElement;

/** A labelled field, with a line of help, for each of an element's settings. */
final class SettingsForm extends JPanel {
  private static final long serialVersionUID = 1;

  private final transient Map<Setting, JTextComponent> fields = new LinkedHashMap<>();

  private transient Runnable edited = () -> {};

  SettingsForm(List<Setting> settings) {
    super(new MigLayout("fillx, wrap 2, insets 8 0 0 0, gapy 1", "[right][fill, grow]"));
    for (Setting setting : settings) {
      JComponent editor = editor(setting);
      JLabel label = new JLabel(setting.label() + ":");
      label.setLabelFor(editor);
      add(label, setting.kind() == Setting.Kind.TEXT ? "top" : "");
      if (setting.kind() == Setting.Kind.FILE || setting.kind() == Setting.Kind.FOLDER) {
        add(editor, "split 2, growx, wmin 100");
        add(browse(setting, (JTextComponent) editor), "growx 0");
      } else {
        add(editor, "wmin 100");
      }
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

  /** Calls back when the user has finished with a field. */
  void onEdited(Runnable callback) {
    edited = callback;
    fields
        .values()
        .forEach(
            field ->
                field.addFocusListener(
                    new FocusAdapter() {
                      @Override
                      public void focusLost(FocusEvent event) {
                        callback.run();
                      }
                    }));
  }

  /** Fills an element with the fields as a run would see them, with their functions evaluated. */
  <T extends TestElement> T evaluatedInto(T element) {
    fields.forEach(
        (setting, field) ->
            element.setProperty(
                setting.key(),
                field.getText().contains("${")
                    ? new CompoundVariable(field.getText()).execute()
                    : field.getText()));
    return element;
  }

  private JButton browse(Setting setting, JTextComponent field) {
    JButton button = new JButton("Browse…");
    button.addActionListener(
        event -> {
          JFileChooser chooser = new JFileChooser(FileServer.getFileServer().getBaseDir());
          chooser.setFileSelectionMode(
              setting.kind() == Setting.Kind.FOLDER
                  ? JFileChooser.DIRECTORIES_ONLY
                  : JFileChooser.FILES_ONLY);
          if (chooser.showOpenDialog(this) == JFileChooser.APPROVE_OPTION) {
            field.setText(chooser.getSelectedFile().getPath());
            edited.run();
          }
        });
    return button;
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

  /** Leaves alone what was not edited, so that looking at a plan does not change it. */
  void store(TestElement element) {
    fields.forEach(
        (setting, field) -> {
          if (!field.getText().equals(setting.raw(element))) {
            element.setProperty(setting.key(), field.getText(), "");
          }
        });
  }

  private JComponent editor(Setting setting) {
    switch (setting.kind()) {
      case TEXT -> {
        JTextArea area = new JTextArea(5, 40);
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
