package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.dialect.Sql;
import dev.cipolla.testkit.LoopbackService;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VaultTest extends KeyedTestBase {
  private static final String ROOT = LoopbackService.VAULT_TOKEN;

  @TempDir Path folder;

  @AfterEach
  void forgetToken() {
    System.clearProperty("cipolla.vaultToken");
  }

  private static String post(LoopbackService vault, String path, String json) throws Exception {
    return vault.post("/v1/" + path, json, "X-Vault-Token", ROOT);
  }

  private static String token(LoopbackService vault, String policy) throws Exception {
    return post(vault, "auth/token/create", "{\"policies\": [\"" + policy + "\"]}")
        .replaceFirst("(?s).*\"client_token\":\"([^\"]+)\".*", "$1");
  }

  @Test
  void aDatabaseMovesIntoVaultAndRunsOnWithoutIt() throws Exception {
    System.setProperty("cipolla.vaultToken", ROOT);
    try (LoopbackService vault = LoopbackService.vault(folder, false)) {
      String keys = "vault-http://127.0.0.1:" + vault.port() + "/team/transit/keys/";
      String key = keys + "shop";
      post(vault, "sys/mounts/team/transit", "{\"type\": \"transit\"}");
      post(vault, "team/transit/keys/shop", "{}");
      post(vault, "team/transit/keys/other", "{}");
      post(vault, "team/transit/keys/rsa", "{\"type\": \"rsa-2048\"}");
      post(
          vault,
          "sys/policies/acl/app",
          "{\"policy\": \"path \\\"team/transit/decrypt/shop\\\" {capabilities = [\\\"update\\\"]}\"}");

      assertThat(fail("rotate --master " + keys + "shpo")).contains("no such key");
      assertThat(fail("rotate --master " + keys + "rsa")).contains("associated_data");
      assertThat(fail("rotate --master " + key.replace("team", "taem"))).contains("404", "mounted");
      succeed("rotate --master " + key);
      assertFails("masterKey", keys + "other").hasMessageContainingAll("does not unlock", key);
      String stranger = token(vault, "default");
      assertFails("masterKey", key, "vaultToken", stranger)
          .hasMessageContainingAll("403", "'update' on team/transit/decrypt/shop")
          .hasMessageNotContaining(stranger)
          .extracting("SQLState")
          .isEqualTo("28000");

      post(vault, "team/transit/keys/shop/rotate", "{}");
      succeed("keys rewrap --master-key " + key);
      post(vault, "team/transit/keys/shop/config", "{\"min_decryption_version\": 2}");
      succeed(
          "keys add --name recovery --master "
              + terminal.file("keys.p12")
              + " --master-key "
              + key);

      Path file =
          Files.writeString(folder.resolve("token"), "\uFEFF" + token(vault, "app") + "\r\n");
      String ofApplication = key + "?token-file=" + file;
      try (Connection running = connect(afresh(), "masterKey", ofApplication)) {
        String unused = token(vault, "app");
        post(vault, "sys/seal", "{}");
        assertFails("masterKey", key, "vaultToken", unused)
            .hasMessageContainingAll("not available", "sealed");
        vault.close();
        assertFails("masterKey", key, "vaultToken", unused)
            .extracting("SQLState")
            .isEqualTo("08001");
        Sql.execute(running, "ALTER TABLE emp ADD note INT");
        assertOpens("masterKey", ofApplication);
        succeed("keys remove --name main");
        assertReads(running);
      }
    }
  }

  @Test
  void overTlsOnlyAKnownAuthorityIsTrusted() throws Exception {
    System.setProperty("cipolla.vaultToken", ROOT);
    try (LoopbackService vault = LoopbackService.vault(folder, true)) {
      String key = "vault://127.0.0.1:" + vault.port() + "/transit/keys/shop";
      assertThat(fail("rotate --master " + key)).contains("not trusted", "VAULT_CACERT");
      // No engine is mounted, which Vault can say only once the handshake has succeeded.
      assertThat(fail("rotate --master " + key + "?ca-file=" + folder.resolve("vault-ca.pem")))
          .contains("Vault answers 404");
    }
  }
}
