package dev.cipolla.testkit;

/** The JUnit tags by which the build picks the tests that it runs again on MariaDB. */
public final class OnMariaDb {
  /** Runs through MySQL's Connector/J. */
  public static final String CONNECTOR_J = "mariadb-connector-j";

  /** Runs through MariaDB's own driver. */
  public static final String OWN_DRIVER = "mariadb-own-driver";

  /** Is left out of the run on MySQL. */
  public static final String ONLY = "mariadb-only";

  private OnMariaDb() {}
}
