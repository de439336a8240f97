package dev.cipolla.plan.write;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.plan.bind.Field;
import dev.cipolla.plan.bind.FromBinder;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.schema.Column;
import java.sql.SQLException;
import java.util.List;

/** A table's column that a write names, itself or through a view that shows it unchanged. */
record Target(Relation.Scan scan, Column column) {
  /** The table column behind a field. */
  static Target of(Field field, FromBinder from) throws SQLException {
    Relation rows = from.writable(String.valueOf(field.table()));
    Term term = field.term();
    while (rows != null && term instanceof Term.Ref ref && ref.symbol().isColumn()) {
      for (Relation.Scan scan : scans(rows)) {
        int position = scan.columns().indexOf(ref.symbol());
        if (position >= 0) {
          return new Target(scan, scan.table().columns().get(position));
        }
      }
      term = ref.symbol().sources().isEmpty() ? null : ref.symbol().sources().get(0);
    }
    throw Errors.refusal(
        "a write to " + field.table() + "." + field.name() + ", which is no table's own column",
        "Write to the table.");
  }

  /** The one table that a name in FROM stands for. */
  static Relation.Scan only(String name, FromBinder from) throws SQLException {
    Relation relation = from.writable(name);
    if (relation == null) {
      throw Fault.UNKNOWN_TARGET.error("Unknown table '" + name + "' in MULTI DELETE");
    }
    if (!isOneTable(relation)) {
      throw Errors.refusal(
          "adding or deleting rows through " + name + ", which is more than one table's rows",
          "Write to the table.");
    }
    return scans(relation).get(0);
  }

  static boolean isOneTable(Relation relation) {
    return scans(relation).size() == 1 && !joins(relation);
  }

  private static boolean joins(Relation relation) {
    return relation instanceof Relation.Join || inputs(relation).stream().anyMatch(Target::joins);
  }

  /** The tables whose rows are the relation's, one for one. */
  static List<Relation.Scan> scans(Relation relation) {
    return relation instanceof Relation.Scan scan
        ? List.of(scan)
        : inputs(relation).stream().flatMap(input -> scans(input).stream()).toList();
  }

  static List<Relation> inputs(Relation relation) {
    if (relation instanceof Relation.Project project) {
      return List.of(project.input());
    } else if (relation instanceof Relation.Filter filter) {
      return List.of(filter.input());
    } else if (relation instanceof Relation.Sort sort) {
      return List.of(sort.input());
    }
    return relation instanceof Relation.Join join ? List.of(join.left(), join.right()) : List.of();
  }
}
