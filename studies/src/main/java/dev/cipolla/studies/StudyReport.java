package dev.cipolla.studies;

import dev.cipolla.jmeter.report.Format;
import dev.cipolla.jmeter.report.Page;
import dev.cipolla.jmeter.report.Table;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/** A study's page. Its headline tables also go to the terminal and to summary.md. */
public final class StudyReport {
  private final Page page;
  private final StringBuilder markdown = new StringBuilder();
  private final StringBuilder text = new StringBuilder();
  private final List<String> warnings;

  StudyReport(String title, String subtitle, List<String> warnings) {
    this.page = new Page(title, subtitle);
    this.warnings = warnings;
    markdown.append("Measured on: ").append(subtitle).append("\n\n");
    for (String warning : warnings) {
      markdown.append("> ").append(warning).append("\n\n");
      text.append("Warning: ").append(warning).append("\n\n");
    }
  }

  /** A figure that a paper gives, or a dash where it has none. */
  public static Table.Entry quoted(@Nullable Double figure, DoubleFunction<String> format) {
    return Table.Entry.of(figure == null ? Format.NONE : format.apply(figure));
  }

  /** A ratio in at most three digits. */
  public static String ratio(double ratio) {
    return ratio < 1 ? String.format(Locale.ROOT, "%.2f", ratio) : Format.number(ratio);
  }

  public static String times(double factor) {
    return ratio(factor) + "×";
  }

  /** Starts the page with its main figures and the experiment that it repeats. */
  public void open(List<Page.Card> cards, String source) {
    page.cards(cards)
        .notices(warnings, false)
        .paragraph(
            "After "
                + source
                + " Figures marked “paper” are theirs: they come from other hardware and software,"
                + " so compare ratios rather than times.");
  }

  public Page page() {
    return page;
  }

  public void headline(Table table) {
    page.table(table);
    markdown.append(table.markdown());
    text.append(table.text()).append('\n');
  }

  String markdown() {
    return markdown.toString().stripTrailing() + "\n";
  }

  String text() {
    return text.toString();
  }
}
