package dev.cipolla.jdbc;

import dev.cipolla.error.Errors;
import dev.cipolla.plan.ResultColumn;
import java.sql.SQLDataException;
import java.sql.SQLException;

/** Errors for a wrong use of JDBC, with Connector/J's SQLStates. None holds a value. */
final class Misuse {
  private Misuse() {}

  static SQLException argument(String message) {
    return new SQLException(message, "S1009");
  }

  static SQLException state(String message) {
    return new SQLException(message, "S1000");
  }

  static SQLException notUpdatable() {
    return state(
        "Result Set not updatable. Ask for CONCUR_UPDATABLE, and select columns of one table with its whole primary key.");
  }

  static SQLException unsupported(String what) {
    return Errors.refusal(what + " on protected data", "Use another JDBC call or type.");
  }

  static SQLException unconvertible(ResultColumn column, Class<?> target) {
    return new SQLDataException(
        "Cannot convert " + describe(column) + " to " + target.getName(), "22018");
  }

  static SQLException outOfRange(ResultColumn column, Class<?> target) {
    return new SQLDataException(
        "Outside of valid range for type " + target.getName() + ": " + describe(column), "22003");
  }

  static SQLException invalid(ResultColumn column, Class<?> target) {
    return argument("Conversion not supported for " + describe(column) + " to " + target.getName());
  }

  private static String describe(ResultColumn column) {
    return "the " + column.type().kind() + " value of column '" + column.label() + "'";
  }
}
