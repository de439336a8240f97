package dev.cipolla.value;

import dev.cipolla.error.Errors;
import java.sql.SQLException;
import java.util.Optional;

/** Finds collations by name. */
@FunctionalInterface
public interface Collations {
  /** By UTF-16 code units. This name and the next three are stored in catalogs. */
  String UTF16_ORDER = "h2";

  /** The same for CHAR, whose trailing spaces do not count. */
  String UTF16_ORDER_PADDED = "h2_char";

  /** By code points. */
  String CODE_POINT_ORDER = "oracle";

  /** The same with the blank padding of CHAR. */
  String CODE_POINT_ORDER_PADDED = "oracle_char";

  /**
   * Starts the name of a collation under which only identical texts are equal, and whose cells go
   * by code points. The rest is the database's own name for it, and says whether it sorts so too.
   */
  String BYTEWISE = "bytewise/";

  /** The same for CHAR, whose trailing spaces do not count. */
  String BYTEWISE_PADDED = "bytewise_char/";

  /** Refuses a collation whose order the driver cannot reproduce exactly. */
  Collation get(String name) throws SQLException;

  /** A collation that needs no learning. */
  static Optional<Collation> builtIn(String name) {
    return Optional.ofNullable(BinaryCollation.named(name));
  }

  /** True for a collation that a protected column can be compared in. */
  static boolean supports(String name) {
    CollationFamily family = CollationFamily.of(name);
    return BinaryCollation.named(name) != null
        || (family != null && family != CollationFamily.CONVERTED);
  }

  /** The collation that gave these {@link Collation#pinned} bytes. */
  static Collation restore(String name, byte[] pinned) throws SQLException {
    Collation builtIn = BinaryCollation.named(name);
    if (builtIn != null) {
      return builtIn;
    }
    return pinned.length > 0 && pinned[0] == TailoredCollation.FORMAT
        ? TailoredCollation.read(name, pinned)
        : new LearnedCollation(name, WeightTable.read(pinned));
  }

  static SQLException unsupported(String name) {
    return Errors.refusal(
        "to compare protected text under the collation " + name,
        "Use utf8mb4_0900_ai_ci, utf8mb4_general_ci, utf8mb4_unicode_ci or a _bin collation.");
  }
}
