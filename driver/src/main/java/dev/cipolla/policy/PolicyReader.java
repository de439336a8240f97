package dev.cipolla.policy;

import dev.cipolla.error.Errors;
import dev.cipolla.onion.Form;
import dev.cipolla.onion.Granularity;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Reads a policy strictly, because whatever it skipped would be stored in the clear. */
final class PolicyReader {
  static final int MAX_SIZE = 16 << 20;
  private static final int MAX_DEPTH = 8;
  private static final int MAX_NAME = 300;
  private static final List<String> SECTIONS = List.of("tables", "default", "joins", "bound");
  private static final List<String> WORDS =
      List.of("eq", "order", "buckets", "sum", "search", "sealed-eq", "sealed-order");
  private static final Pattern WITH_WIDTH =
      Pattern.compile("([a-z-]+)\\s*(?:\\((.*)\\)|[=:\\s](.+))");
  private static final String WIDTH_HINT =
      "Write buckets(500), buckets(0.5) or buckets(1 month): a number above 0, without separators.";
  private static final String RULE_HINT = "Write plain, [] or a list such as [eq, order].";

  private final String source;

  PolicyReader(String source) {
    this.source = source;
  }

  Policy read(String text) throws SQLException {
    Node root = compose(text);
    Map<String, NodeTuple> sections = entries(root, "'tables:' and then a table on each line");
    for (Map.Entry<String, NodeTuple> section : sections.entrySet()) {
      if (!SECTIONS.contains(section.getKey())) {
        throw unknown(section.getValue().getKeyNode(), "key", section.getKey(), SECTIONS);
      }
    }
    NodeTuple tables = sections.get("tables");
    if (tables == null) {
      throw error(root, "'tables' is missing", "List the tables to protect under it.");
    }
    Policy policy = new Policy(tables(tables.getValueNode()), List.of());
    NodeTuple bound = sections.get("bound");
    if (bound != null) {
      policy = bind(bound.getValueNode(), policy);
    }
    NodeTuple unnamed = sections.get("default");
    if (unnamed != null) {
      policy = withDefault(unnamed.getValueNode(), policy);
    }
    NodeTuple joins = sections.get("joins");
    return joins == null ? policy : policy.withJoins(joins(joins.getValueNode(), policy));
  }

  private Policy withDefault(Node node, Policy policy) throws SQLException {
    if (node instanceof SequenceNode) {
      return policy.withDefault(rule(node));
    }
    String word =
        node instanceof ScalarNode scalar
            ? Policy.fold(Slips.intended(scalar.getValue()).strip())
            : "";
    return switch (word) {
      case "plain" -> policy.withDefault(Rule.PLAIN);
      case "refuse" -> policy.refusingByDefault();
      default ->
          throw error(
              node, "this is no default", "Write refuse, plain, [] or a list such as [eq].");
    };
  }

  private Node compose(String text) throws SQLException {
    // Text that is pasted from a web page is often indented with no-break spaces.
    String yaml = text.replace("\r\n", "\n").replace('\r', '\n').replace('\u00a0', ' ');
    LoadSettings settings = LoadSettings.builder().setCodePointLimit(MAX_SIZE).build();
    try {
      int depth = 0;
      for (Event event : new Parse(settings).parseString(yaml)) {
        depth += event instanceof CollectionStartEvent ? 1 : 0;
        depth -= event instanceof CollectionEndEvent ? 1 : 0;
        if (depth > MAX_DEPTH) {
          throw error(event.getStartMark(), "this is nested too deeply", RULE_HINT);
        }
      }
      return new Compose(settings)
          .composeString(yaml)
          .orElseThrow(
              () -> error(Optional.empty(), "the policy is empty", "Start it with 'tables:'."));
    } catch (MarkedYamlEngineException e) {
      throw error(
          e.getProblemMark(),
          "this is not valid YAML: " + e.getProblem(),
          "Indent with spaces, and put the wildcard in quotes, as \"*\".");
    } catch (YamlEngineException | IllegalArgumentException e) {
      throw error(Optional.empty(), "this is not valid YAML: " + e.getMessage(), "Correct it.");
    }
  }

  private Map<String, Map<String, Rule>> tables(Node node) throws SQLException {
    Map<String, Map<String, Rule>> tables = new LinkedHashMap<>();
    for (Map.Entry<String, NodeTuple> table : entries(node, "table names").entrySet()) {
      if (table.getKey().equals(Policy.WILDCARD)) {
        throw error(
            table.getValue().getKeyNode(),
            "only columns have a wildcard",
            "Name each table, or give the others a rule under 'default'.");
      } else if (table.getKey().contains(".")) {
        throw error(
            table.getValue().getKeyNode(),
            "'" + table.getKey() + "' is not a table's name alone",
            "Leave out the database's name, and put each column under its table.");
      }
      Map<String, Rule> rules = new LinkedHashMap<>();
      String expected = "the columns of " + table.getKey() + ", each with its rule";
      for (Map.Entry<String, NodeTuple> column :
          entries(table.getValue().getValueNode(), expected).entrySet()) {
        rules.put(column.getKey(), rule(column.getValue().getValueNode()));
      }
      tables.put(table.getKey(), rules);
    }
    return tables;
  }

  private Rule rule(Node node) throws SQLException {
    if (node instanceof ScalarNode scalar && scalar.getValue().equalsIgnoreCase("plain")) {
      return Rule.PLAIN;
    }
    if (!(node instanceof SequenceNode list)) {
      throw error(node, "this is no rule", RULE_HINT);
    }
    Set<Form> open = EnumSet.noneOf(Form.class);
    Set<Form> sealed = EnumSet.noneOf(Form.class);
    Granularity granularity = null;
    for (Node item : list.getValue()) {
      String word = word(item);
      Matcher parts = WITH_WIDTH.matcher(word);
      String width =
          parts.matches() ? Objects.requireNonNullElse(parts.group(2), parts.group(3)) : null;
      if (width != null) {
        word = parts.group(1);
      } else if (word.contains("(")) {
        throw error(item, "'" + word + "' lacks its closing bracket", WIDTH_HINT);
      }
      if (word.equals("plain")) {
        throw error(item, "plain is no onion", "Write it without brackets.");
      }
      if (!WORDS.contains(word)) {
        throw unknown(item, "word", word, WORDS);
      }
      Form form = Rule.ONIONS.get(WORDS.indexOf(word) % Rule.ONIONS.size());
      if (open.contains(form) || sealed.contains(form)) {
        throw error(item, "'" + Rule.word(form, false) + "' is given twice", "Keep one.");
      }
      (word.startsWith("sealed-") ? sealed : open).add(form);
      if (width != null || form == Form.BUCKET) {
        granularity = granularity(item, form, width);
      }
    }
    if (open.contains(Form.BUCKET) && (open.contains(Form.OPE) || sealed.contains(Form.OPE))) {
      throw error(
          node,
          "a column has 'buckets' or 'order', not both",
          "Keep 'buckets' unless the server must sort.");
    }
    return new Rule(false, open, sealed, granularity, false);
  }

  /** YAML reads {@code buckets: 500} as a mapping. */
  private String word(Node item) throws SQLException {
    return item instanceof MappingNode pair && pair.getValue().size() == 1
        ? name(pair.getValue().get(0).getKeyNode())
            + " "
            + name(pair.getValue().get(0).getValueNode())
        : name(item);
  }

  private Granularity granularity(Node item, Form form, @Nullable String width)
      throws SQLException {
    if (form != Form.OPE && form != Form.BUCKET) {
      throw error(
          item, "'" + Rule.word(form, false) + "' takes no width", "Put commas between the words.");
    }
    if (width != null && width.strip().matches("[1-9]\\d{0,2}\\.\\d\\d0(\\D.*)?")) {
      // Too narrow a width would reveal much more than was meant.
      throw error(
          item,
          "the point in '" + width + "' may separate thousands or decimals",
          "Leave out the point, or the zeros at the end.");
    }
    return Granularity.parse(width == null ? "" : width)
        .orElseThrow(
            () ->
                error(
                    item,
                    width == null ? "'buckets' needs a width" : "'" + width + "' is no width",
                    WIDTH_HINT));
  }

  private Policy bind(Node node, Policy unbound) throws SQLException {
    List<Node> names =
        node instanceof SequenceNode list
            ? list.getValue()
            : node instanceof ScalarNode scalar && scalar.getValue().isEmpty()
                ? List.of()
                : List.of(node);
    Policy policy = unbound;
    for (Node item : names) {
      String table = name(item);
      if (!policy.protects(table)) {
        throw error(
            item,
            "'" + table + "' under 'bound' is no table with a protected column",
            "Write 'bound: [a, b]', with names from 'tables'.");
      }
      policy = policy.binding(table);
    }
    return policy;
  }

  private List<List<ColumnName>> joins(Node node, Policy policy) throws SQLException {
    List<List<ColumnName>> joins = new ArrayList<>();
    if (node instanceof ScalarNode scalar && scalar.getValue().isEmpty()) {
      return joins;
    }
    for (Node group : joinList(node, 0)) {
      List<ColumnName> columns = new ArrayList<>();
      for (Node item : joinList(group, 2)) {
        ColumnName name = joinColumn(item);
        if (policy.covering(List.of(name.table())).rule(name.table(), name.column()).isPlain()) {
          throw error(
              item, name + " is plain, so it has no key to share", "Give it [eq] under 'tables'.");
        }
        columns.add(name);
      }
      joins.add(columns);
    }
    return joins;
  }

  private ColumnName joinColumn(Node node) throws SQLException {
    try {
      return ColumnName.parse(name(node));
    } catch (IllegalArgumentException e) {
      throw error(node, String.valueOf(e.getMessage()), "Put the table's name in front.");
    }
  }

  private List<Node> joinList(Node node, int least) throws SQLException {
    if (node instanceof SequenceNode list && list.getValue().size() >= least) {
      return list.getValue();
    }
    throw error(node, "a join is a list of two or more columns", "Write '- [a.x, b.y]'.");
  }

  private Map<String, NodeTuple> entries(Node node, String expected) throws SQLException {
    if (!(node instanceof MappingNode mapping)) {
      throw error(node, "expected " + expected, "Check the colons and the indentation.");
    }
    Map<String, NodeTuple> entries = new LinkedHashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      String key = name(entry.getKeyNode());
      if (entries.put(key, entry) != null) {
        throw error(entry.getKeyNode(), "'" + key + "' is given twice", "Merge the two entries.");
      }
    }
    return entries;
  }

  private String name(Node node) throws SQLException {
    if (node instanceof ScalarNode scalar && scalar.getValue().length() <= MAX_NAME) {
      String name = Slips.intended(scalar.getValue());
      if (!name.isBlank()) {
        return Policy.fold(name);
      }
    }
    throw error(node, "expected a name", "Check the colons and the brackets.");
  }

  private SQLException unknown(Node node, String what, String word, List<String> known) {
    String guess = Spelling.nearest(word, known).map(w -> "Did you mean '" + w + "'? ").orElse("");
    return error(
        node,
        "unknown " + what + " '" + word + "'",
        guess + "Use one of " + String.join(", ", known) + ".");
  }

  private SQLException error(Node node, String cause, String remedy) {
    return error(node.getStartMark(), cause, remedy);
  }

  private SQLException error(Optional<Mark> mark, String cause, String remedy) {
    String line = mark.map(at -> ", line " + (at.getLine() + 1)).orElse("");
    return Errors.setup(source + line + ": " + cause, remedy);
  }
}
