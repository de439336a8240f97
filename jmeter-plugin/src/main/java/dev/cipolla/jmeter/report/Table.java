package dev.cipolla.jmeter.report;

import dev.cipolla.jmeter.method.Estimate;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table that can be shown as HTML, as Markdown, in a terminal and in the GUI. */
public record Table(String title, List<String> header, List<List<Entry>> rows) {
  /**
   * One cell.
   *
   * @param note shown small after the text, such as an interval
   * @param style a class of the report's style sheet, or empty
   * @param tint from -1 (red) to 1 (green); 0 for none
   */
  public record Entry(String text, String note, String style, double tint) {
    public static Entry of(String text) {
      return new Entry(text, "", "", 0);
    }

    /** Words rather than a figure, so set flush left. */
    public static Entry words(String text) {
      return new Entry(text, "", "words", 0);
    }

    public static Entry code(String text) {
      return new Entry(text, "", "words code", 0);
    }

    /** A figure with half the width of its interval. */
    public static Entry of(@Nullable Estimate estimate, DoubleFunction<String> format) {
      if (estimate == null) {
        return of(Format.NONE);
      }
      String text = format.apply(estimate.value());
      // The margin gets no more decimals than the figure.
      int decimals = text.contains(".") ? text.replaceAll(".*\\.|\\D", "").length() : 0;
      double scale = text.endsWith("%") ? 100 : 1;
      BigDecimal margin =
          BigDecimal.valueOf(estimate.margin() * scale).setScale(decimals, RoundingMode.HALF_UP);
      return new Entry(
          text,
          "±" + (decimals == 0 ? Format.count(margin.longValue()) : margin.toPlainString()),
          "",
          0);
    }

    public String plain() {
      return note.isEmpty() ? text : text + " " + note;
    }
  }

  public static Table of(String title, String... header) {
    return new Table(title, new ArrayList<>(List.of(header)), new ArrayList<>());
  }

  /** Adds a row of entries; anything else stands as its text. The row may be extended. */
  public List<Entry> row(Object... cells) {
    List<Entry> row = new ArrayList<>();
    for (Object cell : cells) {
      row.add(cell instanceof Entry entry ? entry : Entry.of(cell.toString()));
    }
    rows.add(row);
    return row;
  }

  public boolean isEmpty() {
    return rows.isEmpty();
  }

  public String html() {
    StringBuilder html =
        new StringBuilder(
            "<div class=\"scroll\"><table><caption>"
                + Format.escape(title)
                + "</caption>\n<thead><tr>");
    for (int i = 0; i < header.size(); i++) {
      html.append(isWords(i) ? "<th class=\"words\">" : "<th>")
          .append(Format.escape(header.get(i)))
          .append("</th>");
    }
    html.append("</tr></thead><tbody>\n");
    for (List<Entry> row : rows) {
      html.append(row.stream().map(Table::cell).collect(Collectors.joining("", "<tr>", "</tr>\n")));
    }
    return html.append("</tbody></table></div>\n").toString();
  }

  public String markdown() {
    List<String> rule =
        IntStream.range(0, header.size()).mapToObj(i -> isWords(i) ? "---" : "--:").toList();
    Stream<List<String>> body = rows.stream().map(row -> row.stream().map(Entry::plain).toList());
    return Stream.concat(Stream.of(header, rule), body)
        .map(
            cells ->
                cells.stream()
                    .map(Format::markdown)
                    .collect(Collectors.joining(" | ", "| ", " |\n")))
        .collect(Collectors.joining("", "**" + Format.markdown(title) + "**\n\n", "\n"));
  }

  /** Aligned columns for a terminal. */
  public String text() {
    List<List<String>> lines = new ArrayList<>(List.of(header));
    rows.forEach(row -> lines.add(row.stream().map(Entry::plain).toList()));
    StringBuilder text = new StringBuilder(title).append('\n');
    for (List<String> line : lines) {
      StringBuilder aligned = new StringBuilder();
      for (int i = 0; i < line.size(); i++) {
        int column = i;
        String gap =
            " "
                .repeat(
                    lines.stream().mapToInt(l -> l.get(column).length()).max().orElse(0)
                        - line.get(i).length());
        aligned.append("  ").append(isWords(i) ? line.get(i) + gap : gap + line.get(i));
      }
      text.append(aligned.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }

  private boolean isWords(int column) {
    return column == 0 || rows.stream().anyMatch(row -> row.get(column).style().contains("words"));
  }

  private static String cell(Entry entry) {
    String tint =
        entry.tint() == 0
            ? ""
            : String.format(
                Locale.ROOT,
                " style=\"background:rgba(%s,%.2f)\"",
                entry.tint() > 0 ? "27,158,119" : "214,72,56",
                0.12 + 0.55 * Math.min(1, Math.abs(entry.tint())));
    return "<td"
        + (entry.style().isEmpty() ? "" : " class=\"" + entry.style() + "\"")
        + tint
        + ">"
        + Format.escape(entry.text())
        + (entry.note().isEmpty() ? "" : " <small>" + Format.escape(entry.note()) + "</small>")
        + "</td>";
  }
}
