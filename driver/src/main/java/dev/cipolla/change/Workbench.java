package dev.cipolla.change;

import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.catalog.Editor;
import dev.cipolla.catalog.Pending;
import dev.cipolla.dialect.Alteration;
import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.dialect.DdlWriter;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.Script;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Fault;
import dev.cipolla.onion.Form;
import dev.cipolla.schema.Job;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Changes tables and the catalog together, one atomic step at a time. Every step renames the
 * table's marker, which both fences out statements planned before it and tells whether it took
 * place.
 */
public final class Workbench implements AutoCloseable {
  private static final int LONGEST_LOCK_WAIT_SECONDS = 8;
  private static final Duration BETWEEN_ATTEMPTS = Duration.ofMillis(300);

  final Connection raw;
  final Dialect dialect;
  final Editor editor;
  final Observer observer;
  final ChangeSupport support;
  private final DdlWriter writer;
  private final Layouts layouts;
  private Duration patience;

  /**
   * {@code patience} is how long a step may wait for open transactions. Closing closes the editor.
   */
  public Workbench(
      Connection raw, Dialect dialect, Editor editor, Observer observer, Duration patience) {
    this.raw = raw;
    this.dialect = dialect;
    this.editor = editor;
    this.observer = observer;
    this.patience = patience;
    this.support = dialect.schemas().changes();
    this.writer = dialect.schemas().writer();
    this.layouts = new Layouts(dialect);
  }

  public Editor editor() {
    return editor;
  }

  public Schema schema() {
    return editor.schema();
  }

  Table table(String name) {
    return schema().table(name).orElseThrow();
  }

  /** Creates a table that {@code next} has. */
  public void create(String name, Schema next) throws SQLException {
    Table logical = next.table(name).orElseThrow();
    String marker = Names.marker();
    Table table = layouts.arrange(logical.withMarker(marker, hiddenKey(logical)), next.policy());
    provideFunctions(table);
    run(
        next.with(table),
        name,
        marker,
        true,
        writer.create(layouts.physical(table, next)),
        false,
        false);
    fenceParents(table, List.of());
  }

  /**
   * Gives a table the definition that {@code next} has. One that protects nothing leaves the
   * catalog.
   */
  public void alter(String name, Schema next, Edits edits) throws SQLException {
    Table before = table(name);
    Table logical = next.table(name).orElseThrow();
    Job job = next.job();
    boolean stays = logical.hasProtectedColumns() || (job != null && !job.moves(name).isEmpty());
    String oldMarker = Objects.requireNonNull(before.marker());
    String marker = stays ? Names.marker() : oldMarker;
    Table after =
        layouts.arrange(
            stays ? logical.withMarker(marker, hiddenKey(logical)) : logical.withMarker(null, null),
            next.policy());
    Map<String, String> renames = new HashMap<>(edits.renames());
    renames.put(oldMarker, marker);
    Set<String> redefined = new HashSet<>(edits.redefined());
    if (!before.hasProtectedColumns()) {
      redefined.add(marker);
    }
    provideFunctions(after);
    Alteration change =
        new Alteration(
            layouts.physical(before, schema()),
            layouts.physical(after, next),
            renames,
            redefined,
            edits.fills(),
            edits.clauses(),
            edits.rebuild());
    Schema result = stays ? next.with(after) : next.without(name);
    try {
      run(result, name, marker, stays, script(change), edits.rebuild(), edits.internal());
    } catch (SQLException e) {
      Optional<Alteration> again =
          edits.internal() || edits.rebuild()
              ? support.withoutWriters(change, e)
              : Optional.empty();
      if (again.isEmpty()) {
        throw e;
      }
      observer.phase("changing " + name + " again, while its writers wait");
      run(result, name, marker, stays, script(again.get()), edits.rebuild(), edits.internal());
    }
    fenceParents(after, cascadesInPart(before));
  }

  /** The writers of the tables above must learn of a cascade that they have to complete. */
  private void fenceParents(Table table, List<String> known) throws SQLException {
    if (known.containsAll(cascadesInPart(table))) {
      return;
    }
    List<String> above = new ArrayList<>(List.of(table.name()));
    for (int i = 0; i < above.size(); i++) {
      schema().table(above.get(i)).stream()
          .flatMap(child -> child.foreignKeys().stream())
          .filter(
              key -> key.onUpdate().equals("CASCADE") && schema().table(key.parent()).isPresent())
          .map(Table.ForeignKey::parent)
          .filter(parent -> !above.contains(parent))
          .forEach(above::add);
    }
    fence(above.subList(1, above.size()));
  }

  private static List<String> cascadesInPart(Table table) {
    return table.foreignKeys().stream()
        .filter(key -> key.onUpdate().equals("CASCADE"))
        .filter(
            key ->
                key.columns().stream()
                    .anyMatch(name -> table.cascadesInPart(table.column(name).orElseThrow())))
        .map(Table.ForeignKey::name)
        .toList();
  }

  /** Adds new columns beforehand, where they cannot come together with the renaming of a cell. */
  private Script script(Alteration change) throws SQLException {
    Optional<Alteration> additions =
        support.renamesAlone() && change.renames().values().stream().anyMatch(Names::isCell)
            ? change.addedColumns()
            : Optional.empty();
    if (additions.isEmpty()) {
      return writer.alter(change);
    }
    Script rest = writer.alter(change.from(additions.get().after()));
    Script.Step first =
        new Script.Step(
            writer.alter(additions.get()).commit(),
            writer.alter(Alteration.between(additions.get().after(), change.before())).commit());
    return new Script(
        Stream.concat(Stream.of(first), rest.prepare().stream()).toList(),
        rest.commit(),
        rest.finish());
  }

  void alter(Table after, Edits edits) throws SQLException {
    alter(after.name(), schema().with(after), edits);
  }

  private static @Nullable String hiddenKey(Table table) {
    boolean needed = table.hiddenKey() != null || table.hasProtectedColumns();
    return needed && table.primaryKey().isEmpty() ? Names.HIDDEN_KEY : null;
  }

  private void provideFunctions(Table table) throws SQLException {
    if (table.columns().stream()
        .anyMatch(
            column ->
                column.storage() instanceof Storage.Encrypted stored
                    && stored.open(Form.HOM).isPresent())) {
      dialect.schemas().installSums(raw);
    }
  }

  /**
   * Takes plain tables into the catalog. Their markers are invisible at first, so that clients who
   * believe them plain stay right until their leases have ended.
   */
  public void adopt(List<String> names) throws SQLException {
    for (String name : names) {
      if (schema().table(name).isEmpty()) {
        observer.phase("marking " + name);
        mark(dialect.schemas().describe(raw, null, name).orElseThrow());
      }
    }
    if (names.stream().anyMatch(name -> !table(name).hasProtectedColumns())) {
      observer.phase("waiting until every client has seen the catalog");
      pause(CatalogStore.LEASE.multipliedBy(3).dividedBy(2));
    }
  }

  private void mark(Table plain) throws SQLException {
    String marker = Names.marker();
    Table before = layouts.physical(plain, schema());
    Table after =
        before.withColumns(
            Stream.concat(before.columns().stream(), Stream.of(layouts.marker(marker, true)))
                .toList());
    Script script = writer.alter(Alteration.between(before, after));
    run(
        schema().with(plain.withMarker(marker, null)),
        plain.name(),
        marker,
        true,
        script,
        false,
        true);
  }

  /**
   * Runs an application's statement after which {@code table} has, or else has lost, its marker.
   */
  public void run(Schema next, Table table, boolean appears, String sql) throws SQLException {
    run(
        next,
        table.name(),
        Objects.requireNonNull(table.marker()),
        appears,
        Script.of(sql),
        false,
        false);
  }

  /**
   * Makes statements that were planned on these tables fail, or else waits out their clients'
   * leases.
   */
  public void fence(List<String> names) throws SQLException {
    Duration usual = patience;
    patience = Duration.ZERO;
    try {
      for (String name : names) {
        alter(table(name), Edits.NONE);
      }
    } catch (SQLException e) {
      if (!support.isContention(e)) {
        throw e;
      }
    } finally {
      patience = usual;
    }
  }

  /** Returns once no client goes by what the catalog said of this table, protected or not. */
  public void outdate(String name) throws SQLException {
    Job job = schema().job();
    if (schema().table(name).isPresent() && (job == null || !job.tables().contains(name))) {
      fence(List.of(name));
    } else {
      pause(CatalogStore.LEASE.multipliedBy(3).dividedBy(2));
    }
  }

  private void run(
      Schema next,
      String table,
      String marker,
      boolean appears,
      Script script,
      boolean costly,
      boolean internal)
      throws SQLException {
    List<String> undo = new ArrayList<>();
    script.prepare().stream()
        .map(Script.Step::undo)
        .filter(sql -> !sql.isEmpty())
        .forEach(sql -> undo.add(0, sql));
    editor.announce(new Pending(next, table, marker, appears, undo, script.finish()));
    try (ChangeSupport.Scope settled = () -> editor.settle(false)) {
      execute(script, costly, internal);
    }
  }

  private void execute(Script script, boolean costly, boolean internal) throws SQLException {
    Deque<String> undo = new ArrayDeque<>();
    try {
      for (Script.Step step : script.prepare()) {
        executeWithLockRetries(step.sql(), costly, internal);
        undo.push(step.undo());
      }
      executeWithLockRetries(script.commit(), costly, internal);
    } catch (SQLException e) {
      try {
        for (String sql : undo.stream().filter(step -> !step.isEmpty()).toList()) {
          executeWithLockRetries(sql, costly, true);
        }
      } catch (SQLException notUndone) {
        e.addSuppressed(notUndone);
      }
      throw e;
    }
  }

  /**
   * Waiting for a table blocks its readers, so each wait is short. It grows where a retry is
   * costly.
   */
  private void executeWithLockRetries(String sql, boolean costly, boolean internal)
      throws SQLException {
    long started = System.nanoTime();
    for (int seconds = 1;
        ;
        seconds = costly ? Math.min(2 * seconds, LONGEST_LOCK_WAIT_SECONDS) : 1) {
      try (ChangeSupport.Scope session = support.forDefinitions(raw, seconds, internal)) {
        Sql.execute(raw, sql);
        return;
      } catch (SQLException e) {
        if (!support.isContention(e) || isImpatient(started)) {
          throw e;
        }
      }
      observer.phase("waiting for open transactions");
      pause(BETWEEN_ATTEMPTS);
    }
  }

  boolean isImpatient(long since) {
    return Duration.ofNanos(System.nanoTime() - since).compareTo(patience) >= 0;
  }

  static void pause(Duration time) throws SQLException {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Fault.INTERRUPTED.error("The change was interrupted");
    }
  }

  @Override
  public void close() throws SQLException {
    editor.close();
  }
}
