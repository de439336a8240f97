package dev.cipolla.jdbc;

import dev.cipolla.value.Kind;
import dev.cipolla.value.Value;
import java.math.BigDecimal;
import java.sql.SQLException;

/** What Oracle receives for a parameter, where that differs from other databases. */
final class OracleSetters {
  private OracleSetters() {}

  /** Empty values are NULL, and truth values and floating-point numbers are NUMBERs. */
  static Value adjust(Value value) throws SQLException {
    Object content = value.content();
    if ("".equals(content) || (content instanceof byte[] bytes && bytes.length == 0)) {
      return Value.NULL;
    } else if (content instanceof Double number) {
      if (!Double.isFinite(number)) {
        throw Misuse.argument("A NUMBER cannot be infinite or NaN.");
      }
      boolean single = value.type().kind() == Kind.FLOAT;
      return Value.of(
          new BigDecimal(single ? Float.toString(number.floatValue()) : number.toString()));
    }
    return value.type().kind() == Kind.BOOLEAN ? Value.of(content) : value;
  }
}
