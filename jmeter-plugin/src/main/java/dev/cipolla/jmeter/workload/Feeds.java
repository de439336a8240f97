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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes queries ready to run. Queries that share a source share its sample or its sequence. */
public final class Feeds {
  private static final long SEED = 20190321;

  private final Map<Source, List<Source.Row>> samples = new HashMap<>();
  private final Map<Source, AtomicLong> sequences = new HashMap<>();
  private volatile int machine;
  private volatile int machines = 1;

  /** Opens the database that samples are drawn from. */
  public interface Origin {
    Connection connect() throws SQLException;
  }

  /** Keeps this machine's sequence values apart from those of the other load machines. */
  public void setMachine(int index, int count) {
    machine = index;
    machines = count;
  }

  public synchronized Feed open(Query query, Origin origin) {
    Map<String, Function<SplittableRandom, Object>> sources = new LinkedHashMap<>();
    for (Reference reference : query.references()) {
      Source source = Objects.requireNonNull(query.sources().get(reference.source()));
      List<Source.Row> rows = rowsOf(source, reference, origin);
      Set<String> columns = rows.isEmpty() ? Set.of() : rows.get(0).cells().keySet();
      if (reference.column() != null && !columns.contains(reference.column())) {
        throw new UsageException(
            query.name()
                + ": "
                + reference
                + " names no column of its source, which has "
                + columns);
      }
      sources.put(
          reference.source(),
          rows.isEmpty() ? generator(source) : random -> rows.get(random.nextInt(rows.size())));
    }
    return new Feed(query, sources);
  }

  private List<Source.Row> rowsOf(Source source, Reference reference, Origin origin) {
    if (source instanceof Source.Sample sample) {
      return samples.computeIfAbsent(sample, key -> sample(sample, reference.source(), origin));
    }
    return source instanceof Source.Rows listed ? listed.rows() : List.of();
  }

  private Function<SplittableRandom, Object> generator(Source source) {
    if (source instanceof Source.Range range) {
      int scale = Math.max(range.low().scale(), range.high().scale());
      long low = range.low().movePointRight(scale).longValueExact();
      long end = range.high().movePointRight(scale).longValueExact() + 1;
      return scale == 0
          ? random -> random.nextLong(low, end)
          : random -> BigDecimal.valueOf(random.nextLong(low, end), scale);
    }
    if (source instanceof Source.Days days) {
      return random ->
          LocalDate.ofEpochDay(
              random.nextLong(days.first().toEpochDay(), days.last().toEpochDay() + 1));
    }
    if (source instanceof Source.Sequence sequence) {
      AtomicLong used = sequences.computeIfAbsent(sequence, key -> new AtomicLong());
      return random -> sequence.start() + used.getAndIncrement() * machines + machine;
    }
    return random -> source;
  }

  /** A seeded reservoir sample, in constant memory. */
  private static List<Source.Row> sample(Source.Sample sample, String name, Origin origin) {
    List<Source.Row> kept = new ArrayList<>();
    SplittableRandom random = new SplittableRandom(SEED);
    try (Connection connection = origin.connect();
        Statement statement = connection.createStatement()) {
      // This odd fetch size is how MySQL's driver is told to stream.
      boolean connectorJ = connection.getMetaData().getDriverName().startsWith("MySQL");
      statement.setFetchSize(connectorJ ? Integer.MIN_VALUE : 1000);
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
