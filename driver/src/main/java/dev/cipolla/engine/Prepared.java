package dev.cipolla.engine;

import org.jspecify.annotations.Nullable;

/**
 * A string of SQL, routed for one version of the catalog. Immutable, and shared between
 * connections.
 */
public interface Prepared {
  String sql();

  /** True if it names nothing protected, and so goes to the wrapped driver unchanged. */
  boolean passesThrough();

  /** True if it names nothing protected, even where the session keeps it from passing through. */
  boolean isPlain();

  int placeholders();

  /** The first statement's {@link Shape#verb}. */
  String verb();

  /** Whether the first statement is an INSERT with ON DUPLICATE KEY UPDATE. */
  boolean isUpsert();

  /**
   * The SQL of one write that returns these columns, unless it names its own. Null for several
   * statements.
   */
  @Nullable String withReturning(String columns);
}
