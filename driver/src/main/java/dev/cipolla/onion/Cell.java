package dev.cipolla.onion;

/**
 * A physical column that holds one form.
 *
 * @param sealed under an outer random layer, so that the server can do nothing with it
 */
public record Cell(String name, Form form, boolean sealed) {
  private static final String SEARCH = "$search_";
  private static final String WORDS = "$words_";

  /** Whether a SEARCH cell passes every filter if its text spells a letter in an unusual way. */
  boolean findsWords() {
    return name.startsWith(WORDS, name.lastIndexOf('$'));
  }

  /** A new cell as the column of a FULLTEXT index needs it. */
  public Cell findingWords() {
    int at = name.lastIndexOf('$');
    return name.startsWith(SEARCH, at)
        ? new Cell(
            name.substring(0, at) + WORDS + name.substring(at + SEARCH.length()), form, sealed)
        : this;
  }
}
