package dev.cipolla.admin;

import dev.cipolla.policy.Rule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an audit found. It holds no protected value.
 *
 * @param warnings about names in the policy that match nothing
 * @param faults each table that is not as the catalog and its policy say, with the remedy
 * @param damage each kind of cell that failed verification, and each foreign key with orphans
 * @param verifiedCells null if verification was not asked for
 */
public record AuditReport(
    List<Entry> columns,
    List<String> warnings,
    List<String> faults,
    List<Damage> damage,
    @Nullable Long verifiedCells) {

  /** From this share of values on, a column counts as exposed. */
  public static final double HIGH = 0.5;

  /**
   * One column of a protected table.
   *
   * @param layers of each stored form, from outer to inner, as in "RND(OPE)"
   * @param sharesKeyWith the other columns of its join group
   * @param readers the principals who hold its key
   * @param exposure null where the server can neither count nor sort, or the key is missing
   */
  public record Entry(
      String name,
      Rule rule,
      List<String> layers,
      List<String> reveals,
      List<String> sharesKeyWith,
      List<String> readers,
      @Nullable Exposure exposure) {}

  /**
   * How much of the stored data an attacker with good background knowledge would recover.
   *
   * @param frequency the expected share of rows that knowing each value's exact count gives away
   * @param sorting the share of possible values, from least to greatest, that occur. At 1 the order
   *     alone gives every value. Null without an open order on numbers, dates or ENUMs.
   * @param bits null without an open order
   */
  public record Exposure(
      long values, long distinct, double frequency, @Nullable Double sorting, @Nullable Bits bits) {
    public boolean isHigh() {
      return frequency >= HIGH
          || sorting != null && sorting >= HIGH
          || bits != null && bits.isHigh();
    }
  }

  /**
   * What order cells give away to anyone who reads them, with no background knowledge.
   *
   * @param revealed how many of its bits a value shows, on average
   * @param varying the bits from the first in which any two values differ
   */
  public record Bits(double revealed, int varying) {
    /** So many leading bits place a value to within a hundredth of the column's range. */
    private static final int TELLING = 7;

    public boolean isHigh() {
      return varying > 0 && revealed >= Math.min(TELLING, HIGH * varying);
    }
  }

  /**
   * Cells of one physical column with the same fault.
   *
   * @param examples conditions on physical columns that find some of the rows
   */
  public record Damage(
      String column, String cell, String problem, long cells, List<String> examples) {}
}
