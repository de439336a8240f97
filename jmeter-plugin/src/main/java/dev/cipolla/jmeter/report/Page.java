package dev.cipolla.jmeter.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** A report under construction, written as one self-contained HTML file and as Markdown. */
public final class Page {
  private static final int WIDTH = 1080;
  private static final int GAP = 24;

  private final String title;
  private final String subtitle;
  private final StringBuilder html = new StringBuilder();
  private final StringBuilder markdown = new StringBuilder();
  private final StringBuilder contents = new StringBuilder();
  private final Map<String, String> figures = new LinkedHashMap<>();
  private String badge = "";
  private boolean inSection;

  /** The colour of a verdict. */
  public enum Mood {
    GOOD,
    WARN,
    BAD
  }

  /** A headline figure. */
  public record Card(String label, String figure, String note) {}

  public Page(String title, String subtitle) {
    this.title = title;
    this.subtitle = subtitle;
  }

  /** Shows a verdict beside the title. */
  public Page badge(String text, Mood mood) {
    badge =
        "<span class=\"badge "
            + mood.name().toLowerCase(Locale.ROOT)
            + "\">"
            + Format.escape(text)
            + "</span>";
    return this;
  }

  public Page cards(List<Card> cards) {
    html.append("<div class=\"cards\">");
    for (Card card : cards) {
      html.append("<div class=\"card\"><span>")
          .append(Format.escape(card.label()))
          .append("</span><b>")
          .append(Format.escape(card.figure()))
          .append("</b><small>")
          .append(Format.escape(card.note()))
          .append("</small></div>\n");
      markdown
          .append("- ")
          .append(Format.markdown(card.label()))
          .append(": **")
          .append(Format.markdown(card.figure()))
          .append("**, ")
          .append(Format.markdown(card.note()))
          .append('\n');
    }
    html.append("</div>\n");
    markdown.append('\n');
    return this;
  }

  /** A box for each message: red for problems, amber for warnings. */
  public Page notices(List<String> messages, boolean problems) {
    for (String message : messages) {
      html.append("<p class=\"notice ")
          .append(problems ? "bad" : "warn")
          .append("\">")
          .append(Format.escape(message))
          .append("</p>\n");
      markdown.append("> ").append(Format.markdown(message)).append("\n\n");
    }
    return this;
  }

  public Page section(String heading, String introduction) {
    html.append(inSection ? "</section>\n" : "")
        .append("<section id=\"")
        .append(slug(heading))
        .append("\"><h2>")
        .append(Format.escape(heading))
        .append("</h2>\n");
    contents
        .append("<a href=\"#")
        .append(slug(heading))
        .append("\">")
        .append(Format.escape(heading))
        .append("</a>");
    markdown.append("## ").append(Format.markdown(heading)).append("\n\n");
    inSection = true;
    return paragraph(introduction);
  }

  public Page paragraph(String text) {
    if (!text.isEmpty()) {
      html.append("<p>").append(Format.escape(text)).append("</p>\n");
      markdown.append(Format.markdown(text)).append("\n\n");
    }
    return this;
  }

  /** Adds a table, unless it has no rows. */
  public Page table(Table table) {
    if (!table.isEmpty()) {
      html.append(table.html());
      markdown.append(table.markdown());
    }
    return this;
  }

  /** Adds a table that the reader opens with a click. */
  public Page folded(Table table) {
    if (!table.isEmpty()) {
      html.append("<details><summary>").append(Format.escape(table.title())).append("</summary>");
      table(table);
      html.append("</details>\n");
    }
    return this;
  }

  /** Adds charts side by side, up to the given number in a row. */
  public Page charts(List<? extends Chart> charts, int columns) {
    int across = Math.max(1, Math.min(columns, charts.size()));
    html.append("<div class=\"charts across").append(across).append("\">");
    for (Chart chart : charts) {
      String svg = chart.svg((WIDTH - GAP * (across - 1)) / across, across > 2 ? 280 : 330);
      String file = slug(chart.title()) + ".svg";
      html.append(svg);
      figures.put(file, svg);
      markdown
          .append("![")
          .append(Format.markdown(chart.title()))
          .append("](figures/")
          .append(file)
          .append(")\n\n");
    }
    html.append("</div>\n");
    return this;
  }

  /** Adds a table of names and values. */
  public Page facts(String heading, Map<String, String> facts) {
    Table table = Table.of(heading, "", "");
    facts.forEach((name, value) -> table.row(name, Table.Entry.words(value)));
    return table(table);
  }

  public String html() {
    return "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
        + "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"><link rel=\"icon\" href=\"data:,\">\n<title>"
        + Format.escape(title)
        + "</title>\n<style>\n"
        + resource("report.css")
        + "</style></head>\n<body><header><div>"
        + resource("logo.svg")
        + "<div><h1>"
        + Format.escape(title)
        + badge
        + "</h1><p>"
        + Format.escape(subtitle)
        + "</p></div></div><nav>"
        + contents
        + "</nav></header>\n<main>\n"
        + html
        + (inSection ? "</section>" : "")
        + "</main></body></html>\n";
  }

  public String markdown() {
    return "# "
        + Format.markdown(title)
        + "\n\n"
        + Format.markdown(subtitle)
        + "\n\n"
        + markdown.toString().stripTrailing()
        + "\n";
  }

  /** The charts that the Markdown refers to, by file name. */
  public Map<String, String> figures() {
    return Collections.unmodifiableMap(figures);
  }

  private static String slug(String text) {
    return text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-").replaceAll("^-|-$", "");
  }

  /** A style sheet or picture of this package. */
  public static String resource(String name) {
    try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
