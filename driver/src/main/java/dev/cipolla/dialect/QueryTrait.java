package dev.cipolla.dialect;

/** How one database runs queries and writes, where another does not. */
public enum QueryTrait {
  /** A column of an unknown table is an error about the table. */
  REPORTS_UNKNOWN_QUALIFIERS,
  /**
   * An UPDATE or DELETE of a join changes and locks only its first table, all of whose assignments
   * see the old row.
   */
  CHANGES_FIRST_TABLE_ALONE,
  /**
   * Foreign keys are checked when a statement ends, so rows that refer to each other must go in
   * one.
   */
  CHECKS_REFERENCES_AT_END,
  /** An INSERT reports no keys but those that its RETURNING asks for. */
  KEYS_COME_BY_RETURNING,
  /** An INSERT without a list of columns may give fewer values than the table has columns. */
  FILLS_TRAILING_COLUMNS,
  /** A derived table may have two columns of one name, and its list of names may be short. */
  LOOSE_DERIVED_COLUMNS,
  /** A view's column does not show that it comes from an identity column. */
  VIEWS_HIDE_IDENTITY,
  /** A grouped query may show an ungrouped column only if it groups by the table's primary key. */
  ONLY_PRIMARY_KEYS_DETERMINE,
  /** LIMIT NULL and OFFSET NULL are as if they were left out. */
  NULL_COUNT_IS_NO_LIMIT,
  /** Arithmetic on small integers keeps their type, and so can overflow. */
  SMALL_INTEGERS_OVERFLOW,
  /** ROLLUP gives its row of totals even if there are no rows. */
  ROLLS_UP_NO_ROWS,
  /** It has {@link QueryDialect#keyText}, and so can send a cell with its row's key. */
  BINDS_ROWS,

  /**
   * A trigger or function may not use a table that its statement writes, but may write those that
   * it only reads. The function of a query may write none.
   */
  HIDES_CHANGING_TABLES,

  /** The parts of a UNION ALL may run side by side, and send their rows mixed. */
  MIXES_UNION_PARTS,

  /** An assignment in UPDATE sees those before it. */
  ASSIGNS_IN_ORDER,

  /** UPDATE and DELETE take several tables, ORDER BY and LIMIT. */
  JOINS_IN_WRITES,

  /** The driver's edits of many rows may share one statement. */
  EDITS_ROWS_TOGETHER,

  /** The session remembers the last generated key, for LAST_INSERT_ID. */
  REMEMBERS_INSERT_ID,

  /** INSERT ... SELECT takes generated keys in growing blocks. */
  RESERVES_KEYS_IN_BLOCKS,

  /** A locking read that the driver filters can find its rows first, and then lock them by key. */
  LOCKS_BY_KEY,

  /** A foreign key acts when the parent's bytes change, even to an equal value. */
  CASCADES_ON_CHANGED_BYTES,

  /** A comparison of rows across an outer join may drop the rows that the join adds. */
  ROW_COMPARISON_DEPENDS_ON_PLAN,

  /** A CAST of an operand of unknown type has the type that it would give to text. */
  CAST_TYPE_IGNORES_OPERAND,
  /** IS NULL as a part of WHERE finds the zero date in a NOT NULL column. */
  IS_NULL_FINDS_ZERO_DATES,
  /** It does so under OR too, in HAVING, and in the ON of an inner join. */
  IS_NULL_FINDS_ZERO_DATES_ANYWHERE,

  /** An upsert that assigns NULL over NULL changes a column that has a default. */
  NULL_OVER_NULL_IS_A_CHANGE,

  /** A generated column may be given NULL, and outside strict mode any value, which is ignored. */
  IGNORES_VALUES_FOR_GENERATED,
  /** BEFORE INSERT triggers see a NULL that was given for a generated key, and not 0. */
  SHOWS_TRIGGERS_NULL_KEYS,
  /** BEFORE UPDATE triggers see ON UPDATE CURRENT_TIMESTAMP applied, even to an unchanged row. */
  STAMPS_BEFORE_TRIGGERS,
  /**
   * A part of a UNION ALL keeps the order of its LIMIT, with NULL lowest, and that takes a
   * placeholder.
   */
  CUTS_READS_SHORT,
  /** IN with a subquery is run as a join, and the subquery may have a locking clause. */
  NARROWS_BY_SUBQUERY,
  /** A DELETE may remove rows, and cascade, before it has read the other tables. */
  DELETES_WHILE_READING
}
