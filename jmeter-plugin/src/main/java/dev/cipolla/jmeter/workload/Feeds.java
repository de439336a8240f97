package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes queries ready to run. Queries that share a source share its sample or its sequence. */
public final class Feeds {
  private static final long SEED = 20190321;

  private final Map<Source, List<Source.Row>> samples = new HashMap<>();
  private final Map<Source, Counter> sequences = new HashMap<>();
  private volatile int machine;
  private volatile int machines = 1;

  private record Counter(long start, AtomicLong used) {}

  private record Choices(long size, LongFunction<Object> at) {}

  private record Generator(Set<String> columns, Function<SplittableRandom, Object> draw) {}

  /** Opens the database that samples are drawn from. */
  public interface Origin {
    Connection connect() throws SQLException;
  }

  /** Keeps this machine's sequence values apart from those of the other load machines. */
  public void setMachine(int index, int count) {
    machine = index;
    machines = count;
  }

  public Feed open(Query query, Origin origin) {
    return openOnAll(query, Collections.singletonList(origin));
  }

  /**
   * Samples come from the first database, and a sequence starts above the values of all. Other
   * sources need none.
   */
  public synchronized Feed openOnAll(Query query, List<Origin> origins) {
    Map<String, Function<SplittableRandom, Object>> sources = new LinkedHashMap<>();
    for (Reference reference : query.references()) {
      Source source = query.sources().get(reference.source());
      // The other names are those that steps give.
      if (source != null) {
        if (origins.isEmpty() && source.needsDatabase()) {
          throw new UsageException(
              query.name()
                  + " draws "
                  + reference
                  + " from a database, and no target has a JDBC URL. Give bench --db, or use a csv file");
        }
        Generator generator = generator(source, reference.source(), origins);
        if (reference.column() != null && !generator.columns().contains(reference.column())) {
          throw new UsageException(
              query.name()
                  + ": "
                  + reference
                  + " names no column of its source, which has "
                  + generator.columns());
        }
        sources.put(reference.source(), generator.draw());
      }
    }
    return new Feed(query, sources);
  }

  private Generator generator(Source source, String name, List<Origin> origins) {
    if (source instanceof Source.Listed listed) {
      Generator item = generator(listed.base(), name, origins);
      return new Generator(
          item.columns(),
          random ->
              new Draw.Several(
                  Stream.generate(() -> item.draw().apply(random))
                      .limit(random.nextInt(listed.least(), listed.most() + 1))
                      .toList()));
    }
    if (source instanceof Source.Span span) {
      Generator start = generator(span.base(), name, origins);
      return new Generator(
          Set.of("from", "to"), start.draw().andThen(from -> span(from, span.width(), name)));
    }
    if (source instanceof Source.Sequence || source instanceof Source.Beyond) {
      Counter counter =
          sequences.computeIfAbsent(
              source, key -> new Counter(start(source, origins), new AtomicLong()));
      return new Generator(
          Set.of(),
          random -> counter.start() + counter.used().getAndIncrement() * machines + machine);
    }
    if (source instanceof Source.Text) {
      return new Generator(Set.of(), random -> source);
    }
    Choices choices =
        choices(source instanceof Source.Skewed skewed ? skewed.base() : source, name, origins);
    ToLongFunction<SplittableRandom> place =
        source instanceof Source.Skewed skewed
            ? skewed.skew().over(choices.size())
            : random -> random.nextLong(choices.size());
    return new Generator(
        choices.at().apply(0) instanceof Source.Row row ? row.cells().keySet() : Set.of(),
        random -> choices.at().apply(place.applyAsLong(random)));
  }

  private Choices choices(Source source, String name, List<Origin> origins) {
    if (source instanceof Source.Range range) {
      int scale = Math.max(range.low().scale(), range.high().scale());
      long low = range.low().movePointRight(scale).longValueExact();
      long size = range.high().movePointRight(scale).longValueExact() + 1 - low;
      return scale == 0
          ? new Choices(size, i -> low + i)
          : new Choices(size, i -> BigDecimal.valueOf(low + i, scale));
    }
    if (source instanceof Source.Days days) {
      return new Choices(
          ChronoUnit.DAYS.between(days.first(), days.last()) + 1, days.first()::plusDays);
    }
    if (source instanceof Source.Times times) {
      return new Choices(
          ChronoUnit.SECONDS.between(times.first(), times.last()) + 1, times.first()::plusSeconds);
    }
    List<Source.Row> rows =
        source instanceof Source.Sample sample
            ? samples.computeIfAbsent(sample, key -> sample(sample, name, origins.get(0)))
            : ((Source.Rows) source).rows();
    return new Choices(rows.size(), i -> rows.get((int) i));
  }

  private static Source.Row span(Object drawn, BigDecimal width, String name) {
    Object from = drawn instanceof Source.Row row ? row.first() : drawn;
    if (from instanceof java.sql.Date day) {
      from = day.toLocalDate();
    } else if (from instanceof java.sql.Timestamp time) {
      from = time.toLocalDateTime();
    }
    Map<String, @Nullable Object> ends = new LinkedHashMap<>();
    ends.put("from", from);
    if (from instanceof LocalDate day) {
      ends.put("to", day.atStartOfDay().plusSeconds(width.longValue()).toLocalDate());
    } else if (from instanceof LocalDateTime time) {
      ends.put("to", time.plusSeconds(width.longValue()));
    } else if (from instanceof Number number) {
      BigDecimal to = new BigDecimal(number.toString()).add(width);
      ends.put("to", to.scale() > 0 || from instanceof BigDecimal ? to : (Object) to.longValue());
    } else {
      throw new UsageException(
          ":" + name + " has a span, so its values must be numbers, days or times");
    }
    return new Source.Row(ends);
  }

  private static long start(Source source, List<Origin> origins) {
    if (!(source instanceof Source.Beyond beyond)) {
      return ((Source.Sequence) source).start();
    }
    Source.Sample highest =
        new Source.Sample("SELECT MAX(" + beyond.column() + ") FROM " + beyond.table(), 1);
    long start = 1;
    for (Origin origin : origins) {
      Object value = sample(highest, beyond.column(), origin).get(0).first();
      if (value instanceof Number number) {
        start = Math.max(start, number.longValue() + 1);
      } else if (value != null) {
        throw new UsageException(
            "A sequence cannot follow " + beyond.column() + ", which holds no numbers");
      }
    }
    return start;
  }

  /** A seeded reservoir sample, in constant memory. */
  private static List<Source.Row> sample(Source.Sample sample, String name, Origin origin) {
    List<Source.Row> kept = new ArrayList<>();
    SplittableRandom random = new SplittableRandom(SEED);
    try (Connection connection = origin.connect();
        Statement statement = Tables.streaming(connection)) {
      try (ResultSet rows = statement.executeQuery(sample.sql())) {
        for (long seen = 0; rows.next(); seen++) {
          long slot = seen < sample.size() ? seen : random.nextLong(seen + 1);
          if (slot == kept.size() && slot < sample.size()) {
            kept.add(row(rows));
          } else if (slot < sample.size()) {
            kept.set((int) slot, row(rows));
          }
        }
      }
    } catch (SQLException e) {
      throw new RunFailure("Cannot sample the parameter " + name, e);
    }
    if (kept.isEmpty()) {
      throw new RunFailure(
          "Cannot sample the parameter " + name + ": no rows come from " + sample.sql());
    }
    return kept;
  }

  private static Source.Row row(ResultSet rows) throws SQLException {
    ResultSetMetaData columns = rows.getMetaData();
    Map<String, @Nullable Object> cells = new LinkedHashMap<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      cells.put(columns.getColumnLabel(i).toLowerCase(Locale.ROOT), rows.getObject(i));
    }
    return new Source.Row(cells);
  }
}
