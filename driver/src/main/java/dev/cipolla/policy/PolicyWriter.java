package dev.cipolla.policy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.api.lowlevel.Serialize;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** Writes a policy as people would: a line for each table, column and join. */
final class PolicyWriter {
  /** Other names get double quotes, inside which spaces and line breaks of any kind survive. */
  private static final Pattern BARE = Pattern.compile("[a-z_][a-z0-9_.-]*(\\([a-z0-9. ]+\\))?");

  private static final DumpSettings SETTINGS =
      DumpSettings.builder()
          .setSplitLines(false)
          .setIndicatorIndent(2)
          .setIndentWithIndicator(true)
          .build();

  private PolicyWriter() {}

  static String write(Policy policy) {
    List<NodeTuple> sections = new ArrayList<>();
    if (policy.statesDefault()) {
      Node rule = policy.refusesByDefault() ? scalar("refuse") : rule(policy.defaultRule());
      sections.add(new NodeTuple(scalar("default"), rule));
    }
    Node tables =
        mapping(
            policy.withDefaultOf(Policy.EMPTY).tables(),
            rules -> mapping(rules, PolicyWriter::rule));
    sections.add(new NodeTuple(scalar("tables"), tables));
    if (!policy.joins().isEmpty()) {
      List<Node> joins = policy.joins().stream().map(PolicyWriter::inlineList).toList();
      sections.add(
          new NodeTuple(scalar("joins"), new SequenceNode(Tag.SEQ, joins, FlowStyle.BLOCK)));
    }
    List<String> bound = policy.tableNames().stream().filter(policy::binds).toList();
    if (!bound.isEmpty()) {
      sections.add(new NodeTuple(scalar("bound"), inlineList(bound)));
    }
    Node root = new MappingNode(Tag.MAP, sections, FlowStyle.BLOCK);
    return new Present(SETTINGS)
        .emitToString(new Serialize(SETTINGS).serializeOne(root).iterator());
  }

  private static Node rule(Rule rule) {
    return rule.isPlain() ? scalar("plain") : inlineList(rule.words());
  }

  private static <T> Node mapping(Map<String, T> entries, Function<T, Node> value) {
    List<NodeTuple> tuples = new ArrayList<>();
    entries.forEach((key, entry) -> tuples.add(new NodeTuple(scalar(key), value.apply(entry))));
    return new MappingNode(Tag.MAP, tuples, FlowStyle.BLOCK);
  }

  private static Node inlineList(List<?> items) {
    List<Node> nodes = items.stream().map(item -> scalar(item.toString())).toList();
    return new SequenceNode(Tag.SEQ, nodes, FlowStyle.FLOW);
  }

  private static Node scalar(String text) {
    boolean bare = BARE.matcher(text).matches();
    return new ScalarNode(Tag.STR, text, bare ? ScalarStyle.PLAIN : ScalarStyle.DOUBLE_QUOTED);
  }
}
