package dev.cipolla.engine;

import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;

/**
 * What Connector/J reads from an INSERT's words, and lets decide its keys and batches.
 *
 * @param upsert whether it has ON DUPLICATE KEY UPDATE
 * @param mergeable whether rewriteBatchedStatements turns a batch into one INSERT of many rows
 */
record InsertForm(boolean upsert, boolean mergeable) {
  static InsertForm of(Shape shape) {
    if (!shape.verb().equals("INSERT") && !shape.verb().equals("REPLACE")) {
      return new InsertForm(false, false);
    }
    boolean upsert = false;
    boolean hasRows = false;
    boolean mergeable = true;
    int depth = 0;
    for (Tokens in = shape.tokens(); !in.atEnd(); ) {
      upsert |= in.at("ON", "DUPLICATE", "KEY", "UPDATE");
      Token token = in.next();
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      hasRows |=
          !upsert && depth == 0 && (token.is("VALUES") || token.is("VALUE") || token.is("SET"));
      mergeable &=
          !token.is("LAST_INSERT_ID")
              && (hasRows || !token.is("SELECT"))
              && !(upsert && token.kind() == Token.Kind.PLACEHOLDER);
    }
    return new InsertForm(upsert, mergeable && hasRows);
  }
}
