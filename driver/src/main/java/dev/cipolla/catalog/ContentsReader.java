package dev.cipolla.catalog;

import dev.cipolla.onion.Encoding;
import dev.cipolla.onion.Format;
import dev.cipolla.policy.ColumnName;
import dev.cipolla.policy.Policy;
import dev.cipolla.policy.Rule;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Job;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.View;
import dev.cipolla.value.Kind;
import dev.cipolla.value.NumberTypes;
import dev.cipolla.value.SqlType;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads what {@link ContentsWriter} wrote, once it has been authenticated. */
final class ContentsReader {
  private interface Item<T> {
    T read() throws IOException;
  }

  private final DataInputStream in;

  ContentsReader(byte[] bytes) {
    this.in = new DataInputStream(new ByteArrayInputStream(bytes));
  }

  List<TaggedField> fields() throws IOException {
    List<TaggedField> fields = new ArrayList<>();
    while (in.available() > 0) {
      fields.add(new TaggedField(text(), flag(), bytes()));
    }
    return fields;
  }

  List<Table> tables() throws IOException {
    return list(this::table);
  }

  List<List<String>> rows() throws IOException {
    return list(this::texts);
  }

  Contents contents() throws IOException {
    long revision = in.readLong();
    Schema schema = schema();
    Pending pending =
        optional(() -> new Pending(schema(), text(), text(), flag(), texts(), texts()));
    return new Contents(revision, schema, pending, map(this::bytes), List.of(), List.of());
  }

  private Schema schema() throws IOException {
    return new Schema(
        policy(),
        list(this::table),
        list(() -> new View(text(), texts(), text())),
        list(() -> new Procedure(text(), text())),
        optional(
            () ->
                new Job(
                    text(),
                    flag(),
                    list(() -> new Job.Move(text(), text(), storage())),
                    policy())));
  }

  private Policy policy() throws IOException {
    Map<String, Map<String, Rule>> tables =
        map(() -> map(() -> FormText.rule(flag(), texts(), texts())));
    return new Policy(tables, list(() -> list(() -> new ColumnName(text(), text()))));
  }

  private <T> Map<String, T> map(Item<T> values) throws IOException {
    Map<String, T> map = new LinkedHashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      map.put(text(), values.read());
    }
    return map;
  }

  private Table table() throws IOException {
    return new Table(
        text(),
        list(this::column),
        list(
            () ->
                new Table.Index(
                    text(), Table.IndexKind.valueOf(text()), list(this::part), text(), flag())),
        list(
            () ->
                new Table.ForeignKey(
                    text(), texts(), text(), texts(), text(), text(), Table.Link.valueOf(text()))),
        list(() -> new Table.Check(text(), text(), flag(), flag())),
        optional(this::text),
        optional(this::text),
        text(),
        optional(this::text));
  }

  private Column column() throws IOException {
    Column column =
        new Column(
            text(),
            flag(),
            optional(this::text),
            flag(),
            flag(),
            flag(),
            flag(),
            storage(),
            optional(this::storage),
            text(),
            text());
    if (column.storage() instanceof Storage.Plain plain && plain.type().kind() == Kind.OPAQUE) {
      SqlType filled = NumberTypes.zeroFilledIn(column.definition());
      if (filled != null) {
        return column.withStorage(new Storage.Plain(filled, plain.name()), column.shadow());
      }
    }
    return column;
  }

  private Storage storage() throws IOException {
    SqlType type = type();
    int format = in.readUnsignedByte();
    return format > 0
        ? new Storage.Encrypted(
            type,
            text(),
            new Encoding(type(), Format.values()[format - 1]),
            list(() -> FormText.cell(text(), text(), flag())))
        : new Storage.Plain(type, text());
  }

  private SqlType type() throws IOException {
    return new SqlType(
        Kind.valueOf(text()),
        in.readLong(),
        in.readInt(),
        flag(),
        optional(this::text),
        in.readInt(),
        texts());
  }

  private Table.Part part() throws IOException {
    return new Table.Part(
        text(), flag(), in.readInt(), flag(), optional(this::text), optional(this::text));
  }

  private <T> List<T> list(Item<T> reader) throws IOException {
    List<T> items = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      items.add(reader.read());
    }
    return List.copyOf(items);
  }

  private <T> @Nullable T optional(Item<T> reader) throws IOException {
    return flag() ? reader.read() : null;
  }

  private List<String> texts() throws IOException {
    return list(this::text);
  }

  private boolean flag() throws IOException {
    return in.readBoolean();
  }

  private String text() throws IOException {
    return new String(bytes(), StandardCharsets.UTF_8);
  }

  private byte[] bytes() throws IOException {
    return in.readNBytes(in.readInt());
  }
}
