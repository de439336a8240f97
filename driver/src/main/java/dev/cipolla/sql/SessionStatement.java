package dev.cipolla.sql;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A statement about the session itself, as written. Placeholders are numbered from 0. */
public sealed interface SessionStatement {
  /** The expressions that it computes. */
  default List<Expr> children() {
    return List.of();
  }

  /** SET. */
  record Assignments(List<Assignment> all) implements SessionStatement {
    @Override
    public List<Expr> children() {
      return ofUserVariables().stream().flatMap(one -> Stream.ofNullable(one.value())).toList();
    }

    public List<Assignment> ofUserVariables() {
      return all.stream().filter(one -> one.variable() != null).toList();
    }

    public List<Assignment> ofSettings() {
      return all.stream().filter(one -> one.variable() == null).toList();
    }
  }

  /**
   * One item of a SET.
   *
   * @param variable the user variable that it sets; null for a setting
   * @param value what a user variable gets; null for a setting, and if it cannot be read
   * @param tokens the item after the variable's equals sign, or all of a setting
   */
  record Assignment(@Nullable String variable, @Nullable Expr value, List<Token> tokens) {
    public boolean has(Predicate<Token> test) {
      return tokens.stream().anyMatch(test);
    }
  }

  record Do(List<Expr> children) implements SessionStatement {}

  /** {@code subject} is the first word that says what is shown, such as TABLES. */
  record Show(String subject) implements SessionStatement {}

  record Use(String database) implements SessionStatement {}

  /** The name is in lower case, here and in {@link Execute} and {@link Deallocate}. */
  record Prepare(String name, Expr text) implements SessionStatement {
    @Override
    public List<Expr> children() {
      return List.of(text);
    }
  }

  record Execute(String name, List<Expr> children) implements SessionStatement {}

  record ExecuteImmediate(Expr text, List<Expr> arguments) implements SessionStatement {
    @Override
    public List<Expr> children() {
      return Stream.concat(Stream.of(text), arguments.stream()).toList();
    }
  }

  record Deallocate(String name) implements SessionStatement {}

  /** {@code waiting} is the clause that says how long to wait, or empty. */
  record LockTables(List<Lock> locks, String waiting) implements SessionStatement {}

  /** {@code mode} is as written, such as READ LOCAL. */
  record Lock(From.Named table, String mode, boolean writes) {}

  /** {@code options} are the words between EXPLAIN and the statement. */
  record Explain(String options, boolean analyzes, String sql) implements SessionStatement {}

  /**
   * LOAD DATA LOCAL.
   *
   * @param table as written
   * @param fields for each field its column's name, or a user variable; empty for all columns
   * @param assignments each column of the SET clause, with the SQL of its value
   */
  record LoadData(
      String file,
      boolean replaces,
      From.Named table,
      @Nullable String charset,
      TextFormat format,
      long skippedLines,
      List<Token> fields,
      List<Map.Entry<String, String>> assignments)
      implements SessionStatement {}

  /** The FIELDS and LINES clauses. An empty string stands for none. */
  record TextFormat(
      String fieldEnd, String quote, String escape, String lineStart, String lineEnd) {}
}
