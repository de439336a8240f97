package dev.cipolla.fuzz;

import dev.cipolla.admin.SqlScript;
import dev.cipolla.crypto.DataKey;
import dev.cipolla.databases.h2.H2Language;
import dev.cipolla.databases.mysql.MariaDbLanguage;
import dev.cipolla.databases.mysql.MySqlLanguage;
import dev.cipolla.databases.oracle.OracleLanguage;
import dev.cipolla.onion.Cell;
import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.onion.Encoding;
import dev.cipolla.onion.Form;
import dev.cipolla.policy.Policy;
import dev.cipolla.routine.CallStatement;
import dev.cipolla.routine.Procedures;
import dev.cipolla.sql.From;
import dev.cipolla.sql.Masking;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Collation;
import dev.cipolla.value.Collations;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * What Jazzer runs. An input's first byte chooses the code to try; any input may raise an {@link
 * SQLException} there, and nothing else.
 */
public final class Targets {
  static final char POLICY = 'p';
  static final char CELL = 'c';

  /** By the first byte; all other bytes choose MySQL's default mode. */
  private static final Map<Character, Syntax> SYNTAXES =
      Map.of(
          'a', new Syntax(new MySqlLanguage(), 80402, true, false, true),
          'd', new Syntax(new MariaDbLanguage(), 110400, false, true, false),
          'h', new Syntax(new H2Language(), 0, true, false, true),
          'o', new Syntax(new OracleLanguage(), 0, true, false, true));

  private static final Syntax MYSQL = new Syntax(new MySqlLanguage(), 80402, false, true, false);
  private static final DataKey KEY = DataKey.random();
  private static final Collation COLLATION = Collations.builtIn("utf8mb4_bin").orElseThrow();
  private static final Map<SqlType, ColumnCipher> CIPHERS = new HashMap<>();
  private static final Cell READABLE = new Cell("r", Form.RND, false);
  private static final Cell SEALED = new Cell("s", Form.OPE, true);

  @FunctionalInterface
  private interface Attempt<T> {
    T run() throws SQLException;
  }

  private Targets() {}

  public static void fuzzerTestOneInput(byte[] input) throws SQLException {
    if (input.length == 0) {
      return;
    }
    byte[] bytes = Arrays.copyOfRange(input, 1, input.length);
    String text = new String(bytes, StandardCharsets.UTF_8);
    switch (input[0]) {
      case POLICY -> policy(text);
      case CELL -> cell(bytes, text);
      default -> sql(text, SYNTAXES.getOrDefault((char) input[0], MYSQL));
    }
  }

  private static void sql(String text, Syntax syntax) throws SQLException {
    SqlScript.split(text, syntax);
    unlessRejected(() -> Procedures.statements(text, syntax));
    for (Shape shape : unlessRejected(() -> Shape.split(text, syntax)).orElse(List.of())) {
      shape.key();
      Masking.withoutValues(shape);
      unlessRejected(() -> CallStatement.of(shape));
      Optional<Statement> lifted = unlessRejected(shape::parse);
      Optional<Statement> whole = unlessRejected(() -> parseUnlifted(shape));
      check(whole.isEmpty() || lifted.isPresent(), "lifting broke a statement");
      if (lifted.orElse(null) instanceof Statement.Select select
          && select.query().body() instanceof Query.Select body) {
        checkTablesAreSeen(body.from(), shape);
      } else if (lifted.orElse(null) instanceof Statement.Update update) {
        checkTablesAreSeen(update.from(), shape);
      } else if (lifted.orElse(null) instanceof Statement.Delete delete) {
        checkTablesAreSeen(delete.from(), shape);
      } else if (lifted.orElse(null) instanceof Statement.Insert insert) {
        checkTablesAreSeen(insert.table(), shape);
      }
    }
  }

  private static Statement parseUnlifted(Shape shape) throws SQLException {
    Tokens tokens = shape.tokens();
    Statement statement = Parser.statement(tokens);
    tokens.expectEnd();
    return statement;
  }

  /** Statements are routed without parsing, so the lexer must know every table. */
  private static void checkTablesAreSeen(From from, Shape shape) {
    if (from instanceof From.Join join) {
      checkTablesAreSeen(join.left(), shape);
      checkTablesAreSeen(join.right(), shape);
    } else if (from instanceof From.Named table) {
      String name = table.name().toLowerCase(Locale.ROOT);
      check(shape.words().contains(name), "a table is not among the words");
      check(shape.tableNames().contains(name), "a table is not among the table names");
    }
  }

  private static void policy(String text) throws SQLException {
    Optional<Policy> policy = unlessRejected(() -> Policy.parse(text, "input"));
    if (policy.isPresent()) {
      check(Policy.parse(policy.get().text(), "copy").equals(policy.get()), "a policy changed");
    }
  }

  private static void cell(byte[] bytes, String text) throws SQLException {
    cell(SqlType.text(Kind.VARCHAR, 9000, "utf8mb4_bin"), text, bytes);
    cell(SqlType.of(Kind.VARBINARY, 9000, 0), bytes, bytes);
    BigInteger number = new BigInteger(Arrays.copyOf(bytes, 8));
    cell(SqlType.BIGINT, number.longValue(), bytes);
    cell(SqlType.of(Kind.DECIMAL, 30, 4), new BigDecimal(number, 4), bytes);
  }

  /** A value comes back, and bytes that the cipher did not make are never taken for one. */
  private static void cell(SqlType type, Object value, byte[] forged) throws SQLException {
    Encoding encoding = Encoding.of(type);
    ColumnCipher cipher =
        CIPHERS.computeIfAbsent(
            type, key -> ColumnCipher.of(KEY, "t.c", encoding, type, COLLATION));
    byte[] stored = cipher.encrypt(READABLE, value);
    check(Objects.deepEquals(cipher.decrypt(Form.RND, stored), value), "a value changed");
    check(unlessRejected(() -> cipher.decrypt(Form.RND, forged)).isEmpty(), "a forged RND cell");
    check(unlessRejected(() -> cipher.decrypt(Form.DET, forged)).isEmpty(), "a forged DET cell");
    check(!cipher.holds(SEALED, forged, value), "a forged sealed cell");
    stored[forged.length % stored.length] ^= 1;
    check(unlessRejected(() -> cipher.decrypt(Form.RND, stored)).isEmpty(), "a changed cell");
  }

  private static <T> Optional<T> unlessRejected(Attempt<T> attempt) {
    try {
      return Optional.of(attempt.run());
    } catch (SQLException rejected) {
      return Optional.empty();
    }
  }

  private static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new AssertionError(otherwise);
    }
  }
}
