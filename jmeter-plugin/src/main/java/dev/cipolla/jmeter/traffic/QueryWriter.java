package dev.cipolla.jmeter.traffic;

import dev.cipolla.jmeter.results.Json;
import dev.cipolla.jmeter.traffic.Meetings.Role;
import dev.cipolla.jmeter.traffic.Meetings.Use;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a group as a query of a workload. Logged values only show which places hold the same
 * value, where a pattern has its wildcards, and roughly how wide a range is.
 */
final class QueryWriter {
  private static final Pattern PLACE = Pattern.compile("(?<![\\w`]):p(\\d+)");

  private final Group group;
  private final Map<String, Meetings.Reading> readings;
  private final Schema schema;
  private final Set<String> names = new HashSet<>(Set.of("pass"));
  private final Parameters outer = new Parameters(names);
  private final List<Chosen> chosen = new ArrayList<>();

  /** The step that got a generated key, by the key's column. */
  private final Map<String, String> generatedKeys = new HashMap<>();

  private Parameters inner = outer;
  private int block;
  private int statement;
  private boolean underNewKey;

  /**
   * A parameter, and the values that the log has in its place.
   *
   * @param unused whether no row has its value yet
   */
  private record Chosen(
      String reference, List<String> logged, String root, Parameters owner, boolean unused) {}

  QueryWriter(Group group, Map<String, Meetings.Reading> readings, Schema schema) {
    this.group = group;
    this.readings = readings;
    this.schema = schema;
  }

  /** After the first write, or else the first statement. */
  String name() {
    Masked main =
        group
            .statements()
            .filter(QueryWriter::writes)
            .findFirst()
            .orElse(group.blocks().get(0).first().get(0));
    String verb = writes(main) ? main.key().split(" ")[0] : "select";
    return (group.statements().count() > 1 ? "tx-" : "")
        + verb
        + "-"
        + Parameters.identifier(reading(main).tables().stream().findFirst().orElse("value"));
  }

  String yaml() {
    boolean transaction = group.statements().count() > 1 || group.passes(0).getMax() > 1;
    StringBuilder steps = new StringBuilder();
    for (block = 0; block < group.blocks().size(); block++) {
      steps.append(block(transaction));
    }
    boolean anyRows =
        group
            .statements()
            .anyMatch(each -> each.key().contains(" limit ") && !each.key().contains(" order by "));
    return "weight: "
        + group.count()
        + "\n"
        + (group.statements().anyMatch(QueryWriter::writes) ? "group: writes\n" : "")
        + (anyRows ? "compare: false  # LIMIT without ORDER BY may give any rows\n" : "")
        + (group.isolation().isEmpty()
            ? ""
            : "isolation: " + group.isolation().replace(' ', '-') + "\n")
        + (group.rollbackShare() == 0
            ? ""
            : String.format(Locale.ROOT, "rollback: %.4f\n", group.rollbackShare()))
        + outer.yaml()
        + (transaction ? "steps:\n" + steps.toString().indent(2) : steps);
  }

  private String block(boolean transaction) {
    IntSummaryStatistics passes = group.passes(block);
    inner = passes.getMax() > 1 ? new Parameters(names) : outer;
    List<Masked> statements = group.blocks().get(block).first();
    StringBuilder steps = new StringBuilder();
    for (statement = 0; statement < statements.size(); statement++) {
      Masked masked = statements.get(statement);
      String step =
          "sql: "
              + quoted(sql(masked))
              + "\n"
              + (group.isBatch(block) ? "batch: true\n" : transaction ? keepKey(masked) : "");
      steps.append(transaction ? item(step) : step);
    }
    return inner == outer
        ? steps.toString()
        : item(
            "repeat: "
                + bounds(passes)
                + "\n"
                + (steps.indexOf(":pass") < 0 ? "" : "counter: pass\n")
                + inner.yaml()
                + "steps:\n"
                + steps.toString().indent(2));
  }

  /** Later steps may refer to the row that an INSERT had the server number. */
  private String keepKey(Masked masked) {
    Meetings.Reading reading = reading(masked);
    if (masked.key().matches("insert into (?!.* (select|duplicate) ).*")
        && !reading.tables().isEmpty()) {
      for (Schema.Column column : schema.columns(reading.tables().get(0)).values()) {
        if (column.generated()
            && reading.uses().values().stream().noneMatch(use -> use.column().equals(column))) {
          String name = outer.newName("added_" + reading.tables().get(0));
          generatedKeys.put(column.root(), name);
          return "as: " + name + "\n";
        }
      }
    }
    return "";
  }

  private String sql(Masked masked) {
    Map<Integer, String> texts = new HashMap<>();
    underNewKey = false;
    for (int place = 0; place < masked.values().size(); place++) {
      if (!texts.containsKey(place)) {
        texts.putAll(choose(masked, place));
      }
    }
    return PLACE
        .matcher(masked.sql())
        .replaceAll(
            place ->
                Matcher.quoteReplacement(texts.getOrDefault(Integer.valueOf(place.group(1)), "1")));
  }

  /** What to write in this place, and in another if the two are the ends of a range. */
  private Map<Integer, String> choose(Masked masked, int place) {
    Masked.Value value = masked.values().get(place);
    Use use = reading(masked).uses().get(place);
    List<List<String>> logged = group.logged(block, statement, place);
    boolean unknown = value.kind() == Lexer.Kind.UNKNOWN;
    Parameters owner =
        unknown || logged.stream().anyMatch(passes -> Set.copyOf(passes).size() > 1)
            ? inner
            : outer;
    List<String> firsts = logged.stream().map(passes -> passes.get(0).replace("'", "")).toList();
    Optional<Chosen> same =
        unknown || value.items() > 0
            ? Optional.empty()
            : chosen.stream().filter(earlier -> isSame(earlier, firsts, use, owner)).findFirst();
    if (same.isPresent()) {
      underNewKey |= same.get().unused();
      return Map.of(place, ":" + same.get().reference());
    }
    if (use == null) {
      return Map.of(place, madeUp(value));
    }
    Schema.Column column = use.column();
    if (generatedKeys.containsKey(column.root())
        && (use.role() == Role.EQUAL || !column.generated())) {
      underNewKey = true;
      return Map.of(place, ":" + generatedKeys.get(column.root()) + ".key");
    }
    boolean unused =
        column.distinguishes() && (use.role() == Role.INSERTED || use.role() == Role.ASSIGNED);
    if (unused && underNewKey && column.isNumber() && owner != outer && isLineNumber(firsts)) {
      return Map.of(place, ":pass");
    }
    if (!unused && !schema.hasValues(column)) {
      return Map.of(place, column.isNumber() ? "1" : column.isTime() ? "'2000-01-01'" : "'1'");
    }
    if (value.items() > 0) {
      return Map.of(
          place,
          ":" + owner.fromColumn(use, "list: " + bounds(group.items(block, statement, place))));
    }
    if (use.role() == Role.LIKE) {
      String text = unknown ? "'%'" : value.text();
      String pattern =
          (text.matches("(?s)[^'\"]*['\"]%.+['\"]") ? "%" : "")
              + "{"
              + owner.fromRow(use)
              + "}"
              + (text.matches("(?s).*%['\"]") ? "%" : "");
      return Map.of(place, ":" + owner.add("pattern", "text: " + quoted(pattern)));
    }
    Use next = reading(masked).uses().get(place + 1);
    if (use.role() == Role.LOW && new Use(Role.HIGH, column, use.function()).equals(next)) {
      Optional<String> width = width(use, firsts, group.logged(block, statement, place + 1));
      String range =
          width
              .map(span -> owner.fromColumn(use, "span: " + span))
              .orElseGet(() -> owner.fromRow(use));
      return Map.of(
          place,
          ":" + range + (width.isPresent() ? ".from" : ""),
          place + 1,
          ":" + range + (width.isPresent() ? ".to" : ""));
    }
    String reference = unused ? unusedValue(column, owner) : owner.fromRow(use);
    chosen.add(new Chosen(reference, firsts, column.root(), owner, unused));
    return Map.of(place, ":" + reference);
  }

  /** Equal values count as one if their columns are joined, or if they also change together. */
  private boolean isSame(Chosen earlier, List<String> logged, @Nullable Use use, Parameters owner) {
    if (!earlier.logged().equals(logged) || earlier.owner() != owner) {
      return false;
    }
    if (use != null
        && use.role() == Role.INSERTED
        && use.column().distinguishes()
        && !earlier.unused()) {
      return false;
    }
    return (use != null && use.function().isEmpty() && earlier.root().equals(use.column().root()))
        || Set.copyOf(logged).size() > 2;
  }

  private static boolean isLineNumber(List<String> firstPasses) {
    return firstPasses.stream().allMatch(text -> text.matches("[01]"));
  }

  private static String unusedValue(Schema.Column column, Parameters owner) {
    String name = "new_" + column.name();
    if (column.isNumber()) {
      return owner.add(name, "sequence: " + quoted(column.table() + "." + column.name()));
    }
    if (column.isTime()) {
      return owner.add(name, "range: [2030-01-01 00:00:00, 2037-12-31 00:00:00]");
    }
    return owner.add(name, "text: " + quoted("w{" + owner.add("serial", "sequence: 1") + "}"));
  }

  /** The middle width of the logged ranges, to the nearest power of two, which hides the values. */
  private static Optional<String> width(Use use, List<String> lows, List<List<String>> highs) {
    boolean time = use.column().isTime();
    if (!use.function().isEmpty() || !(time || use.column().isNumber())) {
      return Optional.empty();
    }
    double[] widths =
        IntStream.range(0, lows.size())
            .mapToDouble(
                i -> position(highs.get(i).get(0).replace("'", "")) - position(lows.get(i)))
            .filter(width -> width > 0)
            .sorted()
            .toArray();
    if (widths.length == 0) {
      return Optional.empty();
    }
    double middle = widths[widths.length / 2];
    boolean hours = time && middle < 1;
    long rounded =
        1L
            << Math.min(
                39, Math.max(0, Math.round(Math.log(hours ? 24 * middle : middle) / Math.log(2))));
    return Optional.of(rounded + (hours ? "h" : time ? "d" : ""));
  }

  /** A number, or a time in days; NaN for anything else. */
  private static double position(String text) {
    try {
      if (text.matches("\\d{4}-\\d\\d-\\d\\d.*")) {
        return LocalDate.parse(text.substring(0, 10)).toEpochDay()
            + (text.length() < 19
                ? 0
                : LocalTime.parse(text.substring(11, 19)).toSecondOfDay() / 86_400.0);
      }
      return Double.parseDouble(text);
    } catch (java.time.DateTimeException | NumberFormatException e) {
      return Double.NaN;
    }
  }

  /** For a value that meets no column, such as what is added to one. */
  private static String madeUp(Masked.Value value) {
    return value.kind() != Lexer.Kind.TEXT
        ? "1"
        : value.text().matches("'\\d{4}-\\d\\d-\\d\\d.*") ? "'2000-01-01'" : "'1'";
  }

  private Meetings.Reading reading(Masked masked) {
    return Objects.requireNonNull(readings.get(masked.key()));
  }

  private static boolean writes(Masked masked) {
    return masked.key().matches("(insert|replace|update|delete|call) .*");
  }

  private static String bounds(IntSummaryStatistics sizes) {
    int most = Math.min(sizes.getMax(), 10_000);
    return sizes.getMin() >= most
        ? Integer.toString(most)
        : "[" + sizes.getMin() + ", " + most + "]";
  }

  private static String item(String lines) {
    return "- " + lines.indent(2).substring(2);
  }

  /** A JSON string is a YAML string too. */
  static String quoted(String text) {
    return text.matches("\\w+\\.\\w+") ? text : Json.write(text).strip();
  }
}
