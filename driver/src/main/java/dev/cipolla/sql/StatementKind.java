package dev.cipolla.sql;

import java.util.HashMap;
import java.util.Map;

/** What a statement does, as far as its first words tell. */
public enum StatementKind {
  QUERY("SELECT"),
  WRITE("INSERT REPLACE UPDATE DELETE"),
  DEFINITION("CREATE ALTER RENAME DROP"),
  TRUNCATE("TRUNCATE"),
  /** It reports on tables, or looks after them. */
  DESCRIPTION("SHOW DESCRIBE DESC EXPLAIN ANALYZE OPTIMIZE CHECK REPAIR"),
  /** It holds names alone, and never data. */
  CONTROL("GRANT REVOKE FLUSH SAVEPOINT ROLLBACK RELEASE COMMIT UNLOCK USE"),
  /** It runs a procedure, a block or a prepared statement. */
  PROGRAM("CALL EXECUTE DO IF CASE LOOP WHILE REPEAT FOR DECLARE"),
  OTHER("");

  private static final Map<String, StatementKind> BY_VERB = new HashMap<>();

  static {
    for (StatementKind kind : values()) {
      Keywords.setOf(kind.verbs).forEach(verb -> BY_VERB.put(verb, kind));
    }
  }

  private final String verbs;

  StatementKind(String verbs) {
    this.verbs = verbs;
  }

  static StatementKind of(String verb) {
    return BY_VERB.getOrDefault(verb, OTHER);
  }

  /** Such a statement cannot begin or end a transaction, not even through a trigger. */
  public boolean readsOrWritesRows() {
    return this == QUERY || this == WRITE;
  }
}
