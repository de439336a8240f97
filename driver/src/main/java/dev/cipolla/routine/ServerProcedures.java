package dev.cipolla.routine;

import dev.cipolla.cache.BoundedMap;
import dev.cipolla.catalog.Catalog;
import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.catalog.TableName;
import dev.cipolla.dialect.ServerRoutines;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Runner;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Feature;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Reads the procedures on the server before they are called. One that builds its SQL from strings
 * could put its arguments, in the clear, into a statement on a protected table. An instance serves
 * one connection.
 */
public final class ServerProcedures {
  private static final int MAX_KNOWN = 1024;
  private static final Set<String> DATA = Set.of("SELECT", "INSERT", "REPLACE", "UPDATE", "DELETE");
  private static final List<String> INDIRECT = List.of("call", "prepare", "immediate");
  private static final Set<String> ENDING_TRANSACTIONS =
      Set.of(
          "COMMIT",
          "ROLLBACK",
          "START",
          "SAVEPOINT",
          "CREATE",
          "ALTER",
          "DROP",
          "RENAME",
          "TRUNCATE",
          "EXECUTE");

  /**
   * {@code endsTransactions} is also true where a body could not be read.
   *
   * @param seen whether the procedure itself is known to exist
   */
  record Findings(boolean seen, boolean endsTransactions, long nanoTime) {}

  private final BoundedMap<List<String>, Findings> known = new BoundedMap<>(MAX_KNOWN);

  /**
   * Refuses a statement for the server that runs SQL from a string, or calls a procedure which
   * does.
   */
  public void check(Runner runner, Shape shape) throws SQLException {
    if (!DATA.contains(shape.verb())
        && shape.syntax().has(Feature.PREPARE)
        && !Collections.disjoint(shape.words(), INDIRECT)
        && runner.store().current().schema().protectsAnything()) {
      requireStatic(shape.tokens(), runner.store().current()::guards, "this " + shape.verb());
      for (List<String> name : callees(shape.tokens(), List.of())) {
        inspect(runner, name);
      }
    }
  }

  /**
   * Has the server raise its error for a CALL of a missing procedure, before it sees the arguments.
   * They may have been meant for one in the catalog, which was dropped or is misspelt.
   */
  public void requireCallee(Runner runner, Shape call) throws SQLException {
    Optional<ServerRoutines> server = runner.dialect().schemas().routines(runner.raw());
    if (server.isPresent() && runner.store().current().schema().protectsAnything()) {
      for (List<String> name : callees(call.tokens(), List.of())) {
        Findings findings = inspect(runner, name);
        if (!findings.seen()) {
          server
              .get()
              .requireProcedure(name.size() > 1 ? name.get(0) : null, name.get(name.size() - 1));
          known.put(name, new Findings(true, findings.endsTransactions(), findings.nanoTime()));
        }
      }
    }
  }

  Findings inspect(Runner runner, List<String> name) throws SQLException {
    Findings findings = known.get(name);
    if (findings == null
        || System.nanoTime() - findings.nanoTime() > CatalogStore.LEASE.toNanos()) {
      findings = read(runner, name);
      known.put(name, findings);
    }
    return findings;
  }

  /** Call when this connection has changed what the server holds. */
  public void forget() {
    known.clear();
  }

  private static Findings read(Runner runner, List<String> first) throws SQLException {
    ServerRoutines server = runner.dialect().schemas().routines(runner.raw()).orElse(null);
    List<List<String>> names = new ArrayList<>(List.of(first));
    boolean seen = false;
    boolean ends = false;
    for (int i = 0; server != null && i < names.size(); i++) {
      List<String> name = names.get(i);
      List<String> database = name.subList(0, name.size() - 1);
      Optional<Tokens> found =
          server.definition(database.isEmpty() ? null : name.get(0), name.get(name.size() - 1));
      if (found.isEmpty()) {
        ends = true;
        continue;
      }
      seen = true;
      Tokens body = found.get();
      requireStatic(body, runner.store().current()::guards, "to call " + String.join(".", name));
      requireNothingProtected(runner, body, name);
      for (int at = 0; body.get(at).kind() != Token.Kind.END; at++) {
        ends |= at > 0 && ENDING_TRANSACTIONS.contains(body.get(at).key());
      }
      callees(body, database).stream().filter(next -> !names.contains(next)).forEach(names::add);
    }
    return new Findings(seen, ends, System.nanoTime());
  }

  /** Another client, or an older dump, can put any procedure on the server. */
  private static void requireNothingProtected(Runner runner, Tokens body, List<String> name)
      throws SQLException {
    String own = String.valueOf(runner.dialect().schemas().database(runner.raw()));
    String home = name.size() > 1 ? name.get(0) : own;
    int end = 0;
    while (body.get(end).kind() != Token.Kind.END) {
      end++;
    }
    for (Shape shape : Shape.split(body.source(0, end), body.syntax())) {
      List<TableName> tables =
          TableName.in(shape).stream()
              .filter(
                  table -> own.equalsIgnoreCase(Objects.requireNonNullElse(table.database(), home)))
              .toList();
      runner.store().requireUsable(runner.raw(), tables);
      Catalog catalog = runner.store().current();
      for (Table table :
          tables.stream().flatMap(named -> catalog.table(named.name()).stream()).toList()) {
        for (Column column : table.columns()) {
          if (column.isProtected()
              && shape.words().contains(column.name().toLowerCase(Locale.ROOT))) {
            throw Errors.refusal(
                "to call "
                    + String.join(".", name)
                    + ", which is on the server but names the protected column "
                    + table.name()
                    + "."
                    + column.name(),
                "Drop it, and create it again through the driver.");
          }
        }
      }
    }
  }

  private static List<List<String>> callees(Tokens tokens, List<String> database)
      throws SQLException {
    List<List<String>> names = new ArrayList<>();
    while (!tokens.atEnd()) {
      if (tokens.next().is("CALL") && tokens.peek().isName()) {
        List<String> name = tokens.qualifiedName();
        names.add(
            name.size() > 1 ? name : Stream.concat(database.stream(), name.stream()).toList());
      }
    }
    return names;
  }

  /** Refuses SQL that runs a string, unless that is a constant which names nothing guarded. */
  public static void requireStatic(Tokens tokens, Predicate<String> guards, String what)
      throws SQLException {
    if (!isStatic(tokens, guards)) {
      throw Errors.refusal(
          what + ", which runs SQL from a string and so could send protected values in the clear",
          "Create it through the driver as a procedure, which the driver then runs.");
    }
  }

  public static boolean isStatic(Tokens tokens, Predicate<String> guards) throws SQLException {
    for (int i = 0; tokens.get(i).kind() != Token.Kind.END; i++) {
      boolean prepares = tokens.get(i).is("PREPARE") && tokens.get(i + 2).is("FROM");
      if (!prepares && !(tokens.get(i).is("EXECUTE") && tokens.get(i + 1).is("IMMEDIATE"))) {
        continue;
      }
      int at = i + (prepares ? 3 : 2);
      Token next = tokens.get(at + 1);
      boolean constant =
          tokens.get(at).kind() == Token.Kind.STRING
              && (next.is(";") || next.is("USING") || next.kind() == Token.Kind.END);
      if (!constant
          || SqlText.names(tokens.get(at).text(), tokens.syntax()).stream()
              .anyMatch(guards.or("call"::equals))) {
        return false;
      }
    }
    return true;
  }
}
