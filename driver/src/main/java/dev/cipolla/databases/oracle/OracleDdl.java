package dev.cipolla.databases.oracle;

import dev.cipolla.databases.h2.H2Ddl;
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
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Table definitions for Oracle. H2's Oracle mode reads nearly all of them. */
final class OracleDdl extends StepwiseDdl {
  private static final Pattern DEFAULT = Pattern.compile("(?is) (DEFAULT .*?)( NOT NULL| NULL)?$");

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

  /** Two indexes on other columns can come down to the same cells, which Oracle forbids. */
  private static Table withoutTwins(Table table) {
    Set<List<Table.Part>> seen = new HashSet<>();
    table.indexes().stream().filter(Table.Index::unique).forEach(key -> seen.add(key.parts()));
    return table.withIndexes(
        table.indexes().stream()
            .filter(index -> index.unique() || seen.add(index.parts()))
            .toList());
  }

  @Override
  public Script alter(Alteration change) {
    Table after = change.after();
    Script script =
        super.alter(
            new Alteration(
                withoutTwins(change.before()),
                withoutTwins(after),
                change.renames(),
                change.redefined(),
                change.fills(),
                change.clauses(),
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

  /** A key may be a constraint, an index, or both. */
  @Override
  public String dropIndex(Table table, Table.Index index) {
    String alter = "ALTER TABLE " + quote(table.name());
    String drop = "DROP INDEX " + quote(index.name());
    if (h2) {
      return new H2Ddl(syntax).dropIndex(table, index);
    } else if (index.primary()) {
      return alter + " DROP PRIMARY KEY DROP INDEX";
    } else if (!index.unique()) {
      return drop;
    }
    return unless(
        2443, alter + " DROP CONSTRAINT " + quote(index.name()) + " DROP INDEX", immediate(drop));
  }

  @Override
  public String drop(SchemaObject object) {
    int absent = object.kind() == SchemaObject.Kind.VIEW ? 942 : 4043;
    return h2
        ? super.drop(object)
        : unless(absent, "DROP " + object.kind() + " " + quote(object.name()), "NULL");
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
}
