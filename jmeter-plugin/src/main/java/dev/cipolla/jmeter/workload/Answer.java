package dev.cipolla.jmeter.workload;

import java.math.BigDecimal;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What one request read and changed on one target, statement by statement. */
final class Answer implements Session.Cells {
  private final List<Part> parts = new ArrayList<>();
  private final List<Long> counts = new ArrayList<>();
  private final Consumer<NamedSql> afterStatement;

  private record Part(List<String> labels, List<List<@Nullable String>> rows) {
    /** The values of a row, or of one column, in a form that sorts. */
    List<String> lines(Predicate<String> columns) {
      return rows.stream()
          .map(
              row ->
                  IntStream.range(0, labels.size())
                      .filter(i -> columns.test(labels.get(i)))
                      .mapToObj(
                          i -> row.get(i) == null ? "" : row.get(i).length() + ":" + row.get(i))
                      .collect(Collectors.joining(",")))
          .toList();
    }
  }

  Answer(Consumer<NamedSql> afterStatement) {
    this.afterStatement = afterStatement;
  }

  @Override
  public void columns(List<String> labels) {
    parts.add(new Part(labels, new ArrayList<>()));
  }

  @Override
  public void accept(int column, @Nullable Object value) throws SQLException {
    List<List<@Nullable String>> rows = parts.get(parts.size() - 1).rows();
    if (column == 1) {
      rows.add(new ArrayList<>());
    }
    rows.get(rows.size() - 1).add(comparable(value));
  }

  @Override
  public void finished(NamedSql sql, long rows) {
    counts.add(rows);
    afterStatement.accept(sql);
  }

  @Override
  public void restart() {
    parts.clear();
    counts.clear();
  }

  /**
   * How this answer differs from the expected one, in words without values; empty if not at all.
   */
  Optional<String> difference(Answer expected, boolean ordered, Set<String> ignored) {
    Optional<String> shape = differenceInShape(expected);
    if (shape.isPresent()) {
      return shape;
    }
    Set<String> columns = differingColumns(expected);
    columns.removeAll(ignored);
    if (!columns.isEmpty()) {
      return Optional.of(
          "other values in "
              + (columns.size() == 1 ? "the column " : "the columns ")
              + String.join(", ", columns));
    }
    for (int i = 0; i < parts.size(); i++) {
      Part theirs = expected.parts.get(i);
      List<String> wanted = theirs.lines(label -> !ignored.contains(label));
      List<String> lines =
          new Part(theirs.labels(), parts.get(i).rows()).lines(label -> !ignored.contains(label));
      if (!sorted(lines).equals(sorted(wanted))) {
        return Optional.of("the same values, combined into other rows");
      }
      if (ordered && !lines.equals(wanted)) {
        return Optional.of("the same rows in another order");
      }
    }
    return Optional.empty();
  }

  /** The columns that hold other values, by their labels in the expected answer. */
  Set<String> differingColumns(Answer expected) {
    Set<String> columns = new LinkedHashSet<>();
    boolean sameShape = differenceInShape(expected).isEmpty();
    for (int i = 0; sameShape && i < parts.size(); i++) {
      Part theirs = expected.parts.get(i);
      Part ours = new Part(theirs.labels(), parts.get(i).rows());
      for (String label : theirs.labels()) {
        if (!sorted(ours.lines(label::equals)).equals(sorted(theirs.lines(label::equals)))) {
          columns.add(label);
        }
      }
    }
    return columns;
  }

  private Optional<String> differenceInShape(Answer expected) {
    for (int i = 0; i < Math.min(counts.size(), expected.counts.size()); i++) {
      if (!counts.get(i).equals(expected.counts.get(i))) {
        return Optional.of(
            counts.get(i)
                + " rows instead of "
                + expected.counts.get(i)
                + (counts.size() > 1 ? " in statement " + (i + 1) : ""));
      }
    }
    Function<Answer, List<List<Integer>>> sizes =
        answer ->
            answer.parts.stream()
                .map(part -> List.of(part.labels().size(), part.rows().size()))
                .toList();
    return counts.size() == expected.counts.size()
            && sizes.apply(this).equals(sizes.apply(expected))
        ? Optional.empty()
        : Optional.of("another number of statements, results or columns");
  }

  private static List<String> sorted(List<String> lines) {
    return lines.stream().sorted().toList();
  }

  static @Nullable String comparable(@Nullable Object value) throws SQLException {
    if (value instanceof Blob blob) {
      return comparable(blob.getBytes(1, (int) blob.length()));
    }
    if (value instanceof Clob clob) {
      return clob.getSubString(1, (int) clob.length());
    }
    if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    if (value instanceof BigDecimal decimal) {
      return decimal.stripTrailingZeros().toPlainString();
    }
    return value == null ? null : value.toString();
  }
}
