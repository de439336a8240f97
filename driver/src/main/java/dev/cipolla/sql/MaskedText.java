package dev.cipolla.sql;

import dev.cipolla.sql.Token.Kind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Writes one statement without its values, so that it can still be planned. */
final class MaskedText {
  private static final Set<String> BEFORE_FIXED_STRING =
      Keywords.setOf("AS ESCAPE SEPARATOR BY INFILE OUTFILE DUMPFILE");
  private static final Set<String> SIZED_TYPES =
      Keywords.setOf(
          "BINARY BIT CHAR DATETIME DECIMAL DOUBLE FLOAT NUMBER NUMERIC TIME TIMESTAMP VARBINARY VARCHAR VARCHAR2");
  private static final Set<String> AFTER_KEYS =
      Keywords.setOf("LIMIT HAVING WINDOW UNION FOR SELECT )");
  private static final Pattern JSON_PATH = Pattern.compile("(?s)\\$([.\\[*].*)?");
  private static final Pattern DATE = Pattern.compile("(?s)\\d{4}-\\d\\d-\\d\\d.*");

  private final Tokens in;
  private final boolean defines;
  private final StringBuilder sql = new StringBuilder();

  /** Equal texts get equal stand-ins, so that an ENUM's default stays one of its members. */
  private final Map<String, Integer> standIns = new HashMap<>();

  private final Set<String> rows = new HashSet<>();
  private boolean inType;
  private boolean inList;
  private int depth;

  /** The depth of the sort or grouping keys that are being read, or -1. */
  private int keysDepth = -1;

  /** Where the text of the row that is being read starts, with its comma; -1 outside VALUES. */
  private int rowStart = -1;

  MaskedText(Shape shape) {
    in = shape.tokens();
    defines = shape.kind() == StatementKind.DEFINITION;
  }

  String write() {
    while (!in.atEnd()) {
      Token before = in.peek(-1);
      int start = in.position();
      Token token = in.peek();
      if (start > 0
          && before.kind() == Kind.STRING
          && before.end() == token.start()
          && token.kind() == Kind.WORD
          && !token.isKeyword()) {
        // After a stray quote, as in 'O'Brien, the words may be parts of values.
        break;
      }
      sql.append(start > 0 && before.end() < token.start() ? " " : "");
      if (skipValue()) {
        sql.append(standIn(before, start));
      } else {
        sql.append(in.source(start, start + 1));
        in.next();
        follow(before, token);
      }
    }
    return sql.toString();
  }

  private String standIn(Token before, int start) {
    Token token = in.get(start);
    boolean isText = token.kind() == Kind.STRING;
    boolean isPosition =
        token.kind() == Kind.INTEGER
            && depth == keysDepth
            && (before.is("BY") || before.is(","))
            && (in.peek().kind() != Kind.SYMBOL || in.at(",") || in.at(")"))
            && token.text().length() < 3;
    if (isPosition
        || (token.kind() == Kind.INTEGER && inType && defines)
        || (isText && before.is("SQLSTATE"))) {
      return in.source(start, start + 1);
    } else if (isText && JSON_PATH.matcher(token.text()).matches()) {
      return "'$'";
    } else if (defines && token.kind() != Kind.PLACEHOLDER) {
      String text = in.get(in.position() - 1).text();
      return token.isNumber() || token.is("TRUE") || token.is("FALSE")
          ? "1"
          : DATE.matcher(text).matches()
              ? "'2000-01-01'"
              : "'" + standIns.computeIfAbsent(text, unused -> standIns.size() + 1) + "'";
    } else if (inType) {
      return "1";
    } else if (isText && BEFORE_FIXED_STRING.contains(before.key())) {
      return "''";
    } else if (inList) {
      int end = in.position();
      while (in.accept(",") && skipValue() && (in.at(",") || in.at(")"))) {
        end = in.position();
      }
      in.seek(end);
    }
    return "?";
  }

  private void follow(Token before, Token token) {
    if (token.is("BY") && (before.is("ORDER") || before.is("GROUP"))) {
      keysDepth = depth;
    } else if (depth == keysDepth && AFTER_KEYS.contains(token.key())) {
      keysDepth = -1;
    } else if (depth == 0
        && (token.is("VALUES") || token.is("VALUE"))
        && rows.isEmpty()
        && in.at("(")) {
      rowStart = sql.length();
    }
    if (token.is("(") || token.is(")")) {
      depth += token.is("(") ? 1 : -1;
      inType =
          token.is("(") && SIZED_TYPES.contains(before.key()) && in.peek().kind() == Kind.INTEGER;
      inList = token.is("(") && before.is("IN");
    }
    if (token.is(")") && depth == 0 && rowStart >= 0) {
      String row = sql.substring(sql.indexOf("(", rowStart)).replaceAll("(?i)\\bNULL\\b|-\\?", "?");
      if (!rows.add(row)) {
        sql.setLength(rowStart);
      }
      rowStart = in.at(",") && in.peek(1).is("(") ? sql.length() : -1;
    }
  }

  private boolean skipValue() {
    Token token = in.peek();
    boolean prefixed =
        token.kind() == Kind.INTRODUCER
            || (Literals.isTemporalKeyword(token) && in.peek(1).kind() == Kind.STRING);
    if (token.is("{") && in.peek(2).kind() == Kind.STRING && in.peek(3).is("}")) {
      if (in.peek(1).is("ESCAPE")) {
        return false;
      }
      in.seek(in.position() + 4);
      return true;
    }
    boolean value =
        switch (token.kind()) {
          case STRING, INTEGER, DECIMAL, FLOAT, HEX, BITS, PLACEHOLDER -> true;
          default -> prefixed || ((token.is("TRUE") || token.is("FALSE")) && !isTest());
        };
    if (value) {
      in.seek(in.position() + (prefixed ? 2 : 1));
      while (in.peek().kind() == Kind.STRING) {
        in.next();
      }
    }
    return value;
  }

  private boolean isTest() {
    return in.peek(-1).is("IS") || (in.peek(-1).is("NOT") && in.peek(-2).is("IS"));
  }
}
