package dev.cipolla.admin;

import static java.util.Objects.requireNonNull;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.SchemaDialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.keys.KeySource;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An open database that a job reads or fills. It is plain until its catalog is unlocked. */
final class Endpoint implements AutoCloseable {
  private final Database database;
  private final Connection raw;
  private final Dialect dialect;
  private final BulkIo io;
  private @Nullable CatalogStore store;
  private @Nullable Catalog catalog;

  private Endpoint(Database database, Connection raw) throws SQLException {
    this.database = database;
    this.raw = raw;
    dialect = Dialect.of(raw);
    io = BulkIo.of(raw, dialect);
    io.configure(raw);
    if (schemas().database(raw) == null) {
      throw Errors.setup("A URL names no database", "Write it as in jdbc:mysql://host/database.");
    }
  }

  static Endpoint open(Database database) throws SQLException {
    Connection raw = database.connect();
    try {
      return new Endpoint(database, raw);
    } catch (SQLException | RuntimeException e) {
      try (raw) {
        throw e;
      }
    }
  }

  CatalogStore unlock(KeySource keys, @Nullable Policy policy) throws SQLException {
    CatalogStore opened = CatalogStore.open(raw, dialect, keys, policy);
    store = opened;
    catalog = opened.current();
    return opened;
  }

  /** Takes in what other clients have added to protected tables, or refuses to go on without it. */
  static void requireAsInCatalog(Connection raw, CatalogStore store) throws SQLException {
    List<SQLException> problems =
        store.inspect(raw, store.current().tables().stream().map(Table::name).toList());
    if (!problems.isEmpty()) {
      throw problems.get(0);
    }
  }

  /** Reads the catalog again, and compares every table with it. Gives those that do not fit. */
  List<SQLException> inspect() throws SQLException {
    if (store == null) {
      return List.of();
    }
    store.refresh(raw);
    List<SQLException> problems = store.inspect(raw, schemas().names(raw, false));
    catalog = store.current();
    return problems;
  }

  void reloadCatalog() throws SQLException {
    if (store != null) {
      catalog = store.refresh(raw);
    }
  }

  /** From here on it reads one moment's rows, and writes nothing. */
  void beginSnapshot() throws SQLException {
    raw.setTransactionIsolation(io.snapshotIsolation());
    raw.setReadOnly(true);
    raw.setAutoCommit(false);
  }

  /** Lets the next read see what has been written since the snapshot began. */
  void endSnapshot() throws SQLException {
    raw.rollback();
    raw.setAutoCommit(true);
    raw.setReadOnly(false);
  }

  Database database() {
    return database;
  }

  Connection raw() {
    return raw;
  }

  Dialect dialect() {
    return dialect;
  }

  SchemaDialect schemas() {
    return dialect.schemas();
  }

  BulkIo io() {
    return io;
  }

  Catalog catalog() {
    return requireNonNull(catalog);
  }

  String quote(String name) {
    return dialect.quote(name);
  }

  /** A table in logical names. */
  Table table(String name) throws SQLException {
    Optional<Table> table = catalog == null ? Optional.empty() : catalog.table(name);
    if (table.isPresent()) {
      return table.get();
    }
    return schemas()
        .describe(raw, null, name)
        .orElseThrow(() -> Fault.UNKNOWN_TABLE.error("The table " + name + " does not exist"));
  }

  /** The names of the columns of each of the application's tables. */
  Map<String, List<String>> columns() throws SQLException {
    Map<String, List<String>> columns = new LinkedHashMap<>();
    for (String name : schemas().names(raw, false)) {
      if (!Names.isReserved(name)) {
        columns.put(name, table(name).columns().stream().map(Column::name).toList());
      }
    }
    return columns;
  }

  long count(String table) throws SQLException {
    return Long.parseLong(Sql.column(raw, "SELECT COUNT(*) FROM " + quote(table)).get(0));
  }

  @Override
  public void close() throws SQLException {
    raw.close();
  }
}
