package dev.cipolla.jmeter.gui;

import dev.cipolla.jmeter.method.Curve;
import dev.cipolla.jmeter.report.Palette;
import dev.cipolla.jmeter.results.TargetResults;
import java.awt.BorderLayout;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.Graphics;
import java.awt.Graphics2D;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.swing.JComboBox;
import javax.swing.JPanel;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.style.Styler;

/** Latency against throughput for one query, with a line for each target. */
final class CurvePanel extends JPanel {
  private static final long serialVersionUID = 1;

  private final JComboBox<String> query = new JComboBox<>();
  private transient Map<String, TargetResults> targets = Map.of();

  CurvePanel() {
    super(new BorderLayout());
    JPanel view =
        new JPanel() {
          @Override
          protected void paintComponent(Graphics graphics) {
            Graphics2D copy = (Graphics2D) graphics.create();
            chart().paint(copy, getWidth(), getHeight());
            copy.dispose();
          }
        };
    view.setPreferredSize(new Dimension(400, 300));
    query.addActionListener(event -> repaint());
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
    repaint();
  }

  private XYChart chart() {
    XYChart chart = new XYChart(getWidth(), getHeight());
    chart.setXAxisTitle("Requests per second");
    chart.setYAxisTitle("Mean latency (ms)");
    chart.getStyler().setChartBackgroundColor(Color.WHITE);
    chart.getStyler().setLegendPosition(Styler.LegendPosition.OutsideE);
    targets.forEach(
        (target, results) -> {
          Curve curve = results.curves().get(String.valueOf(query.getSelectedItem()));
          if (curve != null && !curve.points().isEmpty()) {
            Color colour = Color.decode(Palette.series(chart.getSeriesMap().size()));
            chart
                .addSeries(
                    target + ", knee at " + curve.kneeThreads() + " threads",
                    curve.points().stream().map(point -> point.throughput().value()).toList(),
                    curve.points().stream().map(point -> point.latency().value()).toList())
                .setMarkerColor(colour)
                .setLineColor(colour);
          }
        });
    if (chart.getSeriesMap().isEmpty()) {
      chart.setTitle("Curves appear when an Adaptive Load looks for the knee.");
    }
    return chart;
  }
}
