package dev.cipolla.eval.common;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Scalar;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A LIKE pattern, as the classes of its characters and the two wildcards. */
public final class LikePattern {
  public static final int NO_ESCAPE = -1;
  private static final int ANY_ONE = -1;
  private static final int ANY_RUN = -2;

  private final int[] parts;
  private final IntUnaryOperator classes;

  /** An escape character at the very end stands for itself. */
  public LikePattern(String pattern, int escape, IntUnaryOperator classes) {
    this.classes = classes;
    int[] characters = pattern.codePoints().toArray();
    int count = 0;
    for (int i = 0; i < characters.length; i++) {
      int c = characters[i];
      if (c == escape && i + 1 < characters.length) {
        characters[count++] = classes.applyAsInt(characters[++i]);
      } else {
        characters[count++] = c == '%' ? ANY_RUN : c == '_' ? ANY_ONE : classes.applyAsInt(c);
      }
    }
    parts = Arrays.copyOf(characters, count);
  }

  /** Goes back only to the latest %, so the time is at most the product of the two lengths. */
  public boolean matches(String text) {
    int part = 0;
    int at = 0;
    int retryPart = -1;
    int retryAt = 0;
    while (at < text.length()) {
      int c = text.codePointAt(at);
      if (part < parts.length && parts[part] == ANY_RUN) {
        retryPart = ++part;
        retryAt = at;
        if (part == parts.length) {
          return true;
        }
      } else if (part < parts.length
          && (parts[part] == ANY_ONE || parts[part] == classes.applyAsInt(c))) {
        part++;
        at += Character.charCount(c);
      } else if (retryPart < 0) {
        return false;
      } else {
        retryAt += Character.charCount(text.codePointAt(retryAt));
        at = retryAt;
        part = retryPart;
      }
    }
    while (part < parts.length && parts[part] == ANY_RUN) {
      part++;
    }
    return part == parts.length;
  }

  /** Compiles the text of a pattern, or gives null if the outcome is then NULL. */
  @FunctionalInterface
  public interface Maker {
    @Nullable Predicate<String> make(String pattern) throws SQLException;
  }

  /** A match of the first operand with the second, which is compiled once a run if constant. */
  public static Scalar scalar(
      Call call, SqlType type, Cast.Reader reader, Context.Loader<Maker> loader)
      throws SQLException {
    List<Cast> casts = call.casts(reader);
    boolean constant = call.operands().get(1).isConstant();
    return Call.of(
        type,
        inputs -> {
          Maker maker = loader.load();
          Evaluator[] sides = call.converted(inputs, casts);
          return (row, context) -> {
            Object text = sides[0].evaluate(row, context);
            if (text == null) {
              return null;
            }
            Context.Loader<Optional<Predicate<String>>> compile =
                () ->
                    sides[1].evaluate(row, context) instanceof String pattern
                        ? Optional.ofNullable(maker.make(pattern))
                        : Optional.empty();
            Optional<Predicate<String>> pattern =
                constant ? context.memo(sides, compile) : compile.load();
            return pattern.isEmpty() ? null : Logic.of(pattern.get().test((String) text));
          };
        });
  }
}
