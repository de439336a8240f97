package dev.cipolla.schema;

import dev.cipolla.policy.Policy;
import java.util.List;

/**
 * A change of stored forms that is under way. How far it has come shows in the tables' shadows.
 *
 * @param command what started it, as in {@code rotate employees.email}
 * @param resumable false for an application's ALTER TABLE, which is undone if its connection is
 *     lost
 * @param policy what the catalog's policy becomes at the end
 */
public record Job(String command, boolean resumable, List<Move> moves, Policy policy) {
  /** The command of a job that DDL started, to let columns share a key. Repair finishes it. */
  public static final String REGROUP = "regroup";

  /** A column's future storage. It shares the cells that stay with the present one. */
  public record Move(String table, String column, Storage to) {}

  public List<String> tables() {
    return moves.stream().map(Move::table).distinct().toList();
  }

  public List<Move> moves(String table) {
    return moves.stream().filter(move -> move.table().equals(table)).toList();
  }
}
