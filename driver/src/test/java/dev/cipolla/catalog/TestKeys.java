package dev.cipolla.catalog;

import dev.cipolla.keys.KeySource;
import dev.cipolla.keys.QuickKeystore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/** One keystore for a JVM's tests, as making and opening one takes time. */
public final class TestKeys {
  public static final String PASSWORD = "a password for tests";
  private static Path file;

  private TestKeys() {}

  public static synchronized Path file() throws SQLException {
    if (file == null) {
      try {
        file = Files.createTempDirectory("keys").resolve("keys.p12");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      file.getParent().toFile().deleteOnExit();
      file.toFile().deleteOnExit();
      QuickKeystore.create(file, PASSWORD.toCharArray());
    }
    return file;
  }

  public static KeySource owner() throws SQLException {
    return KeySource.keystore(file(), PASSWORD.toCharArray());
  }
}
