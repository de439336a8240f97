package dev.cipolla.admin;

import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.keys.KeySource;
import dev.cipolla.keys.Keyring;
import dev.cipolla.keys.Masters;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.List;

/**
 * The first half of {@code cipolla rekey}: the catalog gets keys that no earlier one leads to. Only
 * then may the columns' new keys be made, as they are stored in it.
 */
record Rekeying(MasterKeys database, List<KeySource> masters) {
  static final String COMMAND = "rekey";

  /** Whether an interrupted run had the same master keys, so that finishing it is enough. */
  boolean isInForce(Keyring keyring) throws SQLException {
    return MasterKeys.others(keyring, masters).isEmpty()
        && database.name(keyring, masters).size() == keyring.masters().all().size();
  }

  void describe(Keyring keyring) throws SQLException {
    PrintWriter out = database.out();
    out.println("Master keys from now on: " + MasterKeys.names(change(keyring).masters().all()));
    List<Masters.Entry> removed = MasterKeys.others(keyring, masters);
    if (!removed.isEmpty()) {
      out.println("Locked out, also in running applications: " + MasterKeys.names(removed));
    }
    if (removed.size() < keyring.masters().all().size()) {
      out.println("A key that stays must not be the one that leaked.");
    }
    if (!keyring.grants().isEmpty()) {
      out.println("Suspended principals: " + String.join(", ", keyring.grants().keySet()));
    }
  }

  Keyring change(Keyring keyring) throws SQLException {
    return keyring.withNewSlotKey(database.name(keyring, masters)).withPrincipalsSuspended();
  }

  void advise(CatalogStore store) throws SQLException {
    PrintWriter out = database.out();
    Keyring keyring = store.keyring();
    out.println("The old keys open nothing that is stored now, but still every earlier backup.");
    out.println(
        "The catalog has a new id. Applications that pin it need these when they next start:");
    database.printPin(store);
    for (String principal : keyring.grants().keySet()) {
      if (!keyring.admits(principal)) {
        out.println(
            "If you know "
                + principal
                + ", run 'cipolla grant --principal "
                + principal
                + "' to give them a new password. Their grants are kept.");
      }
    }
  }
}
