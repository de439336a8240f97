package dev.cipolla.ddl;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.View;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** The grants on physical objects that a GRANT on a table, its columns or a view stands for. */
public final class Privileges {
  private final DdlContext ddl;

  /** The columns of each privilege; none for the whole table. */
  private final Map<String, List<String>> privileges = new LinkedHashMap<>();

  private final String object;
  private final String grantees;
  private final boolean onTable;

  /** The tokens are after the verb. */
  private Privileges(DdlContext ddl, Tokens tokens) throws SQLException {
    this.ddl = ddl;
    tokens.accept("IF", "EXISTS");
    do {
      StringJoiner name = new StringJoiner(" ");
      while (tokens.peek().isName() && !tokens.at("ON")) {
        name.add(tokens.next().key());
      }
      privileges.put(name.toString(), tokens.at("(") ? tokens.identifierList() : List.of());
    } while (tokens.accept(","));
    boolean on = tokens.accept("ON") && !tokens.acceptAny("PROCEDURE", "FUNCTION");
    tokens.accept("TABLE");
    onTable = on && tokens.peek().isName() && !tokens.peek(2).is("*");
    object = onTable ? ddl.tableName(tokens) : "";
    tokens.until("TO", "FROM");
    tokens.next();
    grantees = tokens.until(";");
  }

  /** The statements that let the grantees do through the driver what the GRANT allows. */
  public static List<String> physical(Runner runner, String grant) throws SQLException {
    DdlContext ddl = new DdlContext(runner, () -> runner.store().current().schema(), false);
    Tokens tokens = Tokens.of(grant, runner.environment().syntax());
    tokens.expect("GRANT");
    Privileges read = new Privileges(ddl, tokens);
    Set<String> statements = new LinkedHashSet<>();
    statements.add(read.grant("SELECT", Names.CATALOG));
    if (read.onTable) {
      read.expand(read.object, read.privileges, statements);
    } else {
      statements.add(tokens.source(0, tokens.position()));
    }
    return List.copyOf(statements);
  }

  /** Sends a GRANT or REVOKE that names only what the server knows. */
  static Result run(Request request) throws SQLException {
    DdlContext ddl = request.ddl;
    Privileges read = new Privileges(ddl, request.tokens);
    Optional<Table> table = ddl.schema().table(read.object);
    boolean namesCells =
        read.privileges.values().stream()
            .flatMap(List::stream)
            .anyMatch(
                name ->
                    table
                        .flatMap(known -> known.column(name))
                        .filter(Column::isProtected)
                        .isPresent());
    if (namesCells) {
      throw Errors.refusal(
          request.shape.verb()
              + " on protected columns of "
              + read.object
              + ", which have other names on the server",
          "'cipolla privileges' prints the grants that it stands for.");
    } else if (ddl.schema().view(read.object).isPresent() && request.shape.verb().equals("GRANT")) {
      throw Errors.refusal(
          "GRANT on the view "
              + read.object
              + ", which it runs with the rights of the connecting user",
          "Grant the tables that it reads; 'cipolla privileges' prints those grants.");
    }
    return request.forward();
  }

  private void expand(String name, Map<String, List<String>> wanted, Set<String> statements)
      throws SQLException {
    Optional<View> view = ddl.schema().view(name);
    if (view.isPresent()) {
      statements.add(
          "-- The view " + name + " runs as its user, who must be able to read all of its tables.");
      Map<String, List<String>> whole = new LinkedHashMap<>(Map.of("SELECT", List.of()));
      wanted.keySet().stream()
          .filter(Set.of("INSERT", "UPDATE", "DELETE")::contains)
          .forEach(privilege -> whole.put(privilege, List.of()));
      for (String source : Views.tablesOf(ddl, view.get())) {
        expand(source, whole, statements);
      }
      return;
    }
    Table table = ddl.schema().table(name).orElse(null);
    StringJoiner list = new StringJoiner(", ");
    for (Map.Entry<String, List<String>> privilege : wanted.entrySet()) {
      List<String> columns = privilege.getValue();
      list.add(
          privilege.getKey()
              + listed(
                  table == null || columns.isEmpty()
                      ? columns
                      : stored(table, privilege.getKey(), columns)));
    }
    statements.add(grant(list.toString(), name));
    boolean changes = wanted.containsKey("UPDATE") || wanted.containsKey("DELETE");
    if (table != null && changes && !List.of().equals(wanted.get("SELECT"))) {
      // A write names the marker, and may first read the keys of its rows.
      List<String> key = table.primaryKey().map(Table.Index::columns).orElse(List.of());
      statements.add(grant("SELECT" + listed(stored(table, "SELECT", key)), name));
    }
  }

  private static List<String> stored(Table table, String privilege, List<String> columns)
      throws SQLException {
    List<String> names = new ArrayList<>();
    for (String name : columns) {
      if (table.column(name).isEmpty()) {
        throw Fault.UNKNOWN_COLUMN.error("Unknown column '" + name + "' in '" + table.name() + "'");
      }
    }
    for (Column column : table.columns()) {
      // The driver writes the defaults of protected columns itself.
      if (columns.stream().anyMatch(column::isNamed)
          || (privilege.equals("INSERT") && column.isProtected())) {
        names.addAll(column.storage().names());
      }
    }
    Optional.ofNullable(table.marker()).ifPresent(names::add);
    if (!privilege.equals("UPDATE")) {
      Optional.ofNullable(table.hiddenKey()).ifPresent(names::add);
    }
    return names;
  }

  private String listed(List<String> columns) {
    return columns.isEmpty()
        ? ""
        : columns.stream().map(ddl.dialect::quote).collect(Collectors.joining(", ", " (", ")"));
  }

  private String grant(String what, String table) throws SQLException {
    int dot = table.indexOf('.');
    String database =
        dot < 0 ? String.valueOf(ddl.schemas.database(ddl.raw)) : table.substring(0, dot);
    return "GRANT %s ON %s.%s TO %s"
        .formatted(
            what,
            ddl.dialect.quote(database),
            ddl.dialect.quote(table.substring(dot + 1)),
            grantees);
  }
}
