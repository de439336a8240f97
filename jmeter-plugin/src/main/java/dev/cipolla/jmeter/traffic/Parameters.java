package dev.cipolla.jmeter.traffic;

import dev.cipolla.jmeter.traffic.Meetings.Role;
import dev.cipolla.jmeter.traffic.Meetings.Use;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The parameters of one query or one of its loops. Values of one table come from one row. */
final class Parameters {
  private final Set<String> names;
  private final Map<String, String> sources = new LinkedHashMap<>();
  private final List<Row> rows = new ArrayList<>();

  /**
   * A sampled row.
   *
   * @param stored whether it gives values to write, and not rows to find
   * @param columns the select list, by label
   */
  private record Row(
      String name, String table, boolean stored, Map<String, String> columns, String options) {}

  /** The names are shared by all parameters of a query. */
  Parameters(Set<String> names) {
    this.names = names;
  }

  /** A value of the column, from a row whose value in it is not taken yet. */
  String fromRow(Use use) {
    boolean stored = use.role() == Role.INSERTED || use.role() == Role.ASSIGNED;
    String label = label(use);
    Row row =
        rows.stream()
            .filter(
                each ->
                    each.table().equals(use.column().table())
                        && each.stored() == stored
                        && each.options().isEmpty()
                        && !each.columns().containsKey(label))
            .findFirst()
            .orElseGet(
                () ->
                    newRow(
                        use,
                        stored ? "new_" + use.column().table() : use.column().table(),
                        stored,
                        ""));
    row.columns().put(label, expression(use));
    return row.name() + "." + label;
  }

  /** The column's values with an option, such as a list or a span. */
  String fromColumn(Use use, String option) {
    Row row = newRow(use, use.column().name(), false, ", " + option);
    row.columns().put(label(use), expression(use));
    return row.name();
  }

  /** Any other source, as the text between its braces. */
  String add(String wish, String source) {
    String name = newName(wish);
    sources.put(name, source);
    return name;
  }

  String newName(String wish) {
    String stem = identifier(wish);
    String name = stem;
    for (int number = 2; !names.add(name); number++) {
      name = stem + "_" + number;
    }
    return name;
  }

  String yaml() {
    Map<String, String> all = new LinkedHashMap<>();
    rows.forEach(row -> all.put(row.name(), source(row) + row.options()));
    all.putAll(sources);
    return all.isEmpty()
        ? ""
        : all.entrySet().stream()
            .map(each -> "  " + each.getKey() + ": {" + each.getValue() + "}\n")
            .collect(Collectors.joining("", "parameters:\n", ""));
  }

  private Row newRow(Use use, String wish, boolean stored, String options) {
    Row row = new Row(newName(wish), use.column().table(), stored, new LinkedHashMap<>(), options);
    rows.add(row);
    return row;
  }

  private static String source(Row row) {
    List<String> selected =
        row.columns().entrySet().stream()
            .map(
                each ->
                    Lexer.unquoted(each.getValue()).equals(each.getKey())
                        ? each.getValue()
                        : each.getValue() + " AS " + each.getKey())
            .toList();
    String first = row.columns().values().iterator().next();
    return selected.equals(List.of(first))
        ? "column: " + QueryWriter.quoted(row.table() + "." + first)
        : "sample: "
            + QueryWriter.quoted(
                "SELECT "
                    + String.join(", ", selected)
                    + " FROM "
                    + row.table()
                    + " WHERE "
                    + first
                    + " IS NOT NULL");
  }

  private static String expression(Use use) {
    return use.function().isEmpty()
        ? use.column().name()
        : use.function() + "(" + use.column().name() + ")";
  }

  private static String label(Use use) {
    return identifier(
        use.function().isEmpty()
            ? use.column().name()
            : use.function() + "_" + use.column().name());
  }

  static String identifier(String name) {
    return Lexer.unquoted(name).replaceAll("[^\\p{L}\\d_]", "_").replaceFirst("^(?=\\d)", "_");
  }
}
