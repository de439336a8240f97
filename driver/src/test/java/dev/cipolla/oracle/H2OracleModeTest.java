package dev.cipolla.oracle;

import java.util.UUID;

/** The suite on H2 with MODE=Oracle. It shows nothing about what only a real server does. */
class H2OracleModeTest extends OracleSuite {
  @Override
  String newSchema() {
    return "jdbc:h2:mem:" + UUID.randomUUID() + ";MODE=Oracle;DB_CLOSE_DELAY=-1";
  }

  @Override
  boolean isReal() {
    return false;
  }
}
