package dev.cipolla.ddl;

import dev.cipolla.error.Fault;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.ColumnSpec;
import dev.cipolla.schema.Elements;
import dev.cipolla.schema.Members;
import dev.cipolla.schema.Rules;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table's definition while a statement is applied to it. As in MySQL, all clauses of an ALTER
 * refer to columns by the names that they had before it.
 */
public final class Draft {
  /** A column, with what it was before the statement and what the statement defines it as. */
  public static final class Slot {
    final @Nullable Column old;
    public Column now;
    public @Nullable ColumnSpec spec;
    public boolean newDefault;

    /** Whether the driver has to generate its values anew, into new cells. */
    boolean regenerated;

    Slot(@Nullable Column old, Column now) {
      this.old = old;
      this.now = now;
    }

    boolean getsNewValues() {
      return old == null || regenerated || !Protection.holdsAsItIs(old.type(), now.type());
    }

    void define(ColumnSpec definition) {
      spec = definition;
      now = definition.column();
    }
  }

  final DdlContext ddl;
  final Table base;
  public final List<Slot> slots = new ArrayList<>();
  public final List<Table.Index> indexes;
  final List<Table.ForeignKey> foreignKeys;
  public final List<Table.Check> checks;

  /** The keys and CHECKs that the statement adds. */
  final Elements added = new Elements();

  /** What goes to the server as it was written. */
  public final List<String> clauses = new ArrayList<>();

  @Nullable String collation;
  Policy policy;

  /** A policy that a live change is about to bring in, for which generated columns get ready. */
  @Nullable Policy coming;

  /** Whether generated columns go back to the server where nothing calls for their protection. */
  boolean releases;

  Draft(DdlContext ddl, Table base) {
    this.ddl = ddl;
    this.base = base;
    base.declared().columns().forEach(column -> slots.add(new Slot(column, column)));
    indexes = new ArrayList<>(base.indexes());
    foreignKeys = new ArrayList<>(base.foreignKeys());
    checks = new ArrayList<>(base.constraints());
    collation = base.collation();
    policy = Rules.covering(ddl.schema().policy(), base.name());
  }

  Slot add(ColumnSpec spec) {
    Slot slot = new Slot(null, spec.column());
    slot.define(spec);
    slots.add(slot);
    return slot;
  }

  /** The column that had this name before the statement. */
  public Optional<Slot> former(String name) {
    return slots.stream().filter(slot -> slot.old != null && slot.old.isNamed(name)).findFirst();
  }

  Optional<Slot> slot(String name) {
    return slots.stream().filter(slot -> slot.now.isNamed(name)).findFirst();
  }

  public SQLException unknown(String column) {
    return Fault.UNKNOWN_COLUMN.error("Unknown column '" + column + "' in '" + base.name() + "'");
  }

  /** The table as the statement leaves it, with the policy applied. */
  Table build() throws SQLException {
    Set<String> names = new HashSet<>();
    for (Slot slot : slots) {
      DdlContext.requireUnreserved(slot.now.name());
      if (!names.add(slot.now.name().toLowerCase(Locale.ROOT))) {
        throw Fault.DUPLICATE_COLUMN.error("Duplicate column name '" + slot.now.name() + "'");
      }
      resolveType(slot);
    }
    if (slots.isEmpty()) {
      throw Fault.DROPS_ALL_COLUMNS.error(
          "You can't delete all columns with ALTER TABLE; use DROP TABLE instead");
    }
    Table table = new DraftKeys(this).apply(base.withOptions(base.options(), collation));
    Protection protection = new Protection(this);
    for (Slot slot : slots) {
      if (!slot.now.generated()) {
        protection.apply(slot);
      }
    }
    new GeneratedColumns(this, protection).apply(table);
    new KeyParts(this).add(shape(table));
    return shape(table);
  }

  /** The table with the columns as they are now. */
  Table shape(Table table) {
    return table.withColumns(slots.stream().map(slot -> slot.now).toList());
  }

  /** Whether the column is protected, or is going to be under the {@link #coming} policy. */
  boolean protects(Column column) {
    return column.isProtected()
        || (coming != null && !Rules.of(coming, base.name(), column).isPlain());
  }

  /** Whether an expression over these new columns may give other values than it did. */
  boolean changes(List<Column> sources) {
    return sources.stream()
        .map(source -> slot(source.name()).orElseThrow())
        .anyMatch(Slot::getsNewValues);
  }

  private void resolveType(Slot slot) throws SQLException {
    ColumnSpec spec = slot.spec;
    if (spec == null) {
      return;
    }
    if (collation == null) {
      collation = ddl.schemas.collation(ddl.raw, null, null, null);
    }
    String own = ddl.schemas.collation(ddl.raw, spec.charset(), spec.collation(), collation);
    if (own != null && spec.binary()) {
      own = own.split("_", 2)[0] + "_bin";
    }
    slot.now =
        slot.now.withStorage(
            new Storage.Plain(
                ddl.schemas.type(Members.spelledOut(spec.type(), own, ddl.dialect.syntax()), own),
                slot.now.name()),
            null);
  }
}
