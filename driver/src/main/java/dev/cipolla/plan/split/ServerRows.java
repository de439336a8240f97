package dev.cipolla.plan.split;

import dev.cipolla.plan.tree.Relation;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The rows that a write changes, where the server can pick them alone. */
public record ServerRows(String from, String clauses, Renderer renderer) {
  /** Null if the driver has to look at the rows. */
  public static @Nullable ServerRows of(Relation relation, Workspace workspace)
      throws SQLException {
    Stage stage = Splitter.forServerWrite(workspace).split(relation);
    if (!(stage instanceof ServerStage server) || !server.isExact() || server.block().derived) {
      return null;
    }
    return new ServerRows(server.block().from.get(), server.block().clauses(), server.renderer());
  }
}
