package dev.cipolla.sql;

import dev.cipolla.sql.Token.Kind;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Finds the names in table or procedure position without parsing. When in doubt it lists one. */
final class TableNames {
  /** These start a list of tables. */
  private static final Set<String> LISTS =
      Keywords.setOf("FROM UPDATE USING TABLE TABLES VIEW DELETE");

  private static final Set<String> SINGLES =
      Keywords.setOf(
          """
          JOIN STRAIGHT_JOIN INTO INSERT REPLACE CALL TRUNCATE REFERENCES PROCEDURE HANDLER DESCRIBE
          OJ""");
  private static final Set<String> LIST_ENDS =
      Keywords.setOf("SELECT WHERE SET GROUP HAVING ORDER LIMIT VALUES WINDOW ADD RETURNING");
  private static final Set<String> MODIFIERS =
      Keywords.setOf("LOW_PRIORITY HIGH_PRIORITY DELAYED IGNORE IF NOT EXISTS LATERAL ONLY {");

  private TableNames() {}

  static Set<String> of(Tokens tokens) {
    Set<String> names = new HashSet<>();
    Deque<Boolean> outer = new ArrayDeque<>();
    boolean ddl = tokens.at("CREATE") || tokens.at("DROP") || tokens.at("RENAME");
    boolean inList = false;
    boolean expected = tokens.at("DESC") || tokens.at("EXPLAIN");
    for (int i = expected ? 1 : 0; tokens.get(i).kind() != Kind.END; i++) {
      Token token = tokens.get(i);
      String key = token.key();
      if (expected && token.isName() && !Keywords.isReserved(key, tokens.syntax().language())) {
        if (!tokens.get(i + 1).is(".")) {
          names.add(token.text().toLowerCase(Locale.ROOT));
          expected = LISTS.contains(key) || SINGLES.contains(key);
        }
      } else if (key.equals("(")) {
        outer.push(inList);
        inList = expected;
      } else if (key.equals(")")) {
        inList = !outer.isEmpty() && outer.pop();
        expected = false;
      } else if (LISTS.contains(key)) {
        // Neither FOR UPDATE, ON UPDATE, nor ON DUPLICATE KEY UPDATE is followed by a table.
        Token before = tokens.get(i - 1);
        expected =
            !key.equals("UPDATE")
                || !(before.is("FOR") || before.is("ON") || before.is("KEY") || before.is("DO"));
        inList = expected;
      } else if (!key.equals(".") && !MODIFIERS.contains(key)) {
        // An index hint's FOR ORDER BY does not end the list.
        inList &= !LIST_ENDS.contains(key) || tokens.get(i - 1).is("FOR");
        expected =
            SINGLES.contains(key)
                || (inList && key.equals(","))
                || (ddl && (key.equals("ON") || key.equals("LIKE") || key.equals("TO")));
      }
    }
    return Collections.unmodifiableSet(names);
  }
}
