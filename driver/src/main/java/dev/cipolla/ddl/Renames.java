package dev.cipolla.ddl;

import dev.cipolla.change.Workbench;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Result;
import dev.cipolla.policy.ColumnName;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Rules;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.View;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** RENAME TABLE. A protected table stays protected under its new name. */
public final class Renames {
  private Renames() {}

  public static Result run(Request request) throws SQLException {
    List<Map.Entry<String, String>> renames = new ArrayList<>();
    do {
      String from = request.ddl.tableName(request.tokens);
      request.tokens.expect("TO");
      renames.add(Map.entry(from, request.ddl.tableName(request.tokens)));
    } while (request.tokens.accept(","));
    request.tokens.expectEnd();
    return run(request, renames);
  }

  static Result run(Request request, List<Map.Entry<String, String>> renames) throws SQLException {
    return request.change(
        bench -> {
          DdlContext ddl = request.ddl;
          Schema next = bench.schema();
          List<Map.Entry<String, String>> onServer = new ArrayList<>();
          Map<String, String> origins = new HashMap<>();
          for (Map.Entry<String, String> rename : renames) {
            String from = rename.getKey();
            String to = rename.getValue();
            DdlContext.requireUnreserved(from);
            DdlContext.requireUnreserved(to);
            request.requireIdle(from);
            origins.put(to, origins.getOrDefault(from, from));
            Optional<View> view = next.view(from);
            if (next.view(to).isPresent()
                || next.table(to).isPresent()
                || (view.isPresent() && ddl.find(to).isPresent())) {
              throw DdlContext.taken(to);
            } else if (to.contains(".") && (view.isPresent() || next.table(from).isPresent())) {
              throw Errors.refusal(
                  "to move " + from + " out of the database whose catalog holds its keys",
                  "Copy its rows instead.");
            } else if (view.isPresent()) {
              View renamed = view.get().withName(to);
              if (next.policy().protects(to)) {
                Views.requireNothingExposed(
                    ddl, renamed, new Stars(ddl.runner, renamed.sql()).describe(renamed.sql()));
              }
              next = next.withView(from, null).withView(to, renamed);
            } else {
              requireNothingExposed(ddl, next, from, origins.getOrDefault(from, from), to);
              next =
                  rename(next.withPrograms(next.programs().withTableRenamed(from, to)), from, to);
              onServer.add(rename);
            }
          }
          for (String name : origins.keySet()) {
            if (next.table(name).isPresent() || next.view(name).isPresent()) {
              Dependents.requireNone(ddl.runner, next, name);
            }
          }
          return commit(request, bench, next, onServer);
        });
  }

  static void requireNothingExposed(
      DdlContext ddl, Schema schema, String from, String origin, String to) throws SQLException {
    Optional<Table> table = schema.table(from).isPresent() ? schema.table(from) : ddl.find(origin);
    Policy policy = Rules.covering(schema.policy(), to);
    for (Column column : table.map(Table::columns).orElse(List.of())) {
      if (!column.isProtected() && !Rules.of(policy, to, column).isPlain()) {
        throw Errors.refusal(
            "to rename "
                + from
                + " to "
                + to
                + ", because the policy protects "
                + to
                + "."
                + column.name()
                + " and that column is plain",
            "Create " + to + " and copy the rows into it.");
      }
    }
    if (table.stream()
        .flatMap(known -> known.foreignKeys().stream())
        .anyMatch(key -> key.link() == Table.Link.WAITING)) {
      throw Errors.refusal(
          "to rename " + from + " while one of its foreign keys has no parent",
          "Create the parent first.");
    }
  }

  static Schema rename(Schema schema, String from, String to) {
    Schema next = schema.withReferences(from, key -> key.withParent(to, key.parentColumns()));
    Table table = next.table(from).orElse(null);
    if (table == null) {
      return next;
    }
    Policy policy = Rules.covering(next.policy(), to);
    for (Column column : table.columns()) {
      policy =
          column.isProtected()
              ? policy.with(to, column.name(), Rules.of(column.storage()))
              : policy;
    }
    if (schema.policy().names(from, "*") && !policy.names(to, "*")) {
      policy = policy.with(to, "*", schema.policy().rule(from, "*"));
      for (Column column : table.columns()) {
        policy = policy.with(to, column.name(), Rules.of(column.storage()));
      }
    }
    policy =
        policy.withJoins(
            policy.joins().stream()
                .map(
                    group ->
                        group.stream()
                            .map(
                                name ->
                                    name.table().equalsIgnoreCase(from)
                                        ? new ColumnName(to.toLowerCase(Locale.ROOT), name.column())
                                        : name)
                            .toList())
                .toList());
    // The names that the server made up for constraints follow the table's.
    UnaryOperator<String> follow =
        name ->
            name.matches(Pattern.quote(from) + "_(ibfk|chk)_\\d+")
                ? to + name.substring(from.length())
                : name;
    Table renamed =
        table
            .withName(to)
            .withForeignKeys(
                table.foreignKeys().stream()
                    .map(key -> key.withName(follow.apply(key.name())))
                    .toList())
            .withConstraints(
                table.constraints().stream()
                    .map(check -> check.withName(follow.apply(check.name())))
                    .toList());
    return next.without(from).with(renamed).withPolicy(policy);
  }

  private static Result commit(
      Request request, Workbench bench, Schema next, List<Map.Entry<String, String>> onServer)
      throws SQLException {
    Schema before = bench.schema();
    Optional<Table> witness =
        next.tables().stream()
            .filter(
                table ->
                    before
                        .table(table.name())
                        .filter(old -> Objects.equals(old.marker(), table.marker()))
                        .isEmpty())
            .findFirst();
    if (witness.isPresent()) {
      bench.run(next, witness.get(), true, request.ddl.schemas.writer().rename(onServer));
      return Result.Count.NONE;
    }
    if (!onServer.isEmpty()) {
      Sql.execute(request.ddl.raw, request.ddl.schemas.writer().rename(onServer));
    }
    if (!next.equals(before)) {
      bench.editor().write(next);
    }
    return Result.Count.NONE;
  }
}
