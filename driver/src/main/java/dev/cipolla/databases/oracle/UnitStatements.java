package dev.cipolla.databases.oracle;

import dev.cipolla.databases.oracle.plsql.OracleUnits;
import dev.cipolla.ddl.Request;
import dev.cipolla.ddl.UnitDefinitions;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Result;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Reads the statements on functions, packages and triggers. The tokens are at that word. */
record UnitStatements(Request request, Tokens tokens) {
  Result run(String verb) throws SQLException {
    UnitDefinitions units = new UnitDefinitions(request.ddl);
    if (verb.equals("CREATE")) {
      return units.create(request);
    }
    String type = tokens.next().key();
    boolean body = tokens.accept("BODY");
    tokens.accept("IF", "EXISTS");
    String name = request.ddl.local(String.join(".", tokens.qualifiedName()));
    SchemaObject unit =
        units
            .stored(
                type.equals("TRIGGER")
                    ? new SchemaObject(SchemaObject.Kind.TRIGGER, name, "", "")
                    : OracleUnits.function(name, body, ""))
            .filter(stored -> OracleUnits.typeOf(stored).startsWith(type))
            .orElse(null);
    if (unit == null) {
      return request.forward();
    } else if (verb.equals("DROP")) {
      tokens.expectEnd();
      return units.drop(request, unit);
    } else if (type.equals("TRIGGER") && (tokens.at("ENABLE") || tokens.at("DISABLE"))) {
      return units.enable(request, trigger -> trigger.name().equals(name), tokens.at("ENABLE"));
    } else if (!tokens.at("COMPILE")) {
      throw tokens.unsupported("this change of a " + type + " that the driver runs");
    }
    return Result.Count.NONE;
  }

  /**
   * Refuses what would get past the triggers that the driver runs for a table. Null unless the
   * statement switches them on or off, which is then done.
   */
  @Nullable Result beforeChangeOfTable(Dialect dialect) throws SQLException {
    boolean renames = !tokens.accept("TABLE");
    String table = request.ddl.local(String.join(".", tokens.qualifiedName()));
    if (request.ddl.schema().programs().triggersOf(table).isEmpty()) {
      return null;
    } else if (tokens.peek(1).is("ALL") && tokens.peek(2).is("TRIGGERS")) {
      if (OracleDialect.isReal(dialect)) {
        request.forward();
      }
      return new UnitDefinitions(request.ddl)
          .enable(request, trigger -> trigger.table().equals(table), tokens.at("ENABLE"));
    }
    for (; !tokens.atEnd(); tokens.next()) {
      if (renames || tokens.at("RENAME", "TO") || tokens.at("ON", "DELETE")) {
        throw Errors.refusal(
            (tokens.at("ON") ? "ON DELETE for " : "to rename ")
                + table
                + ", whose triggers the driver runs",
            "Drop its triggers first, and create them again afterwards.");
      }
    }
    return null;
  }
}
