package dev.cipolla.sql;

/**
 * What decides how a connection's SQL is read.
 *
 * @param version as in executable comments: 80402 for 8.4.2
 */
public record Syntax(
    Flavor flavor,
    int version,
    boolean ansiQuotes,
    boolean backslashEscapes,
    boolean pipesConcatenate) {
  public enum Flavor {
    MYSQL,
    MARIADB,
    H2,
    ORACLE
  }

  /** The database's default mode, in which the catalog's SQL is written. */
  public Syntax standard() {
    boolean mysql = flavor == Flavor.MYSQL || flavor == Flavor.MARIADB;
    return new Syntax(flavor, version, !mysql, mysql, !mysql);
  }
}
