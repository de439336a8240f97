package dev.cipolla.plan.tree;

import dev.cipolla.value.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A column of a relation. Each is defined once in a statement, and compared by identity. */
public final class Symbol {
  private final String name;
  private final SqlType type;
  private final boolean secret;
  private final List<Term> sources;
  private final boolean column;
  private boolean indexed;

  /**
   * @param name for messages; never holds a value
   * @param secret whether its values derive from protected data
   * @param sources the terms whose values flow into it
   */
  public Symbol(String name, SqlType type, boolean secret, List<Term> sources) {
    this(name, type, secret, sources, false);
  }

  /** A table's column. */
  public static Symbol column(String name, SqlType type, boolean secret) {
    return new Symbol(name, type, secret, List.of(), true);
  }

  /** A table's column that is part of an index. */
  public static Symbol indexed(String name, SqlType type, boolean secret) {
    Symbol symbol = column(name, type, secret);
    symbol.indexed = true;
    return symbol;
  }

  /** A further name for a term. */
  public static Symbol alias(Term term, boolean secret) {
    return alias(term, term.type(), secret);
  }

  /** As {@link #alias(Term, boolean)}, where the name has another type for the same values. */
  public static Symbol alias(Term term, SqlType type, boolean secret) {
    Symbol alias =
        new Symbol(
            Terms.describe(term),
            type,
            secret,
            List.of(term),
            term instanceof Term.Ref ref && ref.symbol().column);
    alias.indexed = term instanceof Term.Ref ref && ref.symbol().indexed;
    return alias;
  }

  private Symbol(String name, SqlType type, boolean secret, List<Term> sources, boolean column) {
    this.column = column;
    this.name = name;
    this.type = type;
    this.secret = secret;
    this.sources = new ArrayList<>(sources);
  }

  public SqlType type() {
    return type;
  }

  /** Whether it shows a table's column unchanged. */
  public boolean isColumn() {
    return column;
  }

  public boolean isIndexed() {
    return indexed;
  }

  public boolean isSecret() {
    return secret;
  }

  public List<Term> sources() {
    return Collections.unmodifiableList(sources);
  }

  /** For a recursive query, whose columns exist before the terms that fill them. */
  public void addSource(Term source) {
    sources.add(source);
  }

  public Term.Ref ref() {
    return new Term.Ref(this);
  }

  @Override
  public String toString() {
    return name;
  }
}
