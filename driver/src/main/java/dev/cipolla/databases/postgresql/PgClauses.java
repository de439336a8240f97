package dev.cipolla.databases.postgresql;

import dev.cipolla.databases.postgresql.eval.PgSemantics;
import dev.cipolla.databases.postgresql.eval.PgTypes;
import dev.cipolla.databases.postgresql.syntax.TypeNames;
import dev.cipolla.ddl.Draft;
import dev.cipolla.error.Errors;
import dev.cipolla.schema.ColumnSpec;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.List;

/** The clauses of ALTER TABLE that PostgreSQL spells in its own way. */
final class PgClauses {
  private PgClauses() {}

  /** False if a common clause comes next. */
  static boolean read(Draft draft, Tokens in) throws SQLException {
    int start = in.position();
    if (in.accept("RENAME", "CONSTRAINT")) {
      throw in.unsupported("RENAME CONSTRAINT");
    } else if (in.accept("ALTER")) {
      in.accept("COLUMN");
      Draft.Slot slot = draft.former(in.identifier()).orElse(null);
      if (slot != null
          && slot.now.isProtected()
          && (in.accept("TYPE") || in.accept("SET", "DATA", "TYPE"))) {
        retype(slot, in);
        return true;
      }
    }
    in.seek(start);
    return false;
  }

  /** The values are converted as by an assignment, so USING may only repeat that. */
  private static void retype(Draft.Slot slot, Tokens in) throws SQLException {
    String type = TypeNames.read(in);
    String collation = in.accept("COLLATE") ? PgDefinitions.lastOf(in) : null;
    if (in.accept("USING")) {
      Expr using = Parser.expression(in);
      boolean cast =
          using instanceof Expr.Call call
              && call.name().equals("CAST")
              && PgTypes.parse(String.valueOf(call.option()), null)
                  .equals(PgTypes.parse(type, null));
      Expr value = cast ? ((Expr.Call) using).arguments().get(0) : using;
      if (!value.equals(new Expr.Name(List.of(slot.now.name())))
          || (cast && !PgSemantics.castsAsAssigned(slot.now.type(), PgTypes.parse(type, null)))) {
        throw Errors.refusal(
            "this USING on the protected column " + slot.now.name(),
            "Add a column of the new type, fill it with UPDATE, drop the old one and rename.");
      }
    }
    slot.spec = new ColumnSpec(slot.now, type, null, collation, false, false, null);
  }
}
