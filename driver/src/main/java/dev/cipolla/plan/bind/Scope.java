package dev.cipolla.plan.bind;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Query;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that one query block can see. */
public final class Scope {
  private final Binding binding;
  private final @Nullable Scope parent;
  private final List<Field> fields;
  private final Map<String, Cte> ctes;
  private final @Nullable Set<Symbol> captured;
  private final Aliases aliases;

  /**
   * At the border of a subquery, the aggregates of the query around it if the clause allows them.
   */
  private @Nullable GroupFunctions enclosing;

  /**
   * A common table expression, with the scope of its definition. Within itself it has a {@code
   * previous}.
   */
  record Cte(
      Query.Cte definition,
      Scope scope,
      Relation.@Nullable Previous previous,
      List<String> names) {}

  /** The select list, for the clauses that may use its names. */
  record Aliases(List<Field> fields, Rank rank) {
    static final Aliases NONE = new Aliases(List.of(), Rank.AFTER_COLUMNS);
  }

  /** How the names of the select list stand to the tables' columns. */
  enum Rank {
    AFTER_COLUMNS,
    BEFORE_COLUMNS,
    WITHOUT_COLUMNS
  }

  private Scope(
      Binding binding,
      @Nullable Scope parent,
      List<Field> fields,
      Map<String, Cte> ctes,
      @Nullable Set<Symbol> captured,
      Aliases aliases) {
    this.binding = binding;
    this.parent = parent;
    this.fields = fields;
    this.ctes = ctes;
    this.captured = captured;
    this.aliases = aliases;
  }

  public static Scope empty(Binding binding) {
    return new Scope(binding, null, List.of(), Map.of(), null, Aliases.NONE);
  }

  /** A block inside this one. */
  public Scope nest(List<Field> newFields) {
    return new Scope(binding, this, newFields, ctes, null, Aliases.NONE);
  }

  /** The border of a subquery, which adds to {@code outer} each column that is found beyond it. */
  Scope capture(Set<Symbol> outer) {
    return new Scope(binding, this, List.of(), ctes, outer, Aliases.NONE);
  }

  Scope capture(Set<Symbol> outer, @Nullable GroupFunctions functions) {
    Scope border = capture(outer);
    border.enclosing = functions;
    return border;
  }

  /** The borders between this block and the statement, the nearest first. */
  List<Border> borders() {
    List<Border> borders = new ArrayList<>();
    for (Scope scope = this; scope.parent != null; scope = scope.parent) {
      if (scope.captured != null) {
        borders.add(
            new Border(scope.parent, scope.enclosing, scope.captured, Set.copyOf(scope.captured)));
      }
    }
    return borders;
  }

  /**
   * A subquery's border: {@code captured} goes on growing, and {@code before} is what it held at
   * first.
   */
  record Border(
      Scope outside,
      @Nullable GroupFunctions functions,
      Set<Symbol> captured,
      Set<Symbol> before) {}

  Scope with(Aliases newAliases) {
    return new Scope(binding, parent, fields, ctes, captured, newAliases);
  }

  /** Inside an aggregate function, a table's column goes before a name of the select list. */
  Scope columnsFirst() {
    Scope scope =
        new Scope(
            binding,
            parent == null ? null : parent.columnsFirst(),
            fields,
            ctes,
            captured,
            new Aliases(aliases.fields(), Rank.AFTER_COLUMNS));
    scope.enclosing = enclosing;
    return scope;
  }

  Scope with(Cte cte) {
    Map<String, Cte> more = new HashMap<>(ctes);
    more.put(binding.schemas().dialect().foldTableName(cte.definition().name()), cte);
    Scope scope = new Scope(binding, parent, fields, more, captured, aliases);
    scope.enclosing = enclosing;
    return scope;
  }

  public Scope with(List<Query.Cte> definitions) {
    Scope scope = this;
    for (Query.Cte definition : definitions) {
      scope = scope.with(new Cte(definition, scope, null, List.of()));
    }
    return scope;
  }

  @Nullable Cte cte(String name) {
    return ctes.get(binding.schemas().dialect().foldTableName(name));
  }

  /** Tells the enclosing subqueries of columns that were found through another scope. */
  void reads(Set<Symbol> symbols, Scope foundFrom) {
    Set<Set<Symbol>> known = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Scope scope = foundFrom; scope != null; scope = scope.parent) {
      if (scope.captured != null) {
        known.add(scope.captured);
      }
    }
    for (Scope scope = this; scope != null; scope = scope.parent) {
      if (scope.captured != null && !known.contains(scope.captured)) {
        scope.captured.addAll(symbols);
      }
    }
  }

  /** Whether the symbol belongs to this block. */
  boolean owns(Symbol symbol) {
    return Stream.concat(fields.stream(), aliases.fields().stream())
        .anyMatch(field -> Terms.symbols(field.term()).contains(symbol));
  }

  public Field resolve(Expr.Name name) throws SQLException {
    Field field = find(name.parts());
    String last = name.parts().get(name.parts().size() - 1);
    if (field == null
        && binding
            .schemas()
            .dialect()
            .queries()
            .isImplicitColumn(last, name.parts().size() == 1 && hasTable(last))) {
      throw Errors.refusal(
          "the whole row or system column "
              + last
              + " in a statement on a table that the policy protects",
          "Name the columns.");
    } else if (field == null
        && name.parts().size() > 1
        && binding.schemas().dialect().queries().has(QueryTrait.REPORTS_UNKNOWN_QUALIFIERS)
        && !hasTable(name.parts().get(name.parts().size() - 2))) {
      throw Fault.UNKNOWN_QUALIFIER.error(
          "Unknown table for the column '" + String.join(".", name.parts()) + "'");
    }
    if (field == null) {
      throw Fault.UNKNOWN_COLUMN.error("Unknown column '" + String.join(".", name.parts()) + "'");
    }
    return field;
  }

  private boolean hasTable(String name) {
    return fields.stream().anyMatch(field -> name.equals(field.table()))
        || (parent != null && parent.hasTable(name));
  }

  @Nullable Field find(List<String> parts) throws SQLException {
    Field field = aliases.rank() != Rank.AFTER_COLUMNS ? selected(aliases.fields(), parts) : null;
    if (field == null && aliases.rank() != Rank.WITHOUT_COLUMNS) {
      field = match(fields, parts);
    }
    if (field == null) {
      field = selected(aliases.fields(), parts);
    }
    if (field == null && parent != null) {
      field = parent.find(parts);
      if (field != null && captured != null) {
        captured.addAll(Terms.symbols(field.term()));
      }
    }
    return field;
  }

  /**
   * As {@link #match} in a select list, where the first computed item of a name ends the search.
   */
  @Nullable Field selected(List<Field> items, List<String> parts) throws SQLException {
    for (int i = 0; i < items.size() && parts.size() == 1; i++) {
      if (items.get(i).origin() == null && items.get(i).name().equalsIgnoreCase(parts.get(0))) {
        match(items.subList(0, i), parts);
        return items.get(i);
      }
    }
    return match(items, parts);
  }

  /** The one column of this block that has the name, or null if there are none or several. */
  @Nullable Field onlyColumn(String name) {
    List<Field> found =
        fields.stream()
            .filter(field -> field.name().equalsIgnoreCase(name) && reaches(field, null))
            .toList();
    return found.size() == 1 ? found.get(0) : null;
  }

  @Nullable Field match(List<Field> candidates, List<String> parts) throws SQLException {
    String name = parts.get(parts.size() - 1);
    String table = parts.size() > 1 ? parts.get(parts.size() - 2) : null;
    Field found = null;
    for (Field field : candidates) {
      if (field.name().equalsIgnoreCase(name) && reaches(field, table)) {
        if (found != null && !found.term().equals(field.term())) {
          throw Fault.AMBIGUOUS_COLUMN.error("Column '" + name + "' is ambiguous");
        }
        found = field;
      }
    }
    return found;
  }

  List<Field> star(@Nullable String table) throws SQLException {
    List<Field> found =
        fields.stream()
            .filter(field -> field.reach() != Field.Reach.BY_NAME && reaches(field, table))
            .filter(field -> !field.name().startsWith(Query.UNLISTED))
            .toList();
    if (found.isEmpty()) {
      throw table == null
          ? Fault.NO_TABLES.error("No tables used")
          : Fault.UNKNOWN_QUALIFIER.error("Unknown table '" + table + "'");
    }
    return found.stream().map(field -> field.with(Field.Reach.ANY)).toList();
  }

  private boolean reaches(Field field, @Nullable String table) {
    if (table == null) {
      return field.reach() != Field.Reach.QUALIFIED;
    }
    return field.reach() != Field.Reach.UNQUALIFIED
        && field.table() != null
        && binding.sameTable(field.table(), table);
  }
}
