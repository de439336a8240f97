package dev.cipolla.admin.check;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a check has found, the worst first.
 *
 * @param notes what a reader should know of its reach
 */
public record Report(
    String database, List<Item> objects, List<Item> statements, List<String> notes) {
  private static final Comparator<Item> WORST_FIRST =
      Comparator.comparing((Item item) -> item.finding().verdict())
          .thenComparing(item -> item.finding().fails())
          .thenComparingDouble(
              item -> (double) item.count() * Objects.requireNonNullElse(item.rows(), 0L))
          .reversed();

  /**
   * An object or a statement.
   *
   * @param name the object's, or the statement's place
   * @param text the object's kind, or the statement without its values
   * @param line 0 for an object
   * @param count how often a log has the statement
   * @param rows the estimate for one execution, if there is one
   */
  public record Item(
      String name, String text, int line, long count, Finding finding, @Nullable Long rows) {}

  /** A policy word, and the number of items that it would help. */
  public record Advice(String change, long helps) {}

  public Report {
    objects = objects.stream().sorted(WORST_FIRST).toList();
    statements = statements.stream().sorted(WORST_FIRST).toList();
  }

  public static long count(List<Item> items, Verdict verdict) {
    return items.stream().filter(item -> item.finding().verdict() == verdict).count();
  }

  public boolean refusesAnything() {
    return count(objects, Verdict.REFUSED) + count(statements, Verdict.REFUSED) > 0;
  }

  /** The answer in a sentence or two. */
  public String summary() {
    long refused = count(objects, Verdict.REFUSED) + count(statements, Verdict.REFUSED);
    long whole = count(objects, Verdict.WHOLE_TABLE) + count(statements, Verdict.WHOLE_TABLE);
    long failing = statements.stream().filter(item -> item.finding().fails()).count();
    return "Of "
        + objects.size()
        + " objects and "
        + statements.size()
        + " statements, "
        + (refused == 0 ? "none is" : refused == 1 ? "1 is" : refused + " are")
        + " refused, and "
        + (whole == 0 ? "none fetches" : whole == 1 ? "1 fetches" : whole + " fetch")
        + " a whole table."
        + (failing == 0
            ? ""
            : " "
                + failing
                + " could not be judged, because of an error that the plain database would raise too.");
  }

  /** What would spare whole tables, the most helpful first. */
  public List<Advice> advice() {
    return Stream.concat(objects.stream(), statements.stream())
        .filter(item -> item.finding().verdict() == Verdict.WHOLE_TABLE)
        .flatMap(item -> item.finding().hints().stream())
        .collect(Collectors.groupingBy(hint -> hint, LinkedHashMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .map(hint -> new Advice(hint.getKey(), hint.getValue()))
        .sorted(Comparator.comparingLong(Advice::helps).reversed())
        .toList();
  }
}
