package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.KeyProvider;
import dev.cipolla.dialect.Sql;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.keys.KeySource;
import dev.cipolla.keys.Keyring;
import dev.cipolla.keys.MasterKey;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Storage;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class MasterKeysTest extends KeyedTestBase {
  @Test
  void anyMasterKeyOpensTheDatabaseAndTheLastOneStays() throws SQLException {
    String safe = terminal.keystore("safe.p12");
    assertThat(fail("keys remove --name main")).contains("the last master key");
    assertThat(succeed("keys add --dry-run --name recovery --master " + safe)).contains("recovery");
    assertFails("keystore", safe)
        .hasMessageContainingAll("does not unlock", "main (file:keys.p12)");

    succeed("keys add --name recovery --master " + safe);
    Terminal.execute(Terminal.throughDriver(afresh()), "ALTER TABLE emp ADD note INT");
    assertOpens("masterKey", "file:" + safe);
    assertThat(succeed("keys list"))
        .contains("main (file:keys.p12), in use", "recovery (file:safe.p12)");
    assertThat(fail("keys add --name again --master " + safe)).contains("already, as recovery");
    assertThat(fail("keys add --name MAIN --master " + terminal.keystore("x.p12")))
        .contains("Another master key");
    assertThat(fail("keys remove --name main")).contains("in use");
    assertThat(fail("keys remove --name mian")).contains("no master key called mian", "recovery");
    assertThat(fail("rotate --master " + terminal.file("keys.p12"))).contains("lock out");

    String next = terminal.keystore("next.p12");
    succeed("rotate --master " + next);
    assertOpens("keystore", safe);
    try (Connection running = connect(afresh(), "keystore", next)) {
      assertThat(succeed("keys remove --name main --master-key " + safe)).contains("cipolla rekey");
      assertReads(running);
    }
    assertFails("keystore", next).hasMessageContaining("does not unlock");
    assertThat(fail("keys remove --name recovery --keystore " + safe)).contains("the last");
  }

  @Test
  void afterRekeyTheOldKeyAndAnOldCatalogOpenNothing() throws Exception {
    String next = terminal.keystore("next.p12");
    System.setProperty("cipolla.grantPassword", "ann's own");
    succeed("grant --principal ann --column emp.pay");
    succeed("keys add --name recovery --master " + terminal.keystore("safe.p12"));
    succeed("keys add --name next --master " + next);
    KeySource leaked =
        KeySource.keystore(Path.of(terminal.file("keys.p12")), Terminal.PASSWORD.toCharArray());
    Keyring owner = Keyring.open(leaked, newestCatalog()).keyring();
    KeySource ann = KeySource.principal("ann", "ann's own".toCharArray());
    Keyring principal = Keyring.open(ann, newestCatalog()).keyring();
    Dump before = Dump.of(url, "cipolla_catalog", "dept", "emp");
    Dump tables = Dump.of(url, "dept", "emp");

    assertThat(fail("rekey --master " + next)).contains("--yes");
    assertThat(succeed("rekey --dry-run --master " + next))
        .contains("emp.pay", "Locked out", "recovery", "ann");
    assertOpens();
    try (Connection running = connect(afresh(), "keystore", next, "catalogId", owner.catalogId())) {
      String said = succeed("rekey --yes --master " + next);
      assertReads(running);
      assertOpens("keystore", next, "catalogId", valueOf("CIPOLLA_CATALOG_ID", said));
      assertFails("keystore", next, "catalogId", owner.catalogId())
          .hasMessageContaining("replaced its keys");
      assertThatThrownBy(() -> owner.reopen(newestCatalog()))
          .hasMessageContaining("does not unlock");
      assertFails("keystore", terminal.file("safe.p12")).hasMessageContaining("does not unlock");
      assertFails("principal", "ann", "principalPassword", "ann's own")
          .hasMessageContaining("suspended");
      assertThat(keyIds(running)).hasSize(2).noneMatch(owner::holds);

      System.setProperty("cipolla.grantPassword", "ann's next");
      succeed("grant --principal ann --keystore " + next);
      assertThatThrownBy(() -> principal.reopen(newestCatalog()))
          .hasMessageContaining("does not unlock");
      try (Connection hers =
          connect(afresh(), "principal", "ann", "principalPassword", "ann's next")) {
        assertThat(Sql.column(hers, "SELECT pay FROM emp")).containsExactly("900");
      }
      Sql.execute(running, "DROP TABLE emp, dept");
      tables.restore();
      succeed("adopt --table dept --table emp --keystore " + next);
      assertReads(running);
      assertThat(keyIds(running)).noneMatch(owner::holds);

      Terminal.execute(url, "DROP TABLE emp, dept");
      before.restore();
      assertThatThrownBy(() -> assertReads(running)).hasMessageContaining("swapped");
    }
  }

  @Test
  void aRekeyThatIsCutOffIsFinishedByTheSameCommand() throws Exception {
    for (int writes : new int[] {1, 3, 12}) {
      String old = System.getProperty("cipolla.keystore");
      String next = terminal.keystore(writes + ".p12");
      Set<String> earlier;
      try (Connection connection = connect(afresh());
          DyingDriver driver = new DyingDriver()) {
        earlier = keyIds(connection);
        terminal.fail(
            "rekey", "--yes", "--master", next, "--db", driver.dieAfter(writes, afresh()));
      }
      succeed("rekey --yes --master " + next);
      System.setProperty("cipolla.keystore", next);
      try (Connection connection = connect(afresh())) {
        assertReads(connection);
        assertThat(keyIds(connection)).doesNotContainAnyElementsOf(earlier);
      }
      assertFails("keystore", old).hasMessageContaining("does not unlock");
    }
  }

  @Test
  void aPinCatchesACatalogThatWasRolledBackOrSwapped() throws Exception {
    System.setProperty("cipolla.grantPassword", "ann's own");
    succeed("grant --principal ann --column emp.pay");
    String id = valueOf("CIPOLLA_CATALOG_ID", succeed("keys list"));
    Dump granted = Dump.of(url, "cipolla_catalog");
    String least = valueOf("cipolla.minRevision", succeed("revoke --principal ann"));
    try (Connection running = connect(afresh(), "catalogId", id, "minRevision", least)) {
      assertReads(running);
      granted.restore();
      assertThatThrownBy(() -> assertReads(running)).hasMessageContaining("rolled back");
    }
    assertFails("minRevision", least).hasMessageContaining("rolled back");
    assertFails("minRevision", least, "principal", "ann", "principalPassword", "ann's own")
        .hasMessageContaining("rolled back");
    System.setProperty("cipolla.minRevision", least);
    assertThat(fail("audit")).contains("rolled back");
    System.clearProperty("cipolla.minRevision");
    assertOpens("catalogId", id.toUpperCase(Locale.ROOT));

    String other =
        terminal.encrypted(
            terminal.database("mysql", "CREATE TABLE x (y INT)"), "tables: {x: {y: []}}");
    new Dump(url, Dump.of(other, "cipolla_catalog").statements()).restore();
    assertFails("catalogId", id)
        .hasMessageContaining("swapped")
        .extracting("SQLState")
        .isEqualTo("XX001");
    Terminal.execute(url, "DROP TABLE emp, dept, cipolla_catalog");
    assertFails("catalogId", id, "policy", terminal.policy("tables: {}"))
        .hasMessageContaining("no catalog");
    assertFails("catalogId", "12").hasMessageContaining("32 hexadecimal");
    assertFails("minRevision", "-1").hasMessageContaining("whole number");
  }

  @Test
  void aPoolThatStartsAtOnceAsksAKeyProviderOnce() throws Exception {
    succeed("rotate --master provider:" + Counting.class.getName());
    String fresh = afresh();
    Callable<Void> open =
        () -> {
          connect(fresh, "keyProvider", Counting.Second.class.getName()).close();
          return null;
        };

    Counting.UNWRAPS.set(0);
    ExecutorService pool = Executors.newFixedThreadPool(6);
    try {
      for (Future<Void> opened : pool.invokeAll(Collections.nCopies(12, open))) {
        opened.get();
      }
    } finally {
      pool.shutdown();
    }
    assertThat(Counting.UNWRAPS).hasValue(1);
  }

  /** Stands for a service. Each subclass is a client that this JVM has not used yet. */
  public static class Counting implements KeyProvider {
    static final AtomicInteger UNWRAPS = new AtomicInteger();
    private static final MasterKey KEY = KeySource.throwaway().key();

    public static final class Second extends Counting {}

    @Override
    public byte[] wrap(byte[] key) throws GeneralSecurityException {
      return KEY.wrap(key);
    }

    @Override
    public byte[] unwrap(byte[] wrapped) throws GeneralSecurityException {
      UNWRAPS.incrementAndGet();
      LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
      return KEY.unwrap(wrapped);
    }
  }

  private byte[] newestCatalog() throws SQLException {
    return HexFormat.of()
        .parseHex(
            Terminal.rows(url, "SELECT sealed FROM cipolla_catalog ORDER BY revision DESC").get(0));
  }

  private static Set<String> keyIds(Connection connection) throws SQLException {
    return Connections.session(connection).store().current().tables().stream()
        .flatMap(table -> table.columns().stream())
        .filter(Column::isProtected)
        .map(column -> ((Storage.Encrypted) column.storage()).keyId())
        .collect(Collectors.toSet());
  }
}
