package dev.cipolla.engine;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Runner;
import dev.cipolla.plan.bind.Mentions;
import dev.cipolla.routine.CatalogLogic;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.View;
import dev.cipolla.sql.From;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.SessionStatement;
import dev.cipolla.sql.Statement;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * LOCK TABLES. The server then knows a table only by the aliases under which it was locked, each
 * once in a statement. So the driver locks further aliases for its rewritten statements, and itself
 * holds the application to those that it asked for.
 */
final class TableLocks {
  private static final int ALIASES_FOR_EACH_LOCK = 6;
  private static final int MAX_TABLES = 2000;
  private static final String ALIAS = "cipolla_lock_";

  private final SessionState state;
  private List<SessionStatement.Lock> asked = List.of();

  /** The quoted aliases of each table, by its quoted name. */
  private Map<String, List<String>> aliases = Map.of();

  private String database = "";

  TableLocks(SessionState state) {
    this.state = state;
  }

  boolean areHeld() {
    return !asked.isEmpty();
  }

  void release() {
    if (areHeld()) {
      asked = List.of();
      aliases = Map.of();
      state.forgetView();
    }
  }

  /** FLUSH TABLES ... WITH READ LOCK and FOR EXPORT lock tables under their own names alone. */
  void noteFlush(Routed.Part flush, String inDatabase) {
    Set<String> words = flush.shape().words();
    if ((words.contains("lock") || words.contains("export")) && !flush.tables().isEmpty()) {
      database = inDatabase;
      asked =
          flush.tables().stream()
              .map(
                  table ->
                      new SessionStatement.Lock(
                          new From.Named(table.database(), table.name(), null), "READ", false))
              .toList();
      aliases =
          flush.tables().stream()
              .collect(
                  Collectors.toMap(
                      table -> name(table.database(), table.name()),
                      table -> List.of(quote(table.name())),
                      (first, again) -> first));
      state.forgetView();
    }
  }

  void lock(SessionStatement.LockTables statement, Runner runner, Control control)
      throws SQLException {
    // Once tables are locked, the catalog cannot be read.
    Catalog catalog = state.store().refresh(state.raw());
    database = state.routingView().database();
    Set<String> exposed = new HashSet<>();
    Map<String, String> modes = new LinkedHashMap<>();
    Map<String, Integer> uses = new HashMap<>();
    List<String> entries = new ArrayList<>();
    Deque<SessionStatement.Lock> waiting = new ArrayDeque<>();
    for (SessionStatement.Lock lock : statement.locks()) {
      From.Named table = lock.table();
      if (!exposed.add(name(table.database(), table.exposedName()))) {
        throw Fault.DUPLICATE_ALIAS.error("Not unique table/alias: '" + table.exposedName() + "'");
      } else if (table.alias() != null && view(table, catalog).isEmpty()) {
        entries.add(
            name(table.database(), table.name())
                + " AS "
                + quote(table.alias())
                + " "
                + lock.mode());
      }
      waiting.add(lock);
    }
    for (SessionStatement.Lock lock : statement.locks()) {
      waiting.addAll(ofTriggers(lock, catalog));
    }
    List<SessionStatement.Lock> usable = List.copyOf(waiting);
    for (int count = 0; !waiting.isEmpty(); count++) {
      if (count > MAX_TABLES) {
        throw Errors.limit("to lock this many tables", MAX_TABLES, "Lock fewer views.");
      }
      SessionStatement.Lock lock = waiting.remove();
      waiting.addAll(implied(lock, catalog));
      if (view(lock.table(), catalog).isEmpty()) {
        String name = name(lock.table().database(), lock.table().name());
        modes.merge(name, lock.mode(), (old, added) -> lock.writes() ? added : old);
        // A temporary table needs no lock, and cannot be named twice.
        boolean temporary =
            state.hasTemporaryTables() && state.dialect().sessions().isTemporary(state.raw(), name);
        uses.merge(name, temporary ? 0 : ALIASES_FOR_EACH_LOCK, Integer::sum);
      }
    }
    Map<String, List<String>> made = new HashMap<>();
    modes.forEach(
        (name, mode) -> {
          entries.add(name + " " + mode);
          for (int i = Objects.requireNonNull(uses.get(name)); i > 0; i--) {
            String alias = quote(ALIAS + entries.size());
            made.computeIfAbsent(name, first -> new ArrayList<>()).add(alias);
            entries.add(name + " AS " + alias + " " + mode);
          }
        });
    release();
    runner.send(
        "LOCK TABLES " + String.join(", ", entries) + " " + statement.waiting(),
        List.of(),
        control);
    asked = usable;
    aliases = made;
    state.forgetView();
  }

  /** The server locks the tables behind a view along with it. */
  private List<SessionStatement.Lock> implied(SessionStatement.Lock lock, Catalog catalog)
      throws SQLException {
    List<SessionStatement.Lock> more = new ArrayList<>();
    Optional<View> view = view(lock.table(), catalog);
    if (view.isPresent()) {
      Query query = Parser.query(view.get().sql(), state.dialect().syntax());
      for (From.Named table : Mentions.of(new Statement.Select(query)).tables()) {
        if (exists(table, catalog)) {
          more.add(new SessionStatement.Lock(table, lock.mode(), lock.writes()));
        }
      }
    }
    return more;
  }

  /** So it does with those that a table's triggers use. */
  private List<SessionStatement.Lock> ofTriggers(SessionStatement.Lock lock, Catalog catalog)
      throws SQLException {
    List<SessionStatement.Lock> more = new ArrayList<>();
    if (lock.writes() && !catalog.triggeringEvents(lock.table().name()).isEmpty()) {
      Set<String> words =
          CatalogLogic.wordsOfTriggers(
              catalog.schema(),
              state.dialect().foldTableName(lock.table().name()),
              state.dialect().syntax());
      for (String table : state.dialect().schemas().names(state.raw(), false)) {
        if (words.contains(table.toLowerCase(Locale.ROOT))) {
          more.add(new SessionStatement.Lock(new From.Named(null, table, null), lock.mode(), true));
        }
      }
    }
    return more;
  }

  /** False for a common table expression. */
  private boolean exists(From.Named table, Catalog catalog) throws SQLException {
    return view(table, catalog).isPresent()
        || state
            .dialect()
            .schemas()
            .describe(state.raw(), table.database(), table.name())
            .isPresent();
  }

  private Optional<View> view(From.Named table, Catalog catalog) {
    return name(table.database(), table.name()).equals(name(null, table.name()))
        ? catalog.view(table.name())
        : Optional.empty();
  }

  /** Null for a table that is not locked, and once a statement has used up its aliases. */
  @Nullable String alias(@Nullable String inDatabase, String table, int use) {
    List<String> own = areHeld() ? aliases.get(name(inDatabase, table)) : null;
    return own != null && use < own.size() ? own.get(use) : null;
  }

  /** Fails as the server would, if the statement names a table otherwise than it was locked. */
  void check(Mentions mentions) throws SQLException {
    if (!areHeld()) {
      return;
    }
    List<From.Named> unused =
        new ArrayList<>(asked.stream().map(SessionStatement.Lock::table).toList());
    Catalog catalog = state.store().current();
    for (From.Named table : mentions.tables()) {
      String name = name(table.database(), table.name());
      boolean known =
          aliases.containsKey(name)
              || view(table, catalog).isPresent()
              || catalog.table(table.name()).isPresent();
      boolean locked =
          unused.removeIf(
              lock ->
                  name(lock.database(), lock.name()).equals(name)
                      && lock.exposedName().equalsIgnoreCase(table.exposedName()));
      if (known && !locked && !state.isTemporary(table.name())) {
        throw Fault.NOT_LOCKED.error(
            "Table '" + table.exposedName() + "' was not locked with LOCK TABLES");
      }
    }
  }

  /** The server's complaint about an alias of the driver's is not the application's mistake. */
  SQLException explain(SQLException error) {
    String message = String.valueOf(error.getMessage());
    if (!areHeld() || !Fault.NOT_LOCKED.is(error)) {
      return error;
    } else if (message.contains(Names.CATALOG)) {
      return Errors.refusal(
          "to change a protected definition under LOCK TABLES, which shuts it out of its catalog",
          "Run UNLOCK TABLES first.");
    }
    return message.contains(ALIAS)
        ? Errors.refusal(
            "a statement that needs to read a protected table several times under LOCK TABLES",
            "Use a transaction in place of the locks.")
        : error;
  }

  private String name(@Nullable String inDatabase, String table) {
    Dialect dialect = state.dialect();
    return quote(dialect.foldTableName(Objects.requireNonNullElse(inDatabase, database)))
        + "."
        + quote(dialect.foldTableName(table));
  }

  private String quote(String name) {
    return state.dialect().quote(name);
  }
}
