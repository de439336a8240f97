package dev.cipolla.schema;

import dev.cipolla.sql.Feature;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one column definition. Its keys and CHECKs go to the table's elements. */
final class ColumnReader {
  private static final String[] TYPE_WORDS = {
    "PRECISION",
    "VARYING",
    "UNSIGNED",
    "SIGNED",
    "ZEROFILL",
    "LARGE",
    "OBJECT",
    "ARRAY",
    "VARCHAR",
    "VARBINARY",
    "WITH",
    "WITHOUT",
    "LOCAL",
    "TIME",
    "ZONE"
  };
  private static final String[] AFTER_EXPRESSION = {
    ",",
    "NOT",
    "NULL",
    "PRIMARY",
    "UNIQUE",
    "KEY",
    "CHECK",
    "CONSTRAINT",
    "REFERENCES",
    "COMMENT",
    "ON",
    "COLLATE",
    "AUTO_INCREMENT",
    "VISIBLE",
    "INVISIBLE",
    "FIRST",
    "AFTER",
    "BEFORE",
    "DEFAULT",
    "GENERATED",
    "COLUMN_FORMAT",
    "STORAGE",
    "SRID",
    "PARTITION"
  };

  private final Tokens tokens;
  private final Elements elements;
  private final String name;
  private boolean nullable = true;
  private boolean saysNull;
  private boolean stamps;
  private boolean autoIncrement;
  private boolean generated;
  private boolean invisible;
  private boolean binary;
  private String comment = "";
  private @Nullable String defaultSql;
  private @Nullable String charset;
  private @Nullable String collation;
  private @Nullable String unknown;

  ColumnReader(Tokens tokens, Elements elements) throws SQLException {
    this.tokens = tokens;
    this.elements = elements;
    this.name = tokens.identifier();
  }

  ColumnSpec read() throws SQLException {
    StringJoiner definition = new StringJoiner(" ");
    int start = tokens.position();
    String type = type();
    if (tokens.syntax().has(Feature.SERIAL_TYPES) && type.matches("(small|big)?serial[248]?")) {
      autoIncrement = true;
      nullable = false;
      definition.add(type);
    } else if (type.equalsIgnoreCase("SERIAL")) {
      type = "BIGINT UNSIGNED";
      autoIncrement = true;
      nullable = false;
      definition.add(type + " NOT NULL AUTO_INCREMENT");
      elements.add(Table.Index.of("", Table.IndexKind.UNIQUE, List.of(name)));
    } else {
      definition.add(SqlText.standard(tokens, start, tokens.position()));
    }
    while (!atEnd()) {
      if (!constraint()) {
        int from = tokens.position();
        attribute();
        definition.add(SqlText.standard(tokens, from, tokens.position()));
      }
    }
    Storage storage = new Storage.Plain(SqlType.OPAQUE, name);
    Column column =
        new Column(
            name,
            nullable,
            defaultSql,
            stamps,
            autoIncrement,
            generated,
            invisible,
            storage,
            null,
            comment,
            definition.toString());
    return new ColumnSpec(column, type, charset, collation, binary, saysNull, unknown);
  }

  private boolean atEnd() {
    return tokens.atEnd()
        || Stream.of(",", ")", ";", "FIRST", "AFTER", "BEFORE").anyMatch(tokens::at);
  }

  private String type() throws SQLException {
    String own = tokens.syntax().language().type(tokens);
    if (own != null) {
      return own;
    }
    String word = "";
    if (tokens.accept("NATIONAL")) {
      charset = "utf8mb3";
    } else if (!tokens.syntax().standard().ansiQuotes()
        && (tokens.at("NCHAR") || tokens.at("NVARCHAR"))) {
      charset = "utf8mb3";
      word = tokens.next().key().substring(1);
    }
    int from = tokens.position();
    if (word.isEmpty()) {
      tokens.qualifiedName();
    }
    while (tokens.at("(") || tokens.acceptAny(TYPE_WORDS)) {
      if (tokens.at("(")) {
        tokens.balanced();
      }
    }
    return (word + " " + SqlText.standard(tokens, from, tokens.position())).strip();
  }

  private boolean constraint() throws SQLException {
    boolean named = tokens.accept("CONSTRAINT");
    String label = named ? Elements.constraintName(tokens) : "";
    if (tokens.accept("PRIMARY", "KEY") || tokens.accept("KEY")) {
      elements.add(Table.Index.of(label, Table.IndexKind.PRIMARY, List.of(name)));
    } else if (tokens.accept("UNIQUE")) {
      tokens.accept("KEY");
      elements.add(Table.Index.of(label, Table.IndexKind.UNIQUE, List.of(name)));
    } else if (tokens.accept("CHECK")) {
      boolean namedAfterColumn =
          label.isEmpty() && tokens.syntax().has(Feature.CHECKS_NAMED_AFTER_COLUMN);
      elements.readCheck(tokens, namedAfterColumn ? name : label);
    } else if (tokens.at("REFERENCES")) {
      elements.inlineReferences().add(Elements.references(tokens, label, List.of(name)));
    } else {
      return named;
    }
    return true;
  }

  private void attribute() throws SQLException {
    if (tokens.accept("NOT", "NULL")) {
      nullable = false;
      saysNull = false;
    } else if (tokens.accept("NULL")) {
      nullable = true;
      saysNull = true;
    } else if (tokens.accept("DEFAULT")) {
      defaultSql = expression(tokens);
      autoIncrement |=
          tokens.syntax().has(Feature.SERIAL_TYPES)
              && defaultSql.toLowerCase(Locale.ROOT).contains("nextval(");
    } else if (tokens.accept("ON", "UPDATE")) {
      String stamp = expression(tokens).toUpperCase(Locale.ROOT);
      stamps = true;
      if (!stamp.matches("(CURRENT_TIMESTAMP|NOW|LOCALTIME(STAMP)?) ?(\\(\\d?\\))?")) {
        unknown = "ON UPDATE";
      }
    } else if (tokens.accept("CHARACTER", "SET") || tokens.accept("CHARSET")) {
      charset = Elements.word(tokens);
    } else if (tokens.accept("COLLATE")) {
      collation =
          tokens.syntax().has(Feature.STANDARD_ELEMENTS)
              ? Elements.constraintName(tokens)
              : Elements.word(tokens);
    } else if (tokens.accept("BINARY")) {
      binary = true;
    } else if (tokens.accept("COMMENT")) {
      comment = tokens.string();
    } else if (tokens.at("VISIBLE") || tokens.at("INVISIBLE")) {
      invisible = tokens.next().is("INVISIBLE");
    } else {
      generation();
    }
  }

  private void generation() throws SQLException {
    if (tokens.acceptAny("AUTO_INCREMENT", "IDENTITY") || tokens.accept("AS", "IDENTITY")) {
      autoIncrement = true;
      nullable = false;
    } else if (tokens.accept("AS")) {
      generated = true;
    } else if (tokens.accept("GENERATED")) {
      tokens.until("AS");
    } else if (!tokens.acceptAny("VIRTUAL", "STORED", "PERSISTENT")) {
      unknown = unknown == null ? tokens.peek().toString() : unknown;
      if (!tokens.at("(")) {
        tokens.next();
      }
    }
    if (tokens.at("(")) {
      tokens.balanced();
    }
  }

  /** Reads a default. */
  static String expression(Tokens tokens) throws SQLException {
    int from = tokens.position();
    if (!tokens.accept("NULL") || tokens.at("::")) {
      tokens.until(AFTER_EXPRESSION);
    }
    if (tokens.position() == from) {
      throw tokens.unexpected("a value");
    }
    return SqlText.standard(tokens, from, tokens.position());
  }
}
