package dev.cipolla.engine;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.SessionDialect;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.From;
import dev.cipolla.sql.SessionStatement;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import dev.cipolla.sql.VariableName;
import dev.cipolla.value.Kind;
import dev.cipolla.value.Value;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * LOAD DATA LOCAL. The driver reads the file, and inserts its lines in one transaction as INSERT
 * IGNORE or REPLACE would. No byte of the file reaches the server as it is.
 */
final class FileLoad {
  private static final int ROWS_AT_ONCE = 1000;
  private static final int BYTES_AT_ONCE = 4 << 20;
  private static final Map<String, String> CHARSETS =
      Map.of(
          "utf8mb4",
          "UTF-8",
          "utf8mb3",
          "UTF-8",
          "utf8",
          "UTF-8",
          "ascii",
          "US-ASCII",
          "latin1",
          "windows-1252",
          "latin2",
          "ISO-8859-2",
          "cp1250",
          "windows-1250",
          "cp1251",
          "windows-1251",
          "binary",
          "UTF-8");

  private final EngineSession session;
  private final SessionState state;
  private final SessionStatement.LoadData load;

  /** For each field its column, or null for a variable. */
  private final List<@Nullable Column> columns = new ArrayList<>();

  /** For each placeholder of the INSERT, the field that it takes. */
  private final List<Integer> sources = new ArrayList<>();

  /** The placeholders that stand for a column which is not text, inside an expression. */
  private final Map<Integer, Column> converted = new HashMap<>();

  private final Map<String, Integer> fieldsByName = new HashMap<>();
  private Charset charset = StandardCharsets.UTF_8;

  FileLoad(EngineSession session, SessionState state, SessionStatement.LoadData load) {
    this.session = session;
    this.state = state;
    this.load = load;
  }

  Result run(List<Value> parameters, Control control) throws SQLException {
    SessionStatement.TextFormat format = load.format();
    if (!parameters.isEmpty()
        || format.fieldEnd().isEmpty()
        || format.lineEnd().isEmpty()
        || format.quote().length() > 1
        || format.escape().length() > 1) {
      throw refusal("with parameters, fields of fixed width or lines without an end");
    }
    SessionDialect sessions = session.dialect().sessions();
    sessions.requireLocalFiles(session.raw());
    String named = Objects.requireNonNullElse(load.charset(), sessions.fileCharset(session.raw()));
    if (!CHARSETS.containsKey(named)) {
      throw refusal("of a file in the character set " + named);
    }
    charset = Charset.forName(CHARSETS.get(named));
    Routed insert = session.routing().route(insert(table()));
    if (insert.parts().get(0).parsed() == null) {
      throw refusal("that names a protected table without reading or writing it");
    }
    try (InputStream file = session.options().client().openLocalFile(load.file())) {
      if (file == null) {
        throw sessions.localFilesDisabled();
      }
      DelimitedText text = new DelimitedText(file, format);
      return session
          .planned()
          .asOneWrite(
              () -> state.transactions().atomically(() -> insertAll(insert, text, control)));
    } catch (IOException | InvalidPathException e) {
      throw unreadable(e);
    }
  }

  private Table table() throws SQLException {
    From.Named name = load.table();
    SessionState.View view = session.view();
    boolean here = name.database() == null || view.database().equalsIgnoreCase(name.database());
    Optional<Table> table = here ? view.catalog().table(name.name()) : Optional.empty();
    if (table.isEmpty() && view.catalog().view(name.name()).isPresent()) {
      throw refusal("into a view");
    }
    return (table.isPresent() ? table : view.plainTable(here ? null : name.database(), name.name()))
        .orElseThrow(() -> Fault.UNKNOWN_TABLE.error("Table '" + name.name() + "' doesn't exist"));
  }

  /** The INSERT of one line. */
  private String insert(Table table) throws SQLException {
    Dialect dialect = session.dialect();
    for (Token field : load.fields()) {
      Column column = VariableName.isUser(field) ? null : column(table, field.text());
      fieldsByName.put(
          column == null ? VariableName.of(field.text()) : column.name(), columns.size());
      columns.add(column);
    }
    for (Column column : load.fields().isEmpty() ? table.columns() : List.<Column>of()) {
      if (!column.invisible()) {
        fieldsByName.put(column.name(), columns.size());
        columns.add(column);
      }
    }
    Map<String, String> values = new LinkedHashMap<>();
    for (Column column : columns) {
      if (column != null && !column.generated()) {
        values.put(column.name(), dialect.quote(column.name()));
      }
    }
    for (Map.Entry<String, String> assignment : load.assignments()) {
      String name = column(table, assignment.getKey()).name();
      values.remove(name);
      values.put(name, assignment.getValue());
    }
    StringJoiner row = new StringJoiner(", ");
    for (String value : values.values()) {
      row.add(withPlaceholders(value, table));
    }
    String database = load.table().database();
    return (load.replaces() ? "REPLACE INTO " : "INSERT IGNORE INTO ")
        + (database == null ? "" : dialect.quote(database) + ".")
        + dialect.quote(table.name())
        + values.keySet().stream().map(dialect::quote).collect(Collectors.joining(", ", " (", ")"))
        + " VALUES ("
        + row
        + ")";
  }

  private static Column column(Table table, String name) throws SQLException {
    return table
        .column(name)
        .orElseThrow(
            () -> Fault.UNKNOWN_COLUMN.error("Unknown column '" + name + "' in 'field list'"));
  }

  /** Puts a placeholder for each field that an expression reads. */
  private String withPlaceholders(String sql, Table table) throws SQLException {
    Shape shape = Shape.split(sql, session.environment().syntax()).get(0);
    Substitution text = new Substitution(shape);
    for (Tokens in = shape.tokens(); !in.atEnd(); in.next()) {
      Token token = in.peek();
      Optional<Column> column =
          token.isName() && !in.peek(1).is("(") && !shape.words().contains("select")
              ? table.column(token.text())
              : Optional.empty();
      Integer field =
          VariableName.isUser(token)
              ? fieldsByName.get(VariableName.of(token.text()))
              : column.map(found -> fieldsByName.get(found.name())).orElse(null);
      if (field != null) {
        boolean alone = in.get(1).kind() == Token.Kind.END;
        if (column.isPresent() && !column.get().type().kind().isText() && !alone) {
          converted.put(sources.size(), column.get());
        }
        sources.add(field);
        text.replace(token, "?");
      }
    }
    return text.sql();
  }

  private Result.Count insertAll(Routed insert, DelimitedText text, Control control)
      throws SQLException {
    long count = 0;
    List<BigInteger> keys = new ArrayList<>();
    List<Value> last = List.of();
    try {
      for (long i = 0; i < load.skippedLines() && !text.isAtEnd(); i++) {
        text.skipLine();
      }
      for (long number = 1; !text.isAtEnd(); ) {
        List<List<Value>> rows = new ArrayList<>();
        for (long bytes = 0; rows.size() < ROWS_AT_ONCE && bytes < BYTES_AT_ONCE; number++) {
          List<byte @Nullable []> fields = text.line(columns.size());
          if (fields == null) {
            break;
          }
          bytes += fields.stream().mapToLong(field -> field == null ? 0 : field.length).sum();
          last = values(fields, number, control);
          rows.add(parameters(last));
        }
        Result.Count done = rows.isEmpty() ? Result.Count.NONE : insert(insert, rows, control);
        count += done.count();
        done.generatedKeys().stream().limit(keys.isEmpty() ? 1 : 0).forEach(keys::add);
      }
    } catch (CharacterCodingException e) {
      throw refusal("of a file that is not valid " + charset);
    } catch (IOException e) {
      throw unreadable(e);
    }
    if (!keys.isEmpty()) {
      session.dialect().restoreLastInsertId(session.raw(), keys.get(0));
    }
    for (int i = 0; i < last.size(); i++) {
      if (columns.get(i) == null) {
        state.variables().set(VariableName.of(load.fields().get(i).text()), last.get(i), true);
      }
    }
    return new Result.Count(count, keys);
  }

  private List<Value> parameters(List<Value> fields) throws SQLException {
    List<Value> parameters = new ArrayList<>();
    for (int field : sources) {
      Column column = converted.get(parameters.size());
      parameters.add(column == null ? fields.get(field) : asStored(fields.get(field), column));
    }
    return parameters;
  }

  /** An expression sees a field as its column has stored it. */
  private Value asStored(Value field, Column column) throws SQLException {
    Object content;
    try {
      content =
          session
              .semantics()
              .assignConstant(field.type(), column.type(), column.name())
              .apply(field.content(), session.context());
    } catch (SQLException e) {
      throw refusal("whose SET computes with a value that " + column.name() + " cannot hold");
    }
    if (content == null && !column.nullable()) {
      throw refusal("whose SET computes with a NULL that " + column.name() + " cannot hold");
    }
    return new Value(column.type(), content);
  }

  private Result.Count insert(Routed insert, List<List<Value>> rows, Control control)
      throws SQLException {
    try {
      return session.insertAll(insert, rows, control);
    } catch (SQLException e) {
      boolean badValue =
          String.valueOf(e.getSQLState()).startsWith("22")
              || Stream.of(Fault.NOT_NULL, Fault.NO_DEFAULT, Fault.TRUNCATED, Fault.BAD_VALUE)
                  .anyMatch(fault -> fault.is(e));
      throw load.replaces() && badValue
          ? refusal("with REPLACE, of a value that its column cannot hold (" + e.getMessage() + ")")
          : e;
    }
  }

  /** One value for each field, whatever the line has. */
  private List<Value> values(List<byte @Nullable []> fields, long line, Control control)
      throws CharacterCodingException {
    List<Value> values = new ArrayList<>();
    for (Column column : columns) {
      if (values.size() >= fields.size()) {
        warn(
            Fault.TOO_FEW_FIELDS, "Row " + line + " doesn't contain data for all columns", control);

        values.add(column == null ? Value.NULL : missing(column));
        continue;
      }
      byte[] field = fields.get(values.size());
      Kind kind = column == null ? Kind.TEXT : column.type().kind();
      values.add(
          field == null || kind.isBinary() || kind == Kind.BIT
              ? Value.of(field)
              : Value.of(charset.newDecoder().decode(ByteBuffer.wrap(field)).toString()));
    }
    if (fields.size() > columns.size()) {
      warn(
          Fault.TOO_MANY_FIELDS,
          "Row " + line + " was truncated; it contained more data than there were input columns",
          control);
    }
    return values;
  }

  /** The server keeps a default of NULL, and otherwise stores the type's empty value. */
  private static Value missing(Column column) {
    String usual = column.defaultSql();
    if (!column.nullable() || usual == null || usual.equalsIgnoreCase("NULL")) {
      return Value.NULL;
    }
    Kind kind = column.type().kind();
    return Value.of(kind.isText() || kind.isBinary() ? "" : "0");
  }

  private static void warn(Fault fault, String message, Control control) {
    SQLException warning = fault.error(message);
    control.warn(new SQLWarning(message, warning.getSQLState(), warning.getErrorCode()));
  }

  private SQLException unreadable(Exception cause) {
    SQLException error = Fault.FILE_NOT_FOUND.error("Cannot read the file " + load.file());
    error.initCause(cause);
    return error;
  }

  private SQLException refusal(String what) {
    return Errors.refusal(
        "LOAD DATA " + what + ", since the policy protects " + load.table().name(),
        "Convert the file, or insert its rows with INSERT.");
  }
}
