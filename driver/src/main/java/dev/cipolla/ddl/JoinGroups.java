package dev.cipolla.ddl;

import dev.cipolla.change.Mover;
import dev.cipolla.change.Workbench;
import dev.cipolla.error.Errors;
import dev.cipolla.keys.Keyring;
import dev.cipolla.onion.Encoding;
import dev.cipolla.policy.ColumnName;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Job;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives the columns that foreign keys or the policy join one key and one encoding. */
final class JoinGroups {
  private record Member(String table, String column) {}

  /** Columns that are to share a key, and an encoding that holds them all. */
  private static final class Group {
    final List<Member> members = new ArrayList<>();
    Encoding encoding;

    Group(Member member, Encoding encoding) {
      members.add(member);
      this.encoding = encoding;
    }
  }

  private final Schema schema;
  private final Map<Member, Group> groups = new LinkedHashMap<>();

  private JoinGroups(Schema schema) throws SQLException {
    this.schema = schema;
    for (Table table : schema.tables()) {
      for (Column column : table.columns()) {
        if (column.storage() instanceof Storage.Encrypted stored) {
          Member member = new Member(table.name(), column.name());
          groups.put(member, new Group(member, stored.encoding()));
        }
      }
    }
    for (Table table : schema.tables()) {
      for (Table.ForeignKey key : table.foreignKeys()) {
        for (int i = 0; i < key.columns().size(); i++) {
          join(
              find(table.name(), key.columns().get(i)),
              find(key.parent(), key.parentColumns().get(i)));
        }
      }
    }
    for (List<ColumnName> names : schema.policy().joins()) {
      List<Group> joined =
          groups.keySet().stream()
              .filter(
                  member ->
                      names.stream()
                          .anyMatch(
                              name ->
                                  name.table().equalsIgnoreCase(member.table())
                                      && name.column().equalsIgnoreCase(member.column())))
              .map(groups::get)
              .toList();
      for (Group group : joined) {
        joinIfComparable(joined.get(0), group);
      }
    }
  }

  /**
   * Changes as few stored columns as it can.
   *
   * @param present the schema that is stored now
   * @param separate whether groups that share a key give that up
   */
  static Schema unify(Schema schema, Schema present, boolean separate) throws SQLException {
    return BoundTables.followKeys(new JoinGroups(schema).assign(present, separate), present);
  }

  private @Nullable Group find(String table, String column) {
    return schema
        .table(table)
        .flatMap(known -> known.column(column))
        .map(known -> groups.get(new Member(table, known.name())))
        .orElse(null);
  }

  /**
   * As {@link #unify}, for a schema that differs from the present one by a new table. It looks only
   * at the tables that foreign keys and joins connect with that.
   */
  static Schema unifyAround(String table, Schema schema, Schema present) throws SQLException {
    Map<String, Set<String>> links = new HashMap<>();
    BiConsumer<String, String> link =
        (one, other) -> {
          links.computeIfAbsent(Policy.fold(one), any -> new HashSet<>()).add(Policy.fold(other));
          links.computeIfAbsent(Policy.fold(other), any -> new HashSet<>()).add(Policy.fold(one));
        };
    schema
        .tables()
        .forEach(
            child -> child.foreignKeys().forEach(key -> link.accept(child.name(), key.parent())));
    schema
        .policy()
        .joins()
        .forEach(group -> group.forEach(name -> link.accept(group.get(0).table(), name.table())));
    Set<String> reached = new HashSet<>(Set.of(Policy.fold(table)));
    for (Deque<String> waiting = new ArrayDeque<>(reached); !waiting.isEmpty(); ) {
      links.getOrDefault(waiting.pop(), Set.of()).stream()
          .filter(reached::add)
          .forEach(waiting::push);
    }
    UnaryOperator<Schema> part =
        whole ->
            whole.withTables(
                whole.tables().stream()
                    .filter(each -> reached.contains(Policy.fold(each.name())))
                    .toList());
    Schema result = schema;
    for (Table unified : unify(part.apply(schema), part.apply(present), false).tables()) {
      result =
          result.table(unified.name()).orElseThrow() == unified ? result : result.with(unified);
    }
    return result;
  }

  private Group current(Group group) {
    return Objects.requireNonNull(groups.get(group.members.get(0)));
  }

  private void join(@Nullable Group one, @Nullable Group other) throws SQLException {
    if (one != null && other != null && one != other) {
      one.encoding = one.encoding.widen(other.encoding);
      one.members.addAll(other.members);
      other.members.forEach(member -> groups.put(member, one));
    }
  }

  /** A join of columns that cannot share an encoding is finished in the driver. */
  private void joinIfComparable(Group one, Group other) throws SQLException {
    try {
      join(current(one), current(other));
    } catch (SQLException e) {
      if (!Errors.REFUSED.equals(e.getSQLState())) {
        throw e;
      }
    }
  }

  private Schema assign(Schema present, boolean separate) {
    Set<String> storedCells =
        present.tables().stream()
            .flatMap(table -> table.columns().stream())
            .flatMap(column -> column.storage().names().stream())
            .collect(Collectors.toSet());
    Set<String> claimed = new HashSet<>();
    Schema result = schema;
    for (Group group : new LinkedHashSet<>(groups.values())) {
      Map<String, Integer> votes = new LinkedHashMap<>();
      for (Member member : group.members) {
        Storage.Encrypted stored = storage(member);
        if (stored.encoding().equals(group.encoding)
            && !(separate && claimed.contains(stored.keyId()))) {
          votes.merge(
              stored.keyId(),
              Collections.disjoint(stored.names(), storedCells) ? 0 : 1,
              Integer::sum);
        }
      }
      String keyId =
          votes.entrySet().stream()
              .max(Map.Entry.comparingByValue())
              .map(Map.Entry::getKey)
              .orElseGet(Keyring::newKeyId);
      claimed.add(keyId);
      for (Member member : group.members) {
        Storage.Encrypted stored = storage(member);
        if (!stored.keyId().equals(keyId)) {
          Table table = result.table(member.table()).orElseThrow();
          Storage moved = Storages.rekey(member.column(), stored, keyId, group.encoding);
          result =
              result.with(
                  table.withColumn(
                      table.column(member.column()).orElseThrow().withStorage(moved, null)));
        }
      }
    }
    return result;
  }

  private Storage.Encrypted storage(Member member) {
    return (Storage.Encrypted)
        schema.table(member.table()).orElseThrow().column(member.column()).orElseThrow().storage();
  }

  /** The moves that take the columns of {@code present} to their storage in {@code target}. */
  static List<Job.Move> moves(List<Table> present, Schema target) {
    List<Job.Move> moves = new ArrayList<>();
    for (Table table : present) {
      if (target.table(table.name()).equals(Optional.of(table))) {
        continue;
      }
      for (Column column : table.columns()) {
        target
            .table(table.name())
            .flatMap(future -> future.column(column.name()))
            .filter(future -> !future.storage().equals(column.storage()))
            .ifPresent(
                future -> moves.add(new Job.Move(table.name(), column.name(), future.storage())));
      }
    }
    return moves;
  }

  /** Re-encrypts stored columns, so that new ones can share their key. */
  static void run(Workbench bench, List<Job.Move> moves) throws SQLException {
    Job unfinished = bench.schema().job();
    if (!moves.isEmpty() && unfinished != null) {
      throw Request.unfinished(unfinished);
    } else if (!moves.isEmpty()) {
      new Mover(bench).run(new Job(Job.REGROUP, true, moves, bench.schema().policy()));
    }
  }
}
