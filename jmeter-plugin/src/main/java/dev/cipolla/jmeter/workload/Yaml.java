package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.UsageException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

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
