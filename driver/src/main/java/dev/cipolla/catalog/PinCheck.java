package dev.cipolla.catalog;

import dev.cipolla.error.Errors;
import dev.cipolla.keys.Keyring;
import dev.cipolla.keys.Pin;
import java.sql.SQLException;

/** Refuses a genuine catalog that is not the one which the application has pinned, or is older. */
final class PinCheck {
  private static final String IF_MEANT =
      "If that was meant, as after a restore, pin what 'cipolla keys list' shows, and start again.";

  private PinCheck() {}

  /** {@code known} is the state that last passed, before {@code loaded} was read. */
  static void require(Pin pin, State known, State loaded) throws SQLException {
    Keyring keyring = loaded.keyring();
    if (keyring == null) {
      throw Errors.setup(
          "The database has no catalog, though cipolla.catalogId or cipolla.minRevision is set",
          "Check the URL. To start a new database, leave those settings out.");
    }
    Keyring before = known.keyring();
    String expected = before == null ? pin.id() : before.catalogId();
    String id = keyring.catalogId();
    if (expected != null && !expected.equals(id)) {
      boolean succeeds = keyring.masters().earlierIds().contains(expected);
      // A running process follows 'cipolla rekey' forward, but never back to a key that has leaked.
      if (before == null || !succeeds || before.masters().earlierIds().contains(id)) {
        throw Errors.unexpected(
            "The catalog has the id " + id + ", where " + expected + " is pinned",
            succeeds && before == null
                ? "If you have replaced its keys, pin the id which that command printed."
                : "It was swapped for another. " + IF_MEANT);
      }
    }
    long least = Math.max(pin.leastRevision(), known.contents().revision());
    long revision = loaded.contents().revision();
    if (revision < least) {
      throw Errors.unexpected(
          "The catalog is at revision " + revision + ", where at least " + least + " is pinned",
          "It was rolled back. " + IF_MEANT);
    }
  }
}
