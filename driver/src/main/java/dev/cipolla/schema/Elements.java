package dev.cipolla.schema;

import dev.cipolla.sql.Feature;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The columns, keys and CHECKs of a table definition, as written. What has no name yet has an empty
 * one.
 *
 * @param indexes includes an implicit one for each foreign key, in the order of writing
 * @param inlineReferences REFERENCES clauses within columns, which some databases ignore
 */
public record Elements(
    List<ColumnSpec> columns,
    List<Table.Index> indexes,
    List<Table.ForeignKey> foreignKeys,
    List<Table.ForeignKey> inlineReferences,
    List<Table.Check> checks) {

  public Elements() {
    this(
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>());
  }

  /** Reads a list of elements in parentheses. */
  public void readList(Tokens tokens) throws SQLException {
    tokens.expect("(");
    do {
      if (!readConstraint(tokens)) {
        readColumn(tokens);
      }
    } while (tokens.accept(","));
    tokens.expect(")");
  }

  public ColumnSpec readColumn(Tokens tokens) throws SQLException {
    ColumnSpec column = new ColumnReader(tokens, this).read();
    columns.add(column);
    return column;
  }

  public static String readDefault(Tokens tokens) throws SQLException {
    return ColumnReader.expression(tokens);
  }

  /** Reads an index, key or CHECK, if one comes next. */
  public boolean readConstraint(Tokens tokens) throws SQLException {
    boolean named = tokens.accept("CONSTRAINT");
    String name = named ? constraintName(tokens) : "";
    if (tokens.accept("PRIMARY", "KEY")) {
      readIndex(tokens, Table.IndexKind.PRIMARY, name);
    } else if (!named
        && tokens.syntax().has(Feature.STANDARD_ELEMENTS)
        && Stream.of("UNIQUE", "FOREIGN", "CHECK").noneMatch(tokens::at)) {
      return false;
    } else if (tokens.at("UNIQUE") || tokens.at("FULLTEXT") || tokens.at("SPATIAL")) {
      Table.IndexKind kind = Table.IndexKind.valueOf(tokens.next().key());
      tokens.acceptAny("KEY", "INDEX");
      tokens.accept("NULLS", "DISTINCT");
      readIndex(tokens, kind, name);
    } else if (tokens.acceptAny("KEY", "INDEX")) {
      readIndex(tokens, Table.IndexKind.ORDINARY, name);
    } else if (tokens.accept("FOREIGN", "KEY")) {
      String indexName = tokens.at("(") ? "" : tokens.identifier();
      Table.ForeignKey key = references(tokens, name, tokens.identifierList());
      foreignKeys.add(key);
      List<Table.Part> parts = key.columns().stream().map(Table.Part::of).toList();
      add(
          new Table.Index(
              name.isEmpty() ? indexName : name, Table.IndexKind.ORDINARY, parts, "", true));
    } else if (tokens.accept("CHECK")) {
      readCheck(tokens, name);
    } else if (named) {
      throw tokens.unexpected("a key or CHECK");
    } else {
      return false;
    }
    return true;
  }

  void add(Table.Index index) {
    indexes.add(index);
  }

  private void readIndex(Tokens tokens, Table.IndexKind kind, String constraint)
      throws SQLException {
    String name = tokens.at("(") || tokens.at("USING") ? constraint : tokens.identifier();
    String method = tokens.accept("USING") ? "USING " + tokens.next().key() + " " : "";
    add(
        new Table.Index(
            name, kind, readParts(tokens), (method + SqlText.until(tokens, ",")).strip(), false));
  }

  /** Reads the columns and expressions of an index. */
  public static List<Table.Part> readParts(Tokens tokens) throws SQLException {
    List<Table.Part> parts = new ArrayList<>();
    tokens.expect("(");
    do {
      boolean expression = tokens.at("(");
      String text = expression ? SqlText.balanced(tokens) : tokens.identifier();
      int prefix = 0;
      if (tokens.accept("(")) {
        prefix = (int) tokens.integer();
        tokens.expect(")");
      }
      tokens.accept("ASC");
      boolean descending = tokens.accept("DESC");
      if (tokens.accept("NULLS")) {
        tokens.next();
      }
      parts.add(
          new Table.Part(text, expression, prefix, descending, expression ? null : text, null));
    } while (tokens.accept(","));
    tokens.expect(")");
    return List.copyOf(parts);
  }

  void readCheck(Tokens tokens, String name) throws SQLException {
    String sql = SqlText.balanced(tokens);
    tokens.acceptAny("ENFORCED", "NOCHECK");
    checks.add(new Table.Check(name, sql, !tokens.accept("NOT", "ENFORCED"), false));
  }

  static String constraintName(Tokens tokens) throws SQLException {
    if (Stream.of("PRIMARY", "UNIQUE", "FOREIGN", "CHECK").anyMatch(tokens::at)) {
      return "";
    }
    List<String> parts = tokens.qualifiedName();
    return parts.get(parts.size() - 1);
  }

  /** A parent in another database is named {@code database.table}. */
  static Table.ForeignKey references(Tokens tokens, String name, List<String> columns)
      throws SQLException {
    tokens.expect("REFERENCES");
    String parent = String.join(".", tokens.qualifiedName());
    List<String> parentColumns = tokens.at("(") ? tokens.identifierList() : List.of();
    String onUpdate = Table.ForeignKey.NO_ACTION;
    String onDelete = Table.ForeignKey.NO_ACTION;
    if (tokens.accept("MATCH")) {
      tokens.next();
    }
    while (tokens.at("ON", "UPDATE") || tokens.at("ON", "DELETE")) {
      tokens.next();
      if (tokens.next().is("UPDATE")) {
        onUpdate = action(tokens);
      } else {
        onDelete = action(tokens);
      }
    }
    tokens.accept("NOCHECK");
    return new Table.ForeignKey(
        name, columns, parent, parentColumns, onUpdate, onDelete, Table.Link.STORED);
  }

  private static String action(Tokens tokens) throws SQLException {
    for (String action : List.of("CASCADE", "RESTRICT", "NO ACTION", "SET NULL", "SET DEFAULT")) {
      if (tokens.accept(action.split(" "))) {
        return action;
      }
    }
    throw tokens.unexpected("a foreign key's action");
  }

  /** The name of a character set or collation, which may be written as a string. */
  static String word(Tokens tokens) throws SQLException {
    String word = tokens.peek().kind() == Token.Kind.STRING ? tokens.string() : tokens.identifier();
    return word.toLowerCase(Locale.ROOT);
  }

  /** Takes over all but the columns. */
  public void addConstraints(Elements other) {
    indexes.addAll(other.indexes);
    foreignKeys.addAll(other.foreignKeys);
    inlineReferences.addAll(other.inlineReferences);
    checks.addAll(other.checks);
  }
}
