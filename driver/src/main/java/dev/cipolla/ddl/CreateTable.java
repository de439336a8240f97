package dev.cipolla.ddl;

import dev.cipolla.change.Mover;
import dev.cipolla.change.Repair;
import dev.cipolla.change.Workbench;
import dev.cipolla.dialect.SchemaTrait;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Elements;
import dev.cipolla.schema.Rules;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.TableDefinition;
import dev.cipolla.schema.TableOptions;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** CREATE TABLE, also with LIKE or a query. */
final class CreateTable {

  private final DdlContext ddl;
  private final TableDefinition definition;
  private final String name;
  private final boolean temporary;
  private final List<String> filled = new ArrayList<>();
  private final List<String> fromProtected = new ArrayList<>();
  private Policy policy;
  private String original = "";

  CreateTable(DdlContext ddl, TableDefinition definition, String name, boolean temporary) {
    this.ddl = ddl;
    this.definition = definition;
    this.name = name;
    this.temporary = temporary;
    this.policy = Rules.covering(ddl.schema().policy(), name);
  }

  static Result run(Request request, boolean temporary) throws SQLException {
    DdlContext ddl = request.ddl;
    boolean ifAbsent = request.tokens.accept("IF", "NOT", "EXISTS");
    String name = ddl.tableName(request.tokens);
    DdlContext.requireUnreserved(name);

    if (!temporary && isGone(ddl, name)) {
      request.change(
          bench -> {
            request.requireIdle(name);
            if (isGone(ddl, name)) {
              bench.editor().write(bench.schema().without(name));
            }
            return Result.Count.NONE;
          });
    }
    if (temporary && (ddl.guards(name) || ddl.schema().view(name).isPresent())) {
      throw Errors.refusal(
          "a temporary table with the protected name " + name, "Choose another name.");
    } else if (!temporary && ddl.exists(name)) {
      if (ifAbsent) {
        return request.note(DdlContext.taken(name));
      }
      throw DdlContext.taken(name);
    }
    TableDefinition definition = TableDefinition.read(request.tokens);
    CreateTable first = new CreateTable(ddl, definition, name, temporary);
    Table table = first.design();
    Result result;
    if (table.hasProtectedColumns()) {
      result =
          request.change(
              bench -> {
                if (ddl.exists(name)) {
                  if (ifAbsent) {
                    return request.note(DdlContext.taken(name));
                  }
                  throw DdlContext.taken(name);
                }
                // The catalog may have changed while this waited for its lock.
                return new CreateTable(ddl, definition, name, false).create(bench);
              });
    } else if (!first.hasQuery() && !ddl.guards(first.original)) {
      return request.forward();
    } else {
      for (String sql : ddl.schemas.writer().show(table)) {
        Sql.execute(ddl.raw, temporary ? sql.replaceFirst("CREATE", "CREATE TEMPORARY") : sql);
      }
      result = Result.Count.NONE;
    }
    return first.hasQuery() ? first.fill(request) : result;
  }

  /** Whether another client has dropped a table that the catalog still has. */
  private static boolean isGone(DdlContext ddl, String name) throws SQLException {
    return ddl.schema().table(name).isPresent()
        && ddl.schemas.describe(ddl.raw, null, name).isEmpty();
  }

  /** Applies the policy, and refuses what cannot be stored. */
  Table design() throws SQLException {
    Table table = FullTextKeys.withWordCells(Constraints.awaitParents(ddl, draft().build()));
    for (String column : fromProtected) {
      if (!table.column(column).orElseThrow().isProtected()) {
        throw Errors.refusal(
            "to copy protected data into the plain column " + name + "." + column,
            "Protect that column in the policy.");
      }
    }
    if (table.hasProtectedColumns() && (temporary || name.contains("."))) {
      throw Errors.refusal(
          "protected columns in " + name + ", which is temporary or in another database",
          "Create an ordinary table in this one.");
    }
    Schema future = ddl.schema().withPolicy(policy).with(table);
    Constraints constraints = new Constraints(ddl, future);
    constraints.check(table);
    ddl.schemas.validate(ddl.raw, table, future.without(name).tables());
    constraints.checkChildren(table);
    requireSpelledRight(policy, table);
    Checks.requireComputable(ddl, future, table);
    return table;
  }

  /** Refuses to leave a column plain that the policy seems to mean under a misspelt name. */
  static void requireSpelledRight(Policy policy, Table table) throws SQLException {
    try {
      if (policy.protects(table.name())) {
        policy
            .only(table.name())
            .check(Map.of(table.name(), table.columns().stream().map(Column::name).toList()));
      }
    } catch (SQLException e) {
      throw Errors.refusal("to define " + table.name(), String.valueOf(e.getMessage()));
    }
  }

  Draft draft() throws SQLException {
    return definition instanceof TableDefinition.Copy copy
        ? copy(copy)
        : define((TableDefinition.Listed) definition);
  }

  /** The columns of the {@link #draft} that a query fills with protected data. */
  List<String> fromProtected() {
    return fromProtected;
  }

  boolean isCopy() {
    return !original.isEmpty();
  }

  boolean hasQuery() {
    return definition instanceof TableDefinition.Listed listed && listed.rows() != null;
  }

  private Draft define(TableDefinition.Listed listed) throws SQLException {
    Elements elements = listed.elements();
    TableOptions options = listed.options();
    TableDefinition.Rows rows = listed.rows();
    String collation = ddl.schemas.collation(ddl.raw, options.charset(), options.collation(), null);
    Draft draft = new Draft(ddl, Table.of(name, List.of()).withOptions(options.sql(), collation));
    elements.columns().forEach(draft::add);
    draft.added.addConstraints(elements);
    List<ResultColumn> selected = rows == null ? List.of() : addSelected(rows, draft);
    selected.stream()
        .filter(ResultColumn::secret)
        .forEach(column -> fromProtected.add(column.label()));
    return draft;
  }

  /**
   * The query's columns come last; those that the statement does not define are typed as it types
   * them.
   */
  private List<ResultColumn> addSelected(TableDefinition.Rows rows, Draft draft)
      throws SQLException {
    List<ResultColumn> columns =
        ddl.runner.describe(new Statement.Select(rows.query()), Map.of(), Set.of()).columns();
    List<Column> typed = List.of();
    for (ResultColumn result : columns) {
      Optional<Draft.Slot> defined =
          draft.slot(result.label()).filter(slot -> !filled.contains(result.label()));
      ResultColumn.Origin origin = result.origin();
      Optional<Column> source =
          origin == null
              ? Optional.empty()
              : ddl.find(origin.table()).flatMap(table -> table.column(origin.column()));
      if (defined.isEmpty() && ddl.schemas.has(SchemaTrait.COPIES_TYPES_ALONE)) {
        requireType(result.label(), result.type());
        draft.slots.add(new Draft.Slot(null, DdlContext.columnFor(result).withNullable(true)));
      } else if (defined.isPresent()) {
        draft.slots.remove(defined.get());
        draft.slots.add(defined.get());
      } else if (source.isEmpty()
          && result.type().members().isEmpty()
          && ddl.schemas.typesQueries()) {
        if (typed.isEmpty()) {
          typed = SelectedTypes.of(ddl, Tokens.of(rows.sql(), ddl.runner.environment().syntax()));
        }
        Column column = typed.get(filled.size());
        requireType(result.label(), column.type());
        draft.slots.add(
            new Draft.Slot(
                null,
                Column.plain(result.label(), column.type(), column.nullable(), "")
                    .withDefault(column.defaultSql())));
      } else {
        requireType(result.label(), result.type());
        Column column = DdlContext.columnFor(result);
        boolean inherits =
            source.isPresent()
                && (temporary
                    || !source.get().isProtected()
                    || !Rules.of(policy, name, column).isPlain());
        draft.slots.add(
            new Draft.Slot(
                null, inherits ? column.withDefault(source.get().defaultSql()) : column));
      }
      filled.add(result.label());
    }
    return columns;
  }

  private void requireType(String column, SqlType type) throws SQLException {
    if (type.kind() == Kind.OPAQUE) {
      throw Errors.refusal(
          "to derive the type of " + name + "." + column, "Define that column in the statement.");
    }
  }

  /** A copy is protected as its original is, where the policy says nothing about it. */
  private Draft copy(TableDefinition.Copy copy) throws SQLException {
    original = ddl.local(copy.original());
    Optional<Table> found = ddl.find(original);
    if (found.isEmpty()) {
      throw ddl.missing(original);
    }
    return like(ddl.current(found.get()));
  }

  /** The draft of a table with this one's columns, keys and CHECKs. */
  Draft like(Table source) throws SQLException {
    Draft draft =
        new Draft(
            ddl,
            Table.of(name, List.of())
                .withOptions(
                    source.options().replaceFirst(" AUTO_INCREMENT=\\d+", ""), source.collation()));
    for (Column column : source.declared().columns()) {
      if (column.isComputed() && !policy.names(original, column.name())) {
        draft.slots.add(
            new Draft.Slot(
                null, column.withStorage(new Storage.Plain(column.type(), column.name()), null)));
        continue;
      }
      if (column.isProtected()
          && !policy.names(name, column.name())
          && (policy.rule(name, column.name()).isPlain()
              || (policy.takesDefault(name, column.name()) && !policy.refusesByDefault()))) {
        policy = policy.with(name, column.name(), Rules.of(column.storage()));
      } else if (column.isProtected() && policy.rule(name, column.name()).isPlain()) {
        throw Errors.refusal(
            "to copy the definition of " + original + "." + column.name() + " into a plain column",
            "Protect it in the policy.");
      }
      draft.slots.add(
          new Draft.Slot(
              null, column.withStorage(new Storage.Plain(column.type(), column.name()), null)));
    }
    draft.policy = policy;
    source
        .indexes()
        .forEach(
            index ->
                draft
                    .added
                    .indexes()
                    .add(
                        new Table.Index(
                            index.name(), index.kind(), index.parts(), index.options(), false)));
    source.constraints().forEach(check -> draft.added.checks().add(check.withName("")));
    return draft;
  }

  private Result create(Workbench bench) throws SQLException {
    Table table = design();
    Dependents.requireNone(ddl.runner, bench.schema().withPolicy(policy).with(table), name);
    Mover mover = new Mover(bench);
    // Children of a table of this name that was dropped still refer to its cells.
    for (Table child : bench.schema().tables()) {
      mover.relinkNow(
          child,
          key ->
              key.parent().equals(name)
                  && key.link() == Table.Link.STORED
                  && Constraints.isProtected(child, key),
          Table.Link.WAITING);
    }
    Schema target =
        JoinGroups.unifyAround(name, bench.schema().withPolicy(policy).with(table), bench.schema());
    JoinGroups.run(bench, JoinGroups.moves(bench.schema().tables(), target));
    bench.create(name, bench.schema().withPolicy(policy).with(target.table(name).orElseThrow()));
    Repair.run(bench);
    return Result.Count.NONE;
  }

  Result fill(Request request) throws SQLException {
    TableDefinition.Rows rows =
        Objects.requireNonNull(((TableDefinition.Listed) definition).rows());
    String table = ddl.dialect.quote(name);
    String columns =
        filled.stream().map(ddl.dialect::quote).collect(Collectors.joining(", ", " (", ") "));
    boolean enclosed = ddl.schemas.changes().isEnclosed(ddl.raw);
    try {
      Result count =
          ddl.runner
              .run(
                  rows.verb() + " INTO " + table + columns + rows.sql(), List.of(), request.control)
              .get(0);
      if (!temporary && !enclosed) {
        Sql.execute(ddl.raw, "COMMIT");
      }
      return count;
    } catch (SQLException e) {
      if (!enclosed) {
        ddl.runner.run(
            (temporary ? "DROP TEMPORARY TABLE " : "DROP TABLE ") + table,
            List.of(),
            Control.defaults());
      }
      throw e;
    }
  }
}
