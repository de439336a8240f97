package dev.cipolla.jdbc;

import java.util.Arrays;
import java.util.Optional;

/** Every setting of the driver. */
public enum Setting {
  MASTER_KEY("masterKey", "The URI of the master key, in a keystore or a key service."),
  KEYSTORE("keystore", "The PKCS#12 file that holds the master key."),
  KEYSTORE_PASSWORD("keystorePassword", "The keystore's password."),
  PKCS11_PIN("pkcs11Pin", "The PIN of the PKCS #11 token."),
  VAULT_TOKEN("vaultToken", "The token for Vault or OpenBao."),
  CATALOG_ID("catalogId", "The id that the catalog must have."),
  MIN_REVISION("minRevision", "The least revision that the catalog may have."),
  SCHEMA("schema", "The schema that has the tables, where the URL cannot name it."),
  POLICY("policy", "The policy file. A database that has its catalog needs none."),
  PRINCIPAL("principal", "The principal to connect as, instead of the owner."),
  PRINCIPAL_PASSWORD("principalPassword", "The principal's password."),
  KEY_PROVIDER("keyProvider", "The class of a KeyProvider, instead of a keystore."),
  MAX_LOCAL_ROWS("maxLocalRows", "The most rows that one statement may hold in memory."),
  MAX_LOCAL_BYTES("maxLocalBytes", "The most bytes that one statement may hold in memory."),
  SERVER_SUMS("serverSums", "When the server adds sum columns: auto, always or never."),
  WHOLE_TABLES(
      "wholeTables", "What a statement gets that must fetch a whole table: warn or refuse."),
  RECORD("record", "A file that collects statements without their values, for cipolla train.");

  static final String PREFIX = "cipolla.";

  private final String key;
  private final String variable;
  private final String description;

  Setting(String name, String description) {
    this.key = PREFIX + name;
    this.variable = "CIPOLLA_" + name();
    this.description = description;
  }

  /** The name in a URL, and of the connection property and the system property. */
  public String key() {
    return key;
  }

  /** The name of the environment variable. */
  public String variable() {
    return variable;
  }

  String description() {
    return description;
  }

  /** Finds a setting by its key, in any letter case. */
  static Optional<Setting> named(String key) {
    return Arrays.stream(values()).filter(setting -> setting.key.equalsIgnoreCase(key)).findFirst();
  }
}
