package dev.cipolla.ddl;

import dev.cipolla.dialect.Listings;
import dev.cipolla.dialect.SystemView;
import dev.cipolla.routine.Signature;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Definer;
import dev.cipolla.schema.Generation;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Programs;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.Trigger;
import dev.cipolla.schema.View;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The rows that the catalog's objects have in one system view. Each starts from the server's row
 * for the physical object, where there is one, and so shows only what the user may see. A cell that
 * is missing from a row is NULL.
 */
final class SchemaRows {
  /** A cell that the server must not see. */
  record Withheld(String text) {
    @Override
    public String toString() {
      return "Withheld";
    }
  }

  final List<Map<String, Object>> rows = new ArrayList<>();

  /** The objects for which {@link #rows} take the place of the server's. */
  final Set<String> replaced = new LinkedHashSet<>();

  private final DdlContext ddl;
  private final Listings listings;
  private final SystemView kind;
  private final String database;
  private final Map<String, List<Map<String, Object>>> onServer;
  private List<Map<String, Object>> physical = List.of();

  SchemaRows(DdlContext ddl, SystemView.Part part, String database) throws SQLException {
    this.ddl = ddl;
    this.listings = ddl.schemas.listings().orElseThrow();
    this.kind = part.view();
    this.database = database;
    this.onServer = listings.systemViews().read(ddl.raw, part, database);
    Set<String> visible =
        listings
            .systemViews()
            .names(ddl.raw, new SystemView.Part(SystemView.TABLES, part.only()), database);
    for (Table table : ddl.schema().tables()) {
      if (part.includes(table.name()) && visible.contains(table.name())) {
        physical = onServer.getOrDefault(table.name(), List.of());
        table(table);
      }
    }
    for (View view : ddl.schema().views()) {
      if (part.includes(view.name())) {
        view(view);
      }
    }
    for (Procedure procedure : ddl.schema().procedures()) {
      if (part.includes(procedure.name())) {
        physical = onServer.getOrDefault(procedure.name(), List.of());
        procedure(procedure);
      }
    }
    Programs programs = ddl.schema().programs();
    for (Trigger trigger : kind == SystemView.TRIGGERS ? programs.triggers() : List.<Trigger>of()) {
      withBody(trigger.name(), "ACTION_STATEMENT", trigger.body());
    }
    for (Procedure function :
        kind == SystemView.ROUTINES ? programs.functions() : List.<Procedure>of()) {
      withBody(
          function.name(), "ROUTINE_DEFINITION", Signature.body(function, ddl.dialect.syntax()));
    }
  }

  /**
   * Shows the server's row for the stand-in of a trigger or function, with the body of the real
   * one.
   */
  private void withBody(String name, String column, String body) {
    if (replaced.add(name)) {
      onServer.getOrDefault(name, List.of()).forEach(own -> add(name).putAll(own));
    }
    for (Map<String, Object> row : rows) {
      if (name.equals(row.get(kind.objectColumn()))
          && row.get(column) != null
          && !"PROCEDURE".equals(row.get("ROUTINE_TYPE"))) {
        row.put(column, new Withheld(body));
      }
    }
  }

  private Map<String, Object> add(String object) {
    Map<String, Object> row = new HashMap<>();
    for (String prefix : List.of("TABLE", "CONSTRAINT", "INDEX", "VIEW", "ROUTINE", "SPECIFIC")) {
      row.put(prefix + "_CATALOG", "def");
      row.put(prefix + "_SCHEMA", database);
      row.put(prefix + "_NAME", object);
    }
    row.put(SystemView.ROW, (long) rows.size());
    rows.add(row);
    return row;
  }

  private static void set(Map<String, Object> row, String column, @Nullable Object cell) {
    row.compute(column, (name, old) -> cell);
  }

  private Optional<Map<String, Object>> find(Predicate<Map<String, Object>> wanted) {
    return physical.stream().filter(wanted).findFirst();
  }

  private void table(Table table) throws SQLException {
    switch (kind) {
      case COLUMNS, COLUMNS_EXTENSIONS, COLUMN_PRIVILEGES -> columns(table);
      case STATISTICS -> indexes(table);
      case KEY_COLUMN_USAGE, TABLE_CONSTRAINTS, TABLE_CONSTRAINTS_EXTENSIONS -> constraints(table);
      case REFERENTIAL_CONSTRAINTS -> references(table);
      case CHECK_CONSTRAINTS -> {
        for (Table.Check check : listings.localChecks(table)) {
          Map<String, Object> row = add(table.name());
          row.put("CONSTRAINT_NAME", check.name());
          row.put("LEVEL", table.column(check.name()).isPresent() ? "Column" : "Table");
          row.put("CHECK_CLAUSE", new Withheld(listings.checkClause(check)));
        }
        return;
      }
      default -> {
        return;
      }
    }
    replaced.add(table.name());
  }

  private void columns(Table table) throws SQLException {
    long position = 0;
    for (Column column : Defaults.shown(ddl, table.declared()).columns()) {
      position++;
      String stored =
          column.storage() instanceof Storage.Encrypted encrypted
              ? encrypted.readable().name()
              : column.storage().names().get(0);
      for (Map<String, Object> own : physical) {
        if (stored.equals(own.get("COLUMN_NAME"))) {
          Map<String, Object> row = add(table.name());
          row.putAll(own);
          row.put("COLUMN_NAME", column.name());
          if (kind == SystemView.COLUMNS) {
            if (column.isProtected()) {
              describe(row, column, true);
            } else {
              set(row, SystemView.SHOWN_DEFAULT, listings.shownDefault(own));
            }
            row.put("ORDINAL_POSITION", position);
            row.put("COLUMN_KEY", listings.key(table, column));
          }
        }
      }
    }
  }

  private void describe(Map<String, Object> row, Column column, boolean isProtected)
      throws SQLException {
    type(row, column.type(), "COLUMN_TYPE", isProtected);
    String shown = column.defaultSql() == null ? null : listings.shownDefault(column);
    String listed = listings.listedDefault(column);
    boolean withheld = isProtected && shown != null;
    set(row, "COLUMN_DEFAULT", withheld ? new Withheld(Objects.requireNonNull(listed)) : listed);
    set(row, SystemView.SHOWN_DEFAULT, isProtected && shown != null ? new Withheld(shown) : shown);
    row.put("IS_NULLABLE", column.nullable() ? "YES" : "NO");
    row.put("EXTRA", listings.extra(column));
    row.put("COLUMN_COMMENT", column.comment());
    Optional<Generation> generation = Generation.of(column, ddl.dialect.syntax());
    if (generation.isPresent()) {
      row.put("GENERATION_EXPRESSION", new Withheld(generation.get().sql()));
      row.put("IS_GENERATED", "ALWAYS");
    }
  }

  private void type(Map<String, Object> row, SqlType type, String whole, boolean isProtected) {
    listings.typeCells(type).forEach((column, cell) -> set(row, column, cell));
    String text = listings.typeText(type);
    row.put(whole, isProtected && !type.members().isEmpty() ? new Withheld(text) : text);
  }

  private void indexes(Table table) throws SQLException {
    for (Table.Index index : table.indexes()) {
      long position = 0;
      for (Table.Part part : index.parts()) {
        Map<String, Object> row = add(table.name());
        Map<String, Object> declared = listings.indexCells(index);
        row.putAll(declared);
        String sequence = String.valueOf(++position);
        find(own ->
                index.name().equals(own.get("INDEX_NAME"))
                    && (part.expression()
                        ? sequence.equals(own.get("SEQ_IN_INDEX"))
                        : Objects.equals(part.cell(), own.get("COLUMN_NAME"))))
            .ifPresent(row::putAll);
        if (index.cells().stream().anyMatch(Names::isCell)) {
          // The server's comment may be the driver's own.
          set(row, "INDEX_COMMENT", declared.get("INDEX_COMMENT"));
        }
        boolean nullable = part.expression() || table.column(part.text()).orElseThrow().nullable();
        row.put("INDEX_NAME", index.name());
        row.put("NON_UNIQUE", index.isKey() ? 0 : 1);
        row.put("SEQ_IN_INDEX", position);
        row.put("NULLABLE", nullable ? "YES" : "");
        set(row, "COLUMN_NAME", part.expression() ? null : part.text());
        if (part.expression() && table.keyPart(index, (int) position - 1).isPresent()) {
          row.put("EXPRESSION", new Withheld(part.text()));
        }
        set(row, "SUB_PART", part.prefix() == 0 ? null : part.prefix());
        if (index.kind() != Table.IndexKind.FULLTEXT) {
          row.put("COLLATION", part.descending() ? "D" : "A");
        }
      }
    }
  }

  private void constraints(Table table) {
    for (Table.Index index : table.indexes()) {
      if (index.isKey() || kind == SystemView.TABLE_CONSTRAINTS_EXTENSIONS) {
        constraint(
            table, index.name(), index.primary() ? "PRIMARY KEY" : "UNIQUE", index.columns());
      }
    }
    if (kind == SystemView.TABLE_CONSTRAINTS_EXTENSIONS) {
      if (table.columns().stream().noneMatch(column -> listings.key(table, column).equals("PRI"))) {
        // InnoDB lists the key that it adds itself.
        constraint(table, "PRIMARY", "PRIMARY KEY", List.of());
      }
      return;
    }
    for (Table.ForeignKey key : table.foreignKeys()) {
      int position = 0;
      for (Map<String, Object> row : constraint(table, key.name(), "FOREIGN KEY", key.columns())) {
        parent(row, key);
        row.put("REFERENCED_COLUMN_NAME", key.parentColumns().get(position));
        row.put("POSITION_IN_UNIQUE_CONSTRAINT", ++position);
      }
    }
    for (Table.Check check : listings.localChecks(table)) {
      constraint(table, check.name(), "CHECK", List.of())
          .forEach(row -> row.put("ENFORCED", check.enforced() ? "YES" : "NO"));
    }
    for (Map<String, Object> own : physical) {
      if ("CHECK".equals(own.get("CONSTRAINT_TYPE"))
          && !Names.isReserved(String.valueOf(own.get("CONSTRAINT_NAME")))) {
        add(table.name()).putAll(own);
      }
    }
  }

  /** Adds a constraint's row, or in KEY_COLUMN_USAGE one for each of its columns. */
  private List<Map<String, Object>> constraint(
      Table table, String name, String type, List<String> columns) {
    List<Map<String, Object>> added = new ArrayList<>();
    for (String column : kind == SystemView.KEY_COLUMN_USAGE ? columns : List.of("")) {
      Map<String, Object> row = add(table.name());
      added.add(row);
      row.putAll(Map.of("CONSTRAINT_NAME", name, "CONSTRAINT_TYPE", type, "ENFORCED", "YES"));
      row.putAll(Map.of("COLUMN_NAME", column, "ORDINAL_POSITION", added.size()));
    }
    return added;
  }

  private void parent(Map<String, Object> row, Table.ForeignKey key) {
    int dot = key.parent().indexOf('.');
    String schema = dot < 0 ? database : key.parent().substring(0, dot);
    row.put("REFERENCED_TABLE_SCHEMA", schema);
    row.put("UNIQUE_CONSTRAINT_SCHEMA", schema);
    row.put("REFERENCED_TABLE_NAME", key.parent().substring(dot + 1));
  }

  private void references(Table table) {
    for (Table.ForeignKey key : table.foreignKeys()) {
      Map<String, Object> row = add(table.name());
      row.putAll(Map.of("UNIQUE_CONSTRAINT_CATALOG", "def", "MATCH_OPTION", "NONE"));
      row.putAll(Map.of("UPDATE_RULE", key.onUpdate(), "DELETE_RULE", key.onDelete()));
      find(own -> key.name().equals(own.get("CONSTRAINT_NAME"))).ifPresent(row::putAll);
      row.put("CONSTRAINT_NAME", key.name());
      parent(row, key);
      ddl.schema().table(key.parent()).stream()
          .flatMap(parent -> parent.indexes().stream())
          .filter(index -> index.startsWith(key.parentColumns()))
          .findFirst()
          .ifPresent(index -> row.put("UNIQUE_CONSTRAINT_NAME", index.name()));
    }
  }

  private void view(View view) throws SQLException {
    switch (kind) {
      case TABLES, TABLES_EXTENSIONS ->
          add(view.name()).putAll(Map.of("TABLE_TYPE", "VIEW", "TABLE_COMMENT", "VIEW"));
      case PARTITIONS -> listings.partitionOfView().ifPresent(row -> add(view.name()).putAll(row));
      case COLUMNS, COLUMNS_EXTENSIONS -> {
        long position = 0;
        for (Views.Output output : Views.outputs(ddl, view)) {
          Map<String, Object> row = add(view.name());
          row.putAll(listings.columnOfView());
          describe(row, output.column(), output.secret());
          row.put("COLUMN_NAME", output.column().name());
          row.put("ORDINAL_POSITION", ++position);
        }
      }
      case VIEWS -> {
        Map<String, Object> row = add(view.name());
        row.putAll(Map.of("CHECK_OPTION", view.check().name(), "ALGORITHM", "UNDEFINED"));
        row.put("VIEW_DEFINITION", new Withheld(view.written()));
        row.put("IS_UPDATABLE", Views.isUpdatable(ddl, view) ? "YES" : "NO");
        origin(row, view.definer());
      }
      case VIEW_TABLE_USAGE -> {
        for (String source : Views.tablesOf(ddl, view)) {
          add(view.name()).put("TABLE_NAME", source);
        }
      }
      default -> {}
    }
  }

  private void origin(Map<String, Object> row, @Nullable Definer definer) throws SQLException {
    row.put("SECURITY_TYPE", definer == null ? "INVOKER" : definer.security());
    row.put("DEFINER", definer == null ? "" : definer.account());
    row.put("CHARACTER_SET_CLIENT", "utf8mb4");
    row.put("COLLATION_CONNECTION", ddl.runner.environment().collation());
  }

  private void procedure(Procedure procedure) throws SQLException {
    if (kind != SystemView.ROUTINES && kind != SystemView.PARAMETERS) {
      return;
    }
    replaced.add(procedure.name());
    for (Map<String, Object> own : physical) {
      if (!"PROCEDURE".equals(own.get("ROUTINE_TYPE"))) {
        add(procedure.name()).putAll(own);
      }
    }
    if (procedure.settings() != null
        && physical.isEmpty()
        && !ddl.schemas.hasProcedure(ddl.raw, procedure.name())) {
      // The server hides its stand-in from this user.
      return;
    }
    String collation = ddl.schemas.collation(ddl.raw, null, null, null);
    Signature signature = Signature.of(procedure, ddl.dialect.syntax(), collation);
    if (kind == SystemView.ROUTINES) {
      Map<String, Object> row = add(procedure.name());
      row.putAll(Map.of("ROUTINE_TYPE", "PROCEDURE", "DATA_TYPE", "", "ROUTINE_BODY", "SQL"));
      row.putAll(Map.of("PARAMETER_STYLE", "SQL", "IS_DETERMINISTIC", "NO", "SQL_MODE", ""));
      row.putAll(Map.of("SQL_DATA_ACCESS", "CONTAINS SQL", "ROUTINE_COMMENT", ""));
      set(row, "DATABASE_COLLATION", collation);
      origin(row, null);
      find(own -> "PROCEDURE".equals(own.get("ROUTINE_TYPE"))).ifPresent(row::putAll);
      row.put("ROUTINE_DEFINITION", new Withheld(Signature.body(procedure, ddl.dialect.syntax())));
      return;
    }
    long position = 0;
    for (Signature.Parameter parameter : signature.parameters()) {
      Map<String, Object> row = add(procedure.name());
      row.putAll(Map.of("ORDINAL_POSITION", ++position, "ROUTINE_TYPE", "PROCEDURE"));
      row.put("PARAMETER_MODE", parameter.mode().name());
      row.put("PARAMETER_NAME", parameter.name());
      type(row, parameter.type(), "DTD_IDENTIFIER", true);
    }
  }
}
