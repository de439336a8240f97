package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.UsageException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.jmeter.testelement.TestElement;
import org.jspecify.annotations.Nullable;

/**
 * One field of an element, declared once for the element and its panel. Every value is saved as
 * text, so that any field can hold a JMeter function such as {@code ${__P(name,default)}}.
 */
public record Setting(String key, String label, Kind kind, String initial, String help) {
  /** How the panel shows a setting. */
  public enum Kind {
    LINE,
    SECRET,
    FILE,
    FOLDER,
    TEXT,
    FLAG
  }

  static Setting line(String name, String label, String initial, String help) {
    return new Setting("cipolla." + name, label, Kind.LINE, initial, help);
  }

  static Setting of(Kind kind, String name, String label, String initial, String help) {
    return new Setting("cipolla." + name, label, kind, initial, help);
  }

  /** The value exactly as it is in the element. */
  public String raw(TestElement element) {
    return element.getPropertyAsString(key, "");
  }

  /** The value, or the initial one if it is blank. */
  public String text(TestElement element) {
    String text = raw(element).strip();
    return text.isEmpty() ? initial : text;
  }

  List<String> list(TestElement element) {
    return Arrays.stream(text(element).split(","))
        .map(String::strip)
        .filter(s -> !s.isEmpty())
        .distinct()
        .toList();
  }

  boolean flag(TestElement element) {
    String text = text(element).toLowerCase(Locale.ROOT);
    if (!text.matches("true|false")) {
      throw wrong(element, "true or false");
    }
    return text.equals("true");
  }

  int whole(TestElement element, int least) {
    String text = text(element);
    if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least) {
      throw wrong(element, "a whole number of " + least + " or more");
    }
    return Integer.parseInt(text);
  }

  double number(TestElement element) {
    String text = text(element);
    if (!text.matches("(\\d+\\.?\\d*|\\.\\d+)([eE]-?\\d)?")) {
      throw wrong(element, "a number such as 2.5");
    }
    return Double.parseDouble(text);
  }

  @Nullable Double optionalNumber(TestElement element) {
    return text(element).isEmpty() ? null : number(element);
  }

  UsageException wrong(TestElement element, String wanted) {
    return new UsageException(
        element.getName()
            + ": \""
            + label
            + "\" must be "
            + wanted
            + ", not \""
            + text(element)
            + "\"");
  }
}
