package dev.cipolla.sql;

import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One database's SQL: its tokens, its words, and where its grammar departs from the others'.
 * Immutable, and equal to any other of its class.
 */
public interface Language {
  /** Reads the operands that only this language has, for one parse. */
  @FunctionalInterface
  interface Operands {
    /** Null if none of them comes next. */
    @Nullable Expr operand() throws SQLException;

    /** Reads this language's clauses after a query's WHERE into that, for {@link #rewrite}. */
    default @Nullable Expr afterWhere(@Nullable Expr where) throws SQLException {
      return where;
    }

    /** All that binds tighter than NOT, in a language with operators of its own; else null. */
    default @Nullable Expr test() throws SQLException {
      return null;
    }
  }

  boolean has(Feature feature);

  /** Whether it reserves this word, beyond those that all languages do. */
  boolean reserves(String word);

  Lexer lexer(String sql, Syntax syntax);

  /**
   * The label of a select item without an alias, in the tokens from {@code start} up to {@code
   * end}.
   */
  String label(Expr expr, Tokens in, int start, int end);

  default String aliasLabel(String alias) {
    return alias;
  }

  /** The value of a string literal. */
  default Value string(String text) {
    return Value.of(text);
  }

  /** Reads a column's type, in a language that has a grammar of its own for that; else null. */
  default @Nullable String type(Tokens in) throws SQLException {
    return null;
  }

  /** The value of a numeral, which is {@code spelt} in most languages. */
  default Value number(Value spelt, boolean digitsOnly) {
    return spelt;
  }

  /** Whether a date or time in the standard form is valid as it stands. */
  default boolean takesTemporal(Value spelt) {
    return true;
  }

  /** The words of the programs that a statement holds in strings, in lower case. */
  default Set<String> wordsInStrings(Tokens statement) {
    return Set.of();
  }

  /** The collation that text in this character set has, unless it names one. */
  default String defaultCollation(String charset, int version) {
    return charset + "_general_ci";
  }

  default Operands operands(Grammar grammar) {
    return () -> null;
  }

  /** A parsed query with this language's own constructs in common terms. */
  default Query rewrite(Query query, Tokens in) throws SQLException {
    return query;
  }

  /** The same for an UPDATE or a DELETE. */
  default Statement rewrite(Statement write) {
    return write;
  }

  /** A call as this language writes it, or null if {@link CallWriter}'s standard form is right. */
  default @Nullable String write(String name, @Nullable String option, List<String> arguments) {
    return null;
  }

  /** The server's default mode. */
  default Syntax standard(int version) {
    return new Syntax(this, version, true, false, true);
  }
}
