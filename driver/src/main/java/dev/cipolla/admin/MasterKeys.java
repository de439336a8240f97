package dev.cipolla.admin;

import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.error.Errors;
import dev.cipolla.keys.KeySource;
import dev.cipolla.keys.Keyring;
import dev.cipolla.keys.Masters;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Runs the commands that change which master keys open a database. None of them touches a row. */
public record MasterKeys(Connection raw, KeySource keys, PrintWriter out, boolean dryRun) {
  private static final String STILL_OPENS =
      "With an earlier backup, the old key still opens everything. Keep it as long as you keep those,"
          + " and if it may be in the wrong hands, run 'cipolla rekey'.";

  public void list() throws SQLException {
    CatalogStore store = open(keys);
    Keyring keyring = store.keyring();
    Optional<Masters.Entry> used = keyring.isOwner() ? keyring.entryOf(keys) : Optional.empty();
    out.println("Master keys:");
    for (Masters.Entry entry : keyring.masters().all()) {
      out.println("  " + entry + (used.equals(Optional.of(entry)) ? ", in use" : ""));
    }
    out.println("To pin this catalog:");
    printPin(store);
  }

  void printPin(CatalogStore store) throws SQLException {
    out.println("  CIPOLLA_CATALOG_ID=" + store.keyring().catalogId());
    out.println("  CIPOLLA_MIN_REVISION=" + store.revision());
  }

  public void add(String name, KeySource master) throws SQLException {
    if (!name.matches("\\w[\\w.-]{0,63}")) {
      throw Errors.setup(
          "A master key's name has up to 64 letters, digits, dots, dashes and underscores",
          "Choose another.");
    }
    change(
        open(keys),
        keyring -> {
          Optional<Masters.Entry> same = keyring.entryOf(master);
          if (same.isPresent() && !same.equals(keyring.masters().named(name))) {
            throw Errors.setup(
                "The database has that key already, as " + same.get(), "Name another key.");
          } else if (same.isEmpty() && keyring.masters().named(name).isPresent()) {
            throw Errors.setup("Another master key is called " + name, "Choose another name.");
          }
          return keyring.withMaster(name, master);
        },
        "The master key " + name + " opens the database too.");
  }

  public void remove(String name) throws SQLException {
    change(
        open(keys),
        keyring -> {
          Masters masters = keyring.masters();
          Masters.Entry entry =
              masters
                  .named(name)
                  .orElseThrow(
                      () ->
                          Errors.setup(
                              "There is no master key called " + name,
                              "The database has " + names(masters.all()) + "."));
          Keyring rest = keyring.withoutMaster(entry);
          if (rest.entryOf(keys).isEmpty()) {
            throw Errors.refusal(
                "to remove the master key in use",
                "Run the command with one that stays, which shows that it works.");
          }
          return rest;
        },
        "Removed "
            + name
            + ". Applications that use it need another when they next start.\n"
            + STILL_OPENS);
  }

  public void rewrap() throws SQLException {
    change(
        open(keys),
        keyring -> keyring.withMaster(inUse(keyring).name(), keys),
        "The database is under the newest version of the key. Earlier backups need the earlier ones.");
  }

  /**
   * Puts another key in place of the one in use. Given that one again, it replaces the slot key.
   */
  public void replace(KeySource next) throws SQLException {
    KeySource opening = firstThatOpens(List.of(next));
    CatalogStore store = open(opening);
    Keyring present = store.keyring();
    Optional<Masters.Entry> known = present.entryOf(next);
    Optional<Masters.Entry> used = opening.equals(keys) ? present.entryOf(keys) : Optional.empty();
    if (known.isEmpty()) {
      change(
          store,
          keyring -> keyring.withMaster(inUse(keyring).name(), next),
          "The data keys are under the new master key, which applications need when they next start.\n"
              + STILL_OPENS);
    } else if (used.isEmpty()) {
      out.println("The database is under the new master key already.");
    } else if (!known.equals(used)) {
      throw Errors.setup(
          "The database has that key already, as " + known.get(),
          "To drop the one in use, run 'cipolla keys remove --name "
              + used.get().name()
              + "' with it.");
    } else {
      change(
          store,
          keyring -> {
            if (keyring.masters().all().size() > 1) {
              throw Errors.refusal(
                  "to rotate a master key to itself, which would lock out the database's others",
                  "Run 'cipolla keys rewrap', or after a leak 'cipolla rekey'.");
            }
            return keyring.withNewSlotKey(Map.of(inUse(keyring).name(), next));
          },
          "Earlier master keys no longer open the catalog, which has a new id. The columns and"
              + " principals keep their keys: after a leak, run 'cipolla rekey'.");
    }
  }

  /** A command that is run again may find the database under one of the keys that it brought in. */
  KeySource firstThatOpens(List<KeySource> newer) throws SQLException {
    try {
      open(keys);
      return keys;
    } catch (SQLException oldKeyFails) {
      for (KeySource key : newer) {
        KeySource pinned = new KeySource(keys.principal(), key.key(), key.location(), keys.pin());
        try {
          open(pinned);
          return pinned;
        } catch (SQLException alsoFails) {
          oldKeyFails.addSuppressed(alsoFails);
        }
      }
      throw oldKeyFails;
    }
  }

  /**
   * A key that the database has keeps its name. A new one takes that of the key which it replaces.
   */
  Map<String, KeySource> name(Keyring keyring, List<KeySource> masters) throws SQLException {
    Map<String, KeySource> named = new LinkedHashMap<>();
    List<KeySource> fresh = new ArrayList<>();
    for (KeySource master : masters.stream().distinct().toList()) {
      keyring
          .entryOf(master)
          .ifPresentOrElse(entry -> named.put(entry.name(), master), () -> fresh.add(master));
    }
    String name = keyring.entryOf(keys).map(Masters.Entry::name).orElse("key");
    for (KeySource master : fresh) {
      String free = name;
      for (int i = 2; named.keySet().stream().anyMatch(free::equalsIgnoreCase); i++) {
        free = name + "-" + i;
      }
      named.put(free, master);
    }
    return named;
  }

  /** The database's master keys that are none of these. */
  static List<Masters.Entry> others(Keyring keyring, List<KeySource> masters) throws SQLException {
    List<Masters.Entry> others = new ArrayList<>(keyring.masters().all());
    for (KeySource master : masters) {
      keyring.entryOf(master).ifPresent(others::remove);
    }
    return others;
  }

  static String names(List<Masters.Entry> entries) {
    return entries.stream().map(Masters.Entry::toString).collect(Collectors.joining(", "));
  }

  private Masters.Entry inUse(Keyring keyring) throws SQLException {
    return keyring
        .entryOf(keys)
        .orElseThrow(
            () ->
                Errors.denied("The key in use no longer opens the database", "Use one that does."));
  }

  private CatalogStore open(KeySource key) throws SQLException {
    return CatalogStore.open(raw, Dialect.of(raw), key, null);
  }

  private void change(CatalogStore store, CatalogStore.KeyChange change, String done)
      throws SQLException {
    if (dryRun) {
      List<Masters.Entry> after = change.apply(store.keyring()).masters().all();
      out.println("The master keys would be " + names(after) + ". Nothing was changed.");
    } else {
      store.changeKeys(raw, change);
      done.lines().forEach(out::println);
    }
  }
}
