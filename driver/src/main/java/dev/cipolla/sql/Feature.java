package dev.cipolla.sql;

/** What one database's SQL has and another's lacks. Each {@link Language} lists its own. */
public enum Feature {
  /** {@code XOR}, and {@code &&} for AND. */
  LOGICAL_SYMBOLS,

  /**
   * {@code | & ^ << >> ~}, and with them {@code DIV}, {@code MOD}, {@code !} and {@code BINARY}.
   */
  BIT_OPERATORS,

  /** A session's mode makes {@code ||} either OR, or a concatenation that binds tightest. */
  PIPES_BY_MODE,

  /** {@code ||} binds less tightly than addition. */
  LOOSE_PIPES,

  /** {@code ^=} for "not equal". */
  CARET_EQUALS,

  /** {@code IS [NOT] DISTINCT FROM}. */
  IS_DISTINCT_FROM,

  /** BETWEEN's upper bound, and the date after {@code INTERVAL ... +}, take comparisons in. */
  GREEDY_OPERANDS,

  /** The pattern of LIKE ends before an arithmetic operator. */
  SIMPLE_LIKE_PATTERN,

  /** TRUE and FALSE are 1 and 0, and hexadecimal literals are numbers among numbers. */
  NUMERIC_LITERALS,

  /** Despite that, {@code X'41'} is only a string, unlike {@code 0x41}. */
  QUOTED_HEX_IS_STRING,

  /** A number with an exponent is a DOUBLE. */
  DOUBLE_LITERALS,

  /**
   * A string literal compares with padding and a parameter without, so neither stands for the
   * other.
   */
  PADDED_LITERALS,

  /** The JDBC driver turns date and time escapes into plain strings. */
  TEMPORAL_ESCAPES_ARE_STRINGS,

  /** EXTRACT and TIMESTAMPDIFF take only the units of INTERVAL. */
  FIXED_TIME_UNITS,

  /** DATEADD, DATEDIFF and DATE_TRUNC begin with a unit. */
  UNIT_FIRST_DATE_FUNCTIONS,

  /** CONVERT takes values, and no type. */
  CONVERT_IS_ORDINARY,

  /** CAST takes DEC for DECIMAL, and CHARACTER for CHAR. */
  CAST_SYNONYMS,

  /** A type's length may have a unit, as in {@code VARCHAR(9 CHAR)}. */
  LENGTH_UNITS,

  /** Statistical and list aggregates, some of them with several arguments. */
  MORE_AGGREGATES,

  /** {@code NEXT VALUE FOR sequence}. */
  NEXT_VALUE_FOR,

  /** {@code STRAIGHT_JOIN}. */
  STRAIGHT_JOIN,

  /** {@code FULL JOIN}. */
  FULL_JOIN,

  /** A CROSS JOIN never has a condition. */
  BARE_CROSS_JOIN,

  /** A subquery in FROM must have a name. */
  DERIVED_TABLES_NEED_ALIAS,

  /** DUAL is no table, so it has no alias and is never joined. */
  DUAL_IS_KEYWORD,

  /** A common table with a list of columns may recur without the word RECURSIVE. */
  IMPLICIT_RECURSION,

  /** OFFSET without LIMIT, and FETCH FIRST. */
  OFFSET_FETCH,

  /** INTERSECT binds no tighter than UNION. */
  FLAT_SET_OPERATIONS,

  /** {@code MINUS} for EXCEPT. */
  MINUS,

  /** {@code VALUES ROW(...)} as a query. */
  VALUES_ROW,

  /** {@code SELECT TOP n}. */
  SELECT_TOP,

  /** DISTINCTROW in place of UNIQUE, and hints such as SQL_NO_CACHE. */
  SELECT_MODIFIERS,

  /** A string may be a column's alias. */
  STRING_ALIASES,

  /** {@code NULLS FIRST} and {@code NULLS LAST}. */
  NULLS_ORDERING,

  /** {@code ORDER BY TRUE} sorts by a constant, and not by the first column. */
  TRUTH_IS_NO_POSITION,

  /** PREPARE and EXECUTE run SQL from a string. */
  PREPARE,

  /** User variables, DO, LOCK TABLES, EXPLAIN and LOAD DATA. */
  SESSION_STATEMENTS,

  /** EXECUTE IMMEDIATE, and any expression in PREPARE and after USING. */
  EXECUTE_IMMEDIATE,

  /** A bare {@code *} can only be the first item of a select list. */
  STAR_COMES_FIRST,

  /** CAST takes SIGNED and UNSIGNED, and not the name of an integer type. */
  CASTS_BY_SIGN,

  /** CREATE INDEX must give a name. */
  INDEXES_NEED_NAMES,

  /** The REPLACE statement. */
  REPLACE,

  /** {@code INSERT ... DEFAULT VALUES}. */
  DEFAULT_VALUES,

  /** A DELETE may name several tables. */
  MULTI_TABLE_DELETE,

  /** IGNORE, LOW_PRIORITY and their like after the verb of a write. */
  WRITE_MODIFIERS,

  /** A stored program ends at the semicolon after its outermost block. */
  COMPOUND_STATEMENTS,

  /** A block or a stored program takes the rest of the text. */
  BLOCKS_RUN_TO_END,

  /**
   * In a script, a line with a slash ends a statement, and commands that shape the output are
   * skipped.
   */
  SLASH_ENDS_STATEMENT,

  /** The types ENUM and SET, whose members may be written in hexadecimal. */
  MEMBER_TYPES,

  /** A column's CHECK without a name takes the column's. */
  CHECKS_NAMED_AFTER_COLUMN,

  /** Without ESCAPE a backslash escapes in LIKE, though it does not in strings. */
  LIKE_ESCAPES_BY_BACKSLASH,

  /** Without ESCAPE nothing escapes in LIKE. */
  LIKE_HAS_NO_DEFAULT_ESCAPE,

  /** In a routine a column hides a variable, and a variable's name may be qualified. */
  COLUMNS_HIDE_VARIABLES,

  /** {@code COMMENT ON} defines something. */
  COMMENT_STATEMENT,

  /** A LOCK statement holds only names of tables. */
  LOCK_NAMES_ONLY,

  /** Any SET may change how later statements are read. */
  SET_CHANGES_SYNTAX,

  /** SHOW, and an information_schema and grants that the driver answers for protected tables. */
  SHOW_STATEMENTS,

  /** {@code DROP TABLE ... CASCADE} drops what depends on the table. */
  DROP_CASCADES,
  /** {@code SELECT DISTINCT ON (keys)}. */
  DISTINCT_ON,
  /** {@code VALUES (1), (2)} as a query. */
  VALUES_LISTS,

  /** {@code EXISTS (SELECT FROM ...)}. */
  EXISTS_WITHOUT_COLUMNS,

  /** LIMIT and OFFSET take expressions, and come in either order. */
  COMPUTED_LIMITS,
  /** {@code FOR NO KEY UPDATE} and {@code FOR KEY SHARE}. */
  KEY_LOCKS,
  /** After AS, a reserved word may be a column's alias. */
  KEYWORD_LABELS,
  /** A call of a function may stand in FROM. */
  TABLE_FUNCTIONS,
  /** ONLY before a table leaves out those that inherit from it. */
  ONLY_TABLES,
  /** An INSERT may have an alias, a WITH, OVERRIDING and ON CONFLICT. */
  ON_CONFLICT,
  /** A write gives rows if it ends in RETURNING. */
  RETURNING,
  /** {@code UPDATE ... FROM} and {@code DELETE ... USING}, which change the first table alone. */
  WRITES_JOIN_FURTHER_TABLES,
  /** SERIAL, SMALLSERIAL and BIGSERIAL count by a sequence, and imply no key. */
  SERIAL_TYPES,
  /** A table's definition holds no indexes, so KEY and INDEX are names of columns. */
  STANDARD_ELEMENTS,
  /** SET and SHOW are about the server's settings alone. */
  SETTINGS_ARE_NO_VARIABLES
}
