package dev.cipolla.eval;

import dev.cipolla.databases.h2.H2Language;
import dev.cipolla.databases.h2.H2Types;
import dev.cipolla.databases.h2.eval.H2Semantics;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Collations;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.Set;
import org.junit.jupiter.api.Test;

class H2SemanticsTest {
  private static final Syntax SYNTAX = new Syntax(new H2Language(), 20_400, true, false, true);

  @Test
  void computesAsH2Does() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:")) {
      Table table =
          Table.create(
              connection, Script.lines("h2/table.txt"), (type, collation) -> H2Types.parse(type));
      Semantics semantics =
          new H2Semantics(
              new Environment(SYNTAX, Set.of(), Collations.UTF16_ORDER, 0, 0),
              name -> Collations.builtIn(name).orElseThrow());
      new Differential(connection, table, semantics, SYNTAX) {
        @Override
        String show(ResultSet rows) throws SQLException {
          SqlType type = H2Types.parse(rows.getMetaData().getColumnTypeName(1));
          return rows.getObject(1) == null ? "NULL" : show(Table.read(rows, 1, type), type);
        }

        @Override
        String show(Object value, SqlType type) {
          return (value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value)
              + ":"
              + type.kind();
        }

        @Override
        SQLException translate(SQLException ours) {
          return H2Semantics.translate(ours);
        }
      }.check(new Script("h2/statements.txt"), 0, "h2/refused.txt");
    }
  }
}
