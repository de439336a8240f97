package dev.cipolla.admin.train;

import static dev.cipolla.schema.Names.CATALOG;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.engine.Session;
import dev.cipolla.error.Errors;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.policy.ColumnName;
import dev.cipolla.policy.Policy;
import dev.cipolla.routine.CallStatement;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Syntax;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads statements, and proposes a policy for them. It changes nothing in the database. */
public final class Trainer {
  private static final Set<String> WITH_FILTERS =
      Set.of("SELECT", "UPDATE", "DELETE", "INSERT", "REPLACE");
  private static final Set<String> WITHOUT_FILTERS =
      Set.of(
          ("ALTER ANALYZE BEGIN CHECK COMMENT COMMIT CREATE DESC DESCRIBE DO DROP EXPLAIN FLUSH GRANT LOCK"
                  + " OPTIMIZE RELEASE RENAME REVOKE ROLLBACK SAVEPOINT SET SHOW START TRUNCATE UNLOCK USE")
              .split(" "));

  private final Syntax syntax;
  private final Tables tables;
  private final Definitions definitions;
  private final Demands demands = new Demands();

  private Trainer(Connection logical, Connection raw, @Nullable Catalog catalog)
      throws SQLException {
    this.syntax = Dialect.of(raw).environment(raw).syntax();
    this.tables = new Tables(logical);
    this.definitions = new Definitions(raw, syntax, catalog);
  }

  public static boolean isEncrypted(Connection raw) throws SQLException {
    return Tables.names(raw).stream().anyMatch(CATALOG::equalsIgnoreCase);
  }

  public static Trainer ofPlain(Connection connection) throws SQLException {
    return new Trainer(connection, connection, null);
  }

  /** Takes a connection through the encrypting driver. */
  public static Trainer ofEncrypted(Connection connection) throws SQLException {
    Session session = Connections.session(connection);
    return new Trainer(connection, session.raw(), session.store().current());
  }

  public Syntax syntax() {
    return syntax;
  }

  /** Takes note of a statement. Those that read no rows, such as DDL and COMMIT, need nothing. */
  public void add(Workload.Entry entry) throws SQLException {
    Analyzer analyzer = new Analyzer(tables, definitions, demands, entry.name());
    for (Shape shape : Shape.split(entry.sql(), syntax)) {
      if (shape.verb().equals("CALL")) {
        for (Statement statement : definitions.procedure(CallStatement.of(shape).procedure())) {
          analyzer.statement(statement);
        }
      } else if (WITH_FILTERS.contains(shape.verb())) {
        analyzer.statement(shape.parse());
      } else if (!WITHOUT_FILTERS.contains(shape.verb()) && !shape.tokens().atEnd()) {
        throw Errors.setup(
            "Its first word starts no statement that training knows",
            "Look for a slip, or for an invisible character such as a no-break space.");
      }
    }
  }

  /**
   * The policy as YAML.
   *
   * @param scope says which columns to protect, whatever its words for them; null for all that can
   *     be
   * @param maxShare the largest share of rows that a selective filter leaves
   * @param sums whether summed columns get {@code sum}
   */
  public String propose(@Nullable Policy scope, double maxShare, boolean sums) throws SQLException {
    Proposal proposal = new Proposal(tables, protectedColumns(scope), maxShare);
    proposal.keepKeys();
    proposal.keepJoins(demands.joins);
    proposal.keepFilters(demands.narrowings);
    proposal.keepSums(sums ? demands.sums : List.of());
    return proposal.text();
  }

  private Set<ColumnName> protectedColumns(@Nullable Policy scope) throws SQLException {
    Set<ColumnName> chosen = new LinkedHashSet<>();
    Map<String, List<String>> existing = new HashMap<>();
    tables.columns.forEach(
        (column, facts) -> {
          existing.computeIfAbsent(facts.table(), key -> new ArrayList<>()).add(facts.name());
          boolean wanted = scope == null || !scope.rule(column.table(), column.column()).isPlain();
          if (wanted && !facts.staysPlain()) {
            chosen.add(column);
          }
        });
    List<String> unmatched = scope == null ? List.of() : scope.check(existing);
    if (!unmatched.isEmpty()) {
      throw Errors.setup(unmatched.get(0).replaceFirst("\\.$", ""), "Correct the policy.");
    }
    // Both ends of a foreign key are protected, or neither.
    boolean changed = true;
    while (changed) {
      changed = false;
      for (List<ColumnName> pair : tables.foreignKeys) {
        if (!chosen.containsAll(pair) && pair.stream().anyMatch(chosen::contains)) {
          if (scope != null
              && pair.stream()
                  .anyMatch(c -> scope.names(c.table(), c.column()) && chosen.contains(c))) {
            throw Errors.setup(
                "A foreign key links " + pair.get(0) + " to " + pair.get(1),
                "Protect both columns in the policy, or neither.");
          }
          pair.forEach(chosen::remove);
          changed = true;
        }
      }
    }
    return chosen;
  }
}
