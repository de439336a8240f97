package dev.cipolla.sql;

import dev.cipolla.error.Fault;
import dev.cipolla.sql.Token.Kind;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A {@link Shape} that works out each of its properties when first asked. */
final class LexedShape implements Shape {
  private static final Set<String> LIFTING_VERBS =
      Keywords.setOf("SELECT INSERT REPLACE UPDATE DELETE");

  private final String sql;
  private final int start;
  private final int end;
  private final Syntax syntax;
  private final List<Token> tokens;
  private final String verb;
  private final int placeholders;

  // Threads may race to compute these, and get equal results.
  private volatile @Nullable List<Lifter.Lifted> lifted;
  private volatile @Nullable String key;
  private volatile @Nullable List<SelectConstants.Item> selectConstants;
  private volatile @Nullable Set<String> words;

  private LexedShape(String sql, int start, int end, Syntax syntax, List<Token> tokens) {
    this.sql = sql;
    this.start = start;
    this.end = end;
    this.syntax = syntax;
    this.tokens = tokens;
    this.verb = verbOf(new Tokens(sql, syntax, tokens));
    int count = 0;
    for (Token token : tokens) {
      count += token.kind() == Kind.PLACEHOLDER ? 1 : 0;
    }
    this.placeholders = count;
  }

  static List<Shape> split(String sql, Syntax syntax) throws SQLException {
    List<Token> all = Lexer.tokenize(sql, syntax);
    Tokens cursor = new Tokens(sql, syntax, all);
    List<Shape> shapes = new ArrayList<>(1);
    int first = 0;
    while (first < all.size()) {
      int last = Splitter.endOf(cursor, first);
      if (last > first) {
        int start = first == 0 ? 0 : all.get(first - 1).end();
        int end = last == all.size() ? sql.length() : all.get(last).start();
        List<Token> own = last - first == all.size() ? all : all.subList(first, last);
        shapes.add(new LexedShape(sql, start, end, syntax, own));
      }
      first = last + 1;
    }
    if (shapes.isEmpty()) {
      shapes.add(new LexedShape(sql, 0, sql.length(), syntax, List.of()));
    }
    return shapes;
  }

  private static String verbOf(Tokens tokens) {
    if (tokens.accept("{")) {
      return tokens.at("CALL") || tokens.peek().kind() == Kind.PLACEHOLDER ? "CALL" : "";
    }
    if (tokens.at("(") || tokens.at("TABLE") || tokens.at("VALUES")) {
      return "SELECT";
    }
    if (!tokens.at("WITH")) {
      return tokens.peek().kind() == Kind.WORD ? tokens.peek().key() : "";
    }
    int depth = 0;
    while (!tokens.atEnd()) {
      Token token = tokens.next();
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      if (depth == 0 && LIFTING_VERBS.contains(token.key())) {
        return token.key();
      }
    }
    return "SELECT";
  }

  @Override
  public String text() {
    return sql.substring(start, end);
  }

  @Override
  public Syntax syntax() {
    return syntax;
  }

  @Override
  public String key() {
    String known = key;
    if (known == null) {
      // The count tells a lifted literal from a NUL in the text.
      StringBuilder text = new StringBuilder().append(lifted().size()).append(':');
      int copied = start;
      for (Lifter.Lifted literal : lifted()) {
        text.append(sql, copied, tokens.get(literal.first()).start()).append('\0');
        copied = tokens.get(literal.last()).end();
      }
      known = text.append(sql, copied, end).toString();
      key = known;
    }
    return known;
  }

  @Override
  public String verb() {
    return verb;
  }

  @Override
  public Set<String> words() {
    Set<String> known = words;
    if (known == null) {
      Set<String> found = new HashSet<>(syntax.language().wordsInStrings(tokens()));
      for (Token token : tokens) {
        if (token.isName()) {
          found.add(token.text().toLowerCase(Locale.ROOT));
        }
      }
      known = Collections.unmodifiableSet(found);
      words = known;
    }
    return known;
  }

  @Override
  public Set<String> tableNames() {
    return TableNames.of(tokens());
  }

  @Override
  public int placeholders() {
    return placeholders;
  }

  @Override
  public List<Value> values(List<Value> parameters) {
    if (lifted().isEmpty()) {
      return parameters;
    }
    List<Value> values = new ArrayList<>(parameters.size() + lifted().size());
    values.addAll(parameters);
    lifted().forEach(literal -> values.add(literal.value()));
    return values;
  }

  @Override
  public List<SelectConstants.Item> selectConstants() {
    List<SelectConstants.Item> known = selectConstants;
    if (known == null) {
      known = SelectConstants.find(tokens());
      selectConstants = known;
    }
    return known;
  }

  @Override
  public Tokens tokens() {
    return new Tokens(sql, syntax, tokens);
  }

  @Override
  public Statement parse() throws SQLException {
    Tokens cursor = new Tokens(sql, syntax, numbered());
    Statement statement = Parser.statement(cursor);
    cursor.expectEnd();
    return statement;
  }

  @Override
  public TopLevel parseTopLevel() throws SQLException {
    if (!verb.equals("SELECT") || !syntax.has(Feature.SESSION_STATEMENTS)) {
      return TopLevel.of(parse());
    }
    Tokens cursor = new Tokens(sql, syntax, numbered());
    List<Token> into = new ArrayList<>();
    TopLevel read = Parser.topLevel(cursor, into);
    cursor.expectEnd();
    if (!into.stream().allMatch(VariableName::isUser)) {
      throw Fault.UNDECLARED_VARIABLE.error("Undeclared variable after INTO");
    }
    return new TopLevel(
        read.statement(),
        into.stream().map(name -> VariableName.of(name.text())).toList(),
        read.countsAllRows());
  }

  @Override
  public @Nullable SessionStatement parseSessionStatement() throws SQLException {
    return kind().readsOrWritesRows() || syntax.has(Feature.SETTINGS_ARE_NO_VARIABLES)
        ? null
        : SessionParser.parse(new Tokens(sql, syntax, numbered()));
  }

  /** The tokens, with a numbered placeholder for each parameter and each lifted literal. */
  private List<Token> numbered() {
    List<Token> numbered = new ArrayList<>(tokens.size());
    List<Lifter.Lifted> literals = lifted();
    int placeholder = 0;
    int literal = 0;
    int i = 0;
    while (i < tokens.size()) {
      Token token = tokens.get(i);
      if (literal < literals.size() && literals.get(literal).first() == i) {
        i = literals.get(literal).last();
        token = parameter(placeholders + literal++, token, tokens.get(i));
      } else if (token.kind() == Kind.PLACEHOLDER) {
        token = parameter(placeholder++, token, token);
      }
      numbered.add(token);
      i++;
    }
    return numbered;
  }

  private static Token parameter(int index, Token first, Token last) {
    return new Token(Kind.PLACEHOLDER, Integer.toString(index), "", first.start(), last.end());
  }

  private List<Lifter.Lifted> lifted() {
    List<Lifter.Lifted> known = lifted;
    if (known == null) {
      known = LIFTING_VERBS.contains(verb) ? Lifter.find(tokens(), selectConstants()) : List.of();
      lifted = known;
    }
    return known;
  }
}
