package dev.cipolla.plan;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Row;
import dev.cipolla.plan.tree.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * SQL for the server, with what to bind to each placeholder.
 *
 * @param literals the constants that are spelt out in the text
 */
public record ServerSql(String text, List<Argument> bindings, List<Term> literals) {
  /** What the server learns from a placeholder. */
  public sealed interface Label {}

  /** The term's value as it is. */
  public record Clear(Term term) implements Label {}

  /** A ciphertext of the term's value, or a token made from it. */
  public record Encrypted(Term term) implements Label {}

  /** Whether a condition without columns holds. */
  public record Outcome(Term condition) implements Label {}

  /** A value that is none of the statement's, such as a public key or a random row key. */
  public record Generated() implements Label {}

  /** The value for one placeholder. */
  public record Argument(Evaluator value, Label label) implements Evaluator {
    @Override
    public @Nullable Object evaluate(Row row, Context context) throws SQLException {
      return value.evaluate(row, context);
    }
  }

  /**
   * Encloses, in the text, what stands for a placeholder that is given no list. Given one, it
   * becomes a placeholder for each item. No database allows this character in a name.
   */
  public static final String LIST = "\0";

  /** The text for these values, one for each binding. Their lists are replaced by their items. */
  public String expand(List<@Nullable Object> values) {
    if (!text.contains(LIST)) {
      return text;
    }
    String[] pieces = text.split(LIST, -1);
    List<@Nullable Object> items = new ArrayList<>();
    int piece = 1;
    for (Object value : values) {
      if (value instanceof List<?> list) {
        items.addAll(list);
        if (!list.isEmpty()) {
          pieces[piece] = String.join(", ", Collections.nCopies(list.size(), "?"));
        }
        piece += 2;
      } else {
        items.add(value);
      }
    }
    values.clear();
    values.addAll(items);
    return String.join("", pieces);
  }

  /** The text for people to read. */
  public String shown() {
    return text.replaceAll(LIST + "[^" + LIST + "]*" + LIST, "?, ...");
  }

  public static ServerSql of(String text) {
    return new ServerSql(text, List.of(), List.of());
  }

  public static ServerSql join(
      String prefix, String separator, List<ServerSql> parts, String suffix) {
    StringJoiner text = new StringJoiner(separator, prefix, suffix);
    List<Argument> bindings = new ArrayList<>();
    List<Term> literals = new ArrayList<>();
    for (ServerSql part : parts) {
      text.add(part.text);
      bindings.addAll(part.bindings);
      literals.addAll(part.literals);
    }
    return new ServerSql(text.toString(), bindings, literals);
  }

  public static ServerSql concat(ServerSql... parts) {
    return join("", "", List.of(parts), "");
  }
}
