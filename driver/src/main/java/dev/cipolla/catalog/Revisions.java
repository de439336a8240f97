package dev.cipolla.catalog;

import dev.cipolla.dialect.CatalogTable;
import dev.cipolla.error.Errors;
import dev.cipolla.keys.KeySource;
import dev.cipolla.keys.Keyring;
import dev.cipolla.value.Collation;
import dev.cipolla.value.Collations;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes a catalog's stored revisions: one that is whole, and any {@link Increment}s on
 * top of it. It keeps no state, and trusts nothing that is not signed.
 */
record Revisions(CatalogTable table, String database, KeySource keys) {
  /** Up to this size a catalog is always written whole, so that the first release can read it. */
  private static final int MOST_TABLES_WRITTEN_WHOLE = 100;

  private static final int LONGEST_CHAIN = 100;

  /**
   * Where a revision stands.
   *
   * @param base the whole revision that it builds on, or its own number
   * @param digest of its stored bytes
   */
  record Position(long base, String digest) {
    static final Position NONE = new Position(0, "");
  }

  /** A stored revision, authenticated. The keyring of an increment has only the new keys. */
  private record Opened(Body.Stored stored, Keyring keyring, String digest) {}

  /** The newest state, which is {@code known} itself if nothing has changed. */
  Optional<State> read(Connection raw, CatalogTable.Stamp stamp, State known) throws SQLException {
    Optional<CatalogTable.Revision> newest = table.read(raw, database, stamp);
    State earlier = stamp.id().equals(known.id()) ? known : State.NONE;
    if (newest.isEmpty()) {
      return Optional.empty();
    } else if (newest.get().number() == earlier.contents().revision()
        && digest(newest.get().sealed()).equals(earlier.position().digest())) {
      return Optional.of(earlier);
    }
    Opened last = open(newest.get(), earlier.keyring());
    Increment increment = last.stored().increment();
    if (increment == null) {
      return Optional.of(extend(stamp, earlier, last).orElseThrow());
    }
    Optional<State> state = Optional.empty();
    if (earlier.position().base() == increment.base()) {
      state = follow(raw, stamp, earlier, earlier.contents().revision() + 1, last);
    }
    if (state.isEmpty()) {
      state = follow(raw, stamp, earlier, increment.base(), last);
    }
    if (state.isPresent()) {
      return state;
    }
    // A writer may have replaced the chain with a whole revision meanwhile.
    Optional<CatalogTable.Stamp> again = table.stamp(raw, database);
    if (again.equals(Optional.of(stamp))) {
      throw Errors.tampered("The catalog, of which a revision is missing,");
    }
    return again.isEmpty() ? Optional.empty() : read(raw, again.get(), known);
  }

  private Optional<State> follow(
      Connection raw, CatalogTable.Stamp stamp, State start, long from, Opened last)
      throws SQLException {
    State state = start;
    long to = last.stored().contents().revision() - 1;
    for (CatalogTable.Revision revision : table.between(raw, database, from, to)) {
      Optional<State> next = extend(stamp, state, open(revision, last.keyring()));
      if (next.isEmpty()) {
        return next;
      }
      state = next.get();
    }
    return extend(stamp, state, last);
  }

  private Opened open(CatalogTable.Revision revision, @Nullable Keyring earlier)
      throws SQLException {
    byte[] sealed = revision.sealed();
    Keyring.Opened opened = earlier == null ? Keyring.open(keys, sealed) : earlier.reopen(sealed);
    Body.Stored stored = Body.decode(opened.body());
    if (stored.contents().revision() != revision.number()) {
      throw Errors.tampered("The catalog's revision number");
    }
    return new Opened(stored, opened.keyring(), digest(sealed));
  }

  /** Nothing for an increment that does not follow this state. */
  private static Optional<State> extend(CatalogTable.Stamp stamp, State earlier, Opened opened)
      throws SQLException {
    Increment increment = opened.stored().increment();
    Contents contents = opened.stored().contents();
    Keyring keyring = opened.keyring();
    long base = contents.revision();
    if (increment != null) {
      if (!increment.previous().equals(earlier.position().digest())) {
        return Optional.empty();
      }
      contents = increment.apply(earlier.contents(), contents);
      keyring = Objects.requireNonNull(earlier.keyring()).withKeysOf(keyring);
      base = increment.base();
    }
    Map<String, Collation> collations = new TreeMap<>();
    for (Map.Entry<String, byte[]> pinned : contents.collations().entrySet()) {
      Collation collation = earlier.collations().get(pinned.getKey());
      collations.put(
          pinned.getKey(),
          collation != null ? collation : Collations.restore(pinned.getKey(), pinned.getValue()));
    }
    return Optional.of(
        new State(
            stamp.id(), contents, false, keyring, collations, new Position(base, opened.digest())));
  }

  /**
   * Appends a revision. Older ones are left for {@link CatalogTable#purge}.
   *
   * @param stored the state that the table has, or null to write the whole catalog
   */
  Position append(Connection raw, @Nullable State stored, Contents contents, Keyring keyring)
      throws SQLException {
    Keyring earlier = stored == null ? null : stored.keyring();
    Optional<Keyring> added =
        stored != null
                && earlier != null
                && contents.schema().tables().size() > MOST_TABLES_WRITTEN_WHOLE
                && contents.revision() - stored.position().base() <= LONGEST_CHAIN
            ? keyring.addedSince(earlier)
            : Optional.empty();
    long base = contents.revision();
    byte[] sealed;
    if (stored != null && added.isPresent()) {
      base = stored.position().base();
      sealed =
          added
              .get()
              .seal(
                  Body.encode(
                      Increment.between(
                          stored.contents(), contents, base, stored.position().digest())));
    } else {
      sealed = keyring.seal(Body.encode(new Body.Stored(contents, null)));
    }
    table.append(raw, database, new CatalogTable.Revision(contents.revision(), sealed));
    return new Position(base, digest(sealed));
  }

  private static String digest(byte[] sealed) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(sealed));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
