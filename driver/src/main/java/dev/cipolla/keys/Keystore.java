package dev.cipolla.keys;

import dev.cipolla.cache.BoundedMap;
import dev.cipolla.crypto.Randomness;
import dev.cipolla.crypto.Secret;
import dev.cipolla.error.Errors;
import dev.cipolla.policy.TextFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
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
import java.util.HexFormat;
import java.util.List;
import javax.crypto.SecretKey;
import javax.crypto.spec.PBEParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** A PKCS #12 file with one AES-256 master key. */
public final class Keystore {
  private static final String ALIAS = "cipolla-master";
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_CACHED = 64;
  private static final int SHORTEST_PASSWORD = 12;
  private static final int FEWEST_CHARACTERS = 5;
  private static final int GENERATED_BYTES = 20;
  private static final int SALT = 20;

  /** Of PBKDF2 with HMAC-SHA-256, as OWASP recommends. */
  private static final int ROUNDS = 600_000;

  /**
   * An empty keystore without a MAC, which stays so when it is stored again. The JDK would key a
   * MAC with the password at a cost of its own choosing, and guesses could be checked against that.
   * A changed master key is noticed anyway, as it unwraps nothing.
   */
  private static final String EMPTY = "3016020103301106092a864886f70d010701a00404023000";

  /** Opening is slow by design, and every connection asks. */
  private static final BoundedMap<Opening, MasterKey> OPENED = new BoundedMap<>(MAX_CACHED);

  private record Opening(ByteBuffer content, Password password) {}

  private Keystore() {}

  /** Makes a keystore under a password that a person chose, and so is slow to open. */
  public static void create(Path file, char[] password) throws SQLException {
    String generate = "'cipolla keygen --generate-password' makes a strong one.";
    if (CharBuffer.wrap(password).chars().anyMatch(c -> c < ' ' || c > '~')) {
      throw Errors.setup("A keystore's password must be printable ASCII", generate);
    } else if (password.length < SHORTEST_PASSWORD
        || CharBuffer.wrap(password).chars().distinct().count() < FEWEST_CHARACTERS) {
      throw Errors.setup(
          "The password is too short or simple: a new keystore needs at least "
              + SHORTEST_PASSWORD
              + " characters, of which "
              + FEWEST_CHARACTERS
              + " differ",
          generate);
    }
    write(file, password, ROUNDS);
  }

  /** Makes a keystore, and gives its password. Nobody guesses 160 bits, so it opens at once. */
  public static String generate(Path file) throws SQLException {
    String password = randomPassword();
    write(file, password.toCharArray(), 1);
    return password;
  }

  /** As {@link #generate(Path)}, with the password in a second new file. */
  public static void generate(Path file, Path passwordFile) throws SQLException {
    String password = randomPassword();
    try {
      writePrivately(passwordFile, StandardCharsets.US_ASCII.encode(password + "\n"));
      try {
        write(file, password.toCharArray(), 1);
      } catch (SQLException e) {
        Files.delete(passwordFile);
        throw e;
      }
    } catch (IOException e) {
      throw Errors.setup(
          "Cannot write the password to " + passwordFile,
          "Name a new file, in a folder that can be written to.");
    }
  }

  private static String randomPassword() {
    return HexFormat.of().formatHex(Randomness.bytes(GENERATED_BYTES));
  }

  /** Writes a new master key to a file that only its owner can read. Never overwrites. */
  static void write(Path file, char[] password, int rounds) throws SQLException {
    try {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(new ByteArrayInputStream(HexFormat.of().parseHex(EMPTY)), null);
      store.setEntry(
          ALIAS,
          new KeyStore.SecretKeyEntry(new SecretKeySpec(Secret.random().reveal(), "AES")),
          new KeyStore.PasswordProtection(
              password,
              "PBEWithHmacSHA256AndAES_256",
              new PBEParameterSpec(Randomness.bytes(SALT), rounds)));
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
    if (key != null) {
      return key;
    }
    // A pool's first connections come at once, and would each do the work.
    synchronized (OPENED) {
      key = OPENED.get(opening);
      if (key == null) {
        key = load(file, content, password);
        OPENED.put(opening, key);
      }
      return key;
    }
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
