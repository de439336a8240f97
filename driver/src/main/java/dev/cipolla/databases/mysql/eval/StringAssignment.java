package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.CharacterSet;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Arrays;

/** Stores into the text and binary column types. */
final class StringAssignment {
  private StringAssignment() {}

  static Cast binary(SqlType from, Target target) throws SQLException {
    long size = target.type().length();
    boolean fixed = target.type().kind() == Kind.BINARY;
    Cast source =
        Family.of(from).isNumber()
            ? printed(from, target)
                .then((value, context) -> ((String) value).getBytes(StandardCharsets.UTF_8))
            : Read.BYTES.from(from);
    return source.then(
        (value, context) -> {
          byte[] bytes = (byte[]) value;
          if (bytes.length > size) {
            target.tooLong(context);
          }
          return fixed || bytes.length > size ? Arrays.copyOf(bytes, (int) size) : bytes;
        });
  }

  static Cast text(SqlType from, Target target) throws SQLException {
    SqlType type = target.type();
    CharacterSet characters = Read.characters(type);
    Cast source =
        !from.kind().isBinary()
            ? printed(from, target)
            : (value, context) -> {
              String text = characters.decode((byte[]) value);
              if (text == null) {
                target.incorrect("string", context);
                throw Unknown.value("bytes that are not text in the column's character set");
              }
              return text;
            };
    return source.then(
        (value, context) -> {
          String text = (String) value;
          String kept =
              type.kind() == Kind.TEXT
                  ? Strings.leftBytes(text, type.length(), characters)
                  : Strings.left(text, type.length());
          if (!characters.holds(kept)) {
            target.incorrect("string", context);
          } else if (kept.length() < text.length()
              && !text.substring(kept.length())
                  .chars()
                  .allMatch(c -> c == ' ' || (c >= '\t' && c <= '\r'))) {
            target.tooLong(context);
          }
          return characters.narrow(
              type.kind() == Kind.CHAR ? Strings.withoutTrailingSpaces(kept) : kept);
        });
  }

  /**
   * A decimal is stored with all the digits that it carries. The server would print a double with
   * fewer to make it fit a narrow column.
   */
  private static Cast printed(SqlType from, Target target) throws SQLException {
    return !Family.of(from).isNumber() || from.kind() == Kind.BIT
        ? Read.STRING.from(from)
        : (value, context) -> {
          String text = Text.of(value, from);
          if (value instanceof Double && text.length() > target.type().length()) {
            throw Unknown.value("a DOUBLE that has more digits than fit" + target.place());
          }
          return text;
        };
  }
}
