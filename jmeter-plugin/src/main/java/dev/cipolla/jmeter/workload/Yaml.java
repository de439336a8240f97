package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.Timing;
import dev.cipolla.jmeter.method.UsageException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** A YAML node that reports every mistake with its file and line. */
record Yaml(String file, Node node) {
  static Optional<Yaml> parse(String file, String text) {
    try {
      return new Compose(LoadSettings.builder().build())
          .composeString(text)
          .map(root -> new Yaml(file, root));
    } catch (MarkedYamlEngineException e) {
      throw new UsageException(file + line(e.getProblemMark()) + ": " + e.getProblem());
    } catch (YamlEngineException e) {
      throw new UsageException(file + ": " + e.getMessage());
    }
  }

  /** Text that was typed into a field, and so has no line. */
  static Yaml of(String field, String text) {
    return new Yaml(field, new ScalarNode(Tag.STR, text, ScalarStyle.DOUBLE_QUOTED));
  }

  /** The entries in order. If keys are given, no others are allowed. */
  Map<String, Yaml> map(String... keys) {
    if (!(node instanceof MappingNode mapping)) {
      throw mistake("expected lines of the form name: value");
    }
    Map<String, Yaml> entries = new LinkedHashMap<>();
    for (NodeTuple tuple : mapping.getValue()) {
      Yaml key = new Yaml(file, tuple.getKeyNode());
      if (keys.length > 0 && !List.of(keys).contains(key.text())) {
        throw key.mistake("unknown key " + key.text() + "; use " + String.join(", ", keys));
      }
      if (entries.put(key.text(), new Yaml(file, tuple.getValueNode())) != null) {
        throw key.mistake(key.text() + " is given twice");
      }
    }
    return entries;
  }

  List<Yaml> list() {
    if (!(node instanceof SequenceNode sequence) || sequence.getValue().isEmpty()) {
      throw mistake("expected a list, such as [1, 2]");
    }
    return sequence.getValue().stream().map(item -> new Yaml(file, item)).toList();
  }

  String text() {
    if (!(node instanceof ScalarNode scalar) || (scalar.isPlain() && scalar.getValue().isEmpty())) {
      throw mistake("expected one value");
    }
    return scalar.getValue();
  }

  boolean isScalar() {
    return node instanceof ScalarNode;
  }

  boolean isList() {
    return node instanceof SequenceNode;
  }

  /** Whether this is a list without items, or a key without a value. */
  boolean isEmpty() {
    return node instanceof SequenceNode sequence
        ? sequence.getValue().isEmpty()
        : node instanceof ScalarNode scalar && scalar.isPlain() && scalar.getValue().isEmpty();
  }

  /** The two ends of a list such as [1, 2]; one value is both. */
  List<Yaml> bounds() {
    if (isList() && list().size() != 2) {
      throw mistake("expected one value, or [least, most]");
    }
    return isList() ? list() : List.of(this, this);
  }

  double number(double least, double most) {
    String text = text();
    if (!text.matches("(\\d+\\.?\\d*|\\.\\d+)([eE]-?\\d)?")
        || Double.parseDouble(text) < least
        || Double.parseDouble(text) > most) {
      throw mistake(
          "expected a number from "
              + Timing.plain(least)
              + " to "
              + Timing.plain(most)
              + ", not "
              + text);
    }
    return Double.parseDouble(text);
  }

  /** Seconds, or a number with ms, s, min, h or d. */
  BigDecimal seconds() {
    Matcher parts = Pattern.compile("(\\d{1,12}(?:\\.\\d+)?) ?(ms|s|min|h|d|)").matcher(text());
    if (!parts.matches()) {
      throw mistake("expected a time such as 250ms, 2s, 5min, 12h or 7d, not " + text());
    }
    String unit =
        Map.of("ms", "0.001", "min", "60", "h", "3600", "d", "86400")
            .getOrDefault(parts.group(2), "1");
    return new BigDecimal(parts.group(1)).multiply(new BigDecimal(unit));
  }

  /** One of some words, whatever its case, with a space or _ for a hyphen. */
  <T> T oneOf(Map<String, T> choices) {
    T chosen = choices.get(text().toLowerCase(Locale.ROOT).replaceAll("[ _]", "-"));
    if (chosen == null) {
      throw mistake(
          "expected one of "
              + String.join(", ", new TreeSet<>(choices.keySet()))
              + ", not "
              + text());
    }
    return chosen;
  }

  /** Reads this node's text, and adds the file and line to any mistake. */
  <T> T as(Function<String, T> read) {
    String text = text();
    try {
      return read.apply(text);
    } catch (UsageException e) {
      throw mistake(String.valueOf(e.getMessage()));
    }
  }

  static <T> T optional(Map<String, Yaml> keys, String key, Function<Yaml, T> read, T otherwise) {
    Yaml node = keys.get(key);
    return node == null ? otherwise : read.apply(node);
  }

  boolean isQuoted() {
    return node instanceof ScalarNode scalar && !scalar.isPlain();
  }

  long whole(long least, long most) {
    String text = text();
    if (!text.matches("-?\\d{1,18}")
        || Long.parseLong(text) < least
        || Long.parseLong(text) > most) {
      throw mistake("expected a whole number from " + least + " to " + most + ", not " + text);
    }
    return Long.parseLong(text);
  }

  boolean flag() {
    if (!text().matches("(?i)true|false")) {
      throw mistake("expected true or false, not " + text());
    }
    return text().equalsIgnoreCase("true");
  }

  UsageException mistake(String what) {
    return new UsageException(file + line(node.getStartMark()) + ": " + what);
  }

  private static String line(Optional<Mark> mark) {
    return mark.map(at -> ":" + (at.getLine() + 1)).orElse("");
  }
}
