package dev.cipolla.cli;

import dev.cipolla.admin.Grants;
import java.sql.SQLException;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "revoke",
    description = "Take keys from a principal, and say what must be rotated.",
    footer = {
      "",
      "Without --column, the principal is removed.",
      "Example: cipolla revoke --db URL --principal ann --column employees.salary"
    })
final class RevokeCommand extends PrincipalCommand {
  @Override
  void run(Grants grants) throws SQLException {
    grants.revoke(principal, columns, this::announce);
    if (!dryRun) {
      out()
          .println(
              "So that no older catalog can undo this, give applications cipolla.minRevision="
                  + grants.revision()
                  + ".");
    }
  }

  private void announce(List<List<String>> groups) {
    if (groups.isEmpty()) {
      out()
          .println(principal + " holds no such key. If a revoke took it, rotate what that listed.");
      return;
    }
    print(principal + " loses the keys of:", groups);
    out().println("A copy of a key still works, until you rotate it:");
    groups.forEach(group -> out().println("  cipolla rotate --db URL --column " + group.get(0)));
  }
}
