package dev.cipolla.keys;

import dev.cipolla.error.Errors;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ServiceLoader;

/** Turns a URI into the master key that it names, without asking any service. */
final class KeyLocations {
  static final String PROVIDER = "provider";

  private KeyLocations() {}

  static KeySource open(KeyUri uri, KeySettings settings) throws SQLException {
    if (uri.scheme().equals(KeyUri.FILE)) {
      uri.allow("password-file");
      Path file = KeyUri.file(KeyUri.decode(uri.toString()));
      String passwordFile = uri.parameters().get("password-file");
      String password =
          passwordFile == null
              ? settings.secret("keystorePassword", "password of the keystore " + file)
              : KeyUri.secretIn(KeyUri.file(passwordFile), "password file");
      return KeySource.keystore(file, password.toCharArray());
    }
    MasterKey key =
        switch (uri.scheme()) {
          case PROVIDER -> {
            uri.allow();
            yield KeyProviders.named(uri.path());
          }
          case Pkcs11Key.SCHEME -> timed(Pkcs11Key.of(uri, settings));
          case VaultKey.SCHEME, VaultKey.WITHOUT_TLS -> timed(VaultKey.of(uri, settings));
          default -> timed(service(uri.scheme()).open(uri));
        };
    return new KeySource(null, key, uri.toString(), Pin.NONE);
  }

  private static MasterKey timed(MasterKey key) {
    return new TimedKey(key, TimedKey.LIMIT);
  }

  private static KeyService service(String scheme) throws SQLException {
    for (KeyService service :
        ServiceLoader.load(KeyService.class, KeyLocations.class.getClassLoader())) {
      if (service.scheme().equals(scheme)) {
        return service;
      }
    }
    throw Errors.setup(
        "No kind of master key here starts with " + scheme + ":",
        "Use file:, pkcs11:, vault: or provider:. For aws-kms:, put cipolla-key-services.jar beside the driver.");
  }
}
