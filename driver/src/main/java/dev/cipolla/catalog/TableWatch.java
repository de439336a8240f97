package dev.cipolla.catalog;

import dev.cipolla.cache.BoundedMap;
import dev.cipolla.error.Errors;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Job;
import dev.cipolla.schema.Rules;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Shape;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares the tables that statements name with the catalog, once in each lease. Restores and
 * clients without the driver change tables and leave the catalog as it is. A harmless change is
 * taken in, and any other stops the statement before a value is sent. Any thread may call it.
 */
final class TableWatch {
  private static final int MOST_FINDINGS = 10_000;
  private static final Pattern MARKER = Pattern.compile("(?i)cipolla_m_");

  /**
   * The outcome of one look at a table.
   *
   * @param outline changes with the table's definition; null if there is no such table
   * @param sources the tables and views of this database that it reads, if it is a view
   */
  private record Finding(
      Snapshot catalog,
      long nanoTime,
      @Nullable String outline,
      List<TableName> sources,
      @Nullable Problem problem) {}

  private enum Cause {
    OTHER_DATABASE,
    OTHER_DEFINITION,
    UNFINISHED_CHANGE,
    IN_THE_CLEAR
  }

  private record Problem(String what, String remedy, Cause cause) {
    SQLException refusal() {
      return Errors.refusal(what, remedy);
    }
  }

  private final Source source;
  private final Store store;
  private final BoundedMap<TableName, Finding> findings = new BoundedMap<>(MOST_FINDINGS);

  TableWatch(Source source, Store store) {
    this.source = source;
    this.store = store;
  }

  void requireUsable(Connection raw, Collection<TableName> names) throws SQLException {
    for (TableName name : names) {
      requireSourcesUsable(raw, requireUsable(raw, name));
      for (TableName behind : store.current().tablesBehind(name.name())) {
        requireUsable(raw, behind);
      }
    }
  }

  /** A view on the server, as from an older dump, passes its values on to its tables. */
  private void requireSourcesUsable(Connection raw, Finding view) throws SQLException {
    if (view.sources().isEmpty()) {
      return;
    }
    List<TableName> reached = new ArrayList<>(view.sources());
    for (int i = 0; i < reached.size(); i++) {
      requireUsable(raw, reached.get(i)).sources().stream()
          .filter(next -> !reached.contains(next))
          .forEach(reached::add);
    }
  }

  boolean lacks(Connection raw, TableName name) throws SQLException {
    return requireUsable(raw, name).outline() == null;
  }

  void confirm(Connection raw, Collection<TableName> names) throws SQLException {
    for (TableName name : names) {
      requireFine(look(raw, name));
    }
  }

  private static Finding requireFine(Finding finding) throws SQLException {
    if (finding.problem() != null) {
      throw finding.problem().refusal();
    }
    return finding;
  }

  private Finding requireUsable(Connection raw, TableName name) throws SQLException {
    Finding finding = findings.get(name);
    if (finding == null
        || finding.problem() != null
        || finding.catalog() != store.current()
        || System.nanoTime() - finding.nanoTime() > CatalogStore.LEASE.toNanos()) {
      return requireFine(look(raw, name));
    }
    return finding;
  }

  void requireDefinable(Connection raw, Collection<TableName> names, boolean holdsValues)
      throws SQLException {
    for (TableName name : names) {
      Finding finding = look(raw, name);
      if (finding.problem() != null
          && (holdsValues || finding.problem().cause() == Cause.OTHER_DATABASE)) {
        throw finding.problem().refusal();
      } else if (finding.outline() == null && isOwn(name)) {
        requireNoSlip(raw, finding.catalog(), name.name());
      }
      // The statement is about to change it.
      findings.remove(name);
    }
  }

  List<SQLException> inspect(Connection raw, Collection<String> tables) throws SQLException {
    List<SQLException> problems = new ArrayList<>();
    for (String table : tables) {
      findings.remove(new TableName(null, table));
      Problem problem = look(raw, new TableName(null, table)).problem();
      if (problem != null && problem.cause() == Cause.OTHER_DEFINITION) {
        problems.add(problem.refusal());
      }
    }
    return problems;
  }

  /** A new table must not stay plain because the policy has misspelt its name. */
  private void requireNoSlip(Connection raw, Snapshot catalog, String name) throws SQLException {
    for (String written : catalog.policy().misspellingsOf(name)) {
      boolean meant =
          Stream.concat(
                  source.dialect.schemas().names(raw, false).stream(),
                  store.retired().stream().map(Table::name))
              .anyMatch(table -> Policy.fold(table).equals(written));
      if (!meant) {
        throw Errors.refusal(
            "to leave the new table "
                + name
                + " unprotected, while the policy names the table "
                + written
                + ", which does not exist",
            "Correct the name, or if both are meant, list "
                + name
                + " in the policy as '"
                + name
                + ": {}'.");
      }
    }
  }

  private boolean isOwn(TableName name) {
    String database = name.database();
    return database == null
        || source
            .dialect
            .foldTableName(database)
            .equals(source.dialect.foldTableName(source.database));
  }

  private Finding look(Connection raw, TableName name) throws SQLException {
    Finding finding = lookOnce(raw, name);
    // A change through the driver explains a difference too, once the catalog is up to date.
    while (finding.problem() != null && isOwn(name)) {
      source.reread(raw);
      if (store.current() == finding.catalog()) {
        break;
      }
      finding = lookOnce(raw, name);
    }
    findings.put(name, finding);
    return finding;
  }

  private Finding lookOnce(Connection raw, TableName name) throws SQLException {
    long started = System.nanoTime();
    Snapshot catalog = store.current();
    String database = isOwn(name) ? source.database : Objects.requireNonNull(name.database());
    String outline = source.table.outline(raw, database, name.name()).orElse(null);
    Finding last = findings.get(name);
    Problem problem = null;
    if (!isOwn(name)) {
      problem = inOtherDatabase(raw, database, name.name(), outline);
    } else if (outline != null && !isUnchanged(last, catalog, name.name(), outline)) {
      Optional<Table> known = catalog.table(name.name());
      problem =
          known.isPresent()
              ? ofProtected(raw, catalog, known.get())
              : ofPlain(raw, catalog, name.name(), outline);
    }
    return new Finding(catalog, started, outline, sources(database, outline), problem);
  }

  private List<TableName> sources(String database, @Nullable String outline) throws SQLException {
    Optional<Shape> view =
        outline == null ? Optional.empty() : source.table.viewIn(outline, source.dialect.syntax());
    return view.stream()
        .flatMap(shape -> TableName.in(shape).stream())
        .filter(
            name ->
                isOwn(
                    new TableName(
                        Objects.requireNonNullElse(name.database(), database), name.name())))
        .map(name -> new TableName(null, name.name()))
        .distinct()
        .toList();
  }

  /** Spares describing a table again when some other table has changed the catalog. */
  private static boolean isUnchanged(
      @Nullable Finding last, Snapshot now, String name, String outline) {
    return last != null
        && last.problem() == null
        && outline.equals(last.outline())
        && last.catalog().table(name).equals(now.table(name))
        && last.catalog().policy().rules(name).equals(now.policy().rules(name))
        && last.catalog().policy().hasDefault() == now.policy().hasDefault()
        && now.schema().job() == null
        && last.catalog().schema().job() == null
        && last.catalog().state().contents().pending() == null
        && Objects.equals(last.catalog().state().id(), now.state().id());
  }

  /**
   * Of a database with a catalog of its own, only a table without a marker is known to be plain.
   */
  private @Nullable Problem inOtherDatabase(
      Connection raw, String database, String name, @Nullable String outline) throws SQLException {
    boolean hidden = outline != null && MARKER.matcher(outline).find();
    if (!hidden && source.table.exists(raw, database)) {
      hidden = !source.table.isBaseTable(raw, database, name);
    }
    return hidden
        ? new Problem(
            "a statement on "
                + database
                + "."
                + name
                + ", which another database's catalog protects or may protect",
            "Open a connection to that database.",
            Cause.OTHER_DATABASE)
        : null;
  }

  private @Nullable Problem ofPlain(Connection raw, Snapshot catalog, String name, String outline)
      throws SQLException {
    Policy policy = catalog.policy();
    if (policy.hasDefault()
        && !policy.lists(name)
        && source.dialect.schemas().names(raw, true).stream().noneMatch(name::equalsIgnoreCase)) {
      policy = Rules.covering(policy, name);
    }
    if ((!MARKER.matcher(outline).find() && !policy.protects(name))
        || catalog.view(name).isPresent()) {
      return null;
    }
    Optional<Table> table = source.dialect.schemas().describe(raw, source.database, name);
    if (table.isEmpty()) {
      // The server has found the name further along the session's path.
      return MARKER.matcher(outline).find()
          ? new Problem(
              "a statement on the table " + name + ", which another schema's catalog protects",
              "Make that schema the connection's current one.",
              Cause.OTHER_DATABASE)
          : null;
    }
    return Drift.marker(table.get()).isPresent()
        ? new Problem(
            "a statement on the table "
                + name
                + ", which is encrypted but which the catalog does not know",
            "If it comes from a dump of this database, run 'cipolla adopt --table "
                + name
                + "'. If the catalog was restored, restore the newest one.",
            Cause.OTHER_DEFINITION)
        : inTheClear(name, table.get().columns(), policy);
  }

  private @Nullable Problem ofProtected(Connection raw, Snapshot catalog, Table known)
      throws SQLException {
    String name = known.name();
    Table stored = catalog.state().schema().table(name).orElseThrow();
    Job job = catalog.schema().job();
    if (job != null && hasDetachedKey(catalog.schema(), name)) {
      return new Problem(
          "a statement on the table "
              + name
              + ", whose foreign keys 'cipolla "
              + job.command()
              + "' has not finished moving",
          "Wait for that command, or run it again if it was stopped.",
          Cause.UNFINISHED_CHANGE);
    }
    Pending pending = catalog.state().contents().pending();
    boolean changing =
        (job != null && job.tables().contains(name))
            || (pending != null && pending.table().equals(name));
    Optional<Table> physical =
        changing || !source.table.showsDefinition(raw, source.database, name)
            ? Optional.empty()
            : source.dialect.schemas().describe(raw, source.database, name);
    if (physical.isPresent()) {
      Drift drift =
          new Drift(
              stored,
              Drift.inDeclaredOrder(stored, physical.get(), source.dialect),
              catalog.schema());
      Optional<String> obstacle = drift.obstacle();
      if (obstacle.isPresent()) {
        return new Problem(
            "a statement on the table " + name + ", which " + obstacle.get(),
            "Run 'cipolla adopt --table " + name + "' to take it into the catalog as it is now.",
            Cause.OTHER_DEFINITION);
      }
      Table actual = drift.actual();
      Problem exposed =
          inTheClear(
              name,
              actual.columns().stream()
                  .filter(column -> stored.column(column.name()).isEmpty())
                  .toList(),
              catalog.policy());
      if (exposed != null) {
        return new Problem(
            exposed.what(),
            "Run 'cipolla adopt --table " + name + "' to encrypt it.",
            Cause.OTHER_DEFINITION);
      } else if (!actual.equals(known)) {
        // The difference may be one that the driver is making in another process just now.
        source.refresh(raw);
        if (store.current() == catalog) {
          source.adjust(stored, actual);
        }
      }
    }
    return null;
  }

  private static boolean hasDetachedKey(Schema schema, String name) {
    return schema.tables().stream()
        .anyMatch(
            table ->
                table.foreignKeys().stream()
                    .anyMatch(
                        key ->
                            key.link() == Table.Link.DETACHED
                                && (table.name().equals(name) || key.parent().equals(name))));
  }

  static void requireNoExposure(Table table, List<Policy> policies) throws SQLException {
    for (Policy policy : policies) {
      Problem problem = inTheClear(table.name(), table.columns(), policy);
      if (problem != null) {
        throw problem.refusal();
      }
    }
  }

  private static @Nullable Problem inTheClear(String table, List<Column> columns, Policy policy) {
    for (Column column : columns) {
      if (!column.isProtected() && !Rules.of(policy, table, column).isPlain()) {
        return new Problem(
            "a statement on the table "
                + table
                + (policy.takesDefault(table, column.name())
                    ? ", whose column "
                        + column.name()
                        + " is in the clear although the policy does not name it as plain"
                    : ", which holds the protected column " + column.name() + " in the clear"),
            "Encrypt it with 'cipolla migrate'. If it is meant to be plain, name it so in the policy for that command, and restart the application with that policy.",
            Cause.IN_THE_CLEAR);
      }
    }
    return null;
  }

  void forget() {
    findings.clear();
  }
}
