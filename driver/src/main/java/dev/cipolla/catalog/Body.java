package dev.cipolla.catalog;

import dev.cipolla.error.Errors;
import dev.cipolla.schema.Schema;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a revision, before they are sealed: a format number, the parts that format 1 has in
 * a fixed order, and then any {@link TaggedField}s. docs/catalog.md lays it out.
 */
final class Body {
  /** The first release reads this format, and ignores what follows its fixed parts. */
  private static final int WITHOUT_REQUIRED_FIELDS = 1;

  private static final int WITH_REQUIRED_FIELDS = 2;

  private static final String RETIRED = "retired tables";
  private static final String INCREMENT = "increment";

  /** With an increment, the contents are only what has changed. */
  record Stored(Contents contents, @Nullable Increment increment) {}

  private Body() {}

  static byte[] encode(Stored stored) {
    return encode(stored, SchemaField.ALL);
  }

  static Stored decode(byte[] body) throws SQLException {
    return decode(body, SchemaField.ALL);
  }

  static byte[] encode(Stored stored, List<SchemaField> known) {
    Contents contents = stored.contents();
    List<TaggedField> fields = new ArrayList<>(contents.unknown());
    Increment increment = stored.increment();
    if (increment != null) {
      fields.add(
          new TaggedField(
              INCREMENT, true, ContentsWriter.toBytes(out -> out.rows(increment.rows()))));
    }
    if (!contents.retired().isEmpty()) {
      fields.add(
          new TaggedField(
              RETIRED, false, ContentsWriter.toBytes(out -> out.tables(contents.retired()))));
    }
    Pending pending = contents.pending();
    for (SchemaField field : known) {
      List<List<String>> now = field.rows().apply(contents.schema());
      List<List<String>> next = pending == null ? List.of() : field.rows().apply(pending.next());
      if (!now.isEmpty() || !next.isEmpty()) {
        byte[] payload =
            ContentsWriter.toBytes(
                out -> {
                  out.rows(now);
                  out.rows(next);
                });
        fields.add(new TaggedField(field.tag(), field.required(), payload));
      }
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(
        fields.stream().anyMatch(TaggedField::required)
            ? WITH_REQUIRED_FIELDS
            : WITHOUT_REQUIRED_FIELDS);
    try (DeflaterOutputStream out = new DeflaterOutputStream(bytes)) {
      out.write(
          ContentsWriter.toBytes(
              writer -> {
                writer.contents(contents);
                writer.fields(fields);
              }));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static Stored decode(byte[] body, List<SchemaField> known) throws SQLException {
    ByteArrayInputStream bytes = new ByteArrayInputStream(body);
    int format = bytes.read();
    if (format > WITH_REQUIRED_FIELDS) {
      throw tooNew("has format " + format);
    }
    try (InflaterInputStream in = new InflaterInputStream(bytes)) {
      ContentsReader reader = new ContentsReader(in.readAllBytes());
      Contents contents = reader.contents();
      Increment increment = null;
      for (TaggedField field : reader.fields()) {
        switch (field.tag()) {
          case INCREMENT -> increment = Increment.of(new ContentsReader(field.payload()).rows());
          case RETIRED ->
              contents = contents.withRetired(new ContentsReader(field.payload()).tables());
          default -> contents = with(contents, field, known);
        }
      }
      return new Stored(contents, increment);
    } catch (IOException | IllegalArgumentException e) {
      throw Errors.tampered("The catalog");
    }
  }

  private static Contents with(Contents contents, TaggedField field, List<SchemaField> known)
      throws IOException, SQLException {
    ContentsReader in = new ContentsReader(field.payload());
    for (SchemaField type : known) {
      if (type.tag().equals(field.tag())) {
        Schema now = type.read(contents.schema(), in.rows());
        Pending pending = contents.pending();
        return contents.withSchemas(
            now, pending == null ? null : pending.withNext(type.read(pending.next(), in.rows())));
      }
    }
    if (field.required()) {
      throw tooNew("uses the feature '" + field.tag() + "'");
    }
    return contents.withUnknown(field);
  }

  private static SQLException tooNew(String what) {
    return Errors.setup(
        "The catalog " + what + ", which this driver does not know", "Upgrade Cipolla.");
  }
}
