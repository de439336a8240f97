package dev.cipolla.databases.postgresql;

import dev.cipolla.crypto.Bloom;
import dev.cipolla.databases.postgresql.eval.PgTypes;
import dev.cipolla.databases.postgresql.syntax.PgNames;
import dev.cipolla.dialect.JdbcValues;
import dev.cipolla.dialect.QueryDialect;
import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.eval.Environment;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Table;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's spelling and rules for queries. */
record PgQueries(int version) implements QueryDialect {
  private static final Set<QueryTrait> TRAITS =
      EnumSet.of(
          QueryTrait.BINDS_ROWS,
          QueryTrait.CAST_TYPE_IGNORES_OPERAND,
          QueryTrait.LOCKS_BY_KEY,
          QueryTrait.NARROWS_BY_SUBQUERY,
          QueryTrait.CASCADES_ON_CHANGED_BYTES,
          QueryTrait.CHANGES_FIRST_TABLE_ALONE,
          QueryTrait.CHECKS_REFERENCES_AT_END,
          QueryTrait.KEYS_COME_BY_RETURNING,
          QueryTrait.FILLS_TRAILING_COLUMNS,
          QueryTrait.LOOSE_DERIVED_COLUMNS,
          QueryTrait.VIEWS_HIDE_IDENTITY,
          QueryTrait.ONLY_PRIMARY_KEYS_DETERMINE,
          QueryTrait.NULL_COUNT_IS_NO_LIMIT,
          QueryTrait.SMALL_INTEGERS_OVERFLOW,
          QueryTrait.ROLLS_UP_NO_ROWS,
          QueryTrait.REPORTS_UNKNOWN_QUALIFIERS);
  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("ctid", "xmin", "xmax", "cmin", "cmax", "tableoid");
  private static final Pattern NESTED = Pattern.compile("\"[^\"]*+\"|'[^']*+'|[()]| LIMIT | FOR ");
  private static final int MASK_BITS = Bloom.WIDTH * Byte.SIZE;

  @Override
  public String anyValue(String sql) {
    return version >= 160_000 ? "ANY_VALUE(" + sql + ")" : "(array_agg(" + sql + "))[1]";
  }

  /** A value that may be an array cannot be picked from an array of such values. */
  @Override
  public String anyValue(String sql, SqlType type) {
    if (type.kind() != Kind.OPAQUE || version >= 160_000) {
      return anyValue(sql);
    }
    return type.members().isEmpty()
        ? sql
        : "CAST(" + anyValue("CAST(" + sql + " AS text)") + " AS " + PgTypes.name(type) + ")";
  }

  @Override
  public String extreme(String minOrMax, String cell) {
    return version >= 180_000
        ? minOrMax + "(" + cell + ")"
        : "decode(" + minOrMax + "(encode(" + cell + ", 'hex') COLLATE \"C\"), 'hex')";
  }

  @Override
  public String valueAt(String minOrMax, String key, int keyWidth, String value) {
    return "substr(" + extreme(minOrMax, key + " || " + value) + ", " + (keyWidth + 1) + ")";
  }

  @Override
  public String keyText(String sql, Kind kind) {
    if (kind.isText()) {
      return "encode(convert_to(rtrim(" + sql + "), 'UTF8'), 'hex')";
    } else if (kind == Kind.DATE) {
      // A cast would follow the session's DateStyle.
      return "to_char(" + sql + ", 'YYYY-MM-DD')";
    }
    return kind.isBinary() ? "encode(" + sql + ", 'hex')" : "CAST(" + sql + " AS text)";
  }

  @Override
  public String textsBefore(List<String> texts, String cell) {
    return "(convert_to(" + String.join(" || ", texts) + ", 'UTF8') || " + cell + ")";
  }

  /** The server takes no value for an identity that is generated always. */
  @Override
  public Optional<String> nextKey(Table table, Column counter) {
    if (counter
        .definition()
        .toUpperCase(Locale.ROOT)
        .matches("(?s).*\\bGENERATED\\s+ALWAYS\\b.*")) {
      return Optional.empty();
    }
    String own = counter.defaultSql();
    // The driver knows no regclass, and nextval takes the name as text too.
    return Optional.of(
        own != null
            ? own.replace("'::regclass)", "')")
            : "nextval(pg_get_serial_sequence(%s, %s))"
                .formatted(
                    JdbcValues.literal(Value.of(PgNames.quote(table.name()))),
                    JdbcValues.literal(Value.of(counter.name()))));
  }

  /** The mask is a subquery so that it is converted once, and not for each row. */
  @Override
  public String hasBits(String filter, String mask) {
    return "((~"
        + bits(filter)
        + " & (SELECT "
        + bits("CAST(" + mask + " AS bytea)")
        + ")) = CAST(0 AS bit("
        + MASK_BITS
        + ")))";
  }

  private static String bits(String bytes) {
    return "CAST('x' || encode(" + bytes + ", 'hex') AS bit(" + MASK_BITS + "))";
  }

  @Override
  public String same(String left, String right) {
    return left + " IS NOT DISTINCT FROM " + right;
  }

  @Override
  public @Nullable String literal(Value value) {
    Kind kind = value.type().kind();
    return kind == Kind.NULL
            || (value.content() != null
                && (kind == Kind.INT || kind == Kind.BOOLEAN || PgTypes.isUnknown(value.type())))
        ? JdbcValues.literal(value)
        : null;
  }

  @Override
  public String placeholder(SqlType type) {
    return isTyped(type) && !PgTypes.isUnknown(type)
        ? "CAST(? AS " + PgTypes.name(type) + ")"
        : "?";
  }

  private static boolean isTyped(SqlType type) {
    return type.kind() != Kind.NULL && (type.kind() != Kind.OPAQUE || !type.members().isEmpty());
  }

  @Override
  public String absent(SqlType type) {
    return isTyped(type) ? "CAST(NULL AS " + PgTypes.name(type) + ")" : "NULL";
  }

  @Override
  public String limit(@Nullable String count, @Nullable String offset) {
    return "LIMIT " + (count == null ? "ALL" : count) + (offset == null ? "" : " OFFSET " + offset);
  }

  /**
   * Parallel workers would mix the rows of the parts, but they run none that has a limit or a lock.
   * A lock is allowed only one level down.
   */
  @Override
  public String branch(String select) {
    int depth = 0;
    boolean limited = false;
    for (Matcher part = NESTED.matcher(select); part.find(); ) {
      depth += part.group().equals("(") ? 1 : part.group().equals(")") ? -1 : 0;
      if (depth == 0 && part.group().equals(" FOR ")) {
        return "(SELECT * FROM (" + select + ") locked)";
      }
      limited |= depth == 0 && part.group().equals(" LIMIT ");
    }
    return "(" + select + (limited ? "" : " LIMIT " + Long.MAX_VALUE) + ")";
  }

  @Override
  public String assigned(String alias, String column) {
    return column;
  }

  @Override
  public @Nullable String shareLock() {
    return null;
  }

  @Override
  public boolean locksEveryBlock() {
    return true;
  }

  /** As an UPDATE does, a write leaves others free to refer to its rows until it changes a key. */
  @Override
  public String lock(String clause, List<String> tables, boolean writes) {
    int waiting = Math.max(clause.indexOf(" NOWAIT"), clause.indexOf(" SKIP"));
    String strength = waiting < 0 ? clause : clause.substring(0, waiting);
    return (writes && clause.equals("FOR UPDATE") ? "FOR NO KEY UPDATE" : strength)
        + " OF "
        + String.join(", ", tables)
        + clause.substring(strength.length());
  }

  @Override
  public boolean isImplicitColumn(String name, boolean namesTable) {
    return namesTable || SYSTEM_COLUMNS.contains(name);
  }

  @Override
  public boolean runsWindows(boolean simple) {
    return true;
  }

  @Override
  public boolean nullsSortLow() {
    return false;
  }

  @Override
  public boolean requiresFullGrouping(Environment environment) {
    return true;
  }

  @Override
  public boolean havingSeesSelectedOnly() {
    return false;
  }

  @Override
  public SqlType rankType() {
    return SqlType.BIGINT;
  }

  @Override
  public boolean has(QueryTrait trait) {
    return TRAITS.contains(trait);
  }
}
