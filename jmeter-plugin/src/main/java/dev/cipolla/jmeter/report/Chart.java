package dev.cipolla.jmeter.report;

/** A picture for a page. */
public interface Chart {
  String title();

  String svg(int width, int height);
}
