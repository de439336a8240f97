package dev.cipolla.plan.write;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.error.Errors;
import dev.cipolla.plan.ServerSql;
import dev.cipolla.plan.Write;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.split.QuerySplit;
import dev.cipolla.plan.split.ServerRows;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.TableKeys;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Plans the {@link Write.Cascade}s of a change to a protected column. */
final class UpdateCascades {
  /**
   * A foreign key at any depth below the changed table.
   *
   * @param roots for those of its columns that take their values from that table, the column there
   */
  private record Link(Table child, Table.ForeignKey key, Map<Column, Column> roots) {
    boolean cascades() {
      return key.onUpdate().equals("CASCADE");
    }
  }

  private final Workspace workspace;
  private final Binding binding;
  private final Column changed;
  private final List<Link> links = new ArrayList<>();

  UpdateCascades(Table table, Column changed, Workspace workspace) {
    this.workspace = workspace;
    this.binding = workspace.binding();
    this.changed = changed;
    if (changed.isProtected()
        && table.indexes().stream().anyMatch(index -> index.columns().contains(changed.name()))) {
      Map<Column, Column> own = new HashMap<>();
      table.columns().forEach(column -> own.put(column, column));
      collect(table, own);
    }
  }

  private void collect(Table parent, Map<Column, Column> roots) {
    for (Table child : binding.schemas().catalog().tables()) {
      for (Table.ForeignKey key : child.foreignKeys()) {
        Map<Column, Column> passed = new HashMap<>();
        for (int i = 0;
            i < key.columns().size() && binding.sameTable(key.parent(), parent.name());
            i++) {
          Column own = child.column(key.columns().get(i)).orElseThrow();
          parent
              .column(key.parentColumns().get(i))
              .map(roots::get)
              .ifPresent(root -> passed.put(own, root));
        }
        Link link = new Link(child, key, passed);
        if (passed.containsValue(changed)
            && !links.contains(link)
            && links.add(link)
            && link.cascades()) {
          collect(child, passed);
        }
      }
    }
  }

  /**
   * Whether a new spelling of the same text would have to be rejected or set to NULL below. The
   * server knows such a key only as its collation compares it, and so cannot tell.
   */
  boolean missesRespelling() {
    return changed.type().kind().isText()
        && NewRow.isRandomised(changed)
        && workspace.queries().has(QueryTrait.CASCADES_ON_CHANGED_BYTES)
        && !links.stream().allMatch(Link::cascades);
  }

  /** Whether the driver must know the old and the new value in each row. */
  boolean needRows() {
    return missesRespelling() || links.stream().anyMatch(link -> !completed(link).isEmpty());
  }

  private List<Column> completed(Link link) {
    return link.child().columns().stream()
        .filter(column -> link.cascades() && changed.equals(link.roots().get(column)))
        .filter(link.child()::cascadesInPart)
        .toList();
  }

  /** The functions give a column of the changed row before and after the change. */
  List<Write.Cascade> plan(
      Function<Column, Term> before, Function<Column, Term> after, FeedBuilder feed)
      throws SQLException {
    List<Write.Cascade> cascades = new ArrayList<>();
    for (Link link : links) {
      for (Column column : completed(link)) {
        Map<Column, Term> old = new HashMap<>();
        Map<Column, Term> fresh = new HashMap<>();
        for (Column root : link.roots().values()) {
          old.put(root, load(root, before.apply(root), feed));
          fresh.put(root, load(root, after.apply(root), feed));
        }
        cascades.add(plan(link, column, old, fresh));
      }
    }
    return cascades;
  }

  private Term load(Column column, Term value, FeedBuilder feed) {
    Term.Parameter slot =
        binding.slot(column.type(), column.storage() instanceof Storage.Encrypted);
    feed.put(value, slot);
    return slot;
  }

  private Write.Cascade plan(
      Link link, Column column, Map<Column, Term> old, Map<Column, Term> fresh)
      throws SQLException {
    Table child = link.child();
    List<Symbol> symbols =
        child.columns().stream()
            .map(
                own ->
                    Symbol.column(
                        child.name() + "." + own.name(),
                        own.type(),
                        own.storage() instanceof Storage.Encrypted))
            .toList();
    Relation.Scan scan =
        new Relation.Scan(null, child, symbols, TableKeys.rowKey(child), Targets.FOR_UPDATE);
    workspace.unalias(scan);
    NewRow row = new NewRow(workspace, RowRules.of(child, null, workspace), false);
    NewRow.Assigned value = row.assign(column, fresh.get(changed));
    FeedBuilder converted = new FeedBuilder(workspace);
    FeedBuilder children = new FeedBuilder(workspace);
    UnaryOperator<String> quote = workspace.dialect()::quote;
    Map<String, String> assignments =
        new LinkedHashMap<>(
            row.cells(
                value,
                converted.slot(value.stored()),
                RowKeys.fed(workspace, child, key -> scan.symbol(key).ref(), children)));
    for (Column own : child.columns()) {
      // A cascade stamps no row.
      if (own.stampsUpdates() && own.storage() instanceof Storage.Plain plain) {
        assignments.put(plain.name(), quote.apply(plain.name()));
      }
    }
    ServerRows rows = ServerRows.of(having(link, scan, fresh), workspace);
    if (rows == null) {
      throw Errors.refusal(
          "a change of "
              + changed.name()
              + " that cascades to "
              + child.name()
              + "."
              + column.name()
              + ", whose rows the server cannot find under this policy",
          "Give both columns 'eq' and one type.");
    }
    Relation first =
        new Relation.Limit(having(link, scan, old), binding.constant(Value.of(1)), null);
    ServerSql sql = null;
    Write.Computed byRow = null;
    if (NewRow.isRandomised(column)) {
      List<Write.Assignment> cells = new ArrayList<>();
      assignments.forEach(
          (cell, mark) ->
              cells.add(
                  new Write.Assignment(
                      quote.apply(cell), workspace.parts().finish(mark), Names.isCell(cell))));
      Write.Setting setting =
          new Write.Setting(
              child.name() + "." + column.name(), cells, Write.When.ALWAYS, -1, -1, -1, List.of());
      Write.Target target =
          Targets.byKey(
              "UPDATE " + workspace.name(scan) + " SET ",
              List.of(setting),
              scan,
              List.of(),
              false,
              children,
              workspace);
      byRow =
          new Write.Computed(
              children.build(having(link, scan, fresh)), List.of(target), false, false);
    } else {
      StringJoiner settings =
          new StringJoiner(", ", "UPDATE " + rows.from() + " SET ", rows.clauses());
      assignments.forEach((cell, mark) -> settings.add(quote.apply(cell) + " = " + mark));
      sql = workspace.notes().sends(workspace.parts().finish(settings.toString()));
    }
    return new Write.Cascade(
        child.name(),
        converted.build(row.over(new Relation.Single())),
        sql,
        byRow,
        QuerySplit.of(first, List.of(), workspace, false).rows());
  }

  /** The child's rows that refer to a parent with these values. */
  private Relation having(Link link, Relation.Scan scan, Map<Column, Term> values)
      throws SQLException {
    List<Term> conditions = new ArrayList<>();
    for (String name : link.key().columns()) {
      Column column = link.child().column(name).orElseThrow();
      Term own = scan.symbol(column).ref();
      Term value = values.get(link.roots().get(column));
      conditions.add(
          value == null
              ? binding.call(Op.NOT, binding.call(Op.IS_NULL, own))
              : binding.call(Op.EQ, own, value));
    }
    return new Relation.Filter(scan, conditions);
  }
}
