package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.Alteration;
import dev.cipolla.dialect.Script;
import dev.cipolla.dialect.StandardDdl;
import dev.cipolla.error.Errors;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Table definitions as MySQL's SHOW CREATE TABLE writes them. */
class MySqlDdl extends StandardDdl {
  private static final int LONGEST_FIXED = 255;
  private static final int LONGEST_INDEXED = 3072;
  private static final int BLOB_PREFIX = 64;

  /**
   * Ciphertexts land all over an index. At InnoDB's default of 50, a delete merges the two halves
   * of a page that an insert has just split, and the next insert splits it again.
   */
  private static final String MERGE_LATE = " COMMENT 'MERGE_THRESHOLD=25'";

  private static final Set<Kind> WITHOUT_LITERAL_DEFAULT = Set.of(Kind.TEXT, Kind.BLOB);

  MySqlDdl(Syntax syntax) {
    super(syntax);
  }

  @Override
  public String bytes(long width, boolean fixed, boolean nullable) {
    String type =
        width > LONGEST_INDEXED
            ? width <= 0xFFFF ? "blob" : width <= 0xFFFFFF ? "mediumblob" : "longblob"
            : (fixed && width <= LONGEST_FIXED ? "binary(" : "varbinary(") + width + ")";
    return nullable ? type : type + " NOT NULL";
  }

  @Override
  public int indexedPrefix(long width) {
    return width > LONGEST_INDEXED ? BLOB_PREFIX : 0;
  }

  /** The default overflows, which unlike a missing one is an error under IGNORE and in any mode. */
  @Override
  public String marker(String name, boolean quiet) {
    return quiet
        ? "tinyint NOT NULL DEFAULT 0 INVISIBLE"
        : "tinyint NOT NULL DEFAULT (~0 + LENGTH('Only the Cipolla driver can insert here'))";
  }

  @Override
  public String definition(Column column, @Nullable String tableCollation) {
    SqlType type = column.type();
    StringBuilder text = new StringBuilder(MySqlTypes.write(type));
    String collation = type.collation();
    if (collation != null && !collation.equals(tableCollation)) {
      text.append(" CHARACTER SET ")
          .append(MySqlSchemas.charset(collation))
          .append(" COLLATE ")
          .append(collation);
    } else if (collation != null && !MySqlSchemas.isUsual(collation)) {
      text.append(" COLLATE ").append(collation);
    }
    text.append(column.generated() ? " " + column.definition() : "");
    text.append(!column.nullable() ? " NOT NULL" : type.kind() == Kind.TIMESTAMP ? " NULL" : "");
    if (column.defaultSql() != null) {
      text.append(" DEFAULT ").append(column.defaultSql());
    } else if (column.nullable()
        && !column.demandsValue()
        && !column.generated()
        && !WITHOUT_LITERAL_DEFAULT.contains(type.kind())) {
      text.append(" DEFAULT NULL");
    }
    if (column.stampsUpdates()) {
      text.append(" ON UPDATE CURRENT_TIMESTAMP")
          .append(type.scale() > 0 ? "(" + type.scale() + ")" : "");
    }
    text.append(column.invisible() ? " /*!80023 INVISIBLE */" : "");
    text.append(
        column.comment().isEmpty() ? "" : " COMMENT " + SqlText.string(column.comment(), syntax));
    return text.toString();
  }

  @Override
  public String literal(Object value, SqlType type) {
    if (type.kind() == Kind.BIT) {
      return "b'" + new BigInteger(value.toString()).toString(2) + "'";
    } else if (value instanceof byte[] bytes) {
      String text = new String(bytes, StandardCharsets.ISO_8859_1);
      return text.matches("[ -~]*")
          ? SqlText.string(text, syntax)
          : "0x" + HexFormat.of().withUpperCase().formatHex(bytes);
    }
    return SqlText.string(Text.of(value, type), syntax);
  }

  @Override
  public Script create(Table table) {
    return Script.of(show(table).get(0));
  }

  @Override
  public List<String> show(Table table) {
    return List.of(createTable(table, table.indexes().stream().map(this::index).toList()));
  }

  private String index(Table.Index index) {
    boolean mergesLate =
        index.columns().stream().anyMatch(Names::isCell)
            && !index.options().toUpperCase(Locale.ROOT).contains("COMMENT");
    String kind = index.kind() == Table.IndexKind.ORDINARY ? "KEY " : index.kind() + " KEY ";
    return kind
        + (index.primary() ? "" : quote(index.name()) + " ")
        + parts(index).replaceFirst("(?i) INVISIBLE$", " /*!80000 INVISIBLE */")
        + (mergesLate ? MERGE_LATE : "");
  }

  @Override
  public Script alter(Alteration change) throws SQLException {
    List<String> clauses = new ArrayList<>();
    change
        .droppedForeignKeys()
        .forEach(key -> clauses.add("DROP FOREIGN KEY " + quote(key.name())));
    change.droppedChecks().forEach(check -> clauses.add(dropCheck(check.name())));
    change.droppedIndexes().forEach(index -> clauses.add("DROP KEY " + quote(index.name())));
    change.droppedColumns().forEach(column -> clauses.add("DROP COLUMN " + quote(column.name())));
    List<Table.Check> newChecks = new ArrayList<>(change.addedChecks());
    clauses.addAll(columnClauses(change, newChecks));
    change.addedIndexes().forEach(index -> clauses.add("ADD " + index(index)));
    change.addedForeignKeys().forEach(key -> clauses.add("ADD " + foreignKey(key)));
    newChecks.forEach(check -> clauses.add("ADD " + check(check)));
    if (change.rebuild()) {
      clauses.add("FORCE");
    }
    clauses.addAll(change.clauses());
    // A column that becomes plain gets all its FULLTEXT indexes back. In place, InnoDB builds only
    // one.
    if (!change.droppedColumns().isEmpty()
        && change.clauses().isEmpty()
        && change.addedIndexes().stream()
                .filter(index -> index.kind() == Table.IndexKind.FULLTEXT)
                .count()
            > 1) {
      clauses.add("ALGORITHM=COPY");
    }
    String alter = "ALTER TABLE " + quote(change.before().name()) + " ";
    List<String> finish =
        change.fills().keySet().stream()
            .map(
                cell ->
                    alter
                        + "MODIFY "
                        + column(change.after().column(cell).orElseThrow(), change.after()))
            .toList();
    return new Script(numberRows(change, alter), alter + String.join(", ", clauses), finish);
  }

  /**
   * The server numbers the rows of a table that gets a hidden key, which fires no trigger. Sixteen
   * digits become its sixteen bytes.
   */
  private List<Script.Step> numberRows(Alteration change, String alter) throws SQLException {
    if (change.before().column(Names.HIDDEN_KEY).isPresent()
        || change.after().column(Names.HIDDEN_KEY).isEmpty()) {
      return List.of();
    } else if (change.before().columns().stream()
        .anyMatch(column -> column.definition().contains("AUTO_INCREMENT"))) {
      throw Errors.refusal(
          "to leave the protected table "
              + change.before().name()
              + " without a primary key, in a change that starts with an AUTO_INCREMENT column",
          "Name a new primary key in the same change, or first take AUTO_INCREMENT off in an"
              + " ALTER TABLE of its own.");
    }
    String key = quote(Names.HIDDEN_KEY);
    return List.of(
        new Script.Step(
            alter
                + "ADD COLUMN "
                + key
                + " BIGINT(16) UNSIGNED ZEROFILL NOT NULL AUTO_INCREMENT INVISIBLE UNIQUE",
            alter + "DROP COLUMN " + key));
  }

  String dropCheck(String name) {
    return "DROP CHECK " + quote(name);
  }

  /**
   * Keeps the physical columns in the order of the logical ones.
   *
   * @param newChecks loses those that are written into a column's definition
   */
  private List<String> columnClauses(Alteration change, List<Table.Check> newChecks) {
    List<String> clauses = new ArrayList<>();
    List<Column> waiting = new ArrayList<>(change.before().columns());
    waiting.removeAll(change.droppedColumns());
    String place = " FIRST";
    for (Column column : change.after().columns()) {
      Column old = change.source(column).orElse(null);
      String definition = column(column, change.after());
      if (old == null && column.isNamed(Names.HIDDEN_KEY)) {
        clauses.add("DROP KEY " + quote(column.name()) + ", MODIFY " + definition + place);
      } else if (old == null) {
        byte[] fill = change.fills().get(column.name());
        String value =
            fill == null
                ? ""
                : definition.contains("blob")
                    ? " DEFAULT (" + hex(fill) + ")"
                    : " DEFAULT " + hex(fill);
        clauses.add("ADD COLUMN " + definition + value + place);
      } else {
        boolean moves = waiting.indexOf(old) != 0;
        waiting.remove(old);
        Optional<Table.Check> had = ownCheck(change.before(), old.name());
        Optional<Table.Check> own = ownCheck(change.after(), column.name());
        boolean restoresOwn =
            had.isEmpty() && own.isPresent() && change.clauses().isEmpty() && change.rebuild();
        // A marker is always defined anew, which renews one of an older kind.
        if (moves
            || change.redefines(old, column)
            || (had.isPresent() && !had.equals(own))
            || restoresOwn
            || (Names.isMarker(column.name()) && !old.isNamed(column.name()))) {
          if (had.isPresent() && had.equals(own)) {
            clauses.add(dropCheck(old.name()));
          }
          own.ifPresent(newChecks::remove);
          clauses.add(
              "CHANGE "
                  + quote(old.name())
                  + " "
                  + definition
                  + own.map(check -> " CHECK (" + check.sql() + ")").orElse("")
                  + (moves ? place : ""));
        } else if (!old.name().equals(column.name())) {
          clauses.add("RENAME COLUMN " + quote(old.name()) + " TO " + quote(column.name()));
        }
      }
      place = " AFTER " + quote(column.name());
    }
    return clauses;
  }

  @Override
  public String rename(List<Map.Entry<String, String>> renames) {
    return renames.stream()
        .map(rename -> quote(rename.getKey()) + " TO " + quote(rename.getValue()))
        .collect(Collectors.joining(", ", "RENAME TABLE ", ""));
  }

  @Override
  public String indexName(Table.Index index, Predicate<String> taken) {
    if (index.primary()) {
      return "PRIMARY";
    } else if (!index.name().isEmpty()) {
      return index.name();
    }
    Table.Part first = index.parts().get(0);
    String stem = first.expression() ? "functional_index" : first.text();
    String name = stem;
    for (int n = 2; taken.test(name) || name.equalsIgnoreCase("PRIMARY"); n++) {
      name = stem + "_" + n;
    }
    return name;
  }

  @Override
  public String constraintName(String table, boolean foreignKey, List<String> others) {
    String stem = table + (foreignKey ? "_ibfk_" : "_chk_");
    long highest =
        others.stream()
            .filter(name -> name.matches(Pattern.quote(stem) + "\\d{1,9}"))
            .mapToLong(name -> Long.parseLong(name.substring(stem.length())))
            .max()
            .orElse(0);
    return stem + (highest + 1);
  }

  @Override
  public boolean indexesForeignKeys() {
    return true;
  }

  @Override
  public boolean honoursInlineReferences() {
    return false;
  }
}
