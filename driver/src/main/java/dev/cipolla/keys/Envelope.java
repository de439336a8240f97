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
  private static final int FORMAT = 1;

  private Envelope() {}

  /** Each version gets a catalog key of its own, which a revoked principal never sees. */
  static byte[] seal(
      Slot owner, Collection<Slot> principals, Map<String, DataKey> keys, byte[] body) {
    Secret catalogKey = Secret.random();
    byte[] verifier = Signatures.publicKey(owner.signingKey());
    Fields.Writer out = new Fields.Writer().count(MAGIC).count(FORMAT).count(1 + principals.size());
    List<Slot> slots = new ArrayList<>(List.of(owner));
    slots.addAll(principals);
    for (Slot slot : slots) {
      Fields.Writer share = new Fields.Writer().bytes(verifier).secret(catalogKey);
      writeKeys(share, keys, slot.isOwner() ? keys.keySet() : slot.keyIds());
      writePrincipals(share, slot.isOwner() ? principals : List.of());
      out.text(slot.name()).bytes(slot.wrapped());
      out.bytes(slot.cipher().encryptRandomised(share.toBytes()));
    }
    out.bytes(bodyCipher(catalogKey).encryptRandomised(body));
    return Signatures.sign(owner.signingKey(), out.toBytes());
  }

  /** Takes what it can from a keyring that was opened before, since unwrapping is slow. */
  static Keyring.Opened open(KeySource source, byte[] stored, @Nullable Keyring earlier)
      throws SQLException {
    try {
      Fields.Reader in = new Fields.Reader(stored);
      checkFormat(in);
      byte[] wrapped = null;
      byte[] share = null;
      for (int i = in.count(); i > 0; i--) {
        boolean mine = in.text().equals(Slot.nameOf(source));
        byte[] slotKey = in.bytes();
        byte[] slotShare = in.bytes();
        if (mine) {
          wrapped = slotKey;
          share = slotShare;
        }
      }
      if (wrapped == null || share == null) {
        throw source.principal() == null
            ? tampered()
            : Errors.denied(
                "This database grants nothing to " + source,
                "Ask its owner to run 'cipolla grant'.");
      }
      Slot slot = slot(source, wrapped, share, earlier);
      Fields.Reader secrets = new Fields.Reader(authentic(slot.cipher().decryptRandomised(share)));
      if (!Signatures.verify(secrets.bytes(), stored)) {
        throw tampered();
      }
      byte[] body = authentic(bodyCipher(secrets.secret()).decryptRandomised(in.bytes()));
      Map<String, DataKey> keys = readKeys(secrets, earlier == null ? Map.of() : earlier.keys());
      return new Keyring.Opened(new Keyring(source, slot, keys, readPrincipals(secrets)), body);
    } catch (BufferUnderflowException e) {
      throw tampered();
    }
  }

  /** A slot key that still fits is kept, so a running process outlives its master key. */
  private static Slot slot(
      KeySource source, byte[] wrapped, byte[] share, @Nullable Keyring earlier)
      throws SQLException {
    boolean fits = earlier != null && earlier.slot().cipher().decryptRandomised(share) != null;
    Secret key = earlier != null && fits ? earlier.slot().key() : source.unwrap(wrapped);
    return new Slot(Slot.nameOf(source), key, wrapped, Set.of());
  }

  private static void checkFormat(Fields.Reader in) throws SQLException {
    int format = in.count() == MAGIC ? in.count() : 0;
    if (format > FORMAT) {
      throw Errors.setup(
          "The catalog is in stored format " + format + ", and this driver reads format " + FORMAT,
          "Use a newer Cipolla.");
    }
    if (format != FORMAT) {
      throw tampered();
    }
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
