package dev.cipolla.schema;

import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** What follows the name in CREATE TABLE, as written. Reading it asks the server nothing. */
public sealed interface TableDefinition {
  /** LIKE another table, whose name may have its database before it. */
  record Copy(String original) implements TableDefinition {}

  /** Columns, keys and CHECKs, and a query for further columns and the rows. */
  record Listed(Elements elements, TableOptions options, @Nullable Rows rows)
      implements TableDefinition {}

  /**
   * The query that fills a new table.
   *
   * @param verb INSERT, INSERT IGNORE or REPLACE
   * @param sql the query's text
   */
  record Rows(String verb, Query query, String sql) {
    /** Leaves out the constants, which may be protected values. */
    @Override
    public String toString() {
      return "Rows";
    }
  }

  /** Reads the rest of the statement. */
  static TableDefinition read(Tokens tokens) throws SQLException {
    TableDefinition definition =
        tokens.at("LIKE") || tokens.at("(", "LIKE") ? copy(tokens) : listed(tokens);
    tokens.expectEnd();
    return definition;
  }

  private static Copy copy(Tokens tokens) throws SQLException {
    boolean bracketed = tokens.accept("(");
    tokens.expect("LIKE");
    String original = String.join(".", tokens.qualifiedName());
    if (bracketed) {
      tokens.expect(")");
    }
    return new Copy(original);
  }

  private static Listed listed(Tokens tokens) throws SQLException {
    Elements elements = new Elements();
    if (tokens.at("(") && !tokens.at("(", "SELECT") && !tokens.at("(", "WITH")) {
      elements.readList(tokens);
    }
    if (tokens.at("WITH", "(")) {
      int start = tokens.position();
      tokens.next();
      tokens.until("AS");
      if (tokens.atEnd()) {
        return new Listed(
            elements, new TableOptions(tokens.source(start, tokens.position()), null, null), null);
      }
      tokens.seek(start);
    }
    TableOptions options =
        tokens.at("(")
            ? new TableOptions("", null, null)
            : TableOptions.read(
                tokens, "AS", "SELECT", "WITH", "IGNORE", "REPLACE", "TABLE", "VALUES");
    if (tokens.atEnd()) {
      return new Listed(elements, options, null);
    }
    String verb =
        tokens.accept("IGNORE") ? "INSERT IGNORE" : tokens.accept("REPLACE") ? "REPLACE" : "INSERT";
    tokens.accept("AS");
    int from = tokens.position();
    Query query = Parser.query(tokens);
    return new Listed(
        elements, options, new Rows(verb, query, tokens.source(from, tokens.position())));
  }
}
