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

  /** True for MySQL and MariaDB. */
  public boolean isMySql() {
    return flavor == Flavor.MYSQL || flavor == Flavor.MARIADB;
  }

  /** The database's default mode, in which the catalog's SQL is written. */
  public Syntax standard() {
    return language().standard(version);
  }

  public Language language() {
    return switch (flavor) {
      case MYSQL -> new MySqlLanguage();
      case MARIADB -> new MariaDbLanguage();
      case H2 -> new H2Language();
      case ORACLE -> new OracleLanguage();
    };
  }

  public boolean has(Feature feature) {
    return language().has(feature);
  }
}
