package dev.cipolla.jmeter.workload;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a parameter's values come from. */
public sealed interface Source {
  /** One of the rows, at random. */
  record Rows(List<Row> rows) implements Source {}

  /** One of up to {@code size} rows that are drawn from a query's result before measuring. */
  record Sample(String sql, int size) implements Source {}

  /** A number between two bounds, both included, with as many decimals as they have. */
  record Range(BigDecimal low, BigDecimal high) implements Source {}

  /** A day between two bounds, both included. */
  record Days(LocalDate first, LocalDate last) implements Source {}

  /** A whole second between two bounds, both included. */
  record Times(LocalDateTime first, LocalDateTime last) implements Source {}

  /** A number that no other request gets, on any thread or load machine. */
  record Sequence(long start) implements Source {}

  /** A sequence that starts above the highest value that a column has on any target. */
  record Beyond(String table, String column) implements Source {}

  /** Some values of a source more often than others. */
  record Skewed(Source base, Skew skew) implements Source {}

  /**
   * A value as the column {@code from}, and a later one as {@code to}.
   *
   * @param width a number to add, or for days and times the seconds
   */
  record Span(Source base, BigDecimal width) implements Source {}

  /** Several values at once, as for IN. */
  record Listed(Source base, int least, int most) implements Source {}

  /** Text in which {@code {name}} stands for another parameter of the same request. */
  record Text(String template) implements Source {
    static final Pattern HOLE = Pattern.compile("\\{([\\p{L}_][\\p{L}\\d_.]*)}");

    List<Reference> references() {
      return HOLE.matcher(template).results().map(hole -> Reference.parse(hole.group(1))).toList();
    }
  }

  default boolean needsDatabase() {
    return origin() instanceof Sample || origin() instanceof Beyond;
  }

  /** The source below any list, span or skew. */
  default Source origin() {
    if (this instanceof Listed listed) {
      return listed.base().origin();
    }
    if (this instanceof Span span) {
      return span.base().origin();
    }
    return this instanceof Skewed skewed ? skewed.base().origin() : this;
  }

  /** Values that belong together, by lower-case column name. A bare name means the first. */
  record Row(Map<String, @Nullable Object> cells) {
    static Row of(@Nullable Object value) {
      return new Row(Collections.singletonMap("value", value));
    }

    @Nullable Object first() {
      return cells.values().iterator().next();
    }
  }
}
