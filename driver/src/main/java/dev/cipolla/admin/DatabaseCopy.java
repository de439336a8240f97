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
import java.util.Optional;
import java.util.Set;

/**
 * Copies a whole database into encryption or out of it. The source is only read. A copy that was
 * stopped at any point goes on when it is run again.
 */
public final class DatabaseCopy {
  private static final int ROUNDS = 2;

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
      Database from, Database to, Policy file, KeySource keys, Options options)
      throws SQLException {
    try (Endpoint source = Endpoint.open(from);
        Endpoint target = Endpoint.open(to)) {
      checkTarget(source, target);
      int hidden =
          checkVisibility(source, options, "To copy without them, add --skip-unsupported.");
      Policy policy = Rules.covering(file, source.schemas().names(source.raw(), false));
      CopyPlan plan = CopyPlan.encrypting(source, target, policy, keys, options);
      if (options.dryRun()) {
        listProtected(source, plan.tables(), policy, options.log());
      }
      return new DatabaseCopy(source, target, plan, options).run(hidden);
    }
  }

  public static Summary decrypt(Database from, Database to, KeySource keys, Options options)
      throws SQLException {
    try (Endpoint source = Endpoint.open(from);
        Endpoint target = Endpoint.open(to)) {
      checkTarget(source, target);
      int hidden = checkVisibility(source, options, "");
      return new DatabaseCopy(source, target, CopyPlan.decrypting(source, keys), options)
          .run(hidden);
    }
  }

  /** Gives how many kinds of object the user cannot see, and has agreed to leave out. */
  private static int checkVisibility(Endpoint source, Options options, String otherwise)
      throws SQLException {
    Visibility visibility = Visibility.of(source.raw(), source.dialect());
    if (visibility.hidesTables() || !options.skipUnsupported()) {
      visibility.requireAll(visibility.hidesTables() ? "" : otherwise);
    }
    visibility
        .missing()
        .values()
        .forEach(
            kind ->
                options
                    .log()
                    .println("Cannot carry over any " + kind + ": this user does not see them"));
    return visibility.missing().size();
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
    if (!source.dialect().syntax().language().equals(target.dialect().syntax().language())) {
      throw Errors.refusal(
          "to copy between two kinds of database", "Give a target of the source's kind.");
    }
    List<String> uncopied = source.io().uncopied(source.raw());
    if (!uncopied.isEmpty()) {
      throw Errors.refusal(
          "to copy " + String.join(", ", uncopied),
          "Encrypt in place with 'cipolla migrate', or move these to another schema.");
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

  private Summary run(int hidden) throws SQLException {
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
    return new Summary(tables.size(), rows, objects, plan.skipped().size() + hidden);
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
    try (Journal journal = Journal.open(target, plan.fingerprint(source));
        Connection definer = plan.openDefiner(target);
        HikariDataSource pool = pool();
        Workers workers = new Workers(options.threads())) {
      create(definer, plan.beforeRows());
      target.reloadCatalog();
      TableCopy.Plant plant = new TableCopy.Plant(source, target, pool, workers);
      List<TableCopy> copies = new ArrayList<>();
      for (int i = 0; i < tables.size(); i++) {
        copies.add(new TableCopy(plant, i, tables.get(i)));
      }
      List<TableCopy> behind = journal.isVerified() ? behind(copies) : copies;
      // The second round catches up with what was written during the first.
      for (int round = 1; ; round++) {
        copyRows(behind, journal, definer);
        options.log().println("Adding indexes, foreign keys, views, routines and triggers");
        create(definer, plan.afterRows());
        behind = behind(copies);
        if (behind.isEmpty()) {
          break;
        } else if (round == ROUNDS) {
          throw Errors.setup(
              "The source's table "
                  + behind.get(0).name()
                  + " keeps changing, so the copy cannot catch up",
              "Stop the applications that write to the source, or encrypt it in place with 'cipolla migrate'.");
        }
      }
      followDefinitions();
      plan.storePolicy(target);
      journal.finish();
      long rows = 0;
      for (TableCopy copy : copies) {
        rows += copy.stored().rows();
      }
      return rows;
    } catch (SQLException e) {
      options.log().println("The copy is unfinished. It goes on when the command is run again.");
      throw e;
    }
  }

  /** The tables whose rows in the source are, as of now, not those in the target. */
  private List<TableCopy> behind(List<TableCopy> copies) throws SQLException {
    options.log().println("Comparing with the source as it is now");
    List<TableCopy> behind = new ArrayList<>();
    source.beginSnapshot();
    for (TableCopy copy : copies) {
      if (!copy.isCurrent()) {
        behind.add(copy);
      }
    }
    source.endSnapshot();
    return behind;
  }

  /** Fails if a definition has changed meanwhile, and moves the counters that writes have moved. */
  private void followDefinitions() throws SQLException {
    for (SchemaObject object : plan.requireUnchanged(source)) {
      Optional<String> counter =
          object.kind() == SchemaObject.Kind.TABLE || object.kind() == SchemaObject.Kind.ADDITION
              ? source.io().moveCounter(target.quote(object.name()), object.sql())
              : Optional.empty();
      if (counter.isPresent()) {
        Sql.execute(target.raw(), counter.get());
      }
    }
  }

  /** Creates those that the target lacks. */
  private void create(Connection definer, List<SchemaObject> objects) throws SQLException {
    Set<String> present = plan.presentIn(target);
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

  private void copyRows(List<TableCopy> copies, Journal journal, Connection definer)
      throws SQLException {
    boolean again = journal.isVerified();
    if (again && copies.isEmpty()) {
      return;
    } else if (again) {
      dropRules(definer);
    }
    source.beginSnapshot();
    List<Long> sizes = sizes(copies.stream().map(TableCopy::name).toList());
    Progress progress = new Progress(options.log(), "Copying", total(sizes));
    if (again) {
      journal.unmarkVerified();
      for (TableCopy copy : copies) {
        copy.clear(progress);
      }
    }
    for (int i = 0; i < copies.size(); i++) {
      TableCopy copy = copies.get(i);
      BitSet done = journal.chunks(copy.number());
      DeferredIndexes indexes = new DeferredIndexes(target, journal, copy.number(), copy.name());
      if (!again && done.isEmpty() && sizes.get(i) > Scan.MAX_ROWS) {
        indexes.drop();
      }
      copy.run(done, progress);
      indexes.restore(progress);
    }
    progress.finish();
    source.endSnapshot();
    journal.markVerified();
  }

  /** Triggers and foreign keys would act on the rows that are copied anew. */
  private void dropRules(Connection definer) throws SQLException {
    Set<String> present = plan.presentIn(target);
    for (SchemaObject object : plan.afterRows()) {
      if (!present.contains(CopyPlan.identity(object))) {
        continue;
      } else if (object.kind() == SchemaObject.Kind.TRIGGER) {
        Sql.execute(definer, target.schemas().writer().drop(object));
      } else if (object.kind() == SchemaObject.Kind.FOREIGN_KEY) {
        Sql.execute(
            definer,
            "ALTER TABLE "
                + target.quote(object.table())
                + " DROP CONSTRAINT "
                + target.quote(object.name()));
      }
    }
  }

  private HikariDataSource pool() {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(target.database().url());
    config.setDataSourceProperties(target.database().login());
    config.setMaximumPoolSize(options.threads());
    config.setAutoCommit(false);
    config.setConnectionInitSql(target.io().loadingSettings());
    // A failure to connect then comes as an SQLException, from the first worker that needs one.
    config.setInitializationFailTimeout(-1);
    return new HikariDataSource(config);
  }
}
