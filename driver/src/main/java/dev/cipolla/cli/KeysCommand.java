package dev.cipolla.cli;

import dev.cipolla.admin.LiveChange;
import dev.cipolla.admin.MasterKeys;
import dev.cipolla.keys.KeySource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "keys",
    description = "List, add and remove the master keys of a database.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "",
      "Any one of them opens the database. A key is named by a path or a URI:",
      "  file:keys.p12",
      "  pkcs11:slot-id=1;object=LABEL?module-path=/path/to/library.so",
      "  vault://host:8200/transit/keys/NAME",
      "  aws-kms://arn:aws:kms:REGION:ACCOUNT:key/ID",
      "  provider:com.example.OwnKeyProvider"
    },
    subcommands = {
      KeysCommand.Listing.class,
      KeysCommand.Add.class,
      KeysCommand.Remove.class,
      KeysCommand.Rewrap.class
    })
final class KeysCommand {
  static final String NEW_KEY =
      "A keystore's password is in CIPOLLA_NEW_KEYSTORE_PASSWORD, or is asked for.";

  static KeySource newKey(String uri) throws SQLException {
    return KeyOptions.other(uri, "newKeystorePassword");
  }

  @Command(
      name = "list",
      description = "Show the master keys, and the catalog's id and revision for pinning.",
      footer = {"", "Example: cipolla keys list --db URL"})
  static final class Listing extends Printing implements Callable<Integer> {
    @Mixin DatabaseOption database = new DatabaseOption();
    @Mixin KeyOptions keys = new KeyOptions();

    @Override
    public Integer call() throws SQLException {
      KeySource source = keys.source();
      try (Connection raw = database.connect()) {
        new MasterKeys(raw, source, out(), true).list();
      }
      return 0;
    }
  }

  @Command(
      name = "add",
      description = "Let another master key open the database too.",
      footer = {"", "Example: cipolla keys add --db URL --name recovery --master recovery.p12"})
  static final class Add extends ChangeCommand {
    @Option(
        names = "--name",
        required = true,
        paramLabel = "NAME",
        description = "What to call it.")
    String name = "";

    @Option(
        names = "--master",
        required = true,
        paramLabel = "URI",
        description = "The key to add. " + NEW_KEY)
    String master = "";

    @Override
    void run(LiveChange change) throws SQLException {
      change.masterKeys().add(name, newKey(master));
    }
  }

  @Command(
      name = "remove",
      description = "Take a master key off the database. Run it with a key that stays.",
      footer = {"", "Example: cipolla keys remove --db URL --name main"})
  static final class Remove extends ChangeCommand {
    @Option(
        names = "--name",
        required = true,
        paramLabel = "NAME",
        description = "As 'cipolla keys list' shows it.")
    String name = "";

    @Override
    void run(LiveChange change) throws SQLException {
      change.masterKeys().remove(name);
    }
  }

  @Command(
      name = "rewrap",
      description =
          "Move to the newest version of the key in use, after its service has rotated it.",
      footer = {"", "Example: cipolla keys rewrap --db URL"})
  static final class Rewrap extends ChangeCommand {
    @Override
    void run(LiveChange change) throws SQLException {
      change.masterKeys().rewrap();
    }
  }
}
