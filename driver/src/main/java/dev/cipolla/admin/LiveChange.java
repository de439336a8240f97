package dev.cipolla.admin;

import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.catalog.Editor;
import dev.cipolla.change.Observer;
import dev.cipolla.change.Repair;
import dev.cipolla.change.Workbench;
import dev.cipolla.ddl.Migration;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.engine.Session;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Runner;
import dev.cipolla.keys.KeySource;
import dev.cipolla.onion.Form;
import dev.cipolla.onion.Format;
import dev.cipolla.policy.ColumnName;
import dev.cipolla.policy.Policy;
import dev.cipolla.policy.Rule;
import dev.cipolla.schema.Job;
import dev.cipolla.schema.Rules;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs the commands that change stored forms in place, and says what they do. */
public final class LiveChange {
  private static final int LOCK_WAIT_SECONDS = 3;
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  /** Asked before a change that lets the server learn more. */
  @FunctionalInterface
  public interface Consent {
    void require() throws SQLException;
  }

  private interface Designer {
    Migration design(Runner runner, Schema schema, String command) throws SQLException;
  }

  private final Connection raw;
  private final KeySource keys;
  private final PrintWriter out;
  private final boolean dryRun;

  public LiveChange(Connection raw, KeySource keys, PrintWriter out, boolean dryRun) {
    this.raw = raw;
    this.keys = keys;
    this.out = out;
    this.dryRun = dryRun;
  }

  public void migrate(Policy policy, Consent consent) throws SQLException {
    run(
        "migrate",
        Policy.EMPTY,
        consent,
        (runner, schema, command) -> Migration.toPolicy(runner, schema, policy));
  }

  public void setLayers(ColumnName column, Set<Form> forms, boolean seals) throws SQLException {
    run(
        (seals ? "seal" : "peel") + " --column " + column,
        null,
        () -> {},
        (runner, schema, command) ->
            Migration.ofLayers(runner, schema, command, column, forms, seals));
  }

  public void rotate(ColumnName column) throws SQLException {
    run(
        "rotate --column " + column,
        null,
        () -> {},
        (runner, schema, command) -> Migration.ofKey(runner, schema, command, column));
  }

  /**
   * Brings the database to the latest stored format. Every step is checked before the first is
   * taken.
   */
  public void upgrade() throws SQLException {
    String command = "upgrade";
    try (Session session = Session.open(raw, keys, null, Session.Options.DEFAULT)) {
      if (!session.store().exists()) {
        throw Errors.setup(
            "This database has no catalog, and so nothing to upgrade", "Check the URL.");
      }
      Visibility.of(raw, session.dialect()).requireAll("");
      Endpoint.requireAsInCatalog(raw, session.store());
      if (dryRun) {
        Schema schema = session.store().current().schema();
        if (!resumes(schema, command)) {
          describeUpgrade(session, schema, command);
        }
        out.println("Nothing was changed.");
        return;
      }
      try (Workbench bench = workbench(session)) {
        finishEarlierRun(session, bench, command);
        describeUpgrade(session, bench.schema(), command);
        if (bench.schema().format() != Format.LATEST) {
          bench.editor().write(bench.schema().withFormat(Format.LATEST));
        }
        for (Optional<Migration> next = Migration.ofFormat(session, bench.schema(), command);
            next.isPresent();
            next = Migration.ofFormat(session, bench.schema(), command)) {
          next.get().run(bench);
        }
        Migration.finish(session, bench);
      }
      out.println("Done. The database has stored format " + Format.LATEST.number() + ".");
    }
  }

  private void describeUpgrade(Runner runner, Schema schema, String command) throws SQLException {
    for (Optional<Migration> next = Migration.ofFormat(runner, schema, command);
        next.isPresent();
        next = Migration.ofFormat(runner, next.get().outcome(), command)) {
      out.println("To convert under new keys: " + String.join(", ", next.get().job().tables()));
    }
  }

  /** Takes tables into the catalog as the server has them, and brings them to its policy. */
  public void adopt(List<String> tables) throws SQLException {
    String command = "adopt --table " + String.join(" --table ", tables);
    try (Session session = Session.open(raw, keys, null, Session.Options.DEFAULT)) {
      if (dryRun) {
        Adoption adoption = new Adoption(session, session.store().current().schema(), tables);
        describe(adoption.migration(session, adoption.schema(), command));
        out.println("Nothing was changed.");
        return;
      }
      try (Workbench bench = workbench(session)) {
        finishEarlierRun(session, bench, command);
        Adoption adoption = new Adoption(session, bench.schema(), tables);
        adoption.write(bench);
        Migration migration = adoption.migration(session, bench.schema(), command);
        describe(migration);
        migration.run(bench);
        advise(migration);
      }
      if (!session.store().keyring().grants().isEmpty()) {
        out.println(
            "A principal holds only the keys that stayed in use. 'cipolla audit' shows the grants.");
      }
      out.println("Done.");
    }
  }

  /** Erases the retired definitions of one table, or of all. */
  public void forget(@Nullable String table, Consent consent) throws SQLException {
    CatalogStore store = CatalogStore.open(raw, Dialect.of(raw), keys, null);
    Predicate<Table> chosen = each -> table == null || each.name().equalsIgnoreCase(table);
    Map<String, Long> counts =
        store.retired().stream()
            .filter(chosen)
            .collect(Collectors.groupingBy(Table::name, TreeMap::new, Collectors.counting()));
    counts.forEach(
        (name, count) ->
            out.println(
                name + ": " + count + " earlier " + (count == 1 ? "definition" : "definitions")));
    if (counts.isEmpty() || dryRun) {
      out.println(
          counts.isEmpty() ? "There is no earlier definition to erase." : "Nothing was changed.");
      return;
    }
    consent.require();
    try (Editor editor = store.requireEditor(raw, LOCK_WAIT_SECONDS)) {
      editor.forget(chosen);
    }
    out.println("Erased. A dump of the whole database still holds the keys of its own time.");
  }

  private Workbench workbench(Session session) throws SQLException {
    return new Workbench(
        raw,
        session.dialect(),
        session.store().requireEditor(raw, LOCK_WAIT_SECONDS),
        new Reporter(),
        PATIENCE);
  }

  public MasterKeys masterKeys() {
    return new MasterKeys(raw, keys, out, dryRun);
  }

  /** Replaces every key of the database, and leaves it with these master keys alone. */
  public void rekey(List<KeySource> masters, Consent consent) throws SQLException {
    KeySource opening = masterKeys().firstThatOpens(masters);
    Rekeying rekeying = new Rekeying(new MasterKeys(raw, opening, out, dryRun), masters);
    try (Session session = Session.open(raw, opening, null, Session.Options.DEFAULT)) {
      CatalogStore store = session.store();
      Visibility.of(raw, session.dialect()).requireAll("");
      Endpoint.requireAsInCatalog(raw, store);
      if (dryRun) {
        if (!resumes(store.current().schema(), Rekeying.COMMAND)) {
          describe(Migration.ofAllKeys(session, store.current().schema(), Rekeying.COMMAND));
        }
        rekeying.describe(store.keyring());
        out.println("Nothing was changed.");
        return;
      }
      try (Workbench bench = workbench(session)) {
        boolean resumes = finishEarlierRun(session, bench, Rekeying.COMMAND);
        if (!resumes || !rekeying.isInForce(store.keyring())) {
          Migration migration = Migration.ofAllKeys(session, bench.schema(), Rekeying.COMMAND);
          describe(migration);
          rekeying.describe(store.keyring());
          consent.require();
          bench.editor().changeKeys(rekeying::change);
          out.println("The catalog has the new id " + store.keyring().catalogId() + ".");
          migration.run(bench);
        }
      }
      rekeying.advise(store);
      out.println("Done.");
    }
  }

  private void run(String command, @Nullable Policy given, Consent consent, Designer designer)
      throws SQLException {
    try (Session session = Session.open(raw, keys, given, Session.Options.DEFAULT)) {
      Visibility.of(raw, session.dialect()).requireAll("");
      Endpoint.requireAsInCatalog(raw, session.store());
      if (dryRun) {
        Schema schema = session.store().current().schema();
        if (!resumes(schema, command)) {
          describe(designer.design(session, schema, command));
        }
        out.println("Nothing was changed.");
        return;
      }
      try (Workbench bench = workbench(session)) {
        boolean resumes = finishEarlierRun(session, bench, command);
        // The other commands describe a state, which may differ from that of the interrupted run.
        if (!resumes || !command.startsWith("rotate")) {
          Migration migration = designer.design(session, bench.schema(), command);
          if (describe(migration)) {
            consent.require();
          }
          migration.run(bench);
          advise(migration);
        }
      }
      out.println("Done.");
    }
  }

  /** Repairs and completes what an interrupted run has left. False if no job was unfinished. */
  private boolean finishEarlierRun(Session session, Workbench bench, String command)
      throws SQLException {
    Repair.run(bench);
    boolean resumes = resumes(bench.schema(), command);
    if (resumes) {
      Migration.finish(session, bench);
    }
    return resumes;
  }

  private boolean resumes(Schema schema, String command) throws SQLException {
    Job job = schema.job();
    if (job != null && !job.command().equals(command)) {
      throw Errors.refusal(
          "to start while 'cipolla " + job.command() + "' is unfinished",
          "Run that command again first.");
    } else if (job != null) {
      out.println(
          "An earlier run is unfinished in "
              + String.join(", ", job.tables())
              + ", and comes first.");
    }
    return job != null;
  }

  /** True if the server would learn more. */
  private boolean describe(Migration migration) {
    migration.warnings().forEach(warning -> out.println("Warning: " + warning));
    boolean reveals = false;
    for (Job.Move move : migration.job().moves()) {
      Rule from = Rules.of(migration.from(move));
      Rule to = Rules.of(move.to());
      List<String> partners = migration.newPartners(move);
      boolean more = to.revealsMoreThan(from) || (!partners.isEmpty() && !from.isPlain());
      out.println(
          move.table()
              + "."
              + move.column()
              + ": "
              + (from.equals(to) ? to + " under a new key" : from + " -> " + to)
              + (partners.isEmpty() ? "" : ", sharing its key with " + String.join(", ", partners))
              + (more ? " (reveals more)" : ""));
      reveals |= more;
    }
    migration
        .adopted()
        .forEach(object -> out.println("The " + object + " moves into the catalog."));
    if (migration.job().moves().isEmpty()) {
      out.println("No column needs to change.");
    }
    return reveals;
  }

  private void advise(Migration migration) {
    List<Job.Move> moves = migration.job().moves();
    if (moves.stream().anyMatch(move -> migration.from(move) instanceof Storage.Plain)) {
      out.println(
          "The tables were rebuilt without their plaintext. It may remain in binary, query, redo and undo logs,"
              + " on replicas, in backups and in freed disk blocks: purge those.");
    } else if (moves.stream()
        .anyMatch(move -> !move.to().names().containsAll(migration.from(move).names()))) {
      out.println(
          "The tables were rebuilt without the old forms. Those may remain in the server's logs and in backups.");
    }
  }

  private final class Reporter implements Observer {
    private @Nullable Progress progress;

    @Override
    public void check() {
      out.flush();
    }

    @Override
    public void phase(String description) {
      if (progress != null) {
        progress.finish();
        progress = null;
      }
      out.println("  " + description);
    }

    @Override
    public void rowsAhead(String table, long rows) {
      progress = new Progress(out, "  " + table, rows);
    }

    @Override
    public void rowsDone(long rows) {
      Objects.requireNonNull(progress).add(rows);
    }
  }
}
