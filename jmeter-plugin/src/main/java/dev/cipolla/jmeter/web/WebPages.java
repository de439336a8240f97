package dev.cipolla.jmeter.web;

import static dev.cipolla.jmeter.report.Format.escape;

import dev.cipolla.jmeter.report.Format;
import dev.cipolla.jmeter.workload.InputType;
import dev.cipolla.jmeter.workload.Inputs;
import dev.cipolla.jmeter.workload.Query;
import dev.cipolla.jmeter.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The application's HTML. {@link Site} reads the answer's tables back. */
final class WebPages {
  static final String ANSWER_START = "<div class=\"panes\"><section id=\"answer\">";

  private final Workload workload;
  private final boolean encrypted;

  WebPages(Workload workload, boolean encrypted) {
    this.workload = workload;
    this.encrypted = encrypted;
  }

  String page(String title, String content) {
    return "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
        + "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">"
        + "<link rel=\"icon\" href=\"/logo.svg\"><link rel=\"stylesheet\" href=\"/style.css\"><title>"
        + escape(title)
        + "</title></head>\n<body><header><div><img src=\"/logo.svg\" alt=\"\"><div><h1>"
        + escape(workload.title())
        + "</h1><p>"
        + (encrypted ? "On an encrypted database" : "On a plain database")
        + "</p></div></div><nav><a href=\"/\">All queries</a></nav></header>\n<main>\n"
        + content
        + "</main></body></html>\n";
  }

  static String notice(String message) {
    return "<p class=\"notice bad\" role=\"alert\">" + escape(message) + "</p>\n";
  }

  /** A query's SQL, above its form or a notice. */
  static String query(Query query, String below) {
    return "<section class=\"query\"><h2>"
        + escape(query.name())
        + "</h2><p>"
        + escape(query.about())
        + "</p><pre class=\"code\">"
        + escape(query.script().text())
        + "</pre>\n"
        + below
        + "</section>\n";
  }

  static String form(Query query, Inputs inputs, Map<String, List<String>> values) {
    boolean reads = query.script().onlyReads();
    StringBuilder html =
        new StringBuilder(
            "<form method=\""
                + (reads ? "get" : "post")
                + "\" action=\""
                + escape(Application.route(query))
                + "\">");
    for (Inputs.Field field : inputs.fields()) {
      String name = escape(field.name());
      List<String> texts = new ArrayList<>(values.getOrDefault(field.name(), List.of("")));
      if (field.list() && field.type() == InputType.WHOLE) {
        texts = List.of(String.join(",", texts));
      }
      html.append("<label>").append(name);
      for (String text : texts) {
        html.append("<input name=\"")
            .append(name)
            .append("\" value=\"")
            .append(escape(text))
            .append("\">");
      }
      html.append("<small>")
          .append(field.list() ? "a list; each " : "")
          .append(field.type().description())
          .append("</small></label>");
      if (values.getOrDefault(Inputs.NULL, List.of()).contains(field.name())) {
        html.append("<label>")
            .append(name)
            .append(
                " is NULL<input type=\"checkbox\" checked name=\"" + Inputs.NULL + "\" value=\"")
            .append(name)
            .append("\"></label>");
      }
    }
    return html.append("<button>")
        .append(reads ? "Run" : "Run and commit")
        .append("</button></form>\n")
        .toString();
  }

  /** The answer, and beside it the panel if there is a wire. */
  String answer(Backend.Outcome outcome, @Nullable Wire wire) {
    StringBuilder html = new StringBuilder(ANSWER_START + "<h2>What the application sees</h2><p>");
    html.append(outcome.rolledBack() ? "Rolled back, as the workload asks. " : "")
        .append(Format.number(outcome.databaseNanos() / 1e6))
        .append(encrypted ? " ms in the driver and the database." : " ms in the database.")
        .append("</p>\n");
    for (Rows.Result result : outcome.rows().results()) {
      table(html, result.columns, result.rows);
      html.append("<p data-rows=\"")
          .append(result.count)
          .append("\">")
          .append(
              result.columns.isEmpty()
                  ? rows(result.count) + " changed"
                  : shown(result.rows.size(), result.count))
          .append("</p>\n");
    }
    return html.append("</section>\n")
        .append(wire == null ? "" : panel(wire))
        .append("</div>\n")
        .toString();
  }

  String panel(Wire wire) {
    StringBuilder html =
        new StringBuilder("<section id=\"server\"><h2>What the server saw</h2><p>");
    html.append(
            encrypted
                ? "Taken between Cipolla and the database's own driver. 0x marks bytes."
                : "Nothing is encrypted, so it saw every value.")
        .append("</p>\n");
    wire.statements().forEach(sent -> statement(html, sent));
    if (!wire.checks().isEmpty()) {
      html.append("<details><summary>Questions about settings and tables: ")
          .append(wire.checks().size())
          .append("</summary>");
      wire.checks().forEach(sent -> statement(html, sent));
      html.append("</details>\n");
    }
    if (wire.omitted() > 0) {
      html.append("<p>").append(wire.omitted()).append(" more statements are not shown.</p>\n");
    }
    return html.append("</section>\n").toString();
  }

  private static void statement(StringBuilder html, Wire.Sent sent) {
    html.append("<pre class=\"code\">")
        .append(escape(sent.sql))
        .append("</pre>\n<ol class=\"code\">");
    sent.parameters.forEach(value -> html.append("<li>").append(escape(value)).append("</li>"));
    html.append("</ol>\n");
    table(html, sent.columns, sent.rows);
    if (!sent.columns.isEmpty()) {
      html.append("<p>").append(shown(sent.rows.size(), sent.count)).append("</p>\n");
    }
  }

  private static void table(
      StringBuilder html, List<String> columns, List<? extends List<?>> rows) {
    if (columns.isEmpty()) {
      return;
    }
    html.append("<div class=\"scroll\" tabindex=\"0\"><table><thead><tr>");
    columns.forEach(label -> html.append("<th>").append(escape(label)).append("</th>"));
    html.append("</tr></thead><tbody>\n");
    for (List<?> row : rows) {
      html.append("<tr>");
      for (Object cell : row) {
        html.append(
                cell == null ? "<td class=\"quiet\">NULL" : "<td>" + escape(InputType.write(cell)))
            .append("</td>");
      }
      html.append("</tr>\n");
    }
    html.append("</tbody></table></div>\n");
  }

  private static String shown(int kept, long count) {
    return (kept < count ? "The first " + Format.count(kept) + " of " : "") + rows(count);
  }

  private static String rows(long count) {
    return count == 1 ? "1 row" : Format.count(count) + " rows";
  }
}
