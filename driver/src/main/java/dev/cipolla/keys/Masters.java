package dev.cipolla.keys;

import dev.cipolla.crypto.Secret;
import dev.cipolla.crypto.Signatures;
import dev.cipolla.error.Errors;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The master keys of a database. Each wraps the owner's slot key, so any one opens everything.
 *
 * @param all at least one
 * @param id see {@link Keyring#catalogId}
 * @param earlierIds those that the catalog had before its slot key was replaced
 */
public record Masters(List<Entry> all, String id, List<String> earlierIds) {
  static final String FIRST_NAME = "main";
  static final int MOST = 16;
  private static final int ID_BYTES = 16;

  /** A location is a key's URI without its parameters, or empty if that was not recorded. */
  public record Entry(String name, String location, byte[] wrapped) {
    static Entry of(String name, KeySource key, Secret slotKey) throws SQLException {
      byte[] wrapped = key.wrap(slotKey);
      // A key that wraps but may not unwrap would lock the database for good.
      key.unwrap(List.of(new Entry(name, key.location(), wrapped)), slotKey::matches);
      return new Entry(name, key.location(), wrapped);
    }

    /** An error may show it before its signature has been checked. */
    @Override
    public String toString() {
      return (location.isEmpty() ? name : name + " (" + location + ")").replaceAll("\\p{C}", "?");
    }
  }

  public Masters {
    all = List.copyOf(all);
    earlierIds = List.copyOf(earlierIds);
  }

  static String idOf(byte[] publicKey) {
    return HexFormat.of().formatHex(new Secret(publicKey).derive("catalog id", ID_BYTES).reveal());
  }

  static String idOf(Slot owner) {
    return idOf(Signatures.publicKey(owner.signingKey()));
  }

  public Optional<Entry> named(String name) {
    return all.stream().filter(entry -> entry.name().equalsIgnoreCase(name)).findFirst();
  }

  Masters with(List<Entry> entries) throws SQLException {
    if (entries.size() > MOST) {
      throw Errors.limit("so many master keys", MOST, "Remove one first.");
    }
    return new Masters(entries, id, earlierIds);
  }

  /** Gives the owner's slot a new key, which only these entries wrap. */
  Masters succeededBy(Slot owner, List<Entry> entries) throws SQLException {
    List<String> ids = Stream.concat(earlierIds.stream(), Stream.of(id)).toList();
    return new Masters(all, idOf(owner), ids).with(entries);
  }
}
