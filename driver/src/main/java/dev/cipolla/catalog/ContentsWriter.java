package dev.cipolla.catalog;

import dev.cipolla.policy.Policy;
import dev.cipolla.policy.Rule;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Job;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.value.SqlType;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes what {@link ContentsReader} reads. The order of these parts is stored, and never changes:
 * anything new goes into a {@link TaggedField}.
 */
final class ContentsWriter {
  interface Item<T> {
    void write(T item) throws IOException;
  }

  private final DataOutputStream out;

  private ContentsWriter(DataOutputStream out) {
    this.out = out;
  }

  static byte[] toBytes(Item<ContentsWriter> work) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      work.write(new ContentsWriter(new DataOutputStream(bytes)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Writes nothing for none, so that the body is then exactly that of format 1. */
  void fields(List<TaggedField> fields) throws IOException {
    for (TaggedField field : fields) {
      text(field.tag());
      flags(field.required());
      bytes(field.payload());
    }
  }

  void tables(List<Table> tables) throws IOException {
    list(tables, this::table);
  }

  void rows(List<List<String>> rows) throws IOException {
    list(rows, row -> list(row, this::text));
  }

  void contents(Contents contents) throws IOException {
    out.writeLong(contents.revision());
    schema(contents.schema());
    optional(contents.pending(), this::pending);
    list(
        contents.collations().entrySet(),
        collation -> {
          text(collation.getKey());
          bytes(collation.getValue());
        });
  }

  private void pending(Pending pending) throws IOException {
    schema(pending.next());
    text(pending.table(), pending.marker());
    flags(pending.appears());
    list(pending.undo(), this::text);
    list(pending.finish(), this::text);
  }

  private void schema(Schema schema) throws IOException {
    policy(schema.policy());
    list(schema.tables(), this::table);
    list(
        schema.views(),
        view -> {
          text(view.name());
          list(view.columns(), this::text);
          text(view.sql());
        });
    list(schema.procedures(), procedure -> text(procedure.name(), procedure.sql()));
    optional(schema.job(), this::job);
  }

  private void job(Job job) throws IOException {
    text(job.command());
    flags(job.resumable());
    list(
        job.moves(),
        move -> {
          text(move.table(), move.column());
          storage(move.to());
        });
    policy(job.policy());
  }

  private void policy(Policy policy) throws IOException {
    list(
        policy.tables().entrySet(),
        table -> {
          text(table.getKey());
          list(table.getValue().entrySet(), this::rule);
        });
    list(policy.joins(), group -> list(group, name -> text(name.table(), name.column())));
  }

  private void rule(Map.Entry<String, Rule> column) throws IOException {
    text(column.getKey());
    flags(column.getValue().isPlain());
    list(FormText.of(column.getValue(), false), this::text);
    list(FormText.of(column.getValue(), true), this::text);
  }

  private void table(Table table) throws IOException {
    text(table.name());
    list(table.columns(), this::column);
    list(table.indexes(), this::index);
    list(table.foreignKeys(), this::foreignKey);
    list(
        table.constraints(),
        check -> {
          text(check.name(), check.sql());
          flags(check.enforced(), check.local());
        });
    optional(table.marker(), this::text);
    optional(table.hiddenKey(), this::text);
    text(table.options());
    optional(table.collation(), this::text);
  }

  private void column(Column column) throws IOException {
    text(column.name());
    flags(column.nullable());
    optional(column.defaultSql(), this::text);
    flags(column.stampsUpdates(), column.autoIncrement(), column.generated(), column.invisible());
    storage(column.storage());
    optional(column.shadow(), this::storage);
    text(column.comment(), column.definition());
  }

  private void storage(Storage storage) throws IOException {
    type(storage.type());
    if (storage instanceof Storage.Encrypted encrypted) {
      out.writeByte(encrypted.encoding().format().number());
      text(encrypted.keyId());
      type(encrypted.encoding().type());
      list(
          encrypted.cells(),
          cell -> {
            text(cell.name(), FormText.of(cell));
            flags(cell.sealed());
          });
    } else {
      out.writeByte(0);
      text(storage.names().get(0));
    }
  }

  /** The format has no place for ZEROFILL, which is read from the column's definition. */
  private void type(SqlType given) throws IOException {
    SqlType type = given.zeroFilled() ? SqlType.OPAQUE : given;
    text(type.kind().name());
    out.writeLong(type.length());
    out.writeInt(type.scale());
    flags(type.unsigned());
    optional(type.collation(), this::text);
    out.writeInt(type.coercibility());
    list(type.members(), this::text);
  }

  private void index(Table.Index index) throws IOException {
    text(index.name(), index.kind().name());
    list(
        index.parts(),
        part -> {
          text(part.text());
          flags(part.expression());
          out.writeInt(part.prefix());
          flags(part.descending());
          optional(part.cell(), this::text);
          optional(part.rangeCell(), this::text);
        });
    text(index.options());
    flags(index.implicit());
  }

  private void foreignKey(Table.ForeignKey key) throws IOException {
    text(key.name());
    list(key.columns(), this::text);
    text(key.parent());
    list(key.parentColumns(), this::text);
    text(key.onUpdate(), key.onDelete(), key.link().name());
  }

  private <T> void list(Collection<T> items, Item<T> writer) throws IOException {
    out.writeInt(items.size());
    for (T item : items) {
      writer.write(item);
    }
  }

  private <T> void optional(@Nullable T item, Item<T> writer) throws IOException {
    flags(item != null);
    if (item != null) {
      writer.write(item);
    }
  }

  private void flags(boolean... flags) throws IOException {
    for (boolean flag : flags) {
      out.writeBoolean(flag);
    }
  }

  private void text(String... texts) throws IOException {
    for (String text : texts) {
      bytes(text.getBytes(StandardCharsets.UTF_8));
    }
  }

  private void bytes(byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }
}
