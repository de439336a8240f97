package dev.cipolla.sql;

/**
 * What decides how a connection's SQL is read.
 *
 * @param version as in executable comments: 80402 for 8.4.2
 */
public record Syntax(
    Language language,
    int version,
    boolean ansiQuotes,
    boolean backslashEscapes,
    boolean pipesConcatenate) {

  /** The database's default mode, in which the catalog's SQL is written. */
  public Syntax standard() {
    return language.standard(version);
  }

  public boolean has(Feature feature) {
    return language.has(feature);
  }
}
