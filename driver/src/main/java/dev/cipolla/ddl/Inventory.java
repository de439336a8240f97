package dev.cipolla.ddl;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.SchemaDialect;
import dev.cipolla.exec.Runner;
import dev.cipolla.routine.ServerProcedures;
import dev.cipolla.routine.Units;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.Trigger;
import dev.cipolla.schema.View;
import dev.cipolla.sql.Tokens;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Lists what an encrypted database holds, as the application defined it. */
public final class Inventory {
  private Inventory() {}

  /** In an order that the objects can be created in. */
  public static List<SchemaObject> of(Connection raw, Dialect dialect, Catalog catalog)
      throws SQLException {
    SchemaDialect schemas = dialect.schemas();
    List<SchemaObject> objects = new ArrayList<>(schemas.objects(raw));
    objects.removeIf(
        object ->
            Names.isReserved(object.table())
                || (object.kind().isPartOfTable() && catalog.table(object.table()).isPresent()));
    for (Table table : catalog.tables()) {
      objects.addAll(
          schemas
              .writer()
              .objects(
                  schemas
                      .describe(raw, null, table.name())
                      .map(table::withPlainPartsOf)
                      .orElse(table)
                      .declared()));
    }
    objects.addAll(inCatalog(catalog.schema(), dialect));
    return SchemaObject.ordered(objects, dialect.syntax());
  }

  /** A refusal for each routine on the server that runs SQL from a string. */
  public static List<SQLException> dynamicRoutines(Connection raw, Dialect dialect, Catalog catalog)
      throws SQLException {
    List<SQLException> refusals = new ArrayList<>();
    if (catalog.schema().protectsAnything() && dialect.schemas().routines(raw).isPresent()) {
      for (SchemaObject object : dialect.schemas().programs(raw)) {
        Tokens tokens = Tokens.of(object.sql(), dialect.syntax());
        try {
          ServerProcedures.requireStatic(tokens, catalog::guards, "the " + object);
        } catch (SQLException refusal) {
          refusals.add(refusal);
        }
      }
    }
    return refusals;
  }

  /** The views, routines and triggers that the server does not know. */
  static List<SchemaObject> inCatalog(Schema schema, Dialect dialect) throws SQLException {
    List<SchemaObject> objects = new ArrayList<>();
    for (View view : schema.views()) {
      objects.add(
          new SchemaObject(
              SchemaObject.Kind.VIEW, view.name(), view.name(), Views.definition(view, dialect)));
    }
    Optional<Units> units = Units.of(dialect.syntax());
    for (Procedure procedure : schema.procedures()) {
      // One that is named after a package is a part of that.
      if (!schema.programs().answersTo(procedure.name().split("\\.", 2)[0])) {
        objects.add(
            new SchemaObject(
                SchemaObject.Kind.PROCEDURE,
                procedure.name(),
                procedure.name(),
                Routines.definition(procedure, dialect.syntax())));
      }
    }
    if (units.isPresent()) {
      objects.addAll(units.get().in(schema));
      return SchemaObject.ordered(objects, dialect.syntax());
    }
    for (Procedure function : schema.programs().functions()) {
      objects.add(
          new SchemaObject(
              SchemaObject.Kind.FUNCTION,
              function.name(),
              function.name(),
              Routines.definition(function, dialect.syntax())));
    }
    schema.programs().triggers().stream()
        .sorted(Comparator.comparing(Trigger::table).thenComparing(Trigger::order))
        .forEach(trigger -> objects.add(Triggers.object(trigger, dialect.syntax())));
    return SchemaObject.ordered(objects, dialect.syntax());
  }

  /** The columns of a view of the catalog, with the defaults of those that show a table's. */
  public static List<Column> columnsOf(Runner runner, View view) throws SQLException {
    DdlContext ddl = new DdlContext(runner, () -> runner.store().current().schema(), false);
    return Views.outputs(ddl, view).stream().map(Views.Output::column).toList();
  }
}
