package dev.cipolla.ddl;

import dev.cipolla.error.Fault;
import dev.cipolla.exec.Result;
import dev.cipolla.schema.Elements;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Feature;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** ALTER TABLE, CREATE INDEX and DROP INDEX. */
final class AlterTable {
  /** What a statement does to a table's draft. It may be run more than once. */
  interface Edit {
    void apply(Draft draft) throws SQLException;
  }

  private AlterTable() {}

  static Result run(Request request) throws SQLException {
    Tokens tokens = request.tokens;
    boolean ifExists = tokens.accept("IF", "EXISTS");
    String name = request.ddl.tableName(tokens);
    int clauses = tokens.position();
    if (renamesTable(tokens)) {
      tokens.next();
      tokens.acceptAny("TO", "AS");
      String to = request.ddl.tableName(tokens);
      if (tokens.atEnd()) {
        return Renames.run(request, List.of(Map.entry(name, to)));
      }
      throw tokens.unsupported("RENAME TO together with other changes");
    }
    tokens.seek(clauses);
    if ((ifExists && request.ddl.find(name).isEmpty())
        || tokens.at("DISABLE", "KEYS")
        || tokens.at("ENABLE", "KEYS")
        || isMaintenance(request, name)) {
      return request.forward();
    }
    return run(request, name, clauses(tokens));
  }

  private static boolean renamesTable(Tokens clauses) {
    return clauses.at("RENAME")
        && Stream.of("COLUMN", "INDEX", "KEY", "CONSTRAINT").noneMatch(clauses.peek(1)::is);
  }

  /** Whether the clauses are about columns, keys or options. */
  static boolean changesDefinition(Tokens clauses) {
    return !renamesTable(clauses)
        && !clauses.peek(1).is("KEYS")
        && !clauses.peek(1).is("PARTITION");
  }

  /** Work on partitions that neither names a protected column nor moves rows to another table. */
  private static boolean isMaintenance(Request request, String name) throws SQLException {
    Tokens tokens = request.tokens;
    if (!tokens.peek(1).is("PARTITION") || tokens.at("EXCHANGE")) {
      return false;
    }
    Optional<Table> table = request.ddl.schema().table(name);
    return table.isEmpty()
        || request.ddl.layouts.protectedIn(request.shape.text(), table.get()).isEmpty();
  }

  /** The clauses that come next. */
  static Edit clauses(Tokens tokens) {
    int start = tokens.position();
    return draft -> {
      tokens.seek(start);
      new AlterClauses(draft, tokens).readAll();
    };
  }

  static Result createIndex(Request request, Set<String> modifiers) throws SQLException {
    boolean ifAbsent = request.tokens.accept("IF", "NOT", "EXISTS");
    Map.Entry<String, Table.Index> index = readIndex(request.ddl, request.tokens, modifiers);
    return run(
        request,
        index.getKey(),
        draft -> {
          if (!ifAbsent
              || draft.indexes.stream()
                  .noneMatch(old -> old.name().equals(index.getValue().name()))) {
            draft.added.indexes().add(index.getValue());
          }
        });
  }

  /** Reads CREATE INDEX from the index's name on, and gives the table's name with the index. */
  static Map.Entry<String, Table.Index> readIndex(
      DdlContext ddl, Tokens tokens, Set<String> modifiers) throws SQLException {
    if (tokens.at("ON") && tokens.syntax().has(Feature.INDEXES_NEED_NAMES)) {
      throw tokens.unexpected("a name");
    }
    List<String> name = tokens.at("ON") ? List.of("") : tokens.qualifiedName();
    tokens.until("ON");
    tokens.expect("ON");
    String table = ddl.tableName(tokens);
    Table.IndexKind kind =
        Stream.of(Table.IndexKind.values())
            .filter(each -> modifiers.contains(each.name()))
            .findFirst()
            .orElse(Table.IndexKind.ORDINARY);
    List<Table.Part> parts = Elements.readParts(tokens);
    return Map.entry(
        table,
        new Table.Index(
            name.get(name.size() - 1),
            kind,
            parts,
            SqlText.until(tokens, "ALGORITHM", "LOCK"),
            false));
  }

  static Result dropIndex(Request request) throws SQLException {
    Tokens tokens = request.tokens;
    boolean ifExists = tokens.accept("IF", "EXISTS");
    List<String> parts = tokens.qualifiedName();
    String name = parts.get(parts.size() - 1);
    Optional<String> table =
        tokens.accept("ON")
            ? Optional.of(request.ddl.tableName(tokens))
            : request.ddl.schema().tables().stream()
                .filter(
                    known -> known.indexes().stream().anyMatch(index -> index.name().equals(name)))
                .map(Table::name)
                .findFirst();
    if (table.isEmpty()) {
      return request.forward();
    }
    return run(
        request,
        table.get(),
        draft ->
            AlterClauses.requireDropped(
                draft.indexes.removeIf(index -> index.name().equalsIgnoreCase(name)) || ifExists,
                name));
  }

  static Result run(Request request, String name, Edit edit) throws SQLException {
    DdlContext ddl = request.ddl;
    DdlContext.requireUnreserved(name);
    if (ddl.schema().view(name).isPresent()) {
      throw Fault.NOT_A_TABLE.error("'" + name + "' is not BASE TABLE");
    }
    if (ddl.schema().table(name).isEmpty()) {
      boolean concerned =
          ddl.guards(name)
              || request.shape.words().contains("references")
              || request.shape.words().contains("rename")
              || request.shape.words().contains("exchange");
      if (!concerned) {
        return request.forward();
      } else if (!new TableChange(ddl, name, edit).after.hasProtectedColumns()) {
        return request.forward();
      }
    }
    return request.change(
        bench -> {
          request.requireIdle(name);
          return new TableChange(ddl, name, edit).run(bench);
        });
  }
}
