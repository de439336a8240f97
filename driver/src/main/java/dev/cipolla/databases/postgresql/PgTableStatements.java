package dev.cipolla.databases.postgresql;

import dev.cipolla.databases.postgresql.eval.PgErrors;
import dev.cipolla.databases.postgresql.syntax.PgNames;
import dev.cipolla.ddl.Definitions;
import dev.cipolla.ddl.Request;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.plan.bind.Mentions;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.View;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The statements on tables, indexes and views. What concerns plain columns alone goes to the server
 * as it is, and the rest to {@link Definitions} in the spelling that it reads.
 *
 * @param in stands after the word for the kind of object
 */
record PgTableStatements(Runner runner, Shape shape, Control control, Tokens in) {
  /** A table's definition has no place for these. */
  private static final Set<String> EXOTIC =
      Set.of(
          "DEFERRABLE",
          "INITIALLY",
          "EXCLUDE",
          "INHERITS",
          "INHERIT",
          "INCLUDE",
          "OVERLAPS",
          "ENFORCED");

  /** Clauses after which a protected table has the same columns, under the same names. */
  private static final Set<String> HARMLESS =
      Set.of(
          "ALTER",
          "OWNER",
          "ENABLE",
          "DISABLE",
          "FORCE",
          "VALIDATE",
          "RESET",
          "REPLICA",
          "CLUSTER");

  private Schema schema() {
    return runner.catalog().schema();
  }

  private Request request() {
    return new Request(runner, shape, List.of(), control);
  }

  private Result common(String sql) throws SQLException {
    return Definitions.run(
        new Request(runner, Shape.split(sql, shape.syntax()).get(0), List.of(), control));
  }

  private String name() throws SQLException {
    return request().ddl.local(String.join(".", in.qualifiedName()));
  }

  private String rest() {
    int from = in.position();
    in.until();
    return in.source(from, in.position());
  }

  private boolean isExotic() {
    for (Tokens all = shape.tokens(); !all.atEnd(); all.next()) {
      boolean attribute =
          EXOTIC.contains(all.peek().key())
              && (all.peek().key().contains("DEFER")
                  || !(all.peek(-1).is("(") || all.peek(-1).is(","))
                  || all.peek(1).is("USING")
                  || all.peek(1).is("("));
      if (attribute
          || all.at("MATCH", "FULL")
          || all.at("NULLS", "NOT")
          || all.at("NOT", "VALID")
          || all.at("USING", "INDEX")
          || all.at("PARTITION", "BY")
          || all.at("PARTITION", "OF")
          || all.at("SET", "NULL", "(")
          || all.at("WITH", "NO", "DATA")
          || all.at("(", "LIKE")
          || all.at(",", "LIKE")) {
        return true;
      }
    }
    return false;
  }

  private SQLException exotic() {
    return Errors.refusal(
        "DEFERRABLE, EXCLUDE, INCLUDE, MATCH FULL, NULLS NOT DISTINCT, NOT VALID, LIKE, inheritance or partitions in a statement that defines protected columns",
        "Add such a constraint on plain columns with an ALTER TABLE of its own, or leave it out.");
  }

  Result create() throws SQLException {
    boolean unlogged = in.peek(-2).is("UNLOGGED");
    in.accept("IF", "NOT", "EXISTS");
    String name = name();
    int body = in.position();
    in.until("AS");
    boolean copies =
        !in.atEnd()
            || shape.words().stream().anyMatch(Set.of("like", "inherits", "partition")::contains);
    if (!schema().policy().protects(name.substring(name.indexOf('.') + 1))
        && schema().view(name).isEmpty()
        && !copies
        && PgObstacles.column(schema(), references(body)).isEmpty()) {
      return request().forward();
    } else if (name.contains(".")
        && schema().policy().protects(name.substring(name.indexOf('.') + 1))) {
      throw Errors.refusal(
          "to create " + name + ", which the policy protects, from another schema",
          "Make that schema the current one first.");
    } else if (isExotic() || unlogged) {
      throw exotic();
    }
    return Definitions.run(request());
  }

  /** Only what follows REFERENCES can name a column of another table. */
  private Shape references(int from) throws SQLException {
    StringBuilder names = new StringBuilder();
    for (in.seek(from); !in.atEnd(); in.next()) {
      if (in.accept("REFERENCES")) {
        String parent = name();
        List<String> columns =
            in.at("(")
                ? in.identifierList()
                : schema()
                    .table(parent)
                    .flatMap(Table::primaryKey)
                    .map(Table.Index::columns)
                    .orElse(List.of());
        Stream.concat(Stream.of(parent), columns.stream())
            .forEach(word -> names.append(PgNames.quote(word)).append(' '));
        in.seek(in.position() - 1);
      }
    }
    return Shape.split(names.toString(), shape.syntax()).get(0);
  }

  Result alter() throws SQLException {
    String head = "ALTER TABLE " + (in.accept("IF", "EXISTS") ? "IF EXISTS " : "");
    in.accept("ONLY");
    int named = in.position();
    String name = name();
    int start = in.position();
    Optional<Table> table = schema().table(name);
    boolean refersToProtected = PgObstacles.column(schema(), references(start)).isPresent();
    boolean harmless = true;
    for (in.seek(start); !in.atEnd(); in.next()) {
      requireUnused(name);
      harmless &= isHarmless(table.orElseGet(() -> Table.of(name, List.of())));
    }
    in.seek(start);
    String clauses = rest();
    if (!refersToProtected
        && (table.isPresent()
            ? harmless
            : shape.words().stream().noneMatch(runner.catalog()::guards))) {
      return request().forward();
    } else if (table.isPresent() && isExotic()) {
      throw exotic();
    }
    return common(
        head
            + in.source(named, start)
            + " "
            + clauses.replaceFirst(
                "(?i)^RENAME\\s+(?!(TO|COLUMN|CONSTRAINT)\\b)", "RENAME COLUMN "));
  }

  /** Takes one clause, and tells whether the catalog can learn of it from the server afterwards. */
  private boolean isHarmless(Table table) throws SQLException {
    boolean constraint =
        in.at("ADD")
            && Stream.of("CONSTRAINT", "UNIQUE", "FOREIGN", "CHECK", "EXCLUDE")
                .anyMatch(in.peek(1)::is);
    boolean simple =
        HARMLESS.contains(in.peek().key()) || in.at("SET", "(") || in.at("NO", "FORCE");
    boolean drops = in.at("DROP", "CONSTRAINT") || in.at("RENAME", "CONSTRAINT");
    Set<String> words =
        SqlText.names(in.until(",").replaceFirst("(?i)FOREIGN\\s+KEY", ""), shape.syntax());
    if (drops) {
      return Stream.of(
              table.indexes().stream().map(Table.Index::name),
              table.foreignKeys().stream().map(Table.ForeignKey::name),
              table.constraints().stream().map(Table.Check::name))
          .flatMap(names -> names)
          .noneMatch(known -> words.contains(known.toLowerCase(Locale.ROOT)));
    }
    return (simple || (constraint && isExotic()))
        && table.columns().stream()
            .noneMatch(
                column ->
                    column.isProtected() && words.contains(column.name().toLowerCase(Locale.ROOT)));
  }

  /**
   * The server keeps a view's columns from changing, and follows their names. It leaves the cursor
   * alone.
   */
  private void requireUnused(String table) throws SQLException {
    int start = in.position();
    boolean renames = in.at("RENAME") && !in.peek(1).is("CONSTRAINT");
    boolean drops = in.at("DROP") && !in.peek(1).is("CONSTRAINT");
    in.next();
    in.accept("COLUMN");
    in.accept("IF", "EXISTS");
    String column = in.at("TO") ? table : in.peek().text();
    boolean retypes = in.peek(1).is("TYPE") || in.peek(2).is("DATA");
    in.until(",");
    boolean cascades = in.peek(-1).is("CASCADE");
    in.seek(start);
    for (View view : renames || drops || retypes ? dependents(table) : List.<View>of()) {
      if (SqlText.names(view.sql(), shape.syntax().standard())
          .contains(column.toLowerCase(Locale.ROOT))) {
        throw drops && !cascades
            ? dependedOn(column, view)
            : Errors.refusal(
                "to change "
                    + column
                    + ", which the view "
                    + view.name()
                    + " over protected tables uses",
                "Drop the view first, and create it again afterwards.");
      }
    }
  }

  private List<View> dependents(String table) throws SQLException {
    List<View> views = new ArrayList<>();
    for (View view : schema().views()) {
      if (Mentions.of(new Statement.Select(Parser.query(view.sql(), shape.syntax().standard())))
          .tables()
          .stream()
          .anyMatch(read -> read.name().equals(table))) {
        views.add(view);
      }
    }
    return views;
  }

  private static SQLException dependedOn(String name, View view) {
    return PgErrors.of(
        "2BP01", "cannot drop " + name + " because the view " + view.name() + " depends on it");
  }

  Result drop(boolean views) throws SQLException {
    in.accept("IF", "EXISTS");
    List<String> names = new ArrayList<>();
    do {
      names.add(name());
    } while (in.accept(","));
    for (String name : names) {
      if (!views && schema().view(name).isPresent()) {
        throw PgErrors.of("42809", "\"" + name + "\" is not a table");
      }
      for (View view : dependents(name)) {
        if (names.contains(view.name())) {
          continue;
        } else if (!in.at("CASCADE")) {
          throw dependedOn(name, view);
        }
        runner.run(
            "DROP VIEW IF EXISTS " + PgNames.quote(view.name()) + " CASCADE", List.of(), control);
      }
    }
    return Definitions.run(request());
  }

  Result createIndex() throws SQLException {
    String head = "CREATE " + (in.peek(-2).is("UNIQUE") ? "UNIQUE " : "") + "INDEX ";
    in.accept("CONCURRENTLY");
    boolean ifAbsent = in.accept("IF", "NOT", "EXISTS");
    String index = in.at("ON") ? "" : in.identifier();
    in.expect("ON");
    in.accept("ONLY");
    int named = in.position();
    Optional<Table> table = schema().table(name());
    String on = " ON " + in.source(named, in.position()) + " ";
    // Equality is all that a hash index serves, and a B-tree serves that too.
    boolean tree = !in.accept("USING") || in.acceptAny("BTREE", "HASH");
    int parts = in.position();
    Set<String> words = SqlText.names(rest(), shape.syntax());
    Optional<Column> hidden =
        table.stream()
            .flatMap(known -> known.columns().stream())
            .filter(
                column ->
                    column.isProtected() && words.contains(column.name().toLowerCase(Locale.ROOT)))
            .findFirst();
    if (hidden.isEmpty()
        || (ifAbsent && runner.dialect().schemas().isRelation(runner.raw(), index))) {
      return request().forward();
    }
    in.seek(parts);
    if (!tree || !listsColumns()) {
      throw Errors.refusal(
          "an index with an expression, a condition or another method than btree on the protected column "
              + hidden.get().name(),
          "Index whole columns; the policy decides what the index can find.");
    }
    return common(
        head
            + (ifAbsent ? "IF NOT EXISTS " : "")
            + (index.isEmpty() ? "" : PgNames.quote(index))
            + on
            + in.source(parts, in.position())
            + " "
            + PgDdl.LOOSE);
  }

  private boolean listsColumns() {
    boolean plain = in.accept("(");
    do {
      plain &= in.next().isName();
      in.acceptAny("ASC", "DESC");
    } while (in.accept(","));
    return plain && in.accept(")") && in.atEnd();
  }

  Result changeIndex() throws SQLException {
    in.accept("CONCURRENTLY");
    boolean ifExists = in.accept("IF", "EXISTS");
    if (schema().tables().stream()
        .flatMap(table -> table.indexes().stream())
        .noneMatch(index -> shape.words().contains(index.name().toLowerCase(Locale.ROOT)))) {
      return request().forward();
    }
    do {
      String name = name();
      Optional<Table> owner =
          schema().tables().stream()
              .filter(
                  table -> table.indexes().stream().anyMatch(index -> index.name().equals(name)))
              .findFirst();
      if (shape.verb().equals("ALTER")) {
        return owner.isPresent() && in.accept("RENAME", "TO")
            ? common(
                "ALTER TABLE "
                    + PgNames.quote(owner.get().name())
                    + " RENAME INDEX "
                    + PgNames.quote(name)
                    + " TO "
                    + rest())
            : request().forward();
      } else if (owner.stream()
          .flatMap(table -> table.indexes().stream())
          .anyMatch(index -> index.name().equals(name) && PgDdl.isConstraint(index))) {
        throw PgErrors.of(
            "2BP01", "cannot drop index " + name + " because a constraint requires it");
      }
      common("DROP INDEX " + (ifExists ? "IF EXISTS " : "") + PgNames.quote(name));
    } while (in.accept(","));
    return Result.Count.NONE;
  }

  Result createView() throws SQLException {
    boolean temporary = in.peek(-2).key().startsWith("TEMP");
    String name = name();
    in.until("AS", "WITH");
    if (temporary || in.at("WITH")) {
      PgDefinitions.requireNone(
          shape.words().stream().filter(runner.catalog()::guards).findFirst(),
          "a temporary view, or one with options,");
    }
    Optional<View> old = schema().view(name);
    Result result = Definitions.run(request());
    List<String> now = schema().view(name).map(View::columns).orElse(null);
    if (old.isPresent()
        && now != null
        && Collections.indexOfSubList(now, old.get().columns()) != 0) {
      throw PgErrors.of("42P16", "cannot drop or rename the columns of the view " + name);
    }
    return result;
  }

  Result alterView() throws SQLException {
    in.accept("IF", "EXISTS");
    String name = name();
    if (schema().view(name).isEmpty()) {
      return Definitions.run(request());
    } else if (!in.at("RENAME", "TO") || !dependents(name).isEmpty()) {
      throw Errors.refusal(
          "this change of the view "
              + name
              + ", which reads protected tables and so lives in the catalog",
          "Drop the view and create it again.");
    }
    return common("ALTER TABLE " + PgNames.quote(name) + " " + rest());
  }
}
