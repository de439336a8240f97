package dev.cipolla.change;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What two definitions of a table do not tell about the way from one to the other. Names are
 * physical.
 *
 * @param renames new names by old ones
 * @param redefined columns that are defined anew even if the text is the same
 * @param fills the values that added cells get in existing rows
 * @param clauses what the application wrote for the server to take as it is
 * @param rebuild writes the table afresh, which leaves no trace of dropped cells and makes a
 *     transaction with an older snapshot fail
 * @param internal true for the driver's own steps, whose new foreign keys hold already
 */
public record Edits(
    Map<String, String> renames,
    Set<String> redefined,
    Map<String, byte[]> fills,
    List<String> clauses,
    boolean rebuild,
    boolean internal) {
  public static final Edits NONE = internal(Map.of(), false);

  static Edits internal(Map<String, String> renames, boolean rebuild) {
    return new Edits(renames, Set.of(), Map.of(), List.of(), rebuild, true);
  }
}
