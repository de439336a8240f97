package dev.cipolla.keys;

import dev.cipolla.cache.BoundedMap;
import dev.cipolla.crypto.Secret;
import dev.cipolla.error.Errors;
import dev.cipolla.policy.TextFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.UnrecoverableKeyException;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/** A PKCS #12 file with one AES-256 master key. */
public final class Keystore {
  private static final String ALIAS = "cipolla-master";
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_CACHED = 64;

  /** Opening is slow by design, and every connection asks. */
  private static final BoundedMap<Opening, MasterKey> OPENED = new BoundedMap<>(MAX_CACHED);

  private record Opening(ByteBuffer content, Password password) {}

  private Keystore() {}

  /** Writes a new master key to a file that only its owner can read. Never overwrites. */
  public static void create(Path file, char[] password) throws SQLException {
    if (password.length == 0
        || CharBuffer.wrap(password).chars().anyMatch(c -> c < ' ' || c > '~')) {
      throw Errors.setup(
          "A keystore's password must be printable ASCII, and not empty", "Choose another.");
    }
    try {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      store.setEntry(
          ALIAS,
          new KeyStore.SecretKeyEntry(new SecretKeySpec(Secret.random().reveal(), "AES")),
          new KeyStore.PasswordProtection(password, "PBEWithHmacSHA256AndAES_256", null));
      ByteArrayOutputStream content = new ByteArrayOutputStream();
      store.store(content, password);
      writePrivately(file, ByteBuffer.wrap(content.toByteArray()));
    } catch (FileAlreadyExistsException e) {
      throw Errors.setup(
          file + " exists, and replacing a keystore would lose its data", "Name a new file.");
    } catch (IOException | GeneralSecurityException e) {
      throw Errors.setup(
          "Cannot write the keystore " + file,
          "Check that its folder exists and can be written to.");
    }
  }

  private static void writePrivately(Path file, ByteBuffer content) throws IOException {
    if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    } else {
      AclFileAttributeView acl =
          Files.getFileAttributeView(Files.createFile(file), AclFileAttributeView.class);
      if (acl != null) {
        AclEntry.Builder owner = AclEntry.newBuilder().setType(AclEntryType.ALLOW);
        owner.setPrincipal(acl.getOwner()).setPermissions(EnumSet.allOf(AclEntryPermission.class));
        acl.setAcl(List.of(owner.build()));
      }
    }
    try (FileChannel out = FileChannel.open(file, StandardOpenOption.WRITE)) {
      while (content.hasRemaining()) {
        out.write(content);
      }
      out.force(true);
    } catch (IOException e) {
      Files.delete(file);
      throw e;
    }
  }

  public static MasterKey open(Path file, char[] password) throws SQLException {
    byte[] content = TextFile.bytes(file, "keystore", MAX_BYTES);
    Opening opening = new Opening(ByteBuffer.wrap(content), new Password(password));
    MasterKey key = OPENED.get(opening);
    if (key == null) {
      key = load(file, content, password);
      OPENED.put(opening, key);
    }
    return key;
  }

  private static MasterKey load(Path file, byte[] content, char[] password) throws SQLException {
    try {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(new ByteArrayInputStream(content), password);
      if (store.getKey(ALIAS, password) instanceof SecretKey key
          && key.getEncoded().length == Secret.LENGTH) {
        return new KeyWrap(new Secret(key.getEncoded()));
      }
      throw Errors.setup(
          "The keystore " + file + " has no AES-256 key named " + ALIAS,
          "Use a file from 'cipolla keygen'.");
    } catch (IOException | GeneralSecurityException e) {
      if (e instanceof UnrecoverableKeyException
          || e.getCause() instanceof UnrecoverableKeyException) {
        throw Errors.denied(
            "The password of the keystore " + file + " is wrong",
            "Check cipolla.keystorePassword or CIPOLLA_KEYSTORE_PASSWORD.");
      }
      throw Errors.setup(
          file + " is not a PKCS #12 keystore, or is damaged", "Use a file from 'cipolla keygen'.");
    }
  }
}
