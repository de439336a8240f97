package dev.cipolla.onion;

import dev.cipolla.crypto.Bloom;
import dev.cipolla.crypto.Feistel;
import dev.cipolla.crypto.Paillier;
import dev.cipolla.crypto.Seal;
import dev.cipolla.crypto.Siv;
import dev.cipolla.error.Errors;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * How values become bytes, and which forms that leads to. The columns of a join group share one.
 *
 * @param type wide enough for every column of the group, and without whatever makes no difference
 *     to the bytes, such as the length of a text
 */
public record Encoding(SqlType type, Format format) {
  /** The longest value that any supported database stores. */
  static final long MAX_WIDTH = 0xffff_ffffL;

  private static final int MAX_DIGITS = 76;

  /**
   * The length of a date's encoding whose order cells have room for one more byte, which {@link
   * PartialDates} needs.
   */
  private static final int ROOMY = 1;

  private static final List<Kind> INTEGERS =
      List.of(Kind.TINYINT, Kind.SMALLINT, Kind.MEDIUMINT, Kind.INT, Kind.BIGINT);

  /** Kinds where more digits or bits only add values. */
  private static final List<Kind> GRADED =
      List.of(Kind.TIME, Kind.DATETIME, Kind.TIMESTAMP, Kind.BIT);

  public Encoding {
    Kind kind = type.kind();
    type =
        switch (kind) {
          case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT -> integer(kind, type.unsigned());
          case DECIMAL -> SqlType.of(kind, type.scale() < 0 ? 0 : type.length(), type.scale());
          case BIT -> SqlType.of(kind, type.length(), 0);
          case TIME, TIMESTAMP -> SqlType.of(kind, 0, Math.max(0, type.scale()));
          case DATE, DATETIME ->
              SqlType.of(
                  kind,
                  type.length() == ROOMY ? ROOMY : 0,
                  kind == Kind.DATE ? 0 : Math.max(0, type.scale()));
          case CHAR, VARCHAR, TEXT -> text(Kind.VARCHAR, type, List.of());
          case SET -> text(kind, type, List.of());
          case ENUM -> text(kind, type, type.members());
          case BINARY, VARBINARY, BLOB -> SqlType.BYTES;
          default -> SqlType.of(kind);
        };
  }

  /** In the latest format. */
  public Encoding(SqlType type) {
    this(type, Format.LATEST);
  }

  public Encoding in(Format other) {
    return new Encoding(type, other);
  }

  /** The encoding of a column on its own, or a refusal if its type cannot be encrypted. */
  public static Encoding of(SqlType type) throws SQLException {
    if (type.kind() == Kind.OPAQUE
        || type.kind() == Kind.INTERVAL
        || type.zeroFilled()
        || type.kind() == Kind.NULL) {
      throw Errors.refusal("to encrypt a column of this type", "Make it plain in the policy.");
    }
    if (type.kind() == Kind.DECIMAL && type.scale() >= 0 && type.length() > MAX_DIGITS) {
      throw Errors.limit(
          "to encrypt a DECIMAL of " + type.length() + " digits",
          MAX_DIGITS,
          "Declare a smaller precision.");
    }
    boolean calendar = type.kind() == Kind.DATE || type.kind() == Kind.DATETIME;
    return new Encoding(calendar ? SqlType.of(type.kind(), ROOMY, type.scale()) : type);
  }

  /** One encoding for two columns, or a refusal if their values cannot be compared as stored. */
  public Encoding widen(Encoding other) throws SQLException {
    return widenType(other).in(format.compareTo(other.format) > 0 ? format : other.format);
  }

  private Encoding widenType(Encoding other) throws SQLException {
    SqlType theirs = other.type;
    if (type.equals(theirs)) {
      return this;
    }
    if (type.kind() == theirs.kind() && (hasRoom() || other.hasRoom())) {
      return new Encoding(
          SqlType.of(
              type.kind(),
              Math.min(type.length(), theirs.length()),
              Math.max(type.scale(), theirs.scale())));
    }
    if (isExactNumber() && other.isExactNumber()) {
      return of(widenNumbers(type, theirs));
    }
    if (isFloat() && other.isFloat()) {
      return new Encoding(SqlType.of(Kind.DOUBLE));
    }
    if (type.kind() == theirs.kind() && GRADED.contains(type.kind())) {
      return type.scale() + type.length() > theirs.scale() + theirs.length() ? this : other;
    }
    if (isExactNumber() && other.floatsPoint() || floatsPoint() && other.isExactNumber()) {
      Encoding floating = floatsPoint() ? this : other;
      // An integer column would get its values back as decimals.
      if (floating.type.scale() != SqlType.OWN_SCALE) {
        return floating;
      }
    }
    throw Errors.refusal(
        "to share a key between " + describe() + " and " + other.describe(),
        "Give the columns the same type and collation, or do not join them in the policy.");
  }

  /** True where equal values are identical, so that an open DET cell makes RND needless. */
  public boolean detHoldsValue() {
    return switch (type.kind()) {
      case FLOAT, DOUBLE, VARCHAR, SET, JSON -> false;
      case DECIMAL -> type.scale() != SqlType.OWN_SCALE;
      default -> true;
    };
  }

  /** Whether values of this type can take the form at all. */
  public boolean supports(Form form) {
    Kind kind = type.kind();
    return switch (form) {
      case RND -> true;
      case DET -> kind != Kind.JSON;
      case OPE -> kind != Kind.JSON && kind != Kind.SET;
      case HOM -> isExactNumber();
      case BUCKET ->
          kind.isInteger()
              || kind.hasDate()
              || isFloat()
              || Set.of(Kind.DECIMAL, Kind.YEAR, Kind.TIME, Kind.INSTANT).contains(kind);
      case SEARCH -> kind.isText() && type.collation() != null;
    };
  }

  /** The most bytes that the cell needs for a column of {@code columnType}. */
  public long width(Cell cell, SqlType columnType) {
    Codec codec = Codec.of(type, columnType, null);
    long value = codec.width() < 0 ? StringCodec.maxWidth(columnType) : codec.width();
    long open =
        switch (cell.form()) {
          case RND -> format.nonceBytes + Siv.TAG + value;
          case DET -> EqualityCells.width(this, codec, value);
          case OPE ->
              cell.granularity() != null
                  ? format.digit.width(new Intervals(cell.granularity(), codec).orderBits())
                  : format.digit.width(codec.orderBits()) + (hasRoom() ? 1 : 0);
          case BUCKET -> Feistel.BLOCK;
          case HOM -> Paillier.WIDTH;
          case SEARCH -> Bloom.WIDTH;
        };
    return Math.min(cell.sealed() ? Seal.width(open) : open, MAX_WIDTH);
  }

  /** True if every value fills the cell's whole {@link #width}. */
  public boolean fixedWidth(Cell cell) {
    boolean holdsValue = cell.form() == Form.RND || cell.form() == Form.DET && detHoldsValue();
    return holdsValue
        ? Codec.of(type, type, null).width() >= 0
        : !(cell.form() == Form.OPE && cell.granularity() == null && hasRoom());
  }

  private boolean hasRoom() {
    return type.kind().hasDate() && type.length() == ROOMY;
  }

  private boolean isExactNumber() {
    return type.kind().isInteger() || type.kind() == Kind.DECIMAL && !floatsPoint();
  }

  private boolean floatsPoint() {
    return type.kind() == Kind.DECIMAL && type.scale() < 0;
  }

  private boolean isFloat() {
    return type.kind() == Kind.FLOAT || type.kind() == Kind.DOUBLE;
  }

  private String describe() {
    return type.kind() + (type.collation() == null ? "" : " in " + type.collation());
  }

  /** The narrowest integer type that holds both, or else a DECIMAL. */
  private static SqlType widenNumbers(SqlType left, SqlType right) {
    if (left.kind().isInteger() && right.kind().isInteger()) {
      for (Kind kind : INTEGERS) {
        SqlType candidate = integer(kind, left.unsigned() && right.unsigned());
        if (holds(candidate, left) && holds(candidate, right)) {
          return candidate;
        }
      }
    }
    int scale = Math.max(left.scale(), right.scale());
    return SqlType.of(Kind.DECIMAL, Math.max(wholeDigits(left), wholeDigits(right)) + scale, scale);
  }

  private static boolean holds(SqlType wide, SqlType narrow) {
    return NumberCodec.range(wide).max().compareTo(NumberCodec.range(narrow).max()) >= 0;
  }

  private static long wholeDigits(SqlType type) {
    return NumberCodec.range(type).max().toString().length() - type.scale();
  }

  private static SqlType integer(Kind kind, boolean unsigned) {
    return new SqlType(kind, 0, 0, unsigned, null, SqlType.BIGINT.coercibility(), List.of());
  }

  private static SqlType text(Kind kind, SqlType from, List<String> members) {
    return new SqlType(kind, 0, 0, false, from.collation(), 2, members);
  }
}
