package dev.cipolla.exec;

import dev.cipolla.dialect.QueryDialect;
import dev.cipolla.plan.Fetch;
import dev.cipolla.plan.Fetched;
import dev.cipolla.plan.RowSource;
import dev.cipolla.plan.ServerSql;
import dev.cipolla.plan.Step;
import dev.cipolla.plan.Write;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Reads for many rows of an insert or a batch, in one statement, what each would otherwise read by
 * itself: the same SQL with each row's values, as the parts of a UNION ALL.
 */
final class ReadAhead {
  /** A longer UNION takes MySQL a long time to resolve. */
  static final int MOST_ROWS = 250;

  private static final String SELECT = "SELECT ";

  /** What needs a read, and keeps its rows. */
  interface Reader {
    /** The execution, with the read's values in its slots. */
    Execution load();

    Map<Fetch, List<@Nullable Object[]>> read();
  }

  /** A computed row that waits for its turn, with what has been read for it. */
  record Waiting(
      Execution execution,
      Write.PerRowSql fed,
      List<@Nullable Object> values,
      Map<Fetch, List<@Nullable Object[]>> read)
      implements Reader {
    /** The row that is in the execution's slots. */
    static Waiting of(Write.PerRowSql fed, Execution execution) {
      List<@Nullable Object> values = new ArrayList<>();
      fed.feed().slots().forEach(slot -> values.add(execution.parameter(slot)));
      return new Waiting(execution, fed, values, new IdentityHashMap<>());
    }

    Write.Insert insert() {
      return (Write.Insert) execution.plan().action();
    }

    /** Puts the row back into the slots. */
    @Override
    public Execution load() {
      for (int i = 0; i < values.size(); i++) {
        execution.set(fed.feed().slots().get(i), values.get(i));
      }
      execution.readAhead(read);
      return execution;
    }
  }

  /** Which read a row needs, if any. The row is in its slots. */
  interface Need<T> {
    @Nullable RowSource of(T row) throws SQLException;
  }

  private ReadAhead() {}

  static <T extends Reader> void run(List<T> rows, Need<T> need) throws SQLException {
    Map<Fetch, List<T>> byRead = new IdentityHashMap<>();
    for (T row : rows) {
      row.load();
      RowSource source = need.of(row);
      Fetch fetch = source == null ? null : source.fetch();
      if (fetch != null && canBeShared(fetch)) {
        byRead.computeIfAbsent(fetch, unused -> new ArrayList<>()).add(row);
      }
    }
    for (Map.Entry<Fetch, List<T>> read : byRead.entrySet()) {
      if (read.getValue().size() > 1) {
        read(read.getKey(), read.getValue());
      }
    }
  }

  /** A UNION would turn an ENUM, a BIT or a FLOAT into something else. */
  private static boolean canBeShared(Fetch fetch) {
    return fetch.reads().size() == 1
        && fetch.sql().text().startsWith(SELECT)
        && fetch.reads().get(0).stream()
            .map(Fetched::type)
            .allMatch(
                type ->
                    type.members().isEmpty()
                        && !Set.of(Kind.OPAQUE, Kind.BIT, Kind.FLOAT).contains(type.kind()));
  }

  private static void read(Fetch fetch, List<? extends Reader> rows) throws SQLException {
    Execution first = rows.get(0).load();
    QueryDialect queries = first.host().server().dialect().queries();
    StringJoiner sql = new StringJoiner(" UNION ALL ");
    List<ServerSql.Argument> bindings = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      List<@Nullable Object> values = rows.get(i).load().bind(fetch.sql());
      sql.add(
          queries.branch(
              SELECT + i + ", " + fetch.sql().expand(values).substring(SELECT.length())));
      // The plan's own statement has been checked for what these show.
      values.forEach(
          value ->
              bindings.add(
                  new ServerSql.Argument((none, context) -> value, new ServerSql.Generated())));
    }
    List<Fetched> columns = new ArrayList<>(List.of(new Fetched(1, SqlType.BIGINT, null)));
    fetch
        .reads()
        .get(0)
        .forEach(own -> columns.add(new Fetched(own.position() + 1, own.type(), own.decoder())));
    Fetch all =
        new Fetch(
            new ServerSql(sql.toString(), bindings, List.of()), List.of(columns), 0, List.of());
    rows.forEach(row -> row.read().put(fetch, new ArrayList<>(1)));
    for (@Nullable Object[] found :
        first.readAll(new RowSource(all, new Step.Read(0), 0), columns.size())) {
      Reader row = rows.get(((Long) Objects.requireNonNull(found[0])).intValue());
      Objects.requireNonNull(row.read().get(fetch)).add(Arrays.copyOfRange(found, 1, found.length));
    }
  }
}
