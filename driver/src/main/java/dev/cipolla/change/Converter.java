package dev.cipolla.change;

import java.sql.SQLException;

/** Turns a value into one of a column's new type. A TIMESTAMP is in UTC on both sides. */
@FunctionalInterface
public interface Converter {
  Object convert(Object value) throws SQLException;
}
