package dev.cipolla.jmeter.gui;

import dev.cipolla.jmeter.element.Configured;
import dev.cipolla.jmeter.element.WorkloadConfig;
import dev.cipolla.jmeter.method.Timing;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.workload.Workload;
import java.awt.Dimension;
import java.util.Collection;
import java.util.List;
import javax.swing.JScrollPane;
import javax.swing.JTable;
import javax.swing.JTextArea;
import javax.swing.table.DefaultTableModel;
import org.apache.jmeter.gui.util.MenuFactory;
import org.apache.jmeter.testelement.TestElement;

/** The panel of a {@link WorkloadConfig}. */
public final class WorkloadGui extends ElementGui {
  private static final long serialVersionUID = 1;

  private final JTextArea status = note();
  private final DefaultTableModel queries =
      new DefaultTableModel(new Object[] {"Query", "Group", "Weight", "SQL"}, 0);

  public WorkloadGui() {
    JTable table = new JTable(queries);
    table.setDefaultEditor(Object.class, null);
    table.getColumnModel().getColumn(3).setPreferredWidth(500);
    table.setPreferredScrollableViewportSize(new Dimension(200, 200));
    form().add(status, "span, wmin 100, gaptop 6, gapbottom 6, growx");
    form().add(new JScrollPane(table), "span, grow, pushy, wmin 100");
    form().onEdited(this::showQueries);
  }

  @Override
  public void configure(TestElement element) {
    super.configure(element);
    showQueries();
  }

  private void showQueries() {
    queries.setRowCount(0);
    try {
      Workload workload = form().evaluatedInto(new WorkloadConfig()).read();
      status.setText(workload.title());
      workload
          .queries()
          .forEach(
              (name, query) ->
                  queries.addRow(
                      new Object[] {
                        name,
                        query.group(),
                        Timing.plain(query.weight()),
                        query.script().text().replaceAll("\\s+", " ")
                      }));
    } catch (UsageException | java.nio.file.InvalidPathException e) {
      status.setText(e.getMessage());
    }
  }

  @Override
  public String getStaticLabel() {
    return "Cipolla Workload";
  }

  @Override
  public Configured makeTestElement() {
    return new WorkloadConfig();
  }

  @Override
  public Collection<String> getMenuCategories() {
    return List.of(MenuFactory.CONFIG_ELEMENTS);
  }
}
