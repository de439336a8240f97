package dev.cipolla.engine;

import static org.junit.jupiter.api.Assertions.assertAll;

import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.OnMariaDb;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * An invoicing and a payroll application that use triggers, functions, generated columns, JSON,
 * cascades and session statements together. In their scripts an indented line continues a
 * statement.
 */
class ErpTest {
  /** Takes the onions of keys, of other text, and of numbers and dates. */
  private static final String POLICY =
      """
      tables:
        customer: {code: %1$s, first_name: %2$s, last_name: %2$s, full_name: %2$s, tier: %2$s, vat_id: %2$s,
          credit: %3$s, balance: %3$s, headroom: %3$s, since: %3$s, prefs: [], status: [eq]}
        item: {sku: %1$s, parent: %1$s, title: %2$s, cost: %3$s, stock: %3$s, tags: []}
        invoice: &invoice {number: %1$s, customer: %1$s, note: %2$s, due: %3$s, net: %3$s, tax: %3$s, gross: %3$s, paid: %3$s}
        invoice_2024: *invoice
        line: {sku: %1$s, qty: %3$s, price: %3$s, discount: %3$s, amount: %3$s}
        history: {actor: %2$s, old_data: [], new_data: []}
        ledger: {account: %1$s, debit: %3$s}
        department: {budget: %3$s, per_head: %3$s}
        employee: {login: %1$s, live_login: %1$s, boss: %2$s, name: %2$s, pay: %3$s, yearly: %3$s, born: %3$s, iban: [], skills: []}
        pay_history: {pay: %3$s, valid_to: %3$s}
        shift: &shift {began: %3$s, ended: %3$s, pause: %3$s, minutes: %3$s, remark: %2$s}
        attendance: *shift
        payslip: {month: %1$s, gross: %3$s, tax: %3$s, net: %3$s, detail: [], seal: %2$s}
        outbox: {payload: [], error: []}
      """;

  static Stream<Arguments> settings() {
    return Stream.of(
        Arguments.of("[eq]", "[]", "[]", ""),
        Arguments.of("[eq, order]", "[eq, search]", "[eq, order]", "&useServerPrepStmts=true"));
  }

  @Tag(OnMariaDb.CONNECTOR_J)
  @ParameterizedTest
  @MethodSource("settings")
  void payroll(String keys, String texts, String numbers, String options)
      throws IOException, SQLException {
    compare(script("erp-staff.sql"), POLICY.formatted(keys, texts, numbers), options);
  }

  @ParameterizedTest
  @MethodSource("settings")
  void invoicing(String keys, String texts, String numbers, String options, @TempDir Path folder)
      throws IOException, SQLException {
    Path items =
        Files.writeString(
            folder.resolve("items"),
            "sku;title;cost;stock\nWHEEL;\" Wheel \";41,5;20\nBELL;\"Vanadium; loud\";3,25;7\n");
    Path customers =
        Files.writeString(
            folder.resolve("customers"), "k-four,Strange,24.12.2020,gold\nk-five,Quillon,,basic\n");
    compare(
        script("erp-invoices.sql")
            .replace("$ITEMS", items.toString())
            .replace("$CUSTOMERS", customers.toString()),
        POLICY.formatted(keys, texts, numbers),
        options + "&allowLoadLocalInfile=true");
  }

  private static String script(String name) throws IOException {
    try (InputStream in = ErpTest.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private static void compare(String script, String policy, String options) throws SQLException {
    try (Twins twins =
        new Twins(
            policy,
            options,
            List.of("Quillon", "quillon", "Marlowe", "ZEPH", "zeph", "Vanadium", "7341.25"))) {
      assertAll(Stream.of(script.strip().split("\n(?! )")).map(sql -> () -> twins.run(sql)));
    }
  }
}
