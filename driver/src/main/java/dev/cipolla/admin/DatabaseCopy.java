package dev.cipolla.admin;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.keys.KeySource;
import dev.cipolla.policy.Policy;
import dev.cipolla.policy.Rule;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Rules;
import dev.cipolla.schema.SchemaObject;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/**
 * Copies a whole database into encryption or out of it. The source is only read. A copy that was
 * stopped at any point goes on when it is run again.
 */
public final class DatabaseCopy {
  /** {@code log} gets the progress, and the list of what cannot be carried over. */
  public record Options(boolean skipUnsupported, boolean dryRun, int threads, PrintWriter log) {}

  /** {@code objects} counts all that is not a table. */
  public record Summary(int tables, long rows, int objects, int skipped) {}

  private final Endpoint source;
  private final Endpoint target;
  private final CopyPlan plan;
  private final Options options;

  private DatabaseCopy(Endpoint source, Endpoint target, CopyPlan plan, Options options) {
    this.source = source;
    this.target = target;
    this.plan = plan;
    this.options = options;
  }

  public static Summary encrypt(
      Database from, Database to, Policy policy, KeySource keys, Options options)
      throws SQLException {
    try (Endpoint source = Endpoint.open(from);
        Endpoint target = Endpoint.open(to)) {
      checkTarget(source, target);
      CopyPlan plan = CopyPlan.encrypting(source, target, policy, keys);
      if (options.dryRun()) {
        listProtected(source, plan.tables(), policy, options.log());
      }
      return new DatabaseCopy(source, target, plan, options).run();
    }
  }

  public static Summary decrypt(Database from, Database to, KeySource keys, Options options)
      throws SQLException {
    try (Endpoint source = Endpoint.open(from);
        Endpoint target = Endpoint.open(to)) {
      checkTarget(source, target);
      return new DatabaseCopy(source, target, CopyPlan.decrypting(source, keys), options).run();
    }
  }

  /** Shows what the policy's wildcards come to. */
  private static void listProtected(
      Endpoint source, List<String> tables, Policy policy, PrintWriter log) throws SQLException {
    for (String table : tables) {
      for (Column column : source.table(table).columns()) {
        Rule rule = Rules.of(policy, table, column);
        if (!rule.isPlain()) {
          log.println("Would encrypt " + table + "." + column.name() + ": " + rule);
        }
      }
    }
  }

  private static void checkTarget(Endpoint source, Endpoint target) throws SQLException {
    if (source.dialect().syntax().flavor() != target.dialect().syntax().flavor()) {
      throw Errors.refusal(
          "to copy between two kinds of database", "Give a target of the source's kind.");
    }
    if (Journal.existsIn(target)) {
      return;
    }
    List<SchemaObject> present = target.schemas().objects(target.raw());
    if (!present.isEmpty()) {
      throw Errors.setup(
          "The target is not empty: it has the " + present.get(0),
          "Give an empty database. If an earlier run finished, there is nothing left to do.");
    }
  }

  private Summary run() throws SQLException {
    plan.skipped()
        .forEach(
            (object, why) -> options.log().println("Cannot carry over the " + object + ": " + why));
    if (!plan.skipped().isEmpty() && !options.skipUnsupported()) {
      throw Errors.refusal(
          "a copy that would lack the objects listed above",
          "Change the policy, or leave them out with --skip-unsupported. Nothing was written.");
    }
    List<String> tables = plan.tables();
    long rows = options.dryRun() ? total(sizes(tables)) : copy(tables);
    int objects = plan.objects().size() - tables.size();
    return new Summary(tables.size(), rows, objects, plan.skipped().size());
  }

  private List<Long> sizes(List<String> tables) throws SQLException {
    List<Long> sizes = new ArrayList<>();
    for (String table : tables) {
      sizes.add(source.count(table));
    }
    return sizes;
  }

  private static long total(List<Long> sizes) {
    return sizes.stream().mapToLong(Long::longValue).sum();
  }

  private long copy(List<String> tables) throws SQLException {
    try (Journal journal = Journal.open(target, plan.fingerprint());
        Connection definer = plan.openDefiner(target)) {
      Set<String> present = plan.presentIn(target);
      create(definer, plan.beforeRows(), present);
      target.reloadCatalog();
      long rows;
      if (journal.isVerified()) {
        options.log().println("The rows were copied and verified by an earlier run.");
        rows = total(sizes(tables));
      } else {
        rows = copyRows(tables, journal);
        journal.markVerified();
      }
      options.log().println("Adding indexes, foreign keys, views, routines and triggers");
      create(definer, plan.afterRows(), present);
      plan.storePolicy(target);
      journal.finish();
      return rows;
    } catch (SQLException e) {
      options.log().println("The copy is unfinished. It goes on when the command is run again.");
      throw e;
    }
  }

  private void create(Connection definer, List<SchemaObject> objects, Set<String> present)
      throws SQLException {
    for (SchemaObject object : objects) {
      if (present.contains(CopyPlan.identity(object))) {
        continue;
      }
      try {
        for (String setting : source.io().settingsFor(source.raw(), object)) {
          Sql.execute(definer, setting);
        }
        Sql.execute(definer, object.sql());
      } catch (SQLException e) {
        throw new SQLException(
            "Cannot create the " + object + ": " + e.getMessage(),
            e.getSQLState(),
            e.getErrorCode(),
            e);
      }
    }
  }

  private long copyRows(List<String> tables, Journal journal) throws SQLException {
    source.beginSnapshot();
    List<Long> sizes = sizes(tables);
    Progress progress = new Progress(options.log(), "Copying", total(sizes));
    long rows = 0;
    try (HikariDataSource pool = pool();
        Workers workers = new Workers(options.threads())) {
      TableCopy.Plant plant = new TableCopy.Plant(source, target, pool, workers);
      for (int i = 0; i < tables.size(); i++) {
        String table = tables.get(i);
        BitSet done = journal.chunks(i);
        DeferredIndexes indexes = new DeferredIndexes(target, journal, i, table);
        if (done.isEmpty() && sizes.get(i) > Scan.MAX_ROWS) {
          indexes.drop();
        }
        rows += new TableCopy(plant, i, table).run(done, progress);
        indexes.restore(progress);
      }
    }
    progress.finish();
    return rows;
  }

  private HikariDataSource pool() {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(target.database().url());
    config.setMaximumPoolSize(options.threads());
    config.setAutoCommit(false);
    config.setConnectionInitSql(target.io().loadingSettings());
    // A failure to connect then comes as an SQLException, from the first worker that needs one.
    config.setInitializationFailTimeout(-1);
    return new HikariDataSource(config);
  }
}
