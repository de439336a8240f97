package dev.cipolla.jmeter.gui;

import dev.cipolla.jmeter.element.Configured;
import dev.cipolla.jmeter.element.Evaluation;
import dev.cipolla.jmeter.element.EvaluationListener;
import dev.cipolla.jmeter.report.ResultTables;
import dev.cipolla.jmeter.report.TextReport;
import dev.cipolla.jmeter.results.Results;
import java.awt.BorderLayout;
import java.awt.Dimension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import javax.swing.JButton;
import javax.swing.JLabel;
import javax.swing.JOptionPane;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JTabbedPane;
import org.apache.jmeter.gui.util.MenuFactory;
import org.apache.jmeter.samplers.Clearable;
import org.jspecify.annotations.Nullable;

/** The listener's panel: live tables and the curve, with the settings on a tab of their own. */
public final class EvaluationGui extends ElementGui implements Clearable {
  private static final long serialVersionUID = 1;
  private static final int REFRESH_MILLIS = 1000;

  private final JLabel status = new JLabel();
  private final LiveTables tables = new LiveTables();
  private final CurvePanel curve = new CurvePanel();
  private final javax.swing.Timer timer = new javax.swing.Timer(REFRESH_MILLIS, event -> refresh());
  private transient @Nullable Results shown;

  public EvaluationGui() {
    JTabbedPane tabs = new JTabbedPane();
    JScrollPane scrolling = makeScrollPane(tables);
    // Small, so that the tabs take what the window has, and the footer stays in view.
    tabs.setPreferredSize(new Dimension(200, 200));
    scrolling.getVerticalScrollBar().setUnitIncrement(16);
    tabs.addTab("Tables", scrolling);
    tabs.addTab("Latency against throughput", curve);
    tabs.addTab("Output and thresholds", makeScrollPane(form()));

    status.setPreferredSize(new Dimension(100, 28));
    add(tabs, BorderLayout.CENTER);
    JButton open = new JButton("Open report");
    open.addActionListener(event -> openReport());
    JPanel footer = new JPanel(new BorderLayout(8, 0));
    footer.setBorder(javax.swing.BorderFactory.createEmptyBorder(6, 0, 0, 0));
    footer.add(status, BorderLayout.CENTER);
    footer.add(open, BorderLayout.EAST);
    add(footer, BorderLayout.SOUTH);
    refresh();
  }

  @Override
  public String getStaticLabel() {
    return "Cipolla Evaluation";
  }

  @Override
  public Configured makeTestElement() {
    return new EvaluationListener();
  }

  @Override
  public Collection<String> getMenuCategories() {
    return List.of(MenuFactory.LISTENERS);
  }

  @Override
  public void clearData() {
    Evaluation.clear();
    refresh();
  }

  /** Figures are worked out only while the panel is on screen. */
  @Override
  public void addNotify() {
    super.addNotify();
    refresh();
    timer.start();
  }

  @Override
  public void removeNotify() {
    timer.stop();
    super.removeNotify();
  }

  private void openReport() {
    Path report =
        Path.of(
                EvaluationListener.OUT.text(form().evaluatedInto(new EvaluationListener())),
                "report.html")
            .toAbsolutePath();
    if (!Files.exists(report)) {
      JOptionPane.showMessageDialog(
          this, "There is no " + report + " yet. It is written when the test ends.");
      return;
    }
    try {
      // On Linux, browse works only under GNOME's virtual file system.
      java.awt.Desktop.getDesktop().open(report.toFile());
    } catch (IOException | UnsupportedOperationException e) {
      JOptionPane.showMessageDialog(this, "No browser could be started. The report is " + report);
    }
  }

  private void refresh() {
    Results results = Evaluation.liveResults().orElse(null);
    status.setText(
        results == null ? "Start the test to see figures here." : TextReport.status(results));
    if (results == null || shown == null || !results.targets().equals(shown.targets())) {
      tables.show(results == null ? List.of() : ResultTables.overview(results));
      curve.show(results == null ? Map.of() : results.targets());
    }
    shown = results;
  }
}
