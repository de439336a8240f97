package dev.cipolla.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.KeyProvider;
import dev.cipolla.crypto.Secret;
import dev.cipolla.onion.Cell;
import dev.cipolla.onion.Encoding;
import dev.cipolla.onion.Form;
import dev.cipolla.value.SqlType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyringTest {
  private static final byte[] BODY = {1, 2, 3};

  private final KeySource owner = source(null);
  private final KeySource ann = source("Ann");
  private Keyring keyring;

  @BeforeEach
  void grantOneOfTwoKeys() throws SQLException {
    keyring =
        Keyring.create(owner)
            .withKey("a", false, List.of())
            .withKey("b", false, List.of())
            .withPrincipal(ann)
            .withGrant("ann", Set.of("a"));
  }

  @Test
  void aPrincipalReadsTheCatalogAndGrantedKeysOnly() throws SQLException {
    Keyring.Opened opened = Keyring.open(ann, keyring.seal(BODY));
    assertThat(opened.body()).isEqualTo(BODY);
    assertThat(cell(opened.keyring(), "a")).isEqualTo(cell(keyring, "a"));
    assertThatThrownBy(() -> cell(opened.keyring(), "b"))
        .hasMessageContaining("the principal ann has no key for the column t.c");
    assertThatThrownBy(() -> opened.keyring().seal(BODY)).hasMessageContaining("Permission denied");
    assertThatThrownBy(() -> opened.keyring().reopen(keyring.withoutPrincipal("ann").seal(BODY)))
        .hasMessageContaining("grants nothing to the principal ann");
  }

  @Test
  void aCatalogThatAPrincipalSignedOpensForNobodyElse() throws SQLException {
    Keyring hers = Keyring.open(ann, keyring.seal(BODY)).keyring();
    Slot asOwner = Slot.ofOwner(hers.slot().key());
    byte[] forged = Envelope.seal(asOwner, keyring.masters(), List.of(), hers.keys(), BODY);
    assertThatThrownBy(() -> Keyring.open(owner, forged)).hasMessageContaining("authentication");
  }

  @Test
  void everyChangedOrMissingByteIsDetected() throws SQLException {
    byte[] sealed = keyring.seal(BODY);
    for (int i = 0; i < sealed.length; i++) {
      byte[] flipped = sealed.clone();
      flipped[i] ^= (byte) (1 << i % 8);
      for (byte[] changed : List.of(flipped, Arrays.copyOf(sealed, i))) {
        assertThatThrownBy(() -> Keyring.open(owner, changed)).isInstanceOf(SQLException.class);
        assertThatThrownBy(() -> Keyring.open(ann, changed)).isInstanceOf(SQLException.class);
      }
    }
    sealed[7] = 3;
    assertThatThrownBy(() -> Keyring.open(owner, sealed)).hasMessageContaining("newer Cipolla");
  }

  @Test
  void aGrantFollowsRotationButNeverWidens() {
    Keyring changed =
        keyring
            .withKey("a2", false, List.of("a"))
            .withKey("ab", false, List.of("a", "b"))
            .withKey("new", false, List.of())
            .retain(Set.of("a2", "ab", "new"), Set.of());
    assertThat(changed.grants()).isEqualTo(Map.of("ann", Set.of("a2")));
    assertThat(changed.holds("a")).isFalse();
  }

  @Test
  void rotatingTheMasterKeepsDataKeysAndPrincipals() throws SQLException {
    KeySource next = source(null);
    byte[] sealed = keyring.withMaster("main", next).seal(BODY);
    assertThat(cell(Keyring.open(next, sealed).keyring(), "b")).isEqualTo(cell(keyring, "b"));
    assertThat(Keyring.open(ann, sealed).body()).isEqualTo(BODY);
    assertThatThrownBy(() -> Keyring.open(owner, sealed)).hasMessageContaining("does not unlock");
  }

  @Test
  void aRunningProcessOutlivesItsMasterKeyUntilTheNewOneIsRotatedToItself() throws SQLException {
    KeySource next = source(null);
    Keyring running = keyring.reopen(keyring.withMaster("main", next).seal(BODY)).keyring();
    Keyring restarted = Keyring.open(next, running.seal(BODY)).keyring();

    byte[] renewed = restarted.withNewSlotKey(Map.of("main", next)).seal(BODY);
    assertThat(cell(restarted.reopen(renewed).keyring(), "b")).isEqualTo(cell(keyring, "b"));
    assertThat(Keyring.open(ann, renewed).body()).isEqualTo(BODY);
    assertThatThrownBy(() -> running.reopen(renewed)).hasMessageContaining("does not unlock");
  }

  @Test
  void aPrincipalUnlocksWithAPassword() throws SQLException {
    byte[] sealed =
        keyring.withPrincipal(KeySource.principal("ann", "s\u00e9same".toCharArray())).seal(BODY);
    Map<String, String> settings = Map.of("principal", "ANN", "principalPassword", "se\u0301same");
    assertThat(Keyring.open(KeySource.fromSettings(settings::get), sealed).keyring().holds("a"))
        .isTrue();
    assertThatThrownBy(() -> Keyring.open(KeySource.principal("ann", "x".toCharArray()), sealed))
        .hasMessageContaining("The password of the principal ann does not unlock");
  }

  @Test
  void aKeystoreIsPrivateAndNeverOverwritten(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("keys.p12");
    char[] password = "open sesame, please".toCharArray();
    Keystore.create(file, password);
    byte[] sealed = Keyring.create(KeySource.keystore(file, password)).seal(BODY);
    assertThat(Files.getPosixFilePermissions(file))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThatThrownBy(() -> Keystore.create(file, password)).hasMessageContaining("exists");
    assertThat(Keyring.open(KeySource.keystore(file, password), sealed).body()).isEqualTo(BODY);
    assertThatThrownBy(() -> Keystore.open(file, "no".toCharArray())).hasMessageContaining("wrong");
    Files.writeString(file, "hello");
    assertThatThrownBy(() -> Keystore.open(file, password)).hasMessageContaining("not a PKCS");
  }

  @Test
  void aKeyProviderStandsInForTheKeystore() throws SQLException {
    Map<String, String> settings = Map.of("keyProvider", Service.class.getName());
    byte[] sealed = Keyring.create(KeySource.fromSettings(settings::get)).seal(BODY);
    assertThat(Keyring.open(KeySource.fromSettings(settings::get), sealed).body()).isEqualTo(BODY);
    assertThatThrownBy(() -> KeySource.fromSettings(Map.of("keyProvider", "java.lang.String")::get))
        .hasMessageContaining("implements dev.cipolla.KeyProvider");
  }

  /** A key service whose key lasts as long as the instance. */
  public static final class Service implements KeyProvider {
    private final MasterKey key = new KeyWrap(Secret.random());

    @Override
    public byte[] wrap(byte[] plain) throws GeneralSecurityException {
      return key.wrap(plain);
    }

    @Override
    public byte[] unwrap(byte[] wrapped) throws GeneralSecurityException {
      return key.unwrap(wrapped);
    }
  }

  private static KeySource source(String principal) {
    return KeySource.of(principal, new KeyWrap(Secret.random()));
  }

  private static byte[] cell(Keyring keyring, String id) throws SQLException {
    return keyring
        .cipher(id, "t.c", Encoding.of(SqlType.BIGINT), SqlType.BIGINT, null)
        .encrypt(new Cell("c", Form.DET, false), 1L);
  }
}
