package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.common.Unknown;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** How InnoDB's built-in parser cuts text into words, and which of them it indexes. */
record FullTextWords(int shortest, int longest, boolean latin1) {
  /** The server's default list. */
  static final List<String> STOPWORDS =
      List.of(
          ("a about an are as at be by com de en for from how i in is it la of on or that the this to"
                  + " was what when where who will with und www")
              .split(" "));

  /** The ranges in which the server's old Unicode tables have the same letters as today's. */
  private static final int[] SETTLED = {
    0, 0x220, 0x300, 0x34E, 0x386, 0x3CE, 0x400, 0x481, 0x490, 0x4C4, 0x4D0, 0x4F5, 0x531, 0x556,
    0x561, 0x587, 0x5B0, 0x5B9, 0x5D0, 0x5EA, 0x621, 0x63A, 0x640, 0x655, 0x660, 0x6D3, 0x6F0,
    0x6F9, 0x901, 0x903, 0x905, 0x939, 0x93C, 0x94D, 0x958, 0x96F, 0xE01, 0xE59, 0x10D0, 0x10F6,
    0x1E00, 0x1E9B, 0x1EA0, 0x1EF9, 0x2153, 0x2183, 0x2460, 0x249B, 0x3005, 0x3007, 0x3041, 0x3094,
    0x30A1, 0x30FE, 0x4E00, 0x9FA5, 0xAC00, 0xD7A3, 0xFB00, 0xFB06, 0xFE00, 0xFE0F, 0xFF10, 0xFF9F
  };

  /** The letters, marks and numbers. */
  private static final int WORD_TYPES =
      IntStream.rangeClosed(Character.UPPERCASE_LETTER, Character.OTHER_NUMBER)
          .map(type -> 1 << type)
          .sum();

  /** All words of a text, indexed or not. */
  List<String> split(String text) throws SQLException {
    List<String> words = new ArrayList<>();
    int start = 0;
    for (int at = 0; at <= text.length(); at++) {
      if (at == text.length() || !isPartOfWord(text.charAt(at))) {
        if (at > start) {
          words.add(text.substring(start, at));
        }
        start = at + 1;
      }
    }
    return words;
  }

  private boolean isPartOfWord(char c) throws SQLException {
    boolean part = c == '_' || (WORD_TYPES >> Character.getType(c) & 1) != 0;
    if ((part || c == 0x6DE) && c >= 0x80 && !(latin1 ? c >= 0xC0 && c <= 0xFF : isSettled(c))) {
      throw Unknown.value("a letter that the database's full-text parser may not know");
    }
    return part;
  }

  private static boolean isSettled(char c) {
    int at = Arrays.binarySearch(SETTLED, c);
    return at >= 0 || -at % 2 == 0;
  }

  boolean hasIndexedLength(String word) {
    return word.length() >= shortest && word.length() <= longest;
  }
}
