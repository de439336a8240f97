package dev.cipolla.databases.mysql;

import java.util.Map;
import java.util.Optional;

/** Live changes on MariaDB, which has no AES in CBC mode, so that the driver peels. */
final class MariaDbChanges extends MySqlChanges {
  @Override
  Map<String, String> unsealSettings() {
    return Map.of();
  }

  @Override
  public Optional<String> unseal(String cell) {
    return Optional.empty();
  }

  @Override
  String newKey() {
    return "UNHEX(REPLACE(UUID(), '-', ''))";
  }
}
