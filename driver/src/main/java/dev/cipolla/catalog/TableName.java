package dev.cipolla.catalog;

import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A name that a statement may use for a table, view or procedure, as it was written. */
public record TableName(@Nullable String database, String name) {
  /** Those in table position. A column that is spelt like one of them is listed too. */
  public static List<TableName> in(Shape shape) {
    Set<String> wanted = shape.tableNames();
    if (wanted.isEmpty()) {
      return List.of();
    }
    Set<TableName> names = new LinkedHashSet<>();
    Tokens tokens = shape.tokens();
    for (; !tokens.atEnd(); tokens.next()) {
      Token token = tokens.peek();
      if (token.isName() && wanted.contains(token.text().toLowerCase(Locale.ROOT))) {
        boolean qualified = tokens.peek(-1).is(".") && tokens.peek(-2).isName();
        names.add(new TableName(qualified ? tokens.peek(-2).text() : null, token.text()));
      }
    }
    return List.copyOf(names);
  }
}
