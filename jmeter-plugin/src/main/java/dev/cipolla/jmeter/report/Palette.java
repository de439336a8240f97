package dev.cipolla.jmeter.report;

import java.util.List;

/**
 * Series colours that stay apart for colour-blind readers. The first, for the baseline, is grey.
 */
public final class Palette {
  private static final List<String> COLOURS =
      List.of(
          "#7b8494", "#8e2c68", "#e08a1e", "#1f77b4", "#1b9e77", "#c9413a", "#5e4fa2", "#8c6d31",
          "#17a2b8", "#222222", "#e377c2", "#9aa81c", "#0b4f6c", "#ff6b4a", "#6fb7e9", "#3d6b21",
          "#b59ce0", "#d4b000", "#7a1f1f", "#5fd0a5");

  private Palette() {}

  public static String series(int index) {
    return COLOURS.get(index % COLOURS.size());
  }
}
