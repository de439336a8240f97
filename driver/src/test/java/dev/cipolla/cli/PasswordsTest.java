package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.keys.Keystore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.ASN1TaggedObject;
import org.bouncycastle.asn1.pkcs.AuthenticatedSafe;
import org.bouncycastle.asn1.pkcs.ContentInfo;
import org.bouncycastle.asn1.pkcs.EncryptedPrivateKeyInfo;
import org.bouncycastle.asn1.pkcs.PBES2Parameters;
import org.bouncycastle.asn1.pkcs.PBKDF2Params;
import org.bouncycastle.asn1.pkcs.Pfx;
import org.bouncycastle.asn1.pkcs.SafeBag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PasswordsTest extends CommandTestBase {
  @ParameterizedTest
  @ValueSource(strings = {"a", "elevenchars", "abababababababab"})
  void aNewKeystoreNeedsAGoodPassword(String password) {
    System.setProperty("cipolla.keystorePassword", password);
    assertThat(terminal.fail("keygen", "--keystore", terminal.file("new.p12")))
        .contains("12 characters", "--generate-password");
    assertThat(Path.of(terminal.file("new.p12"))).doesNotExist();
  }

  @Test
  void onlyAChosenPasswordIsCostlyToCheckAndNothingElseChecksIt() throws Exception {
    System.setProperty("cipolla.keystorePassword", "a long passphrase");
    terminal.succeed("keygen", "--keystore", terminal.file("chosen.p12"));
    String generated =
        terminal
            .succeed("keygen", "--keystore", terminal.file("made.p12"), "--generate-password")
            .strip();

    assertThat(generated).matches("[0-9a-f]{40}");
    Keystore.open(Path.of(terminal.file("made.p12")), generated.toCharArray());
    assertThat(rounds("chosen.p12")).isEqualTo(600_000);
    assertThat(rounds("made.p12")).isOne();
  }

  private int rounds(String name) throws IOException {
    Pfx file = Pfx.getInstance(Files.readAllBytes(Path.of(terminal.file(name))));
    assertThat(file.getMacData()).isNull();
    ContentInfo safe =
        AuthenticatedSafe.getInstance(content(file.getAuthSafe())).getContentInfo()[0];
    SafeBag bag = SafeBag.getInstance(ASN1Sequence.getInstance(content(safe)).getObjectAt(0));
    ASN1Encodable secret = ASN1Sequence.getInstance(bag.getBagValue()).getObjectAt(1);
    EncryptedPrivateKeyInfo key =
        EncryptedPrivateKeyInfo.getInstance(
            ASN1OctetString.getInstance((ASN1TaggedObject) secret, true).getOctets());
    PBES2Parameters scheme =
        PBES2Parameters.getInstance(key.getEncryptionAlgorithm().getParameters());
    return PBKDF2Params.getInstance(scheme.getKeyDerivationFunc().getParameters())
        .getIterationCount()
        .intValue();
  }

  private static byte[] content(ContentInfo info) {
    return ASN1OctetString.getInstance(info.getContent()).getOctets();
  }

  @Test
  void aPasswordFileIsPrivateAndNeverOverwritten() throws IOException {
    Path password = Path.of(terminal.file("password"));
    String[] keygen = {
      "keygen", "--keystore", terminal.file("keys.p12"), "--generate-password", password.toString()
    };
    assertThat(terminal.fail(keygen)).contains("exists");
    assertThat(password).doesNotExist();
    keygen[2] = terminal.file("new.p12");
    terminal.succeed(keygen);
    String first = Files.readString(password);
    keygen[2] = terminal.file("newer.p12");
    terminal.fail(keygen);
    assertThat(password).hasContent(first);
    assertThat(Files.getPosixFilePermissions(password))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void aCommandTakesTheDatabasesPasswordFromTheEnvironment(@TempDir Path folder) throws Exception {
    String plain = "jdbc:h2:" + folder.resolve("plain") + ";USER=ann";
    Terminal.execute(
        plain + ";PASSWORD=hers", "CREATE TABLE t (pay INT)", "INSERT INTO t VALUES (900)");
    Map<String, String> environment =
        Map.of(
            "PLAIN",
            plain,
            "URL",
            "jdbc:h2:" + folder.resolve("copy") + ";USER=ann",
            "CIPOLLA_DB_PASSWORD",
            "another",
            "CIPOLLA_KEYSTORE",
            terminal.file("keys.p12"),
            "CIPOLLA_KEYSTORE_PASSWORD",
            Terminal.PASSWORD,
            "POLICY",
            terminal.policy("tables: {t: {pay: []}}"));
    String script =
        """
        cipolla encrypt --policy "$POLICY" --from "$PLAIN;PASSWORD=hers" --to "$URL"
        cipolla sql --db "$URL" -e 'SELECT pay + 1 FROM t'
        """;
    assertThat(new CommandProcess(folder, environment).run(0, script)).contains("901");
  }

  @ParameterizedTest
  @ValueSource(strings = {"audit", "sql"})
  void aBarePercentSignInAUrlIsNamedWithoutThePassword(String command) {
    assertThat(terminal.fail(command, "--db", "jdbc:mysql://127.0.0.1:1/db?user=me&password=a%zzb"))
        .contains("%25")
        .doesNotContain("zz");
  }
}
