package dev.cipolla.onion;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A physical column that holds one form.
 *
 * @param sealed under an outer random layer, so that the server can do nothing with it
 * @param granularity the width of a BUCKET cell's intervals, or the precision of an OPE cell
 * @param bound whether an RND cell authenticates only in its own column and beside its row's key
 */
public record Cell(
    String name, Form form, boolean sealed, @Nullable Granularity granularity, boolean bound) {
  private static final String SEARCH = "$search_";
  private static final String WORDS = "$words_";

  public Cell(String name, Form form, boolean sealed) {
    this(name, form, sealed, null, false);
  }

  /** That of the one cell among them which has any. */
  public static @Nullable Granularity granularityOf(List<Cell> cells) {
    return cells.stream().map(Cell::granularity).filter(Objects::nonNull).findAny().orElse(null);
  }

  public Cell withName(String newName) {
    return new Cell(newName, form, sealed, granularity, bound);
  }

  /** Whether the two store a value alike, whatever their names. */
  public boolean isLike(Cell other) {
    return withName(other.name).equals(other);
  }

  /** Whether encrypting a value again gives other bytes. */
  public boolean isRandomised() {
    return sealed || form == Form.RND || form == Form.HOM;
  }

  /** Whether a SEARCH cell passes every filter if its text spells a letter in an unusual way. */
  boolean findsWords() {
    return name.startsWith(WORDS, name.lastIndexOf('$'));
  }

  /** A new cell as the column of a FULLTEXT index needs it. */
  public Cell findingWords() {
    int at = name.lastIndexOf('$');
    return name.startsWith(SEARCH, at)
        ? withName(name.substring(0, at) + WORDS + name.substring(at + SEARCH.length()))
        : this;
  }
}
