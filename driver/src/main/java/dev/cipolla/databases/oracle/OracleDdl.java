package dev.cipolla.databases.oracle;

import dev.cipolla.databases.h2.H2Ddl;
import dev.cipolla.databases.oracle.plsql.OracleUnits;
import dev.cipolla.dialect.Alteration;
import dev.cipolla.dialect.Script;
import dev.cipolla.dialect.StepwiseDdl;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Table;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Table definitions for Oracle. H2's Oracle mode reads nearly all of them. */
final class OracleDdl extends StepwiseDdl {
  private static final Pattern DEFAULT = Pattern.compile("(?is) (DEFAULT .*?)( NOT NULL| NULL)?$");

  private static final Pattern SWITCH =
      Pattern.compile("(?i)(?:(ENABLE)|DISABLE)\\s+CONSTRAINT\\s+\"?(.+?)\"?");

  private final boolean h2;

  OracleDdl(boolean h2) {
    super(OracleDialect.SYNTAX);
    this.h2 = h2;
  }

  @Override
  public String bytes(long width, boolean fixed, boolean nullable) {
    return (width > OracleSql.WIDEST_RAW ? "BLOB" : "RAW(" + width + ")")
        + (nullable ? "" : " NOT NULL");
  }

  @Override
  public String marker(String name, boolean quiet) {
    return quiet ? "NUMBER(1) INVISIBLE DEFAULT 0 NOT NULL" : "NUMBER(1) NOT NULL";
  }

  @Override
  public String definition(Column column, @Nullable String tableCollation) {
    return OracleTypes.write(column.type())
        + (column.invisible() ? " INVISIBLE" : "")
        + (column.defaultSql() == null ? "" : " DEFAULT " + column.defaultSql())
        + (column.nullable() ? "" : " NOT NULL");
  }

  @Override
  public String literal(Object value, SqlType type) {
    if (value instanceof byte[] bytes) {
      return "HEXTORAW('" + HexFormat.of().formatHex(bytes) + "')";
    } else if (value instanceof String text) {
      return SqlText.string(text, syntax);
    }
    return value instanceof LocalDateTime moment
        ? "TIMESTAMP '" + Text.dateTime(moment, Math.min(type.scale(), 6)) + "'"
        : Text.of(value, type);
  }

  /** Wide cells do not fit an index-organized table, and its key could never change. */
  @Override
  public Script create(Table table) {
    boolean organized = table.options().matches("(?is).*\\bORGANIZATION\\s+INDEX\\b.*");
    return super.create(withoutTwins(organized ? table.withOptions("", null) : table));
  }

  /**
   * Two indexes on other columns can come down to the same cells, which Oracle forbids. A key's
   * copy on cells that are being filled goes too: here rows collide that agree apart from their
   * NULLs.
   */
  private static Table withoutTwins(Table table) {
    Set<List<Table.Part>> seen = new HashSet<>();
    table.indexes().stream().filter(Table.Index::isKey).forEach(key -> seen.add(key.parts()));
    return table.withIndexes(
        table.indexes().stream()
            .filter(
                index -> index.isKey() ? !Names.isReserved(index.name()) : seen.add(index.parts()))
            .toList());
  }

  @Override
  public boolean isConstraint(Table.Index index) {
    return fitsConstraint(index) && !Names.isReserved(index.name());
  }

  /** A constraint takes neither an expression nor DESC. */
  static boolean fitsConstraint(Table.Index index) {
    return index.unique() && index.parts().stream().noneMatch(Table.Part::descending);
  }

  @Override
  public Script alter(Alteration change) {
    Table after = change.after();
    Script script =
        withKeysInForce(
            new Alteration(
                withoutTwins(change.before()),
                withoutTwins(after),
                change.renames(),
                change.redefined(),
                change.fills(),
                change.clauses().stream()
                    .map(clause -> h2 ? forH2(clause, after) : clause)
                    .toList(),
                change.rebuild()));
    if (h2 || after.columns().stream().anyMatch(column -> Names.isMarker(column.name()))) {
      return script;
    }
    // The server now shows the table itself. A column that becomes visible goes to the end.
    List<String> finish = new ArrayList<>(script.finish());
    for (Column column :
        after.columns().stream().filter(shown -> !has(shown, "INVISIBLE")).skip(1).toList()) {
      String modify = "ALTER TABLE " + quote(after.name()) + " MODIFY (" + quote(column.name());
      finish.addAll(List.of(modify + " INVISIBLE)", modify + " VISIBLE)"));
    }
    return new Script(script.prepare(), script.commit(), finish);
  }

  /**
   * H2 can only switch all of a table's foreign keys off, and check them all when they come back.
   */
  private static String forH2(String clause, Table table) {
    Matcher words = SWITCH.matcher(clause);
    return words.matches()
            && table.foreignKeys().stream()
                .anyMatch(key -> key.name().equalsIgnoreCase(words.group(2)))
        ? "SET REFERENTIAL_INTEGRITY " + (words.group(1) == null ? "FALSE" : "TRUE CHECK")
        : clause;
  }

  private Script withKeysInForce(Alteration change) {
    Script script = super.alter(change);
    List<Script.Step> steps = new ArrayList<>();
    List<String> finish = new ArrayList<>();
    for (Table.Index key : change.addedIndexes()) {
      new KeyHandover(change, h2)
          .forerunner(key)
          .ifPresent(
              index -> {
                steps.add(
                    new Script.Step(
                        addIndex(change.before(), index), "DROP INDEX " + quote(index.name())));
                finish.add(
                    "ALTER INDEX " + quote(index.name()) + " RENAME TO " + quote(key.name()));
              });
    }
    steps.addAll(script.prepare());
    finish.addAll(script.finish());
    return new Script(steps, script.commit(), finish);
  }

  @Override
  public Script.Step dropStep(Alteration change, Table.Index index) {
    return new KeyHandover(change, h2).passesOn(index)
        ? new Script.Step(dropConstraint(change.before(), index), addIndex(change.before(), index))
        : super.dropStep(change, index);
  }

  @Override
  public Optional<Script.Step> addStep(Alteration change, Table.Index index) {
    KeyHandover handover = new KeyHandover(change, h2);
    Table table = change.after();
    boolean hasIndex = handover.forerunner(index).isPresent() || handover.inherits(index);
    // H2 does not make the columns of a primary key NOT NULL by itself.
    String first =
        index.columns().stream()
            .filter(column -> h2 && index.primary())
            .map(
                column ->
                    "ALTER TABLE "
                        + quote(table.name())
                        + " ALTER COLUMN "
                        + quote(column)
                        + " SET NOT NULL; ")
            .collect(Collectors.joining());
    return hasIndex && !isConstraint(index)
        ? Optional.empty()
        : Optional.of(
            new Script.Step(
                first + addIndex(table, index),
                hasIndex ? dropConstraint(table, index) : dropIndex(table, index)));
  }

  /** Drops a key, and leaves its index. */
  private String dropConstraint(Table table, Table.Index key) {
    String drop =
        "ALTER TABLE "
            + quote(table.name())
            + " DROP "
            + (key.primary() ? "PRIMARY KEY" : "CONSTRAINT " + quote(key.name()));
    return h2 ? drop : unless(2443, drop + " KEEP INDEX", "NULL");
  }

  /** A column that was NOT NULL through its primary key alone takes NULL already. */
  @Override
  public Script.Step allowNull(String alter, String column) {
    String modify = alter + "MODIFY (" + quote(column);
    return h2
        ? new H2Ddl(syntax).allowNull(alter, column)
        : new Script.Step(
            unless(1451, modify + " NULL)", "NULL"), unless(1442, modify + " NOT NULL)", "NULL"));
  }

  /** A key may be a constraint, an index, or both. */
  @Override
  public String dropIndex(Table table, Table.Index index) {
    String alter = "ALTER TABLE " + quote(table.name());
    String drop = "DROP INDEX " + quote(index.name());
    if (h2) {
      // There a primary key does not take over the index that came ahead of it.
      return new H2Ddl(syntax).dropIndex(table, index)
          + (index.primary() ? "; DROP INDEX IF EXISTS " + quote(index.name()) : "");
    } else if (index.primary()) {
      return alter + " DROP PRIMARY KEY DROP INDEX";
    } else if (!isConstraint(index)) {
      return drop;
    }
    return unless(
        2443, alter + " DROP CONSTRAINT " + quote(index.name()) + " DROP INDEX", immediate(drop));
  }

  @Override
  public String drop(SchemaObject object) {
    int absent =
        switch (object.kind()) {
          case VIEW -> 942;
          case TRIGGER -> 4080;
          default -> 4043;
        };
    String type =
        object.kind() == SchemaObject.Kind.FUNCTION
            ? OracleUnits.typeOf(object)
            : object.kind().name();
    return h2
        ? super.drop(object)
        : unless(absent, "DROP " + type + " " + quote(object.name()), "NULL");
  }

  /** A block that runs the DDL, and on this error the other statement. 19c has no IF EXISTS. */
  private String unless(int error, String sql, String otherwise) {
    return "DECLARE absent EXCEPTION; PRAGMA EXCEPTION_INIT(absent, -"
        + error
        + "); BEGIN "
        + immediate(sql)
        + "; EXCEPTION WHEN absent THEN "
        + otherwise
        + "; END;";
  }

  private String immediate(String sql) {
    return "EXECUTE IMMEDIATE " + SqlText.string(sql, syntax);
  }

  @Override
  public String dropDefault(String column) {
    return h2
        ? new H2Ddl(syntax).dropDefault(column)
        : "MODIFY (" + quote(column) + " DEFAULT NULL)";
  }

  @Override
  public List<Script.Step> columnSteps(
      Alteration change, Column column, String alter, String place) {
    if (h2 && change.source(column).filter(old -> change.redefines(old, column)).isPresent()) {
      return new H2Ddl(syntax).columnSteps(change, column, alter, place);
    }
    String name = quote(column.name());
    Column old = change.source(column).orElse(null);
    if (old == null) {
      byte[] fill = change.fills().get(column.name());
      String value =
          fill != null
              ? literal(fill, SqlType.BYTES)
              : column.isNamed(Names.HIDDEN_KEY) ? "SYS_GUID()" : null;
      // The default of a cell stands between its type and NOT NULL.
      String definition =
          value == null
              ? column.definition()
              : column.definition().replace(" NOT NULL", "")
                  + " DEFAULT "
                  + value
                  + (column.nullable() ? "" : " NOT NULL");
      return List.of(
          new Script.Step(
              alter + "ADD (" + name + " " + definition + ")" + (h2 ? place : ""),
              alter + "DROP COLUMN " + name));
    }
    List<Script.Step> steps = new ArrayList<>();
    if (!old.name().equals(column.name())) {
      String was = quote(old.name());
      steps.add(
          new Script.Step(
              alter + "RENAME COLUMN " + was + " TO " + name,
              alter + "RENAME COLUMN " + name + " TO " + was));
    }
    if (change.redefines(old, column)) {
      modifications(old, column)
          .forEach(
              step ->
                  steps.add(
                      new Script.Step(
                          alter + "MODIFY (" + name + " " + step.sql() + ")",
                          alter + "MODIFY (" + name + " " + step.undo() + ")")));
    }
    return steps;
  }

  /** MODIFY takes only what changes, and a change of visibility only by itself. */
  private static List<Script.Step> modifications(Column old, Column column) {
    List<Script.Step> steps = new ArrayList<>();
    boolean own = Names.isReserved(column.name());
    if (own) {
      // A marker or key that was added in secret has a default and is invisible.
      boolean quiet = has(column, "INVISIBLE");
      steps.add(new Script.Step(quiet ? "INVISIBLE" : "VISIBLE", quiet ? "VISIBLE" : "INVISIBLE"));
      if (!quiet) {
        steps.add(
            new Script.Step(
                "DEFAULT NULL",
                Names.isMarker(column.name()) ? "DEFAULT 0" : "DEFAULT SYS_GUID()"));
      }
    } else {
      for (Function<Column, String> part :
          List.<Function<Column, String>>of(OracleDdl::typeName, OracleDdl::defaultClause)) {
        if (!part.apply(old).equals(part.apply(column))) {
          steps.add(new Script.Step(part.apply(column), part.apply(old)));
        }
      }
    }
    if (old.nullable() != column.nullable()) {
      steps.add(
          new Script.Step(
              column.nullable() ? "NULL" : "NOT NULL", old.nullable() ? "NULL" : "NOT NULL"));
    }
    return steps;
  }

  private static String typeName(Column column) {
    return column.definition().split("(?i) (INVISIBLE|DEFAULT|GENERATED|NOT NULL|NULL)\\b", 2)[0];
  }

  private static String defaultClause(Column column) {
    Matcher clause = DEFAULT.matcher(column.definition());
    return clause.find() ? clause.group(1) : "DEFAULT NULL";
  }

  private static boolean has(Column column, String word) {
    return column.definition().toUpperCase(Locale.ROOT).contains(" " + word);
  }

  String addCheck(Table table, Table.Check check) {
    return "ALTER TABLE " + quote(table.name()) + " ADD " + check(check);
  }
}
