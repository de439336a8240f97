package dev.cipolla.admin.train;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.routine.Procedures;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.View;
import dev.cipolla.sql.From;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Syntax;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The text of a database's views and procedures, whether the catalog or the server has it. */
final class Definitions {
  private final Connection connection;
  private final Syntax syntax;
  private final @Nullable Catalog catalog;

  Definitions(Connection raw, Syntax syntax, @Nullable Catalog catalog) {
    this.connection = raw;
    this.syntax = syntax.standard();
    this.catalog = catalog;
  }

  /** A view, as the derived table that it stands for. */
  Optional<From.Derived> view(String name, String alias) throws SQLException {
    Optional<View> stored = catalog == null ? Optional.empty() : catalog.view(name);
    String sql = stored.isPresent() ? stored.get().sql() : lookUp(viewQuery(), name);
    List<String> columns = stored.map(View::columns).orElse(List.of());
    return sql == null
        ? Optional.empty()
        : Optional.of(new From.Derived(Parser.query(sql, syntax), alias, columns, false));
  }

  /** The queries and writes in a procedure's body; none if there is no such procedure. */
  List<Statement> procedure(String name) throws SQLException {
    Optional<Procedure> stored = catalog == null ? Optional.empty() : catalog.procedure(name);
    if (stored.isPresent()) {
      return Procedures.statements(stored.get().sql(), syntax);
    } else if (!syntax.isMySql()) {
      return List.of();
    }
    String show = "SHOW CREATE PROCEDURE `" + name.replace("`", "``") + "`";
    try (PreparedStatement statement = connection.prepareStatement(show);
        ResultSet row = statement.executeQuery()) {
      String sql = row.next() ? row.getString("Create Procedure") : null;
      return sql == null ? List.of() : Procedures.statements(sql, syntax);
    }
  }

  private String viewQuery() {
    return syntax.flavor() == Syntax.Flavor.ORACLE
        ? "SELECT text FROM user_views WHERE view_name = ?"
        : "SELECT VIEW_DEFINITION FROM INFORMATION_SCHEMA.VIEWS WHERE TABLE_NAME = ?"
            + (" AND TABLE_SCHEMA = " + (syntax.isMySql() ? "DATABASE()" : "CURRENT_SCHEMA"));
  }

  private @Nullable String lookUp(String query, String name) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      statement.setString(1, name);
      try (ResultSet row = statement.executeQuery()) {
        return row.next() ? row.getString(1) : null;
      }
    }
  }
}
