package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.testkit.ServerPrograms;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SoftHSM finds its tokens through the environment, so each command is a process of its own. */
class Pkcs11Test extends KeyedTestBase {
  private static final String MAKE_KEY =
      """
      printf 'name=test\\nlibrary=%s\\nslot=%s\\n' "$MODULE" "$SLOT" > token.cfg
      "${JAVA%java}keytool" -genseckey -alias 'shop key' -keyalg AES -keysize 256 -keystore NONE \
        -storetype PKCS11 -addprovider SunPKCS11 -providerarg token.cfg -storepass 731904
      """;

  @Test
  void aDatabaseMovesIntoATokenAndOutAgain(@TempDir Path folder) throws Exception {
    Map<String, String> environment = new HashMap<>();
    environment.put("MODULE", ServerPrograms.softHsm().toString());
    Path tokens = Files.createDirectory(folder.resolve("tokens"));
    environment.put(
        "SOFTHSM2_CONF",
        Files.writeString(folder.resolve("hsm.conf"), "directories.tokendir = " + tokens + "\n")
            .toString());
    CommandProcess shell = new CommandProcess(folder, environment);
    String slot =
        shell
            .run(0, "softhsm2-util --init-token --free --label shop --pin 731904 --so-pin 5678")
            .replaceFirst("(?s).*reassigned to slot (\\d+).*", "$1");
    environment.put("SLOT", slot);
    shell.run(0, MAKE_KEY);
    String key =
        "pkcs11:token=shop;slot-id="
            + slot
            + ";object=shop%20key?module-path="
            + environment.get("MODULE");
    environment.putAll(
        Map.of(
            "URL",
            url,
            "KEY",
            key,
            "FILE",
            terminal.file("keys.p12"),
            "CIPOLLA_KEYSTORE_PASSWORD",
            Terminal.PASSWORD,
            "CIPOLLA_NEW_KEYSTORE_PASSWORD",
            Terminal.PASSWORD,
            "CIPOLLA_PKCS11_PIN",
            "731904"));

    shell.run(0, "cipolla rotate --db \"$URL\" --keystore \"$FILE\" --master \"$KEY\"");
    assertFails().hasMessageContaining("object=shop%20key");
    environment.put("CIPOLLA_MASTER_KEY", key);
    String list = "cipolla keys list --db \"$URL\"";
    assertThat(shell.run(1, "export CIPOLLA_PKCS11_PIN=999999; " + list))
        .contains("the PIN is wrong")
        .doesNotContain("999999");
    assertThat(shell.run(1, list + " --master-key '" + key.replace("%20key", "") + "'"))
        .contains("no AES key");
    assertThat(
            shell.run(1, "export CIPOLLA_MASTER_KEY='" + key.replace(".so", "x.so") + "'; " + list))
        .contains("is not available");
    shell.run(
        0,
        """
        unset CIPOLLA_PKCS11_PIN; echo 731904 > pin
        cipolla rotate --db "$URL" --master-key "$KEY&pin-source=file:pin" --master "$FILE"
        """);
    assertOpens();
  }
}
