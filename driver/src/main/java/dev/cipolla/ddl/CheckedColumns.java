package dev.cipolla.ddl;

import dev.cipolla.schema.Column;
import dev.cipolla.schema.RowExpressions;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.Token;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * The plain columns that a CHECK or a generated column of the driver's reads, or that cells are
 * bound to. The server does not know those, so no logic on the server may change them.
 */
final class CheckedColumns {
  private CheckedColumns() {}

  /** Their names in lower case, with those that the generated ones among them are made from. */
  static Set<String> of(DdlContext ddl, Table table) throws SQLException {
    Set<String> words = new HashSet<>();
    for (Table.Check check : table.constraints()) {
      if (check.enforced() && !ddl.layouts.protectedIn(check.sql(), table).isEmpty()) {
        words.addAll(SqlText.names(check.sql(), ddl.dialect.syntax()));
      }
    }
    for (Column source : RowExpressions.sourcesOfComputed(table, ddl.dialect.syntax())) {
      words.add(source.name().toLowerCase(Locale.ROOT));
    }
    for (Column key : table.isBound() ? table.keyColumns() : List.<Column>of()) {
      words.add(key.name().toLowerCase(Locale.ROOT));
    }
    Set<String> columns = new HashSet<>();
    for (int i = table.columns().size() - 1; i >= 0 && !words.isEmpty(); i--) {
      for (Column column : table.columns()) {
        String name = column.name().toLowerCase(Locale.ROOT);
        if (words.contains(name)
            && !column.isProtected()
            && columns.add(name)
            && column.generated()) {
          words.addAll(SqlText.names(column.definition(), ddl.dialect.syntax()));
        }
      }
    }
    return columns;
  }

  /** How SQL that the server runs could change one of them, if it could. */
  static Optional<String> obstacle(DdlContext ddl, String sql) throws SQLException {
    List<Token> tokens = Lexer.tokenize(sql, ddl.dialect.syntax());
    Set<String> words = SqlText.names(sql, ddl.dialect.syntax());
    for (Table table : ddl.schema().tables()) {
      if (table.boundCounter().isPresent() && isUpdateTrigger(tokens, table)) {
        return Optional.of(
            "would fire when the driver binds a new row of "
                + table.name()
                + " to its generated key");
      }
    }
    Set<String> assigned = assigned(tokens);
    if (assigned.isEmpty()) {
      return Optional.empty();
    }
    for (Table table : ddl.schema().tables()) {
      Set<String> checked = of(ddl, table);
      if (checked.isEmpty()) {
        continue;
      }
      boolean updates = words.contains("update");
      boolean direct =
          words.contains(table.name().toLowerCase(Locale.ROOT))
              && checked.stream()
                  .anyMatch(
                      name ->
                          assigned.contains(name)
                              || (updates && table.column(name).orElseThrow().stampsUpdates()));
      if (direct || (updates && viewsOver(ddl, table).stream().anyMatch(words::contains))) {
        return Optional.of(
            "changes a column of "
                + table.name()
                + " that a CHECK, a generated column or 'bound' ties to protected columns");
      }
    }
    return Optional.empty();
  }

  private static boolean isUpdateTrigger(List<Token> tokens, Table table) {
    for (int i = 1; i + 2 < tokens.size(); i++) {
      if (tokens.get(i).is("UPDATE") && tokens.get(i + 1).is("ON")) {
        int name = i + 4 < tokens.size() && tokens.get(i + 3).is(".") ? i + 4 : i + 2;
        return tokens.get(name).text().equalsIgnoreCase(table.name());
      }
    }
    return false;
  }

  /** The columns that an UPDATE sets, and those of a trigger's new row that it may set. */
  private static Set<String> assigned(List<Token> tokens) {
    Set<String> names = new HashSet<>();
    boolean update = false;
    boolean call = false;
    for (int i = 1; i + 1 < tokens.size(); i++) {
      Token token = tokens.get(i);
      // The UPDATE in a trigger's heading is followed by ON, and that of a lock comes after FOR.
      boolean starts =
          token.is("UPDATE") && !tokens.get(i + 1).is("ON") && !tokens.get(i - 1).is("FOR");
      update = starts || tokens.get(0).is("UPDATE") || (update && !token.is(";"));
      call = token.is("CALL") || (call && !token.is(";"));
      int first = i;
      while (first > 2 && tokens.get(first - 1).is(".")) {
        first -= 2;
      }
      boolean ofNewRow = first < i && tokens.get(first).text().matches("(?i):?new");
      Token before = tokens.get(first - 1);
      boolean set =
          tokens.get(i + 1).is(":=")
              || (tokens.get(i + 1).is("=") && (before.is("SET") || before.is(",")));
      if (token.isName() && (set ? update || ofNewRow : ofNewRow && (call || before.is("INTO")))) {
        names.add(token.text().toLowerCase(Locale.ROOT));
      }
    }
    return names;
  }

  /** The views on the server through which the table can be reached, in lower case. */
  static Set<String> viewsOver(DdlContext ddl, Table table) throws SQLException {
    String own = table.name().toLowerCase(Locale.ROOT);
    Set<String> reaching = new HashSet<>(Set.of(own));
    List<SchemaObject> programs = ddl.schemas.programs(ddl.raw);
    for (boolean grown = true; grown; ) {
      grown = false;
      for (SchemaObject object : programs) {
        grown |=
            object.kind() == SchemaObject.Kind.VIEW
                && SqlText.names(object.sql(), ddl.dialect.syntax()).stream()
                    .anyMatch(reaching::contains)
                && reaching.add(object.name().toLowerCase(Locale.ROOT));
      }
    }
    reaching.remove(own);
    return reaching;
  }
}
