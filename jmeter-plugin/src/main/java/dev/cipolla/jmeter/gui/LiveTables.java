package dev.cipolla.jmeter.gui;

import dev.cipolla.jmeter.report.Table;
import java.awt.Dimension;
import java.util.List;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JTable;
import javax.swing.table.DefaultTableModel;
import net.miginfocom.swing.MigLayout;

/** The report's main tables, one below the other. */
final class LiveTables extends JPanel implements javax.swing.Scrollable {
  private static final long serialVersionUID = 1;

  private static final int MOST_COLUMNS_WITH_INTERVALS = 7;

  LiveTables() {
    super(new MigLayout("fillx, wrap 1, gapy 0", "[fill, grow]"));
  }

  void show(List<Table> tables) {
    removeAll();
    for (Table table : tables) {
      DefaultTableModel model = new DefaultTableModel(table.header().toArray(), 0);
      // A wide table keeps its intervals for the tool tips.
      boolean wide = table.header().size() > MOST_COLUMNS_WITH_INTERVALS;
      table
          .rows()
          .forEach(
              row ->
                  model.addRow(
                      row.stream().map(entry -> wide ? entry.text() : entry.plain()).toArray()));
      JTable view =
          new JTable(model) {
            @Override
            public String getToolTipText(java.awt.event.MouseEvent event) {
              int row = rowAtPoint(event.getPoint());
              int column = columnAtPoint(event.getPoint());
              return row < 0 || column < 0
                  ? ""
                  : getColumnName(column)
                      + ": "
                      + table.rows().get(row).get(convertColumnIndexToModel(column)).plain();
            }
          };
      view.setDefaultEditor(Object.class, null);
      fit(view);
      JLabel title = new JLabel(table.title());
      title.setFont(title.getFont().deriveFont(java.awt.Font.BOLD));
      title.setToolTipText(table.title());
      add(title, "gaptop 12, gapbottom 4, wmin 0");
      add(view.getTableHeader(), "wmin 0");
      add(view, "wmin 0");
    }
    revalidate();
    repaint();
  }

  /** The tables take the window's width, and scroll only up and down. */
  @Override
  public boolean getScrollableTracksViewportWidth() {
    return true;
  }

  @Override
  public boolean getScrollableTracksViewportHeight() {
    return false;
  }

  @Override
  public Dimension getPreferredScrollableViewportSize() {
    return getPreferredSize();
  }

  @Override
  public int getScrollableUnitIncrement(
      java.awt.Rectangle visible, int orientation, int direction) {
    return 16;
  }

  @Override
  public int getScrollableBlockIncrement(
      java.awt.Rectangle visible, int orientation, int direction) {
    return visible.height;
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
