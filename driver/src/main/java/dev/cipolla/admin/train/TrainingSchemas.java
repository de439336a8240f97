package dev.cipolla.admin.train;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.dialect.CollationLearner;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Semantics;
import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.plan.CorrectedView;
import dev.cipolla.plan.Schemas;
import dev.cipolla.routine.Procedures;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.View;
import dev.cipolla.sql.Feature;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Collation;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Shows a database to the planner as if its catalog held every view, so that the views on the
 * server are written out too. It has no keys: statements can be bound against it, but not run.
 */
final class TrainingSchemas implements Schemas {
  private final Connection raw;
  private final Dialect dialect;
  private final Environment environment;
  private final Semantics semantics;
  private final Catalog catalog;
  private final Map<String, Optional<Table>> plainTables = new HashMap<>();

  /** Takes {@link Schema#EMPTY} for a plain database. */
  TrainingSchemas(Connection raw, Schema stored) throws SQLException {
    this.raw = raw;
    this.dialect = Dialect.of(raw);
    Environment session = dialect.environment(raw);
    // Without its modes: a recording has a ? for each literal, which strict grouping would reject.
    this.environment =
        new Environment(
            session.syntax(),
            Set.of(),
            session.collation(),
            session.divisionScale(),
            session.groupConcatLimit());
    this.semantics = dialect.semantics(environment, name -> CollationLearner.learn(raw, name));
    this.catalog = new KeylessCatalog(withServerViews(stored, raw, dialect), dialect);
  }

  private static Schema withServerViews(Schema stored, Connection raw, Dialect dialect)
      throws SQLException {
    String query = dialect.schemas().viewsQuery();
    Map<String, String> queries = new HashMap<>();
    try (PreparedStatement statement = Sql.prepare(raw, query);
        ResultSet rows = statement.executeQuery()) {
      while (rows.next()) {
        queries.put(dialect.foldTableName(rows.getString(1)), rows.getString(2));
      }
    }
    Schema schema = stored;
    for (Map.Entry<String, String> view : queries.entrySet()) {
      if (stored.view(view.getKey()).isEmpty() && view.getValue() != null) {
        schema =
            schema.withView(view.getKey(), new View(view.getKey(), List.of(), view.getValue()));
      }
    }
    return schema;
  }

  /** The statements of a procedure, whether the catalog or the server has it. */
  List<Procedures.BodyStatement> procedure(String name) throws SQLException {
    Syntax syntax = dialect.syntax();
    Optional<Procedure> stored = catalog.procedure(name);
    if (stored.isPresent()) {
      return Procedures.statements(stored.get().sql(), syntax);
    } else if (!syntax.has(Feature.SHOW_STATEMENTS)) {
      return List.of();
    }
    try (PreparedStatement show = Sql.prepare(raw, "SHOW CREATE PROCEDURE " + dialect.quote(name));
        ResultSet row = show.executeQuery()) {
      String sql = row.next() ? row.getString("Create Procedure") : null;
      return sql == null ? List.of() : Procedures.statements(sql, syntax);
    }
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public Dialect dialect() {
    return dialect;
  }

  @Override
  public Environment environment() {
    return environment;
  }

  @Override
  public Semantics semantics() {
    return semantics;
  }

  @Override
  public String database() throws SQLException {
    return Objects.requireNonNullElse(dialect.schemas().database(raw), "");
  }

  @Override
  public Optional<Table> plainTable(@Nullable String database, String name) throws SQLException {
    String key = database + "\0" + name;
    Optional<Table> table = plainTables.get(key);
    if (table == null) {
      table = dialect.schemas().describe(raw, database, name);
      plainTables.put(key, table);
    }
    return table;
  }

  @Override
  public Optional<CorrectedView> correctedView(@Nullable String database, String name) {
    return Optional.empty();
  }

  @Override
  public boolean serverAdds(boolean once) {
    return false;
  }

  @Override
  public boolean countsChangedRows() {
    return false;
  }

  private record KeylessCatalog(Schema schema, Dialect dialect) implements Catalog {
    @Override
    public long version() {
      return 0;
    }

    @Override
    public boolean guards(String word) {
      return true;
    }

    @Override
    public Optional<Table> table(String name) {
      return schema.table(dialect.foldTableName(name));
    }

    @Override
    public Optional<View> view(String name) {
      return schema.view(dialect.foldTableName(name));
    }

    @Override
    public ColumnCipher cipher(String table, String column, Storage.Encrypted storage) {
      throw new IllegalStateException("Training has no keys");
    }

    @Override
    public Optional<Collation> collation(String name) {
      return Optional.empty();
    }
  }
}
