package dev.cipolla.cli;

import dev.cipolla.admin.Grants;
import dev.cipolla.keys.KeySource;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "grant",
    description = "Give a named user the keys of some columns.",
    footer = {
      "",
      "A new principal's password is in CIPOLLA_GRANT_PASSWORD, or is asked for.",
      "Example: cipolla grant --db URL --principal ann --column employees.salary"
    })
final class GrantCommand extends PrincipalCommand {
  @Option(
      names = "--principal-keystore",
      paramLabel = "FILE",
      description =
          "The principal unlocks with this keystore of their own, whose password is then in CIPOLLA_GRANT_PASSWORD, or with the key that a URI names.")
  @Nullable String ownKeystore;

  @Option(names = "--new-password", description = "Change an existing principal's password.")
  boolean newPassword;

  @Override
  void run(Grants grants) throws SQLException {
    KeySource credentials = null;
    if (ownKeystore != null) {
      credentials = KeySource.of(principal, KeyOptions.other(ownKeystore, "grantPassword").key());
    } else if (newPassword || !grants.knows(principal)) {
      credentials =
          KeySource.principal(
              principal,
              KeyOptions.secret("grantPassword", "password for " + principal, true).toCharArray());
    }
    List<List<String>> groups = grants.grant(principal, credentials, columns);
    print(
        groups.isEmpty() ? principal + " can connect." : principal + " gets the keys of:", groups);
  }
}
