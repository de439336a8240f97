package dev.cipolla.jmeter.gui;

import dev.cipolla.jmeter.report.Table;
import java.util.List;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JTable;
import javax.swing.table.DefaultTableModel;
import net.miginfocom.swing.MigLayout;

/** The report's main tables, one below the other. */
final class LiveTables extends JPanel {
  private static final long serialVersionUID = 1;

  LiveTables() {
    super(new MigLayout("fillx, wrap 1, gapy 0", "[fill, grow]"));
  }

  void show(List<Table> tables) {
    removeAll();
    for (Table table : tables) {
      DefaultTableModel model = new DefaultTableModel(table.header().toArray(), 0);
      table.rows().forEach(row -> model.addRow(row.stream().map(Table.Entry::plain).toArray()));
      JTable view = new JTable(model);
      view.setDefaultEditor(Object.class, null);
      fit(view);
      JLabel title = new JLabel(table.title());
      title.setFont(title.getFont().deriveFont(java.awt.Font.BOLD));
      add(title, "gaptop 12, gapbottom 4");
      add(view.getTableHeader(), "wmin pref");
      add(view, "wmin pref");
    }
    revalidate();
    repaint();
  }

  /** Makes each column as wide as its widest text. */
  private static void fit(JTable view) {
    java.awt.FontMetrics font = view.getFontMetrics(view.getFont());
    for (int column = 0; column < view.getColumnCount(); column++) {
      int widest = font.stringWidth(view.getColumnName(column));
      for (int row = 0; row < view.getRowCount(); row++) {
        widest = Math.max(widest, font.stringWidth(view.getValueAt(row, column).toString()));
      }
      view.getColumnModel().getColumn(column).setPreferredWidth(widest + 16);
    }
  }
}
