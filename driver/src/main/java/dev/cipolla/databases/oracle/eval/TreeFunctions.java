package dev.cipolla.databases.oracle.eval;

import dev.cipolla.eval.common.Library;
import java.util.List;

/** The functions that CONNECT BY is written in. Each extends the text that a row's parent has. */
public final class TreeFunctions {
  /** Adds a row's number, so that the texts sort as the tree is walked. */
  public static final String PLACE = "place in a tree";

  /** Adds a row's key, which no ancestor may have. */
  public static final String KEYS = "keys of ancestors";

  /** NULL unless an ancestor has the key. */
  public static final String SEEN = "key of an ancestor";

  /** Adds a separator and a value. */
  public static final String PATH = "path in a tree";

  private TreeFunctions() {}

  static void addTo(Library<OracleRules> library) {
    add(
        library,
        PLACE,
        2,
        texts -> texts.get(0) + (char) ('A' + texts.get(1).length()) + texts.get(1));
    add(library, SEEN, 2, texts -> isSeen(texts) ? texts.get(1) : "");
    add(
        library,
        KEYS,
        2,
        texts -> {
          if (isSeen(texts)) {
            throw OracleErrors.error(1436, "CONNECT BY loop in user data");
          }
          return texts.get(0) + "," + texts.get(1);
        });
    add(
        library,
        PATH,
        3,
        texts -> {
          if (texts.get(1).isEmpty()) {
            throw OracleErrors.error(30003, "illegal parameter in SYS_CONNECT_BY_PATH function");
          } else if (texts.get(2).contains(texts.get(1))) {
            throw OracleErrors.error(
                30004, "the separator of SYS_CONNECT_BY_PATH is part of a value");
          }
          return String.join("", texts);
        });
  }

  private static boolean isSeen(List<String> texts) {
    return (texts.get(0) + ",").contains("," + texts.get(1) + ",");
  }

  private static void add(
      Library<OracleRules> library, String name, int arguments, OracleStrings.Joining body) {
    library.add(
        name,
        arguments,
        arguments,
        (call, rules) -> OracleStrings.lenient(call, rules, OracleRules.VARCHAR2, body));
  }
}
