package dev.cipolla.jdbc;

/** What one wrapped driver, or the server behind it, does otherwise than the rest. */
public enum Habit {
  /** A batch succeeds or fails as a whole. */
  ATOMIC_BATCHES,
  /** The metadata gives every size in decimal digits. */
  DECIMAL_RADIX,
  /** {@code setSchema} takes the connection to that schema's catalog. */
  FOLLOWS_SCHEMA,
  /** An execute method runs any statement, and complains afterwards of the wrong kind of result. */
  JUDGES_BY_RESULTS,
  /** Generated keys are the rows of a RETURNING that is added to the write. */
  KEYS_BY_RETURNING,
  /** An integer column that counts has a type name of its own. */
  NAMES_SERIAL_TYPES,
  /** Generated keys are one unsigned column, whatever names were given, and must be asked for. */
  ANONYMOUS_KEYS,

  /** An ASCII stream is sent as bytes. */
  ASCII_STREAMS_ARE_BYTES,

  /** Any block, not only a CALL, may assign to its placeholders. */
  BLOCKS_ASSIGN_PLACEHOLDERS,

  /** {@code getByte} gives the one byte of a string. */
  BYTE_OF_STRING,

  /** Patterns for columns and procedures ignore case. */
  CASELESS_PATTERNS,

  /** {@code getFloat} rejects what is too large. */
  CHECKS_FLOAT_RANGE,

  /** A getter of whole numbers cuts a fraction off, as a cast does, instead of rounding. */
  CUTS_FRACTIONS,

  /** A {@code java.sql.Date} keeps its time of day. */
  DATES_HAVE_TIME,

  /** Where databases are schemas, the catalog is called "def". */
  DEFAULT_CATALOG_IS_DEF,

  /** A writable column is definitely so. */
  DEFINITELY_WRITABLE,

  /**
   * The metadata gives columns as they are declared: decimal sizes, bytes of text, and defaults
   * without quotes.
   */
  DESCRIBES_DECLARED_COLUMNS,

  /** An empty string or array of bytes is NULL. */
  EMPTY_IS_NULL,

  /** A Calendar is read in the connection's zone, not its own. */
  IGNORES_CALENDAR_ZONE,

  /** Inlined bytes and readers become hexadecimal literals. */
  INLINES_BYTES_AS_HEX,

  /** A number that is bound as a BOOLEAN is sent as its lowest byte, and not as 0 or 1. */
  BINDS_TRUTH_AS_BYTE,

  /** Parameters are written into the SQL, unless the server prepares it. */
  INLINES_PARAMETERS,

  /** It may send a batch as one string. */
  JOINS_BATCHES,

  /** A batch of plain statements gives generated keys. */
  KEYS_FROM_BATCHES,

  /** A column that an update stamps is a version column. */
  LISTS_VERSION_COLUMNS,

  /** Times are sent to the microsecond. */
  MICROSECONDS,

  /** A negative number other than -1 is false. */
  NEGATIVE_IS_FALSE,

  /** A foreign key's NO ACTION is reported as RESTRICT. */
  NO_ACTION_IS_RESTRICT,

  /** An index has no qualifier. */
  NO_INDEX_QUALIFIER,

  /** An upsert of several rows gives only its first key. */
  ONE_KEY_FOR_UPSERT,

  /** Every number and truth value is a decimal without trailing zeros. */
  ONE_NUMBER_TYPE,

  /** A prepared statement also runs SQL that it is given. */
  PREPARED_TAKES_SQL,

  /** Infinity and NaN are no parameters. */
  REJECTS_NON_FINITE,

  /** It rejects a write on a read-only connection before the server sees it. */
  REJECTS_WRITES_WHEN_READ_ONLY,

  /** The metadata remarks "VIEW" on a view. */
  REMARKS_ON_VIEWS,

  /** A reset of the session can be noticed without a round trip. */
  RESETS_LEAVE_A_TRACE,

  /** Generated keys may be any columns, which RETURNING fetches. */
  RETURNS_NAMED_KEYS,

  /** Fractions of seconds beyond those sent are rounded, not cut. */
  ROUNDS_FRACTIONS,

  /** A decimal arrives with at most its column's scale. */
  ROUNDS_TO_COLUMN_SCALE,

  /** An object of an unknown class, even a Character, is serialized. */
  SERIALIZES_OBJECTS,

  /** Only text and bytes can be read as a stream. */
  STREAMS_ONLY_STRINGS,

  /** A moment that the calendar lacks is an error. */
  STRICT_CALENDARS,

  /** Text is a number only without spaces, and one with a fraction is a double. */
  STRICT_NUMERALS,

  /** A truth value is sent as 1 or 0, and BIT as a number. */
  TRUTH_IS_NUMBER,

  /** A UUID is sent as its text. */
  UUID_IS_TEXT,

  /** A float travels as a double, in both directions. */
  WIDENS_FLOATS,

  /** An SQLXML is made without the server. */
  XML_IN_MEMORY
}
