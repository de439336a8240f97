package dev.cipolla.exec;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Semantics;
import dev.cipolla.plan.Plan;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.plan.UserVariables;
import dev.cipolla.sql.Statement;
import dev.cipolla.value.Value;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** A connection's engine, as DDL and stored procedures use it. */
public interface Runner {
  Connection raw();

  Dialect dialect();

  CatalogStore store();

  /** The catalog that it plans against. */
  Catalog catalog();

  Nesting nesting();

  /** Statements that this runner plans read them without further ado. */
  UserVariables variables();

  Environment environment() throws SQLException;

  Semantics semantics() throws SQLException;

  /** A runner for describing statements against a catalog that is stored nowhere. */
  Runner withCatalog(Catalog catalog) throws SQLException;

  /** What FOUND_ROWS() would give, if that is known. */
  OptionalLong foundRows() throws SQLException;

  /** Sets it for the application's next statement. */
  void found(long rows);

  /** For conversions outside a statement. It is strict as a write would be. */
  Context context() throws SQLException;

  /** Runs any SQL as the application would, protected or not. */
  List<Result> run(String sql, List<Value> parameters, Control control) throws SQLException;

  /** Sends SQL to the server as it is. It must hold nothing protected. */
  List<Result> send(String sql, List<Value> parameters, Control control) throws SQLException;

  /**
   * Plans and runs a query or write, even one on plain tables alone or on none.
   *
   * @param variables named values, which shadow columns as a procedure's variables do; names are in
   *     lower case
   * @param secrets the variables that must not reach the server in the clear
   */
  Result run(
      Statement statement, Map<String, Value> variables, Set<String> secrets, Control control)
      throws SQLException;

  /**
   * A query or write that keeps its plans. It takes the values of the variables in this map's
   * order; the rest is as for {@link #run(Statement, Map, Set, Control)}.
   *
   * @param keepsDigits whether a query's numbers keep the digits that their types do not show
   */
  Compiled compile(
      Statement statement, Map<String, Value> variables, Set<String> secrets, boolean keepsDigits);

  /** Plans without running; errors and refusals are those of {@link #run}. */
  Description describe(Statement statement, Map<String, Value> variables, Set<String> secrets)
      throws SQLException;

  /**
   * What a plan gives and does.
   *
   * @param columns empty for a write
   * @param secrets the variables that flow into or are compared with protected data
   */
  record Description(List<ResultColumn> columns, Set<String> secrets, Plan.Explanation plan) {}
}
