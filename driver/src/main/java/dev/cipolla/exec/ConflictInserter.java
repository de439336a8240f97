package dev.cipolla.exec;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.plan.Write;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs ON CONFLICT DO UPDATE row by row: an INSERT, and an UPDATE of the row that it has met. */
final class ConflictInserter {
  private ConflictInserter() {}

  static Result.Count run(Write.Conflicting write, Execution execution) throws SQLException {
    return execution
        .host()
        .transactions()
        .atomically(
            () -> {
              Set<List<@Nullable Object>> written = new HashSet<>();
              long count = 0;
              for (Write.PerRowSql row : write.insert().rows()) {
                try (Feeding feeding = new Feeding(row.feed(), execution, 0)) {
                  while (feeding.next()) {
                    Feeding.passes(row.checks(), false, execution);
                    count += upsert(write, row, written, execution);
                  }
                }
              }
              return new Result.Count(count, List.of());
            });
  }

  private static long upsert(
      Write.Conflicting write,
      Write.PerRowSql row,
      Set<List<@Nullable Object>> written,
      Execution execution)
      throws SQLException {
    Write.Insert insert = write.insert();
    List<@Nullable Object> key = Rows.key(write.key(), Execution.NO_ROW, execution);
    long count =
        execution
            .write(
                new CommandBuilder()
                    .add(insert.head() + " VALUES (")
                    .add(CommandBuilder.Part.of(row.sql(), execution))
                    .add(")")
                    .add(CommandBuilder.Part.of(insert.tail(), execution))
                    .build(false))
            .count();
    if (count == 0 && key.contains(null)) {
      throw Errors.refusal(
          "ON CONFLICT DO UPDATE of protected values, where the server makes up the key that meets a row",
          "Give the key's value.");
    } else if (count == 0 && written.contains(key)) {
      throw Fault.SUBQUERY_ROWS.error(
          "ON CONFLICT DO UPDATE command cannot affect row a second time");
    }
    count = count > 0 ? count : new Changer(write.update(), execution).run().count();
    if (count > 0) {
      written.add(key);
    }
    return count;
  }
}
