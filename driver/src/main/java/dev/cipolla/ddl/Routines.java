package dev.cipolla.ddl;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Result;
import dev.cipolla.routine.Procedures;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Procedures, functions, triggers and events. Only procedures can use protected columns: the driver
 * runs those.
 */
final class Routines {
  private Routines() {}

  static Result createProcedure(Request request) throws SQLException {
    Site site = request.site;
    boolean ifAbsent = request.tokens.accept("IF", "NOT", "EXISTS");
    String name = name(site, request.tokens);
    SQLException taken = Fault.error("42000", 1304, "PROCEDURE " + name + " already exists");
    if (obstacle(site, request.shape.text()).isEmpty() && site.schema().procedure(name).isEmpty()) {
      return request.forward();
    } else if (name.contains(".")) {
      throw Errors.refusal(
          "a procedure over protected tables in another database", "Create it in this one.");
    }
    Procedures.validate(request.runner, request.shape.text());
    return request.change(
        bench -> {
          Optional<Procedure> old = bench.schema().procedure(name);
          boolean replaces = old.isPresent() && request.tokens.get(2).is("REPLACE");
          if (replaces || (old.isEmpty() && !site.schemas.hasProcedure(site.raw, name))) {
            bench
                .editor()
                .write(
                    bench.schema().withProcedure(name, new Procedure(name, request.shape.text())));
            if (replaces) {
              Views.fence(site, bench, old.orElseThrow().sql());
            }
            return Result.Count.NONE;
          } else if (ifAbsent) {
            return request.note(taken);
          }
          throw taken;
        });
  }

  /** ALTER PROCEDURE sets only characteristics, which mean nothing to the driver. */
  static Result dropOrAlterProcedure(Request request, boolean drops) throws SQLException {
    request.tokens.accept("IF", "EXISTS");
    String name = name(request.site, request.tokens);
    Optional<Procedure> procedure = request.site.schema().procedure(name);
    if (procedure.isEmpty()) {
      return request.forward();
    } else if (!drops) {
      throw Errors.refusal(
          "ALTER PROCEDURE on " + name + ", which the driver runs", "Drop it and create it again.");
    }
    return request.change(
        bench -> {
          bench.editor().write(bench.schema().withProcedure(name, null));
          Views.fence(request.site, bench, procedure.get().sql());
          return Result.Count.NONE;
        });
  }

  /** A routine's name keeps its case. */
  static String name(Site site, Tokens tokens) throws SQLException {
    String local = site.tableName(tokens);
    return local.contains(".") ? local : tokens.peek(-1).text();
  }

  static Result createOnServer(Request request, String kind) throws SQLException {
    requireNoObstacle(
        request.site, "this " + kind.toLowerCase(Locale.ROOT) + ", which", request.shape.text());
    return request.forward();
  }

  static void requireNoObstacle(Site site, String what, String sql) throws SQLException {
    Optional<String> obstacle = obstacle(site, sql);
    if (obstacle.isPresent()) {
      throw Errors.refusal(
          what + " " + obstacle.get(),
          "The server runs it and cannot read protected data; move this work into a procedure or the application.");
    }
  }

  /** Why the server cannot run this SQL by itself, if it cannot. */
  static Optional<String> obstacle(Site site, String sql) throws SQLException {
    Schema schema = site.schema();
    List<Token> tokens = Lexer.tokenize(sql, site.dialect.syntax());
    Set<String> words = SqlText.names(sql, site.dialect.syntax());
    for (String word : words) {
      if (schema.procedure(word).isPresent()
          || schema.views().stream().anyMatch(view -> view.name().equalsIgnoreCase(word))) {
        return Optional.of("uses " + word + ", which works on protected tables");
      }
      Optional<Table> table =
          schema.tables().stream().filter(known -> known.name().equalsIgnoreCase(word)).findFirst();
      if (!site.guards(table.map(Table::name).orElse(word))) {
        continue;
      }
      Predicate<String> isProtected =
          column ->
              table.isPresent()
                  ? table.get().column(column).filter(Column::isProtected).isPresent()
                  : !schema.policy().rule(word, column).isPlain();
      Optional<String> column = words.stream().filter(isProtected).sorted().findFirst();
      if (column.isPresent()) {
        return Optional.of(
            table.isPresent()
                ? "names the protected column " + word + "." + column.get()
                : "names the protected table " + word);
      } else if (usesWholeRows(tokens, word)) {
        return Optional.of("reads or writes whole rows of the protected table " + word);
      }
    }
    return Optional.empty();
  }

  /** True for {@code *} and NATURAL anywhere, and for an INSERT into the table or DDL on it. */
  private static boolean usesWholeRows(List<Token> tokens, String table) {
    for (int i = 1; i < tokens.size(); i++) {
      Token before = tokens.get(i - 1);
      Token token = tokens.get(i);
      boolean star =
          token.is("*") && Stream.of("SELECT", "DISTINCT", "ALL", ",", ".").anyMatch(before::is);
      Token verb = before.is(".") && i >= 3 ? tokens.get(i - 3) : before;
      boolean target =
          token.isName()
              && token.text().equalsIgnoreCase(table)
              && Stream.of("INTO", "INSERT", "REPLACE", "IGNORE", "TABLE", "EXISTS", "LIKE")
                  .anyMatch(verb::is);
      if (star || target || token.is("NATURAL")) {
        return true;
      }
    }
    return false;
  }
}
