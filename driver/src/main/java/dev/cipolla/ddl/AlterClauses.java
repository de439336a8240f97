package dev.cipolla.ddl;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.ColumnSpec;
import dev.cipolla.schema.Elements;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.TableOptions;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;

/** Applies the clauses of an ALTER TABLE to a draft. */
final class AlterClauses {
  private static final Set<String> OPTIONS =
      Set.of(
          "ENGINE",
          "AUTO_INCREMENT",
          "COMMENT",
          "ROW_FORMAT",
          "DEFAULT",
          "CHARACTER",
          "CHARSET",
          "COLLATE",
          "ALGORITHM",
          "LOCK",
          "FORCE",
          "KEY_BLOCK_SIZE",
          "STATS_PERSISTENT",
          "STATS_AUTO_RECALC",
          "STATS_SAMPLE_PAGES",
          "COMPRESSION",
          "ENCRYPTION",
          "TABLESPACE",
          "MAX_ROWS",
          "MIN_ROWS",
          "AVG_ROW_LENGTH",
          "PACK_KEYS",
          "CHECKSUM");

  private final Draft draft;
  private final Tokens tokens;

  AlterClauses(Draft draft, Tokens tokens) {
    this.draft = draft;
    this.tokens = tokens;
  }

  void readAll() throws SQLException {
    do {
      read();
    } while (tokens.accept(","));
    tokens.expectEnd();
    for (Draft.Slot slot : draft.slots) {
      if (slot.old != null && slot.spec != null) {
        replaceOwnCheck(slot.old.name(), slot.now.name());
      }
    }
  }

  /** The catalog cannot tell a column's own CHECK from a table's that has the column's name. */
  private void replaceOwnCheck(String column, String newName) throws SQLException {
    Optional<Table.Check> own = draft.ddl.schemas.writer().ownCheck(draft.base, column);
    if (own.isPresent()
        && draft.checks.remove(own.get())
        && draft.added.checks().stream()
            .noneMatch(check -> check.name().equalsIgnoreCase(newName))) {
      throw Errors.refusal(
          "to redefine the column " + column + " without the CHECK of that name",
          "Repeat the CHECK, or add DROP CONSTRAINT " + column + " to the statement.");
    }
  }

  private void read() throws SQLException {
    int start = tokens.position();
    Optional<OwnDefinitions> own = OwnDefinitions.of(tokens.syntax());
    if (own.isPresent() && own.get().readAlterClause(draft, tokens)) {
      return;
    }
    if (tokens.accept("ADD")) {
      add();
    } else if (tokens.accept("DROP")) {
      drop();
    } else if (tokens.at("MODIFY") || tokens.at("CHANGE")) {
      boolean renames = tokens.next().is("CHANGE");
      tokens.accept("COLUMN");
      Draft.Slot slot = column(renames ? tokens.identifier() : tokens.peek().text());
      slot.define(draft.added.readColumn(tokens));
      place(slot);
    } else if (tokens.accept("RENAME", "COLUMN")) {
      Draft.Slot slot = column(tokens.identifier());
      tokens.expect("TO");
      slot.now = slot.now.withName(tokens.identifier());
    } else if (tokens.accept("RENAME", "INDEX") || tokens.accept("RENAME", "KEY")) {
      Table.Index index = index(tokens.identifier());
      tokens.expect("TO");
      draft.indexes.set(
          draft.indexes.indexOf(index),
          new Table.Index(
              tokens.identifier(), index.kind(), index.parts(), index.options(), false));
    } else if (tokens.accept("ALTER")) {
      alter(start);
    } else if (tokens.accept("CONVERT", "TO")) {
      convert(start);
    } else if (OPTIONS.contains(tokens.peek().key())) {
      options(start);
    } else {
      throw tokens.unsupported("this clause of ALTER TABLE");
    }
  }

  private void add() throws SQLException {
    if (draft.added.readConstraint(tokens)) {
      return;
    }
    tokens.accept("COLUMN");
    boolean ifAbsent = tokens.accept("IF", "NOT", "EXISTS");
    if (tokens.at("(")) {
      Elements elements = new Elements();
      elements.readList(tokens);
      elements.columns().forEach(draft::add);
      draft.added.addConstraints(elements);
    } else if (ifAbsent && draft.slot(tokens.peek().text()).isPresent()) {
      tokens.until(",");
    } else {
      place(draft.add(draft.added.readColumn(tokens)));
    }
  }

  private void place(Draft.Slot slot) throws SQLException {
    if (tokens.accept("FIRST")) {
      draft.slots.remove(slot);
      draft.slots.add(0, slot);
    } else if (tokens.at("AFTER") || tokens.at("BEFORE")) {
      int offset = tokens.next().is("AFTER") ? 1 : 0;
      String name = tokens.identifier();
      draft.slots.remove(slot);
      draft.slots.add(
          draft.slots.indexOf(draft.slot(name).orElseThrow(() -> draft.unknown(name))) + offset,
          slot);
    }
  }

  private void drop() throws SQLException {
    if (tokens.accept("PRIMARY", "KEY")) {
      requireDropped(draft.indexes.removeIf(Table.Index::primary), "PRIMARY");
      return;
    }
    boolean index = tokens.acceptAny("INDEX", "KEY");
    boolean foreignKey = tokens.accept("FOREIGN", "KEY");
    boolean check = tokens.accept("CHECK");
    boolean any = tokens.accept("CONSTRAINT");
    tokens.accept("COLUMN");
    boolean ifExists = tokens.accept("IF", "EXISTS");
    String name = tokens.identifier();
    tokens.acceptAny("RESTRICT", "CASCADE");
    boolean dropped =
        ((foreignKey || any)
                && draft.foreignKeys.removeIf(key -> key.name().equalsIgnoreCase(name)))
            || ((check || any) && draft.checks.removeIf(old -> old.name().equalsIgnoreCase(name)))
            || ((index || any)
                && draft.indexes.removeIf(
                    old -> old.name().equalsIgnoreCase(name) && (index || old.unique())))
            || (!(index || foreignKey || check || any)
                && draft.former(name).map(draft.slots::remove).orElse(false));
    if (!dropped && !ifExists && (check || any)) {
      throw unknownConstraint(name, check);
    }
    requireDropped(dropped || ifExists, name);
  }

  static void requireDropped(boolean dropped, String name) throws SQLException {
    if (!dropped) {
      throw Fault.NOTHING_TO_DROP.error("Can't DROP '" + name + "'; check that column/key exists");
    }
  }

  private static SQLException unknownConstraint(String name, boolean check) {
    return (check ? Fault.UNKNOWN_CHECK : Fault.UNKNOWN_CONSTRAINT)
        .error((check ? "Check constraint '" : "Constraint '") + name + "' does not exist.");
  }

  private void alter(int start) throws SQLException {
    if (tokens.accept("INDEX")) {
      Table.Index index = index(tokens.identifier());
      String options =
          index.options().replaceFirst("(?i)\\s*\\b(IN)?VISIBLE$", "")
              + (tokens.next().is("INVISIBLE") ? " INVISIBLE" : "");
      draft.indexes.set(
          draft.indexes.indexOf(index),
          new Table.Index(
              index.name(), index.kind(), index.parts(), options.strip(), index.implicit()));
    } else if (tokens.at("CHECK") || tokens.at("CONSTRAINT")) {
      boolean check = tokens.next().is("CHECK");
      String name = tokens.identifier();
      boolean enforced = !tokens.accept("NOT");
      tokens.expect("ENFORCED");
      Table.Check old =
          draft.checks.stream()
              .filter(each -> each.name().equalsIgnoreCase(name))
              .findFirst()
              .orElseThrow(() -> unknownConstraint(name, check));
      draft.checks.set(
          draft.checks.indexOf(old), new Table.Check(old.name(), old.sql(), enforced, old.local()));
    } else {
      tokens.accept("COLUMN");
      int named = tokens.position();
      Draft.Slot slot = column(tokens.identifier());
      if (tokens.accept("RENAME", "TO")) {
        slot.now = slot.now.withName(tokens.identifier());
      } else if (slot.now.isProtected()) {
        alterProtected(slot, named);
      } else {
        String rest = SqlText.until(tokens, ",");
        if (draft.ddl.layouts.protectedIn(rest, draft.base).isPresent()) {
          throw tokens.unsupported("a plain column that is computed from a protected one");
        }
        forward(start);
      }
    }
  }

  private void alterProtected(Draft.Slot slot, int named) throws SQLException {
    Column old = slot.now;
    if (tokens.accept("SET", "DEFAULT")) {
      slot.now = old.withDefault(Elements.readDefault(tokens));
      slot.newDefault = true;
    } else if (tokens.accept("DROP", "DEFAULT")) {
      slot.now =
          old.nullable() && draft.ddl.schemas.demandsValueWithoutDefault()
              ? old.demandingValue()
              : old.withDefault(null);
    } else if (tokens.accept("SET", "VISIBLE") || tokens.accept("SET", "INVISIBLE")) {
      slot.now = old.withInvisible(tokens.peek(-1).is("INVISIBLE"));
    } else if (tokens.accept("SET", "NOT", "NULL")) {
      slot.now = old.withNullable(false);
    } else if (tokens.accept("SET", "NULL") || tokens.accept("DROP", "NOT", "NULL")) {
      slot.now = old.withNullable(true);
    } else if (tokens.accept("SET", "DATA", "TYPE")) {
      slot.spec = new ColumnSpec(old, SqlText.until(tokens, ","), null, null, false, false, null);
    } else if (tokens.at("SET") || tokens.at("DROP")) {
      throw tokens.unsupported("this change of a protected column");
    } else {
      tokens.seek(named);
      ColumnSpec spec = draft.added.readColumn(tokens);
      slot.define(spec);
      slot.now = slot.now.withNullable(spec.saysNull() || (old.nullable() && slot.now.nullable()));
    }
  }

  private void convert(int start) throws SQLException {
    options(start);
    for (Draft.Slot slot : draft.slots) {
      SqlType type = slot.now.type();
      if (slot.now.isProtected() && type.collation() != null) {
        slot.now =
            slot.now.withStorage(
                new Storage.Plain(
                    type.withCollation(draft.collation, type.coercibility()), slot.now.name()),
                null);
      }
    }
  }

  private void options(int start) throws SQLException {
    TableOptions options = TableOptions.read(tokens, ",");
    if (options.namesCollation()) {
      draft.collation =
          draft.ddl.schemas.collation(draft.ddl.raw, options.charset(), options.collation(), null);
    }
    forward(start);
  }

  private void forward(int start) throws SQLException {
    draft.clauses.add(SqlText.standard(tokens, start, tokens.position()));
  }

  private Draft.Slot column(String name) throws SQLException {
    return draft.former(name).orElseThrow(() -> draft.unknown(name));
  }

  private Table.Index index(String name) throws SQLException {
    return draft.indexes.stream()
        .filter(index -> index.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                Fault.UNKNOWN_KEY.error(
                    "Key '" + name + "' doesn't exist in table '" + draft.base.name() + "'"));
  }
}
