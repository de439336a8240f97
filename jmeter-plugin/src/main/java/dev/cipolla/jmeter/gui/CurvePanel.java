package dev.cipolla.jmeter.gui;

import dev.cipolla.jmeter.method.Curve;
import dev.cipolla.jmeter.report.Palette;
import dev.cipolla.jmeter.results.TargetResults;
import java.awt.BasicStroke;
import java.awt.BorderLayout;
import java.awt.Color;
import java.awt.Dimension;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.swing.JComboBox;
import javax.swing.JPanel;
import org.jfree.chart.ChartFactory;
import org.jfree.chart.ChartPanel;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;

/** Latency against throughput for one query, with a line for each target. */
final class CurvePanel extends JPanel {
  private static final long serialVersionUID = 1;

  private final JComboBox<String> query = new JComboBox<>();
  private final XYSeriesCollection lines = new XYSeriesCollection();
  private final XYLineAndShapeRenderer renderer = new XYLineAndShapeRenderer(true, true);
  private transient Map<String, TargetResults> targets = Map.of();

  CurvePanel() {
    super(new BorderLayout());
    JFreeChart chart =
        ChartFactory.createXYLineChart(null, "Requests per second", "Mean latency (ms)", lines);
    XYPlot plot = chart.getXYPlot();
    plot.setRenderer(renderer);
    plot.setBackgroundPaint(Color.WHITE);
    plot.setDomainGridlinePaint(Color.LIGHT_GRAY);
    plot.setRangeGridlinePaint(Color.LIGHT_GRAY);
    plot.setNoDataMessage("Curves appear when an Adaptive Load looks for the knee.");
    ChartPanel view = new ChartPanel(chart, false);
    view.setPreferredSize(new Dimension(400, 300));
    view.setMaximumDrawWidth(Integer.MAX_VALUE);
    view.setMaximumDrawHeight(Integer.MAX_VALUE);
    query.addActionListener(event -> draw());
    add(query, BorderLayout.NORTH);
    add(view, BorderLayout.CENTER);
  }

  void show(Map<String, TargetResults> latest) {
    targets = latest;
    List<String> names =
        latest.values().stream()
            .flatMap(target -> target.curves().keySet().stream())
            .distinct()
            .toList();
    if (!names.equals(
        IntStream.range(0, query.getItemCount()).mapToObj(query::getItemAt).toList())) {
      Object selected = query.getSelectedItem();
      query.removeAllItems();
      names.forEach(query::addItem);
      if (selected != null) {
        query.setSelectedItem(selected);
      }
    }
    draw();
  }

  private void draw() {
    lines.removeAllSeries();
    targets.forEach(
        (target, results) -> {
          Curve curve = results.curves().get(String.valueOf(query.getSelectedItem()));
          if (curve != null) {
            XYSeries line =
                new XYSeries(target + ", knee at " + curve.kneeThreads() + " threads", false);
            curve
                .points()
                .forEach(point -> line.add(point.throughput().value(), point.latency().value()));
            renderer.setSeriesPaint(
                lines.getSeriesCount(), Color.decode(Palette.series(lines.getSeriesCount())));
            renderer.setSeriesStroke(lines.getSeriesCount(), new BasicStroke(2));
            lines.addSeries(line);
          }
        });
  }
}
