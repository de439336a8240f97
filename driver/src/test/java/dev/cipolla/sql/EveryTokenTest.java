package dev.cipolla.sql;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cipolla.plan.bind.Mentions;
import dev.cipolla.value.Value;
import java.lang.reflect.RecordComponent;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The router trusts the tree, so nothing that the parser consumes may be missing from it. */
class EveryTokenTest {
  /** Each # stands for an expression. Names start with n, and strings with s. */
  private static final List<String> QUERIES =
      lines(
          """
      SELECT #, # AS n FROM n n WHERE # GROUP BY # WITH ROLLUP HAVING # ORDER BY # DESC LIMIT 3 OFFSET 4
      SELECT n FROM n WINDOW w AS (PARTITION BY # ORDER BY #), v AS (ORDER BY # RANGE INTERVAL # DAY PRECEDING)
      SELECT SUM(#) OVER w FROM n WINDOW w AS (PARTITION BY #), v AS (w ORDER BY #) ORDER BY RANK() OVER v
      SELECT COUNT(*) OVER (ORDER BY # RANGE BETWEEN INTERVAL # DAY PRECEDING AND INTERVAL # DAY FOLLOWING) FROM n
      SELECT LAG(#, 3, #) OVER (PARTITION BY # ORDER BY # ROWS 3 PRECEDING) FROM n
      SELECT GROUP_CONCAT(DISTINCT #, # ORDER BY # SEPARATOR 's') FROM n FOR UPDATE
      SELECT n.* FROM n JOIN n ON # LEFT JOIN n USING (n), LATERAL (SELECT #) n (n)
      SELECT n FROM { OJ n LEFT JOIN (n, n) ON # } STRAIGHT_JOIN n ON #
      WITH n (n) AS (SELECT #), n AS (TABLE n) (SELECT # ORDER BY #) UNION VALUES ROW(#) ORDER BY # LIMIT 3, 4
      ((SELECT # LIMIT 3) ORDER BY #) EXCEPT SELECT # FROM DUAL WHERE #""");

  private static final List<String> WRITES =
      lines(
          """
      INSERT INTO n (n, n) VALUES (#, #), (#, DEFAULT) ON DUPLICATE KEY UPDATE n = #
      REPLACE n SET n = #, n = #
      INSERT IGNORE n.n SELECT # FROM n ON DUPLICATE KEY UPDATE n.n = #
      WITH n AS (SELECT #) UPDATE n n SET n = # WHERE # ORDER BY # LIMIT 3
      UPDATE n JOIN n ON # SET n.n = #
      WITH n AS (SELECT #) DELETE FROM n WHERE # ORDER BY # LIMIT 3
      DELETE n, n FROM n JOIN n ON # WHERE #
      DELETE FROM n USING n, n WHERE #""");

  private static final List<String> EXPRESSIONS =
      lines(
          """
      (# + #);(# OR (# AND #) XOR #);(NOT #);(# BETWEEN # AND #);(# IN (#, #));((#, #) = ROW(#, #))
      (# LIKE # ESCAPE '!');(# REGEXP #);(# SOUNDS LIKE #);(# MEMBER OF (#));(# IS NOT TRUE);(BINARY #)
      CASE # WHEN # THEN # ELSE # END;CAST(# AS DECIMAL(3, 4));CONVERT(# USING n);(# COLLATE n)
      TRIM(BOTH # FROM #);SUBSTRING(# FROM # FOR #);POSITION(# IN #);EXTRACT(DAY FROM #);CHAR(# USING n)
      (INTERVAL (#) DAY + #);ADDDATE(#, #);TIMESTAMPADD(DAY, #, #);MATCH (n) AGAINST (#);{fn n(#)};n.n(#);n->>'s'
      (SELECT # FROM n);EXISTS (SELECT n FROM n WHERE #);(# > ALL (SELECT #));(# IN (TABLE n))""");

  private static List<String> lines(String text) {
    return List.of(text.split("[;\n]"));
  }

  private static List<String> statements() {
    Random random = new Random(1);
    List<String> statements = new ArrayList<>();
    for (int round = 0; round < 12; round++) {
      for (List<String> templates : List.of(QUERIES, WRITES)) {
        for (String template : templates) {
          statements.add(fill(template, random, round == 0 ? 0 : 1));
        }
      }
    }
    return statements;
  }

  private static String fill(String template, Random random, int depth) {
    StringBuilder sql = new StringBuilder();
    for (char c : template.toCharArray()) {
      sql.append(
          c != '#'
              ? String.valueOf(c)
              : depth == 0
                  ? "'s'"
                  : fill(EXPRESSIONS.get(random.nextInt(EXPRESSIONS.size())), random, depth - 1));
    }
    return sql.toString();
  }

  private static Statement parse(String sql) throws SQLException {
    Tokens tokens = Tokens.of(sql, Printer.MYSQL);
    Statement statement = Parser.statement(tokens);
    tokens.expectEnd();
    return statement;
  }

  /** All that the tree holds, but for labels, which repeat the text. */
  private static String contents(Object node) throws ReflectiveOperationException {
    StringBuilder text = new StringBuilder("(");
    if (node instanceof Value value) {
      text.append(value.content());
    } else if (node instanceof Query.Single item && !item.aliased()) {
      text.append(contents(item.expr()));
    } else if (node instanceof List<?> list) {
      for (Object element : list) {
        text.append(contents(element));
      }
    } else if (node instanceof Record) {
      for (RecordComponent part : node.getClass().getRecordComponents()) {
        text.append(contents(part.getAccessor().invoke(node)));
      }
    } else {
      text.append(node);
    }
    return text + ")";
  }

  private static String replace(String sql, Token token, String text) {
    return sql.substring(0, token.start()) + text + sql.substring(token.end());
  }

  @Test
  void everyNameAndValueIsInTheTree() throws Exception {
    for (String sql : statements()) {
      String tree = contents(parse(sql));
      for (Token token : Lexer.tokenize(sql, Printer.MYSQL)) {
        String other =
            switch (token.kind()) {
              case STRING -> "'z'";
              case INTEGER -> "9";
              default -> token.text().equals("n") ? "z" : null;
            };
        if (other != null) {
          String changed = replace(sql, token, other);
          assertNotEquals(tree, contents(parse(changed)), changed);
        }
      }
    }
  }

  @Test
  void aSubqueryInPlaceOfAnyTokenIsSeenOrRefused() throws SQLException {
    int seen = 0;
    for (String sql : statements()) {
      for (Token token : Lexer.tokenize(sql, Printer.MYSQL)) {
        String changed = replace(sql, token, " (SELECT 1 FROM staff) ");
        Statement statement;
        try {
          statement = parse(changed);
        } catch (SQLException refused) {
          continue;
        }
        assertTrue(
            Mentions.of(statement).tables().contains(new From.Named(null, "staff", null)), changed);
        seen++;
      }
    }
    assertTrue(seen > 1000, "only " + seen + " statements were read");
  }

  @Test
  void parenthesesAroundConditionsKeepTheirMeaning() throws Exception {
    Random random = new Random(2);
    for (int i = 0; i < 2000; i++) {
      String sql = condition(random, 4);
      // A unary plus leaves no node, and makes the parser take the parentheses as an operand.
      assertEquals(
          flat(Parser.expression(sql.replace("(", "+("), Printer.MYSQL)),
          flat(Parser.expression(sql, Printer.MYSQL)),
          sql);
    }
  }

  private static String condition(Random random, int depth) {
    if (depth == 0) {
      return "c" + random.nextInt(99);
    }
    String operator =
        List.of(" OR ", " AND ", " OR ", " AND ", " XOR ", " = ", " || ", " && ")
            .get(random.nextInt(8));
    String sql = condition(random, depth - 1) + operator + condition(random, random.nextInt(depth));
    int pairs = random.nextInt(3);
    return "(".repeat(pairs) + sql + ")".repeat(pairs);
  }

  private static String flat(Expr expr) {
    if (!(expr instanceof Expr.Call call)) {
      return Printer.expr(expr);
    }
    List<String> parts = new ArrayList<>();
    for (Expr argument : call.arguments()) {
      boolean merges =
          argument instanceof Expr.Call inner
              && inner.name().equals(call.name())
              && call.name().matches("AND|OR");
      parts.add(
          merges || argument instanceof Expr.Name ? flat(argument) : "(" + flat(argument) + ")");
    }
    return String.join(" " + call.name() + " ", parts);
  }
}
