package dev.cipolla.admin;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.error.Errors;
import dev.cipolla.keys.KeySource;
import dev.cipolla.keys.Keyring;
import dev.cipolla.policy.ColumnName;
import dev.cipolla.policy.Spelling;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives principals the keys of columns, and takes them away. */
public final class Grants implements AutoCloseable {
  private final Endpoint endpoint;
  private final CatalogStore store;
  private final boolean dryRun;

  private Grants(Endpoint endpoint, KeySource owner, boolean dryRun) throws SQLException {
    this.endpoint = endpoint;
    this.dryRun = dryRun;
    store = endpoint.unlock(owner, null);
    store.keyring().requireOwner("grant or revoke");
  }

  public static Grants open(Database database, KeySource owner, boolean dryRun)
      throws SQLException {
    Endpoint endpoint = Endpoint.open(database);
    try {
      return new Grants(endpoint, owner, dryRun);
    } catch (SQLException e) {
      try (endpoint) {
        throw e;
      }
    }
  }

  /** False also for a principal who is suspended, and so needs new credentials. */
  public boolean knows(String principal) throws SQLException {
    return store.keyring().admits(fold(principal));
  }

  public long revision() {
    return store.revision();
  }

  /**
   * Gives the columns that become readable, in groups that share a key.
   *
   * @param credentials what the principal unlocks with from now on; null to keep that
   */
  public List<List<String>> grant(
      String principal, @Nullable KeySource credentials, List<ColumnName> columns)
      throws SQLException {
    Set<String> added = new HashSet<>();
    change(
        keyring -> {
          Keyring known = credentials == null ? keyring : keyring.withPrincipal(credentials);
          added.addAll(keyIds(columns));
          Set<String> held = held(known, principal);
          held.addAll(added);
          return known.withGrant(fold(principal), held);
        });
    return groups(added);
  }

  /**
   * Withdraws keys.
   *
   * @param columns none to remove the principal altogether
   * @param announce gets the keys' columns, in groups that share a key. It does so before the
   *     write, because after a crash nothing is left to say which they were.
   */
  public void revoke(
      String principal, List<ColumnName> columns, Consumer<List<List<String>>> announce)
      throws SQLException {
    change(
        keyring -> {
          Set<String> held = held(keyring, principal);
          Set<String> taken = new HashSet<>(held);
          if (!columns.isEmpty()) {
            taken.retainAll(keyIds(columns));
          }
          announce.accept(groups(taken));
          held.removeAll(taken);
          return columns.isEmpty()
              ? keyring.withoutPrincipal(fold(principal))
              : keyring.withGrant(fold(principal), held);
        });
  }

  private void change(CatalogStore.KeyChange change) throws SQLException {
    if (dryRun) {
      change.apply(store.keyring());
    } else {
      store.changeKeys(endpoint.raw(), change);
    }
  }

  private static Set<String> held(Keyring keyring, String principal) throws SQLException {
    Set<String> held = keyring.grants().get(fold(principal));
    if (held == null) {
      throw Errors.setup(
          "There is no principal " + principal,
          "'cipolla audit' shows who holds which key. If a revoke removed it, rotate what that listed.");
    }
    return new HashSet<>(held);
  }

  private Set<String> keyIds(List<ColumnName> wanted) throws SQLException {
    Map<String, List<String>> byKey = columnsByKey(store.current());
    Set<String> ids = new HashSet<>();
    for (ColumnName name : wanted) {
      List<String> found =
          byKey.keySet().stream()
              .filter(
                  id ->
                      byKey.getOrDefault(id, List.of()).stream()
                          .anyMatch(column -> matches(name, column)))
              .toList();
      if (found.isEmpty()) {
        List<String> all = byKey.values().stream().flatMap(List::stream).map(Grants::fold).toList();
        throw Errors.setup(
            name + " is not a protected column",
            Spelling.nearest(name.toString(), all)
                .map(meant -> "Did you mean " + meant + "?")
                .orElse("Plain columns need no key."));
      }
      ids.addAll(found);
    }
    return ids;
  }

  private static boolean matches(ColumnName wanted, String column) {
    ColumnName name = ColumnName.parse(column);
    return wanted.equals(name)
        || wanted.column().equals("*") && wanted.table().equals(name.table());
  }

  private List<List<String>> groups(Set<String> keyIds) {
    Map<String, List<String>> byKey = columnsByKey(store.current());
    byKey.keySet().retainAll(keyIds);
    return byKey.values().stream().distinct().toList();
  }

  /** A column that is being given a new key stands under both. */
  static Map<String, List<String>> columnsByKey(Catalog catalog) {
    Map<String, List<String>> byKey = new LinkedHashMap<>();
    for (Table table : catalog.tables()) {
      for (Column column : table.columns()) {
        Stream.of(column.storage(), column.shadow())
            .filter(Storage.Encrypted.class::isInstance)
            .map(storage -> ((Storage.Encrypted) storage).keyId())
            .distinct()
            .forEach(
                id ->
                    byKey
                        .computeIfAbsent(id, none -> new ArrayList<>())
                        .add(table.name() + "." + column.name()));
      }
    }
    return byKey;
  }

  private static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  @Override
  public void close() throws SQLException {
    endpoint.close();
  }
}
