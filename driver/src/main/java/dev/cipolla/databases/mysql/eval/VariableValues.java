package dev.cipolla.databases.mysql.eval;

import dev.cipolla.databases.mysql.json.JsonWriter;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import dev.cipolla.value.Value;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A user variable holds an integer, a decimal, a double, text or bytes, and nothing else. */
public final class VariableValues {
  private static final SqlType DECIMAL = SqlType.of(Kind.DECIMAL, 65, 30);
  private static final SqlType MARIADB_DECIMAL = SqlType.of(Kind.DECIMAL, 65, 38);
  private static final long LONGEST = 16_777_215;
  public static final SqlType BYTES = SqlType.of(Kind.BLOB, LONGEST, 0).withCollation(null, 2);

  private VariableValues() {}

  /** Text without a collation takes the given one. */
  public static Value of(Value given, String collation, boolean mySql) {
    Value value = given.type().kind() == Kind.OPAQUE ? typed(given.content()) : given;
    SqlType type = value.type();
    Kind kind = type.kind();
    Object content = value.content();
    if (kind.isInteger() || kind == Kind.BOOLEAN || kind == Kind.BIT || kind == Kind.YEAR) {
      return new Value(SqlType.BIGINT.withUnsigned(type.unsigned() || kind == Kind.BIT), content);
    } else if (kind == Kind.DECIMAL) {
      // It computes with all the decimals there are, and is printed with those that it was given.
      SqlType held = mySql ? DECIMAL : MARIADB_DECIMAL;
      return new Value(
          held, content instanceof BigDecimal number ? BranchDecimal.asGiven(number, held) : null);
    } else if (kind == Kind.FLOAT || kind == Kind.DOUBLE) {
      return new Value(SqlType.of(Kind.DOUBLE), content);
    } else if (kind.isBinary() || kind == Kind.NULL) {
      return new Value(BYTES, content);
    }
    String own =
        kind == Kind.JSON
            ? "utf8mb4_bin"
            : kind.hasDate() || kind == Kind.TIME
                ? "latin1_swedish_ci"
                : Objects.requireNonNullElse(type.collation(), collation);
    return new Value(
        SqlType.text(Kind.TEXT, LONGEST, own),
        content == null
            ? null
            : kind == Kind.JSON && mySql
                ? JsonWriter.withoutMarks((String) content)
                : Text.of(content, type));
  }

  /** What the server computed has no type until it is seen. */
  private static Value typed(@Nullable Object content) {
    if (content instanceof Timestamp moment) {
      return Value.of(moment.toLocalDateTime());
    }
    return content instanceof BigDecimal ? new Value(DECIMAL, content) : Value.of(content);
  }
}
