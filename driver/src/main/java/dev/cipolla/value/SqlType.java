package dev.cipolla.value;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The type of a column or an expression.
 *
 * @param length digits of a DECIMAL, characters of text, bytes of TEXT and binary types, bits of a
 *     BIT, or the display width of an integer (0 if it has none)
 * @param scale digits after the point, also of seconds; -1 where the point floats
 * @param collation the lower-case name, for text alone
 * @param coercibility MySQL's rank for choosing between collations: 2 for a column, 4 for a
 *     constant
 * @param members the values of an ENUM or SET
 * @param zeroFilled whether a number, as text, has leading zeros up to its column's width
 */
public record SqlType(
    Kind kind,
    long length,
    int scale,
    boolean unsigned,
    @Nullable String collation,
    int coercibility,
    List<String> members,
    boolean zeroFilled) {
  public static final SqlType NULL = of(Kind.NULL);
  public static final SqlType BIGINT = of(Kind.BIGINT);
  public static final SqlType OPAQUE = of(Kind.OPAQUE);
  public static final SqlType BYTES = of(Kind.VARBINARY);

  /** The scale of a DECIMAL each of whose values keeps the decimals that it was given. */
  public static final int OWN_SCALE = -2;

  private static final int TRUTH_RANK = 3;

  public SqlType(
      Kind kind,
      long length,
      int scale,
      boolean unsigned,
      @Nullable String collation,
      int coercibility,
      List<String> members) {
    this(kind, length, scale, unsigned, collation, coercibility, members, false);
  }

  public static SqlType of(Kind kind) {
    return of(kind, 0, kind == Kind.FLOAT || kind == Kind.DOUBLE ? -1 : 0);
  }

  public static SqlType of(Kind kind, long length, int scale) {
    return new SqlType(kind, length, scale, false, null, 5, List.of());
  }

  /** Whether a protected column with {@link #OWN_SCALE} can hold the number. */
  public static boolean fitsOwnScale(BigDecimal number) {
    return number.stripTrailingZeros().precision() <= 40
        && number.scale() <= 127
        && number.precision() - number.scale() <= 127;
  }

  /** The type of a text column. */
  public static SqlType text(Kind kind, long length, String collation) {
    return new SqlType(kind, length, 0, false, collation, 2, List.of());
  }

  /** An integer type marked as that of a condition, whose values are true and false in JSON. */
  public SqlType asTruth() {
    return withCollation(null, TRUTH_RANK);
  }

  public boolean isTruth() {
    return kind.isInteger() && coercibility == TRUTH_RANK;
  }

  public SqlType withZeroFill(boolean filled) {
    return filled == zeroFilled
        ? this
        : new SqlType(kind, length, scale, unsigned, collation, coercibility, members, filled);
  }

  public SqlType withUnsigned(boolean isUnsigned) {
    return new SqlType(kind, length, scale, isUnsigned, collation, coercibility, members);
  }

  public SqlType withCollation(@Nullable String name, int rank) {
    return new SqlType(kind, length, scale, unsigned, name, rank, members);
  }
}
