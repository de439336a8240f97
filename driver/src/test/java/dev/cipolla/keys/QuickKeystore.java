package dev.cipolla.keys;

import java.nio.file.Path;
import java.sql.SQLException;

/** Keystores under a known password, without the rounds that make one slow to open. */
public final class QuickKeystore {
  private QuickKeystore() {}

  public static void create(Path file, char[] password) throws SQLException {
    Keystore.write(file, password, 1);
  }
}
