package dev.cipolla.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/**
 * Ends Maven's output with the tests that were skipped, and what would let them run. Maven starts
 * it in its own JVM, before the first test.
 */
public final class SkipSummary {
  private SkipSummary() {}

  /** The argument is the project's root. */
  public static void main(String[] arguments) {
    Path root = Path.of(arguments[0]);
    long started = System.currentTimeMillis();
    // Made now, as Maven's class loader is closed by the time that the JVM ends.
    DocumentBuilderFactory xml = DocumentBuilderFactory.newDefaultInstance();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> print(root, started, xml)));
  }

  private static void print(Path root, long since, DocumentBuilderFactory xml) {
    Map<String, Set<String>> classes = new TreeMap<>();
    try (Stream<Path> reports =
        Files.find(
            root,
            6,
            (file, about) ->
                file.getFileName().toString().matches("TEST-.*\\.xml")
                    && about.lastModifiedTime().toMillis() >= since)) {
      for (Path report : reports.toList()) {
        NodeList skipped =
            xml.newDocumentBuilder().parse(report.toFile()).getElementsByTagName("skipped");
        for (int i = 0; i < skipped.getLength(); i++) {
          Element entry = (Element) skipped.item(i);
          String test = ((Element) entry.getParentNode()).getAttribute("classname");
          classes
              .computeIfAbsent(reason(entry), any -> new TreeSet<>())
              .add(test.replaceAll(".*\\.|\\(.*", ""));
        }
      }
    } catch (IOException | SAXException | ParserConfigurationException e) {
      System.out.println("The test reports could not be read: " + e);
    }
    classes.forEach(
        (reason, tests) ->
            System.out.println(
                "SKIPPED, wholly or in part: " + String.join(", ", tests) + "\n  " + reason));
  }

  /** Without the exception's class, and without a list of statements. */
  private static String reason(Element skipped) {
    String text =
        skipped.hasAttribute("message")
            ? skipped.getAttribute("message")
            : skipped.getTextContent();
    return text.strip()
        .lines()
        .findFirst()
        .orElse("No reason is given")
        .replaceAll("^[\\w.$]+\\.[\\w$]+: |Assumption failed: |: \\[.*", "");
  }
}
