package dev.cipolla.admin.train;

import dev.cipolla.error.Errors;
import dev.cipolla.policy.Spelling;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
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

/**
 * Takes the statements out of a workload of the JMeter plugin. An unknown key is an error, since a
 * statement under it would be missing from the proposal. The plugin has a reader of its own,
 * because each jar is installed without the other.
 */
final class YamlWorkload {
  private static final List<String> TOP_KEYS =
      List.of("title", "parameters", "queries", "invariants");
  private static final List<String> QUERY_KEYS =
      List.of(
          "about",
          "sql",
          "weight",
          "group",
          "ordered",
          "parameters",
          "before",
          "after",
          "check",
          "steps",
          "alone",
          "compare",
          "ignore",
          "think",
          "minShare",
          "maxP99",
          "maxErrors",
          "transaction",
          "isolation",
          "rollback",
          "retries");
  private static final List<String> STEP_KEYS =
      List.of(
          "sql",
          "steps",
          "let",
          "rollback",
          "as",
          "row",
          "out",
          "batch",
          "if",
          "chance",
          "else",
          "repeat",
          "each",
          "counter",
          "parameters");
  private static final List<String> PARAMETER_KEYS =
      List.of(
          "values",
          "range",
          "column",
          "sample",
          "csv",
          "sequence",
          "text",
          "rows",
          "types",
          "zipf",
          "hot",
          "nurand",
          "span",
          "list");
  private static final List<String> ANY_NAME = List.of();

  /** A parameter by name, as in {@code :customer.id}. Changing one inside a string does no harm. */
  private static final Pattern NAMED_PARAMETER =
      Pattern.compile("(?U)(?<![:\\w]):[\\p{L}_][\\w.]*");

  private final Path file;

  YamlWorkload(Path file) {
    this.file = file;
  }

  void addStatements(String text, List<Workload.Entry> statements) throws SQLException {
    Map<String, Node> top = entries(compose(text), TOP_KEYS);
    checkParameters(top.get("parameters"));
    for (Map.Entry<String, Node> query : entries(top.get("queries"), ANY_NAME).entrySet()) {
      addSteps(query.getKey(), query.getValue(), QUERY_KEYS, statements);
    }
  }

  /** Takes a statement, a list of steps, or a query or step with the given keys. */
  private void addSteps(String query, Node node, List<String> keys, List<Workload.Entry> statements)
      throws SQLException {
    if (node instanceof SequenceNode list) {
      for (Node step : list.getValue()) {
        addSteps(query, step, STEP_KEYS, statements);
      }
    } else if (node instanceof ScalarNode scalar && !scalar.getValue().isBlank()) {
      String withPlaceholders = NAMED_PARAMETER.matcher(scalar.getValue()).replaceAll("?");
      statements.add(
          new Workload.Entry(
              query,
              withPlaceholders,
              node.getStartMark().map(mark -> mark.getLine() + 1).orElse(1),
              1));
    } else {
      Map<String, Node> fields = node instanceof MappingNode ? entries(node, keys) : Map.of();
      checkParameters(fields.get("parameters"));
      boolean needsNone =
          keys.equals(STEP_KEYS) && (fields.containsKey("let") || fields.containsKey("rollback"));
      if (!needsNone && !fields.containsKey("sql") && !fields.containsKey("steps")) {
        throw error(node.getStartMark(), query + " has no statement", "Give it 'sql' or 'steps'.");
      }
      for (Map.Entry<String, Node> field : fields.entrySet()) {
        if (List.of("sql", "steps", "else").contains(field.getKey())) {
          addSteps(query, field.getValue(), STEP_KEYS, statements);
        }
      }
    }
  }

  private void checkParameters(@Nullable Node parameters) throws SQLException {
    for (Node parameter : entries(parameters, ANY_NAME).values()) {
      entries(parameter, PARAMETER_KEYS);
    }
  }

  private @Nullable Node compose(String text) throws SQLException {
    try {
      return new Compose(LoadSettings.builder().build()).composeString(text).orElse(null);
    } catch (YamlEngineException e) {
      // The library's message quotes the line, which may hold values.
      throw error(
          e instanceof MarkedYamlEngineException marked
              ? marked.getProblemMark()
              : Optional.empty(),
          "this is not valid YAML",
          "Check its quotes, and that it has no tabs or no-break spaces.");
    }
  }

  private Map<String, Node> entries(@Nullable Node node, List<String> known) throws SQLException {
    Map<String, Node> found = new LinkedHashMap<>();
    if (node == null) {
      return found;
    } else if (!(node instanceof MappingNode)) {
      throw error(
          node.getStartMark(),
          "expected lines of the form name: value",
          "Check the colons and the indentation.");
    }
    for (NodeTuple entry : ((MappingNode) node).getValue()) {
      String key = entry.getKeyNode() instanceof ScalarNode name ? name.getValue() : "";
      Optional<Mark> place = entry.getKeyNode().getStartMark();
      if (!known.isEmpty() && !known.contains(key)) {
        throw error(
            place,
            "unknown key '" + key + "'",
            Spelling.nearest(key, known)
                .map(meant -> "Did you mean '" + meant + "'?")
                .orElse("Use one of " + String.join(", ", known) + "."));
      } else if (found.put(key, entry.getValueNode()) != null) {
        throw error(place, "'" + key + "' is given twice", "Rename one.");
      }
    }
    return found;
  }

  private SQLException error(Optional<Mark> place, String cause, String remedy) {
    return Errors.setup(
        file + place.map(mark -> ", line " + (mark.getLine() + 1)).orElse("") + ": " + cause,
        remedy);
  }
}
