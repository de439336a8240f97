package dev.cipolla.cli;

import dev.cipolla.admin.LiveChange;
import dev.cipolla.keys.KeySource;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "rekey",
    description = "After a leak, replace every key that the old master key could reach.",
    footer = {
      "",
      "It rewrites every protected column, and suspends every principal. Applications",
      "that use one of the named keys keep running. If it is interrupted, run it again.",
      "Example: cipolla rekey --db URL --master new.p12 --yes"
    })
final class RekeyCommand extends ChangeCommand {
  @Option(
      names = "--master",
      required = true,
      paramLabel = "URI",
      description =
          "A master key that has not leaked, old or new. Repeatable; all others are removed. "
              + KeysCommand.NEW_KEY)
  List<String> masters = new ArrayList<>();

  @Option(names = "--yes", description = "Agree to lock out the other keys and the principals.")
  boolean yes;

  @Override
  void run(LiveChange change) throws SQLException {
    List<KeySource> keys = new ArrayList<>();
    for (String uri : masters) {
      keys.add(KeysCommand.newKey(uri));
    }
    change.rekey(keys, () -> confirm(yes, "All other keys stop working", "to replace all keys"));
  }
}
