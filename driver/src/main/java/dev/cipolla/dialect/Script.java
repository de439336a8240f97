package dev.cipolla.dialect;

import java.util.List;

/**
 * One change of definition as statements. Where the database changes a table in one atomic
 * statement, that is {@code commit} alone.
 *
 * @param prepare may fail, and is then undone from last to first
 * @param commit the statement that decides whether the change took place
 * @param finish cannot be refused once it has, and is run again after a crash
 */
public record Script(List<Step> prepare, String commit, List<String> finish) {
  public record Step(String sql, String undo) {}

  public static Script of(String sql) {
    return new Script(List.of(), sql, List.of());
  }
}
