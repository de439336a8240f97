package dev.cipolla.change;

import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.onion.Cell;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Job;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.Trigger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves columns to other stored forms under live traffic: it adds shadows that every writer fills,
 * backfills them, moves foreign keys, and then switches each table in one rebuild. Each step looks
 * at what is there, so that running it again continues.
 */
public final class Mover {
  private final Workbench bench;

  public Mover(Workbench bench) {
    this.bench = bench;
  }

  /** Refuses a job that cannot be done safely. {@code schema} has its plain tables too. */
  public static void check(Connection raw, Dialect dialect, Job job, Schema schema)
      throws SQLException {
    new Sequence(schema, job).check();
    for (String table : triggeredTables(raw, dialect, job, schema)) {
      // Triggers that are on their way into the catalog will not be on the server by then.
      if (schema.programs().triggersOf(table).stream().noneMatch(Trigger::moving)) {
        dialect.schemas().changes().requireNoTriggers(raw, table);
      }
    }
  }

  /** The tables whose rows the job rewrites, and for which the server would run triggers. */
  public static Set<String> triggeredTables(Connection raw, Dialect dialect, Job job, Schema schema)
      throws SQLException {
    Sequence sequence = new Sequence(schema, job);
    Set<String> tables = new HashSet<>();
    for (String table : job.tables()) {
      if (job.moves(table).stream().anyMatch(move -> shadow(sequence.column(move), move) != null)
          && !dialect.schemas().changes().updateTriggers(raw, table).isEmpty()) {
        tables.add(table);
      }
    }
    return tables;
  }

  /** Runs a job that changes no value. */
  public void run(Job job) throws SQLException {
    check(bench.raw, bench.dialect, job, bench.schema());
    bench.editor.write(bench.schema().withJob(job));
    resume();
  }

  /** Finishes the catalog's job. If it fails before any table has switched, it is undone. */
  public void resume() throws SQLException {
    Job job = Objects.requireNonNull(bench.schema().job());
    try {
      bench.adopt(job.tables());
      boolean detaches = !bench.support.movesReferencedKeys() && sequence().relinksAny();
      try (ChangeSupport.Scope others = detaches ? bench.support.alone(bench.raw) : () -> {}) {
        fill(Map.of());
        link();
        for (String table : sequence().switches()) {
          switchOver(bench.table(table));
        }
        restoreLinks();
      }
    } catch (RuntimeException e) {
      throw job.moves().stream().anyMatch(this::isDone) ? e : undone(e);
    } catch (SQLException e) {
      boolean switched = job.moves().stream().anyMatch(this::isDone);
      throw switched || bench.support.isContention(e) ? e : undone(e);
    }
    bench.observer.phase("finishing");
    bench.editor.write(bench.schema().withJob(null).withPolicy(job.policy()));
    releasePlainTables();
  }

  /**
   * Hidden columns that are generated while an ALTER TABLE is under way, and whose cells its new
   * generated columns take over.
   */
  public interface Coming {
    List<Column> columns();

    /** Computes them in the rows that were there before them. */
    void fill() throws SQLException;
  }

  /** Fills the shadows for an ALTER TABLE that changes values, and then runs that. */
  public void alter(
      Job job, Map<String, Converter> conversions, Coming coming, Schema next, Edits edits)
      throws SQLException {
    String name = job.tables().get(0);
    bench.editor.write(bench.schema().withJob(job));
    try {
      bench.adopt(job.tables());
      fill(conversions);
      if (!coming.columns().isEmpty()) {
        bench.observer.phase("computing the new columns of " + name);
        Table table = bench.table(name);
        bench.alter(
            table.withColumns(
                Stream.concat(table.columns().stream(), coming.columns().stream()).toList()),
            Edits.NONE);
        coming.fill();
      }
      bench.observer.phase("switching " + name);
      bench.alter(name, next, edits);
    } catch (SQLException e) {
      throw undone(e);
    }
  }

  private boolean isDone(Job.Move move) {
    return bench
        .schema()
        .table(move.table())
        .flatMap(table -> table.column(move.column()))
        .filter(column -> column.storage().equals(move.to()))
        .isPresent();
  }

  private Sequence sequence() {
    Job job = Objects.requireNonNull(bench.schema().job());
    List<Job.Move> moves = job.moves().stream().filter(move -> !isDone(move)).toList();
    return new Sequence(
        bench.schema(), new Job(job.command(), job.resumable(), moves, job.policy()));
  }

  private void fill(Map<String, Converter> conversions) throws SQLException {
    for (List<Job.Move> stage : sequence().stages()) {
      List<String> tables = stage.stream().map(Job.Move::table).distinct().toList();
      for (String table : tables) {
        Table keyless = bench.table(table);
        if (keyless.primaryKey().isEmpty() && keyless.hiddenKey() == null) {
          bench.observer.phase("adding a hidden key to " + table);
          bench.alter(keyless.withMarker(keyless.marker(), Names.HIDDEN_KEY), Edits.NONE);
        }
        expand(
            bench.table(table), stage.stream().filter(move -> move.table().equals(table)).toList());
      }
      for (String table : tables) {
        new Backfill(bench, bench.table(table), conversions).run();
      }
    }
  }

  /** A plain column gets another name, so that a client who believes it plain fails. */
  private void expand(Table before, List<Job.Move> moves) throws SQLException {
    Table table = before;
    Map<String, String> renames = new HashMap<>();
    for (Job.Move move : moves) {
      Column column = before.column(move.column()).orElseThrow();
      Storage shadow = shadow(column, move);
      Storage storage = column.storage();
      boolean exposed =
          storage instanceof Storage.Plain plain && plain.name().equals(column.name());
      if ((column.shadow() != null && !exposed) || shadow == null) {
        continue;
      }
      if (storage instanceof Storage.Plain plain) {
        storage = new Storage.Plain(plain.type(), Names.cell(column.name(), "plain"));
        renames.put(plain.name(), storage.names().get(0));
      }
      table = table.withColumn(column.withStorage(storage, shadow));
      if (bench.support.movesReferencedKeys()) {
        List<Table.ForeignKey> cascades = sequence().cascades(before);
        table =
            relink(
                table,
                key ->
                    cascades.contains(key)
                        && key.link() == Table.Link.STORED
                        && column.isNamed(key.columns().get(0)),
                Table.Link.BOTH);
      }
    }
    if (!table.equals(before)) {
      bench.observer.phase("adding columns to " + table.name());
      bench.alter(table, Edits.internal(renames, false));
    }
  }

  /** The physical columns that the move adds, if any. */
  private static @Nullable Storage shadow(Column column, Job.Move move) {
    if (move.to() instanceof Storage.Encrypted to) {
      List<Cell> added =
          to.cells().stream()
              .filter(cell -> !column.storage().names().contains(cell.name()))
              .toList();
      return added.isEmpty() ? null : to.withCells(added);
    }
    return move.to().equals(column.storage()) ? null : move.to();
  }

  private void link() throws SQLException {
    Sequence sequence = sequence();
    Table.Link link = bench.support.movesReferencedKeys() ? Table.Link.NEWEST : Table.Link.DETACHED;
    for (Table table : bench.schema().tables()) {
      relinkNow(
          table, key -> key.link() == Table.Link.STORED && sequence.relinks(table, key), link);
    }
  }

  private void switchOver(Table before) throws SQLException {
    Table table = relink(before, key -> key.link() == Table.Link.BOTH, Table.Link.NEWEST);
    for (Job.Move move : Objects.requireNonNull(bench.schema().job()).moves(before.name())) {
      Column column = table.column(move.column()).orElseThrow();

      table = table.withColumn(column.withStorage(move.to(), null));
    }
    bench.observer.phase("switching and rebuilding " + table.name());
    bench.alter(table, Edits.internal(Map.of(), true));
  }

  private static boolean isMoved(Table.ForeignKey key) {
    return key.link() != Table.Link.STORED && key.link() != Table.Link.WAITING;
  }

  private void restoreLinks() throws SQLException {
    for (Table table : bench.schema().tables()) {
      relinkNow(table, Mover::isMoved, Table.Link.STORED);
    }
  }

  /** Moves some of a table's foreign keys, if it has any such. */
  public void relinkNow(Table table, Predicate<Table.ForeignKey> which, Table.Link link)
      throws SQLException {
    if (table.foreignKeys().stream().anyMatch(which)) {
      bench.observer.phase("moving the foreign keys of " + table.name());
      bench.alter(relink(bench.table(table.name()), which, link), Edits.NONE);
    }
  }

  private static Table relink(Table table, Predicate<Table.ForeignKey> which, Table.Link link) {
    return table.withForeignKeys(
        table.foreignKeys().stream()
            .map(key -> which.test(key) ? key.withLink(link) : key)
            .toList());
  }

  private <T extends Exception> T undone(T cause) {
    try {
      undo();
    } catch (SQLException e) {
      cause.addSuppressed(e);
    }
    return cause;
  }

  /** Takes back the catalog's job, of which no table has switched. */
  public void undo() throws SQLException {
    Job job = bench.schema().job();
    if (job == null) {
      return;
    }
    restoreLinks();
    for (String name : job.tables()) {
      if (bench.schema().table(name).isPresent()) {
        dropShadows(name);
      }
    }
    bench.editor.write(bench.schema().withJob(null));
    releasePlainTables();
  }

  /**
   * Takes a table back to the forms that readers use. Plain columns get their names back first,
   * while the driver still applies their CHECKs, as MySQL cannot rename them and add those at once.
   */
  public void dropShadows(String name) throws SQLException {
    relinkNow(bench.table(name), Mover::isMoved, Table.Link.STORED);
    Table table = bench.table(name);
    Map<String, String> renames = new HashMap<>();
    for (Column column : table.columns()) {
      if (column.storage() instanceof Storage.Plain plain && !plain.name().equals(column.name())) {
        renames.put(plain.name(), column.name());
        table = table.withColumn(column.withName(column.name()));
      }
    }
    if (!renames.isEmpty()) {
      bench.alter(table, Edits.internal(renames, false));
    }
    table = bench.table(name);
    boolean rebuild =
        table.columns().stream()
            .anyMatch(column -> column.shadow() != null || Names.isComing(column.name()));
    table =
        table.withColumns(
            table.columns().stream().filter(column -> !Names.isComing(column.name())).toList());
    for (Column column : table.columns()) {
      table = table.withColumn(column.withStorage(column.storage(), null));
    }
    bench.alter(table, Edits.internal(Map.of(), rebuild));
  }

  /** Gives a marker that stops other clients in every mode to each table that has an older kind. */
  public void renewMarkers() throws SQLException {
    for (Table table : bench.schema().tables()) {
      Optional<Table> physical = bench.dialect.schemas().describe(bench.raw, null, table.name());
      if (physical
          .flatMap(shown -> shown.column(Objects.requireNonNull(table.marker())))
          .filter(bench.support::isWeakMarker)
          .isPresent()) {
        bench.observer.phase("renewing the marker of " + table.name());
        bench.alter(table, Edits.NONE);
      }
    }
  }

  /** Takes the tables that protect nothing out of the catalog. */
  public void releasePlainTables() throws SQLException {
    for (Table table : bench.schema().tables()) {
      if (!table.hasProtectedColumns()) {
        bench.alter(table, Edits.NONE);
      }
    }
  }
}
