package dev.cipolla.keys;

import dev.cipolla.crypto.DataKey;
import dev.cipolla.crypto.Paillier;
import dev.cipolla.crypto.Secret;
import dev.cipolla.crypto.Signatures;
import dev.cipolla.crypto.Siv;
import dev.cipolla.error.Errors;
import java.nio.BufferUnderflowException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The stored form of a catalog with its keys, as docs/format.md lays it out. */
final class Envelope {
  private static final int MAGIC = 0x43504c41;
  private static final int ONE_MASTER = 1;

  /** A driver that knew only one master key would drop the others with its next change. */
  private static final int SEVERAL_MASTERS = 2;

  private Envelope() {}

  /** Each version gets a catalog key of its own, which a revoked principal never sees. */
  static byte[] seal(
      Slot owner,
      Masters masters,
      Collection<Slot> principals,
      Map<String, DataKey> keys,
      byte[] body) {
    Secret catalogKey = Secret.random();
    byte[] verifier = Signatures.publicKey(owner.signingKey());
    Fields.Writer out = new Fields.Writer().count(MAGIC);
    out.count(masters.all().size() == 1 ? ONE_MASTER : SEVERAL_MASTERS)
        .count(1 + principals.size());
    List<Slot> slots = new ArrayList<>(List.of(owner));
    slots.addAll(principals);
    for (Slot slot : slots) {
      Fields.Writer share = new Fields.Writer().bytes(verifier).secret(catalogKey);
      writeKeys(share, keys, slot.isOwner() ? keys.keySet() : slot.keyIds());
      writePrincipals(share, slot.isOwner() ? principals : List.of());
      out.text(slot.name()).bytes(slot.isOwner() ? masters.all().get(0).wrapped() : slot.wrapped());
      out.bytes(slot.cipher().encryptRandomised(share.toBytes()));
    }
    out.bytes(bodyCipher(catalogKey).encryptRandomised(body));
    writeMasters(out, masters);
    return Signatures.sign(owner.signingKey(), out.toBytes());
  }

  /** Takes what it can from a keyring that was opened before, since unwrapping is slow. */
  static Keyring.Opened open(KeySource source, byte[] stored, @Nullable Keyring earlier)
      throws SQLException {
    try {
      Fields.Reader in = new Fields.Reader(stored);
      checkFormat(in);
      Map<String, StoredSlot> slots = new HashMap<>();
      for (int i = in.count(); i > 0; i--) {
        slots.put(in.text(), new StoredSlot(in.bytes(), in.bytes()));
      }
      byte[] sealedBody = in.bytes();
      Masters masters = readMasters(in, slotOf(slots, "").wrapped());
      StoredSlot own = slotOf(slots, Slot.nameOf(source));
      Slot slot = unlock(source, own, masters, earlier);
      Fields.Reader secrets =
          new Fields.Reader(authentic(slot.cipher().decryptRandomised(own.share())));
      byte[] verifier = secrets.bytes();
      if (!Signatures.verify(verifier, stored)) {
        throw tampered();
      }
      byte[] body = authentic(bodyCipher(secrets.secret()).decryptRandomised(sealedBody));
      Map<String, DataKey> keys = readKeys(secrets, earlier == null ? Map.of() : earlier.keys());
      masters = new Masters(masters.all(), Masters.idOf(verifier), masters.earlierIds());
      return new Keyring.Opened(
          new Keyring(source, slot, masters, keys, readPrincipals(secrets)), body);
    } catch (BufferUnderflowException e) {
      throw tampered();
    }
  }

  private record StoredSlot(byte[] wrapped, byte[] share) {}

  private static StoredSlot slotOf(Map<String, StoredSlot> slots, String name) throws SQLException {
    StoredSlot slot = slots.get(name);
    if (slot == null) {
      throw name.isEmpty()
          ? tampered()
          : Errors.denied(
              "This database grants nothing to the principal " + name,
              "Ask its owner to run 'cipolla grant'.");
    } else if (slot.wrapped().length == 0 && !name.isEmpty()) {
      throw Errors.denied(
          "The principal " + name + " is suspended, since the database's keys were replaced",
          "Ask its owner to run 'cipolla grant --principal " + name + "'.");
    }
    return slot;
  }

  /** A slot key that still fits is kept, so a running process outlives its master key. */
  private static Slot unlock(
      KeySource source, StoredSlot own, Masters masters, @Nullable Keyring earlier)
      throws SQLException {
    if (earlier != null && earlier.slot().cipher().decryptRandomised(own.share()) != null) {
      return earlier.slot();
    }
    String name = Slot.nameOf(source);
    List<Masters.Entry> entries =
        name.isEmpty() ? masters.all() : List.of(new Masters.Entry(name, "", own.wrapped()));
    // With one entry, a share that does not fit its key has been changed, which the caller reports.
    Secret key =
        source
            .unwrap(
                entries,
                tried ->
                    entries.size() == 1
                        || Slot.ofOwner(tried).cipher().decryptRandomised(own.share()) != null)
            .key();
    return name.isEmpty() ? Slot.ofOwner(key) : new Slot(name, key, own.wrapped(), Set.of());
  }

  private static void checkFormat(Fields.Reader in) throws SQLException {
    int format = in.count() == MAGIC ? in.count() : 0;
    if (format > SEVERAL_MASTERS) {
      throw Errors.setup(
          "The catalog's envelope has format " + format + ", which this driver does not know",
          "Use a newer Cipolla.");
    } else if (format < ONE_MASTER) {
      throw tampered();
    }
  }

  /** The first one's wrapped key stands in the owner's slot. */
  private static void writeMasters(Fields.Writer out, Masters masters) {
    List<Masters.Entry> all = masters.all();
    out.count(all.size());
    for (int i = 0; i < all.size(); i++) {
      out.text(all.get(i).name()).text(all.get(i).location());
      out.bytes(i == 0 ? new byte[0] : all.get(i).wrapped());
    }
    out.count(masters.earlierIds().size());
    masters.earlierIds().forEach(out::text);
  }

  /** The id is left empty, since it follows from the key that has signed them. */
  private static Masters readMasters(Fields.Reader in, byte[] first) throws SQLException {
    if (in.remaining() == Signatures.LENGTH) {
      return new Masters(List.of(new Masters.Entry(Masters.FIRST_NAME, "", first)), "", List.of());
    }
    int count = in.count();
    if (count < 1 || count > Masters.MOST) {
      throw tampered();
    }
    List<Masters.Entry> all = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Masters.Entry entry = new Masters.Entry(in.text(), in.text(), in.bytes());
      all.add(i > 0 ? entry : new Masters.Entry(entry.name(), entry.location(), first));
    }
    List<String> earlierIds = new ArrayList<>();
    for (int i = in.count(); i > 0; i--) {
      earlierIds.add(in.text());
    }
    return new Masters(all, "", earlierIds);
  }

  private static void writeKeys(Fields.Writer out, Map<String, DataKey> keys, Set<String> ids) {
    out.count(ids.size());
    keys.forEach(
        (id, key) -> {
          if (ids.contains(id)) {
            Paillier paillier = key.paillier();
            out.text(id).secret(key.secret());
            out.bytes(paillier == null ? new byte[0] : paillier.key().reveal());
          }
        });
  }

  private static Map<String, DataKey> readKeys(Fields.Reader in, Map<String, DataKey> earlier) {
    Map<String, DataKey> keys = new HashMap<>();
    for (int i = in.count(); i > 0; i--) {
      String id = in.text();
      Secret secret = in.secret();
      keys.put(id, new DataKey(secret, paillier(in.bytes(), earlier.get(id))));
    }
    return keys;
  }

  /** Keeps an unchanged key's instance, and with it the tables that it has built. */
  private static @Nullable Paillier paillier(byte[] key, @Nullable DataKey earlier) {
    Paillier known = earlier == null ? null : earlier.paillier();
    if (known != null && Arrays.equals(known.key().reveal(), key)) {
      return known;
    }
    return key.length == 0 ? null : Paillier.of(new Secret(key));
  }

  private static void writePrincipals(Fields.Writer out, Collection<Slot> principals) {
    out.count(principals.size());
    for (Slot slot : principals) {
      out.text(slot.name()).secret(slot.key()).bytes(slot.wrapped()).count(slot.keyIds().size());
      slot.keyIds().forEach(out::text);
    }
  }

  private static Map<String, Slot> readPrincipals(Fields.Reader in) {
    Map<String, Slot> principals = new HashMap<>();
    for (int i = in.count(); i > 0; i--) {
      Slot slot = new Slot(in.text(), in.secret(), in.bytes(), Set.of());
      Set<String> ids = new HashSet<>();
      for (int j = in.count(); j > 0; j--) {
        ids.add(in.text());
      }
      principals.put(slot.name(), slot.holding(ids));
    }
    return principals;
  }

  private static Siv bodyCipher(Secret catalogKey) {
    return new Siv(catalogKey.derive("catalog", Siv.KEY));
  }

  private static byte[] authentic(byte @Nullable [] decrypted) throws SQLException {
    if (decrypted == null) {
      throw tampered();
    }
    return decrypted;
  }

  private static SQLException tampered() {
    return Errors.tampered("The catalog");
  }
}
