package dev.cipolla.exec;

import dev.cipolla.error.Errors;
import dev.cipolla.plan.Write;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a write does to one existing row, worked out from the row's old and new values. Every
 * computed UPDATE, DELETE and upsert makes one for each row.
 *
 * @param match a condition that only this row meets
 * @param values one for each of the target's assignments; null where the row keeps what it has
 */
record RowEdit(
    CommandBuilder.Part match,
    List<CommandBuilder.@Nullable Part> values,
    List<CascadeWrites.Pending> cascades) {
  /** For the row that is in the execution's slots. */
  static RowEdit of(Write.Target target, CommandBuilder.Part match, Execution execution)
      throws SQLException {
    boolean changed = target.settings().stream().anyMatch(setting -> differs(setting, execution));
    List<CommandBuilder.@Nullable Part> values = new ArrayList<>();
    List<CascadeWrites.Pending> cascades = new ArrayList<>();
    for (Write.Setting setting : target.settings()) {
      if (setting.sameKeySlot() >= 0
          && differs(setting, execution)
          && Rows.isTrue(execution.parameter(setting.sameKeySlot()))) {
        throw Errors.refusal(
            "a change in the spelling alone of "
                + setting.name()
                + ", which a foreign key refers to",
            "Change it to a different value first, and then to the new spelling.");
      }
      if (!setting.cascades().isEmpty() && differs(setting, execution)) {
        cascades.addAll(CascadeWrites.of(setting, execution));
      }
      boolean applies =
          switch (setting.when()) {
            case ALWAYS -> true;
            case VALUE_CHANGED -> differs(setting, execution);
            case ROW_CHANGED -> changed;
          };
      for (Write.Assignment assignment : setting.assignments()) {
        values.add(applies ? CommandBuilder.Part.of(assignment.value(), execution) : null);
      }
    }
    return new RowEdit(match, values, cascades);
  }

  private static boolean differs(Write.Setting setting, Execution execution) {
    return setting.oldSlot() >= 0
        && !Objects.deepEquals(
            execution.parameter(setting.oldSlot()), execution.parameter(setting.newSlot()));
  }

  /** As {@link Command#size}, in a statement that has other rows too. */
  long size() {
    return 3 * (match.size() + 16)
        + values.stream().filter(Objects::nonNull).mapToLong(value -> value.size() + 16).sum();
  }
}
