package dev.cipolla.sql;

import dev.cipolla.sql.Token.Kind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;

/** Finds where statements end. */
final class Splitter {
  private static final Set<String> PROGRAMS = Keywords.setOf("PROCEDURE FUNCTION TRIGGER EVENT");
  private static final Set<String> BLOCK_PROGRAMS =
      Keywords.setOf("PROCEDURE FUNCTION TRIGGER PACKAGE TYPE");
  private static final Set<String> NO_PROGRAMS = Keywords.setOf("TABLE VIEW INDEX AS ON ;");
  private static final Set<String> BLOCKS = Keywords.setOf("IF CASE LOOP WHILE REPEAT");

  private Splitter() {}

  /** The index of the semicolon that ends the statement at {@code first}, or of the end. */
  static int endOf(Tokens tokens, int first) {
    Syntax syntax = tokens.syntax();
    if (syntax.has(Feature.COMPOUND_STATEMENTS)
        && (defines(tokens, first, PROGRAMS)
            || (tokens.get(first).is("BEGIN") && tokens.get(first + 1).is("NOT")))) {
      return endOfProgram(tokens, first);
    }
    boolean runsToEnd =
        syntax.has(Feature.BLOCKS_RUN_TO_END)
            && (tokens.get(first).is("BEGIN")
                || tokens.get(first).is("DECLARE")
                || defines(tokens, first, BLOCK_PROGRAMS));
    int i = first;
    while (tokens.get(i).kind() != Kind.END && (runsToEnd || !tokens.get(i).is(";"))) {
      i++;
    }
    return i;
  }

  private static boolean defines(Tokens tokens, int first, Set<String> kinds) {
    if (!tokens.get(first).is("CREATE") && !tokens.get(first).is("ALTER")) {
      return false;
    }
    // Room for OR REPLACE and a DEFINER.
    for (int i = first + 1; i < first + 10 && !NO_PROGRAMS.contains(tokens.get(i).key()); i++) {
      if (kinds.contains(tokens.get(i).key())) {
        return true;
      }
    }
    return false;
  }

  private static int endOfProgram(Tokens tokens, int first) {
    Deque<String> open = new ArrayDeque<>();
    int i = first;
    for (; tokens.get(i).kind() != Kind.END; i++) {
      Token token = tokens.get(i);
      Token before = tokens.get(i - 1);
      if (token.is(";") && open.isEmpty()) {
        break;
      } else if (token.is("END")) {
        // BEGIN and END are not reserved, so a column may bear either name.
        boolean closes =
            before.is(";")
                || before.is("BEGIN")
                || "CASE".equals(open.peek())
                || tokens.get(i + 1).is("REPEAT");
        if (closes) {
          open.poll();
        }
      } else if (!(before.is("END") && BLOCKS.contains(token.key())) && opensBlock(tokens, i)) {
        open.push(token.key());
      }
    }
    return i;
  }

  private static boolean opensBlock(Tokens tokens, int i) {
    Token next = tokens.get(i + 1);
    return switch (tokens.get(i).key()) {
      case "CASE", "LOOP", "WHILE" -> true;
      case "REPEAT" -> !next.is("(");
      case "BEGIN" ->
          (next.isName() || next.is("("))
              && !next.is("FROM")
              && !next.is("AS")
              && !tokens.get(i - 1).is(",")
              && !tokens.get(i - 1).is("(");
      case "IF" -> {
        int exists = next.is("NOT") ? i + 2 : i + 1;
        boolean inDdl = tokens.get(exists).is("EXISTS") && !tokens.get(exists + 1).is("(");
        yield !inDdl && !(next.is("(") && holdsList(tokens, i + 1));
      }
      default -> false;
    };
  }

  /** Tells the function IF(a, b, c) from the statement IF (a) THEN. */
  private static boolean holdsList(Tokens tokens, int open) {
    int depth = 1;
    for (int i = open + 1; depth > 0 && tokens.get(i).kind() != Kind.END; i++) {
      Token token = tokens.get(i);
      if (depth == 1 && (token.is(",") || token.is("SELECT"))) {
        return token.is(",");
      }
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
    }
    return false;
  }
}
