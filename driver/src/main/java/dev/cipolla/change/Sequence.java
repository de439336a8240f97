package dev.cipolla.change;

import dev.cipolla.error.Errors;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Job;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;

/**
 * The order that foreign keys impose on a job. A cascade must reach a child's shadow from the
 * moment that it is first filled, so such a child gets its shadow only when its parent's is
 * complete, and gives up its old cell before the parent does.
 */
final class Sequence {
  private final Schema schema;
  private final Job job;

  Sequence(Schema schema, Job job) {
    this.schema = schema;
    this.job = job;
  }

  Column column(Job.Move move) {
    return schema.table(move.table()).orElseThrow().column(move.column()).orElseThrow();
  }

  /** The move that still has to give this column another key cell. */
  private Optional<Job.Move> rekeying(String table, String column) {
    return job.moves(table).stream()
        .filter(move -> move.column().equalsIgnoreCase(column))
        .filter(move -> !Layouts.keyCell(column(move).storage()).equals(Layouts.keyCell(move.to())))
        .findFirst();
  }

  boolean relinks(Table child, Table.ForeignKey key) {
    return key.columns().stream().anyMatch(column -> rekeying(child.name(), column).isPresent());
  }

  boolean relinksAny() {
    return schema.tables().stream()
        .anyMatch(table -> table.foreignKeys().stream().anyMatch(key -> relinks(table, key)));
  }

  /** The foreign keys that both move and write their child's columns. */
  List<Table.ForeignKey> cascades(Table child) {
    return child.foreignKeys().stream()
        .filter(key -> key.writesChild() && relinks(child, key))
        .toList();
  }

  /** The moves in rounds, each of which is filled before the next begins. */
  List<List<Job.Move>> stages() throws SQLException {
    return rounds(
        job.moves(),
        (move, other) -> {
          Table child = schema.table(move.table()).orElseThrow();
          return cascades(child).stream()
              .anyMatch(
                  key ->
                      has(key.columns(), move)
                          && key.parent().equals(other.table())
                          && has(key.parentColumns(), other));
        });
  }

  /** The tables in the order of their switches. */
  List<String> switches() throws SQLException {
    BiPredicate<String, String> waitsFor =
        (parent, child) ->
            !parent.equals(child)
                && cascades(schema.table(child).orElseThrow()).stream()
                    .anyMatch(key -> key.parent().equals(parent));
    return rounds(job.tables(), waitsFor).stream().flatMap(List::stream).toList();
  }

  /** Refuses what no order makes safe. */
  void check() throws SQLException {
    for (String name : job.tables()) {
      Table child = schema.table(name).orElseThrow();
      for (Table.ForeignKey key : cascades(child)) {
        if (key.columns().size() > 1) {
          throw Errors.refusal(
              "to re-encrypt the columns of "
                  + key.name()
                  + ", a cascading foreign key of several columns",
              "Drop the foreign key first, and add it again afterwards.");
        }
      }
    }
    stages();
    switches();
  }

  private static boolean has(List<String> columns, Job.Move move) {
    return columns.stream().anyMatch(move.column()::equalsIgnoreCase);
  }

  private static <T> List<List<T>> rounds(List<T> items, BiPredicate<T, T> waitsFor)
      throws SQLException {
    List<List<T>> rounds = new ArrayList<>();
    List<T> waiting = new ArrayList<>(items);
    while (!waiting.isEmpty()) {
      List<T> ready =
          waiting.stream()
              .filter(item -> waiting.stream().noneMatch(other -> waitsFor.test(item, other)))
              .toList();
      if (ready.isEmpty()) {
        throw Errors.refusal(
            "to re-encrypt columns whose foreign keys cascade in a circle",
            "Drop one of them first, and add it again afterwards.");
      }
      rounds.add(ready);
      waiting.removeAll(ready);
    }
    return rounds;
  }
}
