package dev.cipolla.databases.oracle;

import dev.cipolla.ddl.Draft;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.ColumnSpec;
import dev.cipolla.schema.Elements;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.stream.Stream;

/** The clauses of ALTER TABLE that Oracle has of its own. */
record OracleClauses(Draft draft, Tokens tokens) {
  /** Reads one, if one comes next. */
  boolean read() throws SQLException {
    int start = tokens.position();
    if (tokens.at("ENABLE", "CONSTRAINT") || tokens.at("DISABLE", "CONSTRAINT")) {
      switchConstraint(start);
    } else if (tokens.at("DROP", "(")) {
      tokens.next();
      for (String name : tokens.identifierList()) {
        draft.slots.remove(slot(name));
      }
    } else if (tokens.accept("MODIFY")) {
      boolean listed = tokens.accept("(");
      do {
        modify();
      } while (listed && tokens.accept(","));
      if (listed) {
        tokens.expect(")");
      }
    } else {
      return false;
    }
    return true;
  }

  private Draft.Slot slot(String name) throws SQLException {
    return draft.former(name).orElseThrow(() -> draft.unknown(name));
  }

  private void switchConstraint(int start) throws SQLException {
    boolean enabled = tokens.next().is("ENABLE");
    tokens.next();
    String name = tokens.identifier();
    if (draft.indexes.stream().anyMatch(index -> index.name().equals(name))) {
      throw tokens.unsupported("switching a key off or on");
    }
    draft.checks.replaceAll(
        check ->
            check.local() && check.name().equals(name)
                ? new Table.Check(name, check.sql(), enabled, true)
                : check);
    if (draft.checks.stream().noneMatch(check -> check.local() && check.name().equals(name))) {
      draft.clauses.add(tokens.source(start, tokens.position()));
    }
  }

  /** A column keeps whatever MODIFY does not name. */
  private void modify() throws SQLException {
    int start = tokens.position();
    if (Stream.of("CONSTRAINT", "PRIMARY", "UNIQUE", "PARTITION", "LOB").anyMatch(tokens::at)) {
      throw tokens.unsupported("MODIFY " + tokens.peek().key());
    }
    Draft.Slot slot = slot(tokens.identifier());
    Column column = slot.now;
    String type =
        tokens.until(
            ",",
            "DEFAULT",
            "CONSTRAINT",
            "NOT",
            "NULL",
            "PRIMARY",
            "UNIQUE",
            "CHECK",
            "REFERENCES",
            "VISIBLE",
            "INVISIBLE");
    if (tokens.accept("DEFAULT")) {
      column = column.withDefault(Elements.readDefault(tokens));
      slot.newDefault = true;
    }
    if (tokens.accept("CONSTRAINT")) {
      tokens.identifier();
    }
    if (tokens.at("NOT", "NULL") || tokens.at("NULL")) {
      column = column.withNullable(!tokens.accept("NOT"));
      tokens.next();
    }
    if (!column.isProtected()) {
      draft.clauses.add("MODIFY (" + tokens.source(start, tokens.position()) + ")");
      return;
    }
    slot.now = column;
    if (!type.isEmpty()) {
      slot.spec = new ColumnSpec(column, type, null, null, false, false, null);
    }
  }
}
