package dev.cipolla.catalog;

import dev.cipolla.onion.Format;
import dev.cipolla.schema.Attributes;
import dev.cipolla.schema.Job;
import dev.cipolla.schema.Programs;
import dev.cipolla.schema.Schema;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Attributes of a schema's objects that are stored as one {@link TaggedField}. To store a new
 * attribute, add an entry to {@link #ALL}. A tag and the meaning of its rows never change.
 *
 * @param rows gives a row of texts for each object that has the attribute, its name first
 * @param reader puts one row back. The object may be gone, if an older driver has dropped it.
 */
record SchemaField(
    String tag,
    boolean required,
    Function<Schema, List<List<String>>> rows,
    BiFunction<Schema, List<String>, Schema> reader) {
  static final List<SchemaField> ALL =
      List.of(
          new SchemaField(
              "stored format 2",
              true,
              schema -> schema.format() == Format.ONE ? List.of() : List.of(List.of("2")),
              (schema, row) -> schema.withFormat(Format.TWO)),
          new SchemaField(
              "procedure settings", false, Attributes::ofProcedures, Attributes::readProcedure),
          new SchemaField("policy default", true, SchemaField::ofDefault, (schema, row) -> schema),
          new SchemaField("triggers", true, Programs::triggerRows, Programs::readTrigger),
          new SchemaField("functions", true, Programs::functionRows, Programs::readFunction),
          new SchemaField("whole programs", true, Programs::wholeRows, (schema, row) -> schema),
          new SchemaField(
              "check options", true, Attributes::ofCheckOptions, Attributes::readCheckOption),
          new SchemaField(
              "computed columns", true, Attributes::ofComputedColumns, (schema, row) -> schema),
          new SchemaField("cascades", true, Attributes::ofCascades, (schema, row) -> schema),
          new SchemaField("view definers", false, Attributes::ofViews, Attributes::readView),
          new SchemaField(
              "full-text indexes", true, Attributes::ofFullTextIndexes, (schema, row) -> schema),
          new SchemaField(
              "dropped defaults", false, Attributes::ofColumns, Attributes::readColumn));

  /** The default is stored within the policy, where an older driver would pass over it. */
  private static List<List<String>> ofDefault(Schema schema) {
    Job job = schema.job();
    boolean used = schema.policy().hasDefault() || (job != null && job.policy().hasDefault());
    return used ? List.of(List.of("default")) : List.of();
  }

  Schema read(Schema schema, List<List<String>> stored) {
    Schema read = schema;
    for (List<String> row : stored) {
      read = reader.apply(read, row);
    }
    return read;
  }
}
