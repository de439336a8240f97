package dev.cipolla.cli;

import dev.cipolla.admin.check.Finding;
import dev.cipolla.admin.check.Report;
import dev.cipolla.admin.check.Verdict;
import java.io.StringWriter;
import java.util.List;
import java.util.Locale;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** A check's report as one web page. The XML writer keeps every name and statement text. */
final class CheckPage {
  private static final String STYLE =
      """
      body { font: 15px/1.5 system-ui, sans-serif; color: #1c2330; max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
      table { border-collapse: collapse; width: 100% }
      caption { text-align: left; font-size: 1.25rem; font-weight: 600; margin: 1.5rem 0 .5rem }
      th, td { text-align: left; vertical-align: top; padding: .4rem .6rem; border-bottom: 1px solid #d8dce3; overflow-wrap: break-word }
      code { font-size: 13px; overflow-wrap: anywhere; display: block; min-width: min(24rem, 36vw) }
      .answer { font-size: 1.25rem; padding: 1rem; border-radius: .4rem }
      .number { text-align: right; white-space: nowrap }
      td.server, td.driver, td.whole-table, td.refused { white-space: nowrap; font-weight: 600 }
      .server { background: #e3f4e6 } .driver { background: #e6eefb } .whole-table { background: #fdf0d0 } .refused { background: #fbe0de }
      """;

  private final XMLStreamWriter out;

  private CheckPage(XMLStreamWriter out) {
    this.out = out;
  }

  static String of(Report report) throws XMLStreamException {
    StringWriter page = new StringWriter();
    XMLStreamWriter out = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(page);
    new CheckPage(out).write(report);
    out.writeEndDocument();
    out.close();
    return page + "\n";
  }

  private void write(Report report) throws XMLStreamException {
    String title = "Encrypting " + report.database() + ": what works, and what is slow";
    out.writeDTD("<!DOCTYPE html>");
    out.writeStartElement("html");
    out.writeAttribute("lang", "en");
    out.writeEmptyElement("meta");
    out.writeAttribute("charset", "utf-8");
    element("title", "", title);
    element("style", "", STYLE);
    element("h1", "", title);
    element(
        "p",
        "answer " + (report.refusesAnything() ? "refused" : "server"),
        (report.refusesAnything() ? "Something must change first. " : "The policy can be used. ")
            + report.summary());
    for (String note : report.notes()) {
      element("p", "", note);
    }
    totals(report);
    advice(report);
    items("Statements", report.statements());
    items("Tables, views, routines and triggers", report.objects());
    element(
        "p",
        "",
        "Rows are rough estimates for one execution, from today's data. Nothing was run or changed. 'cipolla bench' measures the cost.");
  }

  private void totals(Report report) throws XMLStreamException {
    startTable("Verdicts", "Verdict", "Meaning", "Statements", "Objects");
    for (Verdict verdict :
        List.of(Verdict.REFUSED, Verdict.WHOLE_TABLE, Verdict.DRIVER, Verdict.SERVER)) {
      out.writeStartElement("tr");
      element("td", verdict.word(), verdict.word());
      element("td", "", verdict.meaning());
      element("td", "", number(Report.count(report.statements(), verdict)));
      element("td", "", number(Report.count(report.objects(), verdict)));
      out.writeEndElement();
    }
    out.writeEndElement();
  }

  private void advice(Report report) throws XMLStreamException {
    if (report.advice().isEmpty()) {
      return;
    }
    startTable("Policy changes that would spare whole tables", "Add", "Helps");
    for (Report.Advice advice : report.advice()) {
      out.writeStartElement("tr");
      element("td", "", advice.change());
      element("td", "", number(advice.helps()));
      out.writeEndElement();
    }
    out.writeEndElement();
    element(
        "p",
        "",
        "Each lets the server learn more: eq shows which values are equal, order their order, and search which texts are alike.");
  }

  private void items(String heading, List<Report.Item> items) throws XMLStreamException {
    if (items.isEmpty()) {
      return;
    }
    startTable(heading, "Verdict", "What", "Why", "Rows", "Would help");
    for (Report.Item item : items) {
      Finding finding = item.finding();
      out.writeStartElement("tr");
      element("td", finding.verdict().word(), finding.verdict().word());
      out.writeStartElement("td");
      out.writeCharacters(
          item.name() + (item.count() > 1 ? ", " + number(item.count()) + " times" : ""));
      element("code", "", item.text());
      out.writeEndElement();
      element("td", "", finding.reason());
      element("td", "number", item.rows() == null ? "" : number(item.rows()));
      element("td", "", String.join("; ", finding.hints()));
      out.writeEndElement();
    }
    out.writeEndElement();
  }

  private void startTable(String caption, String... headings) throws XMLStreamException {
    out.writeStartElement("table");
    element("caption", "", caption);
    out.writeStartElement("tr");
    for (String heading : headings) {
      element("th", "", heading);
    }
    out.writeEndElement();
  }

  private void element(String tag, String classes, String text) throws XMLStreamException {
    out.writeStartElement(tag);
    if (!classes.isEmpty()) {
      out.writeAttribute("class", classes);
    }
    out.writeCharacters(text);
    out.writeEndElement();
  }

  private static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }
}
