package dev.cipolla.schema;

import org.jspecify.annotations.Nullable;

/**
 * A stored procedure over protected tables. It lives in the catalog, and the driver runs it.
 *
 * @param sql the whole CREATE PROCEDURE statement
 * @param settings null if none were stored with it; it then runs under its caller's
 */
public record Procedure(String name, String sql, @Nullable Settings settings) {
  /** What it runs under, whoever calls it: those of the session that created it. */
  public record Settings(String sqlMode, String collation, Definer definer) {
    /**
     * Marks a function, package or trigger that is kept as one whole statement, with no stand-in.
     */
    public static final Settings NONE = new Settings("", "", new Definer("", true));
  }

  public boolean isWhole() {
    return Settings.NONE.equals(settings);
  }

  public Procedure(String name, String sql) {
    this(name, sql, null);
  }
}
