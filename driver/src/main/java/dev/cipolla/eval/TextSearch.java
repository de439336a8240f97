package dev.cipolla.eval;

import java.sql.SQLException;
import java.util.List;

/**
 * MATCH ... AGAINST as a condition.
 *
 * @param test takes the columns, and then the text to find
 */
public record TextSearch(Scalar test, Words words) {
  /** The name of the call that tests, whose option is the search's mode. */
  public static final String NAME = "MATCH AGAINST";

  /** The mode in which a search does not sort its rows. */
  public static final String BOOLEAN_MODE = "IN BOOLEAN MODE";

  /** Finds what every matching row holds. */
  @FunctionalInterface
  public interface Words {
    /**
     * Lists of words. A row that matches has all words of one list in its columns, in a form that
     * the collation takes as equal. An empty list rules out nothing.
     */
    List<List<String>> of(String query) throws SQLException;
  }
}
