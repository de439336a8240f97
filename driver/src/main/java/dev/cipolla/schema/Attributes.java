package dev.cipolla.schema;

import java.util.ArrayList;
import java.util.List;

/**
 * What the catalog stores in tagged fields, as rows of text. The row of a view or procedure holds a
 * hash of its SQL, so it does not apply to one that an older driver has redefined.
 */
public final class Attributes {
  private Attributes() {}

  public static List<List<String>> ofProcedures(Schema schema) {
    List<List<String>> rows = new ArrayList<>();
    for (Procedure procedure : schema.procedures()) {
      Procedure.Settings own = procedure.settings();
      if (own != null) {
        List<String> row = row(procedure.name(), procedure.sql(), own.definer());
        row.addAll(List.of(own.sqlMode(), own.collation()));
        rows.add(row);
      }
    }
    return rows;
  }

  public static Schema readProcedure(Schema schema, List<String> row) {
    Procedure.Settings settings = new Procedure.Settings(row.get(4), row.get(5), definer(row));
    List<Procedure> all = new ArrayList<>(schema.procedures());
    all.replaceAll(
        old ->
            isAbout(row, old.name(), old.sql())
                ? new Procedure(old.name(), old.sql(), settings)
                : old);
    return schema.withProcedures(all);
  }

  public static List<List<String>> ofViews(Schema schema) {
    List<List<String>> rows = new ArrayList<>();
    for (View view : schema.views()) {
      Definer definer = view.definer();
      if (definer != null) {
        List<String> row = row(view.name(), view.sql(), definer);
        row.add(view.written().equals(view.sql()) ? "" : view.written());
        rows.add(row);
      }
    }
    return rows;
  }

  public static Schema readView(Schema schema, List<String> row) {
    String written = row.get(4);
    List<View> all = new ArrayList<>(schema.views());
    all.replaceAll(
        old ->
            isAbout(row, old.name(), old.sql())
                ? new View(
                    old.name(),
                    old.columns(),
                    old.sql(),
                    written.isEmpty() ? old.sql() : written,
                    definer(row),
                    old.check())
                : old);
    return schema.withViews(all);
  }

  public static List<List<String>> ofCheckOptions(Schema schema) {
    return schema.views().stream()
        .filter(view -> view.check() != View.CheckOption.NONE)
        .map(view -> List.of(view.name(), view.check().name()))
        .toList();
  }

  public static Schema readCheckOption(Schema schema, List<String> row) {
    View.CheckOption option = View.CheckOption.valueOf(row.get(1));
    return schema.withViews(
        schema.views().stream()
            .map(view -> view.name().equals(row.get(0)) ? view.withCheck(option) : view)
            .toList());
  }

  /** The tables with columns whose cascades the driver completes. */
  public static List<List<String>> ofCascades(Schema schema) {
    return schema.tables().stream()
        .filter(
            table ->
                table.columns().stream()
                    .anyMatch(
                        column ->
                            column.storage().names().size() > 1 && table.cascadesInPart(column)))
        .map(table -> List.of(table.name()))
        .toList();
  }

  /** The tables with columns that the driver generates. Their definitions say the rest. */
  public static List<List<String>> ofComputedColumns(Schema schema) {
    return schema.tables().stream()
        .filter(table -> table.columns().stream().anyMatch(Column::isComputed))
        .map(table -> List.of(table.name()))
        .toList();
  }

  /** The tables with a FULLTEXT index on a protected column. */
  public static List<List<String>> ofFullTextIndexes(Schema schema) {
    return schema.tables().stream()
        .filter(table -> !table.searchedByDriver().isEmpty())
        .map(table -> List.of(table.name()))
        .toList();
  }

  /** The protected columns whose default was dropped. */
  public static List<List<String>> ofColumns(Schema schema) {
    List<List<String>> rows = new ArrayList<>();
    for (Table table : schema.tables()) {
      for (Column column : table.columns()) {
        if (column.demandsValue()) {
          rows.add(List.of(table.name(), column.name()));
        }
      }
    }
    return rows;
  }

  public static Schema readColumn(Schema schema, List<String> row) {
    return schema
        .table(row.get(0))
        .flatMap(
            table ->
                table
                    .column(row.get(1))
                    .filter(column -> column.defaultSql() == null)
                    .map(column -> schema.with(table.withColumn(column.demandingValue()))))
        .orElse(schema);
  }

  private static List<String> row(String name, String sql, Definer definer) {
    return new ArrayList<>(
        List.of(name, Integer.toString(sql.hashCode()), definer.account(), definer.security()));
  }

  private static boolean isAbout(List<String> row, String name, String sql) {
    return row.get(0).equals(name) && row.get(1).equals(Integer.toString(sql.hashCode()));
  }

  private static Definer definer(List<String> row) {
    return new Definer(row.get(2), row.get(3).equals("INVOKER"));
  }
}
