package dev.cipolla.exec;

import dev.cipolla.error.Fault;
import dev.cipolla.plan.Write;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The edits of several rows of one table, as the assignments of one statement. The first assignment
 * puts the row's number into the marker column, each cell is chosen by that number, and the last
 * assignment clears it. Plain columns must get the same SQL in all rows, since a CASE could change
 * their values' type.
 */
final class RowEdits {
  /** The marker column is a TINYINT. */
  private static final int MAX_ROWS = 127;

  private final List<Write.Assignment> assignments;
  private final @Nullable String marker;
  private final List<RowEdit> edits = new ArrayList<>();
  private long size;

  RowEdits(Write.Target target) {
    this.assignments =
        target.settings().stream().flatMap(setting -> setting.assignments().stream()).toList();
    this.marker = target.marker();
  }

  List<Write.Assignment> assignments() {
    return assignments;
  }

  int count() {
    return edits.size();
  }

  long size() {
    return size;
  }

  /** Whether the edit can go into one statement with those that are here. */
  boolean accepts(RowEdit edit) {
    for (int i = 0; i < assignments.size() && !edits.isEmpty(); i++) {
      CommandBuilder.Part first = edits.get(0).values().get(i);
      CommandBuilder.Part own = edit.values().get(i);
      if (!assignments.get(i).encrypted()
          && (first == null || own == null ? first != own : !first.isSameAs(own))) {
        return false;
      }
    }
    return edits.size() < MAX_ROWS;
  }

  void add(RowEdit edit) {
    edits.add(edit);
    size += edit.size();
  }

  /** What must follow the statement of these edits. */
  List<CascadeWrites.Pending> cascades() {
    return edits.stream().flatMap(edit -> edit.cascades().stream()).toList();
  }

  void clear() {
    edits.clear();
    size = 0;
  }

  /** An UPDATE, or without assignments a DELETE, that goes through the rows in their order. */
  Command statement(String head) {
    Command listed = statementByList(head);
    return listed != null ? listed : byConditions(head);
  }

  /** As {@link #statement}, for an UPDATE whose rows may go in any order. */
  Command statementInAnyOrder(String head) {
    KeyList keys = keyList();
    return keys != null ? byList(head, keys).build(false) : byConditions(head);
  }

  /** As {@link #statement}, or null unless it costs the server less than one for each row. */
  @Nullable Command statementByList(String head) {
    KeyList keys = keyList();
    return keys == null
        ? null
        : byList(head, keys).add(" ORDER BY ").add(keys.number()).build(false);
  }

  private @Nullable KeyList keyList() {
    return marker == null || edits.size() == 1 || assignments.isEmpty()
        ? null
        : KeyList.of(edits.stream().map(RowEdit::match).toList());
  }

  private Command byConditions(String head) {
    CommandBuilder sql = new CommandBuilder().add(head);
    if (!assignments.isEmpty()) {
      assign(sql, edits.size() == 1 ? null : "0");
    }
    for (int i = 0; i < edits.size(); i++) {
      sql.add(i == 0 ? " WHERE (" : " OR ").add(edits.get(i).match());
    }
    sql.add(marker == null ? ")" : ") AND " + marker + " = 0");
    if (edits.size() > 1) {
      number(sql.add(" ORDER BY "), "0");
    }
    return sql.build(false);
  }

  private CommandBuilder byList(String head, KeyList keys) {
    CommandBuilder sql = new CommandBuilder().add(head + marker + " = ").add(keys.number());
    for (int i = 0; i < assignments.size(); i++) {
      String column = assignments.get(i).column();
      CommandBuilder.Part first = edits.get(0).values().get(i);
      if (assignments.get(i).encrypted() && isChanged(i)) {
        pickCell(sql.add(", " + column + " = "), i);
      } else if (first != null) {
        sql.add(", " + column + " = ").add(first);
      }
    }
    return sql.add(", " + marker + " = 0 WHERE ")
        .add(keys.condition())
        .add(" AND " + marker + " = 0");
  }

  private boolean isChanged(int assignment) {
    return edits.stream().anyMatch(edit -> edit.values().get(assignment) != null);
  }

  /** ELT gives strings, and so suits cells alone. */
  private void pickCell(CommandBuilder sql, int assignment) {
    List<CommandBuilder.@Nullable Part> cells =
        edits.stream()
            .<CommandBuilder.@Nullable Part>map(edit -> edit.values().get(assignment))
            .toList();
    if (!cells.stream()
        .allMatch(
            cell ->
                cell != null
                    && cell.values().stream()
                        .allMatch(value -> value == null || value instanceof byte[]))) {
      chooseCell(sql, assignment);
      return;
    }
    sql.add("ELT(" + marker);
    cells.forEach(cell -> sql.add(",").add(Objects.requireNonNull(cell)));
    sql.add(")");
  }

  /**
   * The assignments of an upsert. Meeting a row that has no edit is an overflow, which undoes the
   * statement in every mode and under IGNORE too. It first evaluates {@code beforeFailing}, a
   * number.
   */
  CommandBuilder.Part guardedAssignments(String beforeFailing) {
    CommandBuilder sql = new CommandBuilder().add(" ON DUPLICATE KEY UPDATE ");
    String overflow = "~0 + (" + marker + " + 1 + " + beforeFailing + ")";
    if (edits.isEmpty()) {
      return sql.add(marker + " = " + overflow).part();
    }
    assign(sql, overflow);
    return sql.part();
  }

  /** Whether {@link #guardedAssignments} met a row that had no edit. */
  boolean isGuardError(SQLException error) {
    return Fault.OVERFLOW.hasCode(error.getErrorCode())
        && String.valueOf(error.getMessage()).contains(String.valueOf(marker));
  }

  /** With null for the number of {@code otherRows}, there is one row and it needs no number. */
  private void assign(CommandBuilder sql, @Nullable String otherRows) {
    String separator = "";
    if (marker != null && otherRows != null) {
      number(sql.add(marker + " = "), otherRows);
      separator = ", ";
    }
    for (int i = 0; i < assignments.size(); i++) {
      String column = assignments.get(i).column();
      CommandBuilder.Part first = edits.get(0).values().get(i);
      if (edits.size() > 1 && assignments.get(i).encrypted()) {
        chooseCell(sql.add(separator + column + " = "), i);
        separator = ", ";
      } else if (first != null) {
        sql.add(separator + column + " = ").add(first);
        separator = ", ";
      }
    }
    if (marker != null) {
      sql.add(separator + marker + " = 0");
    }
  }

  private void chooseCell(CommandBuilder sql, int assignment) {
    String column = assignments.get(assignment).column();
    // A CASE needs one WHEN, even if no row changes this cell.
    sql.add("CASE " + marker + " WHEN 0 THEN " + column);
    for (int i = 0; i < edits.size(); i++) {
      CommandBuilder.Part cell = edits.get(i).values().get(assignment);
      if (cell != null) {
        sql.add(" WHEN " + (i + 1) + " THEN ").add(cell);
      }
    }
    sql.add(" ELSE " + column + " END");
  }

  /** Later edits are tried first, because a row's second edit has the narrower condition. */
  private void number(CommandBuilder sql, String otherRows) {
    sql.add("CASE");
    for (int i = edits.size() - 1; i >= 0; i--) {
      sql.add(" WHEN ").add(edits.get(i).match()).add(" THEN " + (i + 1));
    }
    sql.add(" ELSE " + otherRows + " END");
  }
}
