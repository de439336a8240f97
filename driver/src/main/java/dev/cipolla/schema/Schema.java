package dev.cipolla.schema;

import dev.cipolla.error.Errors;
import dev.cipolla.onion.Format;
import dev.cipolla.policy.Policy;
import dev.cipolla.policy.Rule;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a catalog defines. Table and view names are folded as the server folds them.
 *
 * @param tables the protected ones
 * @param job the change of stored forms that is under way
 * @param format that of the columns to come
 */
public record Schema(
    Policy policy,
    List<Table> tables,
    List<View> views,
    List<Procedure> procedures,
    @Nullable Job job,
    Programs programs,
    Format format) {
  public static final Schema EMPTY =
      new Schema(Policy.EMPTY, List.of(), List.of(), List.of(), null, Programs.NONE, Format.LATEST);

  public Schema {
    tables = TableList.of(tables);
  }

  /** In format 1 and without triggers and functions, as the fixed parts of a catalog give it. */
  public Schema(
      Policy policy,
      List<Table> tables,
      List<View> views,
      List<Procedure> procedures,
      @Nullable Job job) {
    this(policy, tables, views, procedures, job, Programs.NONE, Format.ONE);
  }

  public Optional<Table> table(String name) {
    return TableList.of(tables).find(name);
  }

  public Optional<View> view(String name) {
    return views.stream().filter(view -> view.name().equals(name)).findFirst();
  }

  public Optional<Procedure> procedure(String name) {
    return procedures.stream()
        .filter(procedure -> procedure.name().equalsIgnoreCase(name))
        .findFirst();
  }

  /** Whether any table is protected, or will be once it is created. */
  public boolean protectsAnything() {
    return !tables.isEmpty()
        || policy.hasDefault()
        || policy.tableNames().stream().anyMatch(policy::protects);
  }

  /**
   * Refuses a policy that the first release could not read, while that may still open the database.
   */
  public void requireRulesFitFormat() throws SQLException {
    for (String table : format == Format.ONE ? policy.tableNames() : Set.<String>of()) {
      if (policy.rules(table).values().stream().anyMatch(Rule::needsFormatTwo)) {
        throw needsUpgrade(table);
      }
    }
  }

  public static SQLException needsUpgrade(String table) {
    return Errors.refusal(
        "'buckets', a precision or 'bound' for "
            + table
            + ", which stored format 1 has no place for",
        "Run 'cipolla upgrade' first.");
  }

  /** Adds a table, or replaces the one of its name. */
  public Schema with(Table table) {
    return withTables(TableList.of(tables).with(table));
  }

  public Schema without(String table) {
    return withTables(tables.stream().filter(old -> !old.name().equals(table)).toList());
  }

  public Schema withTables(List<Table> list) {
    return new Schema(policy, list, views, procedures, job, programs, format);
  }

  /** Changes every table's foreign keys to one parent. */
  public Schema withReferences(String parent, UnaryOperator<Table.ForeignKey> change) {
    List<Table> all = new ArrayList<>();
    for (Table table : tables) {
      all.add(
          table.withForeignKeys(
              table.foreignKeys().stream()
                  .map(key -> key.parent().equals(parent) ? change.apply(key) : key)
                  .toList()));
    }
    return withTables(all);
  }

  /** Replaces the view of this name; null removes it. */
  public Schema withView(String name, @Nullable View view) {
    List<View> all =
        Stream.concat(
                views.stream().filter(old -> !old.name().equals(name)), Stream.ofNullable(view))
            .toList();
    return new Schema(policy, tables, all, procedures, job, programs, format);
  }

  /** Replaces the procedure of this name; null removes it. */
  public Schema withProcedure(String name, @Nullable Procedure procedure) {
    List<Procedure> all =
        Stream.concat(
                procedures.stream().filter(old -> !old.name().equalsIgnoreCase(name)),
                Stream.ofNullable(procedure))
            .toList();
    return new Schema(policy, tables, views, all, job, programs, format);
  }

  public Schema withPolicy(Policy newPolicy) {
    return new Schema(newPolicy, tables, views, procedures, job, programs, format);
  }

  public Schema withFormat(Format newFormat) {
    return new Schema(policy, tables, views, procedures, job, programs, newFormat);
  }

  public Schema withJob(@Nullable Job newJob) {
    return new Schema(policy, tables, views, procedures, newJob, programs, format);
  }

  public Schema withViews(List<View> list) {
    return new Schema(policy, tables, List.copyOf(list), procedures, job, programs, format);
  }

  public Schema withProcedures(List<Procedure> list) {
    return new Schema(policy, tables, views, List.copyOf(list), job, programs, format);
  }

  public Schema withPrograms(Programs newPrograms) {
    return new Schema(policy, tables, views, procedures, job, newPrograms, format);
  }
}
