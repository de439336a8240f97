package dev.cipolla.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cipolla.onion.Cell;
import dev.cipolla.onion.Encoding;
import dev.cipolla.onion.Form;
import dev.cipolla.onion.Format;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Job;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.View;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.InflaterInputStream;
import org.junit.jupiter.api.Test;

class ContentsTest {
  /** The sample, as format 1 stores it. Every later driver must read this. */
  private static final String FORMAT_1 =
      """
      AXic1VLNTsJAEN6VQk2I4extDybVI4kHL5pAu2qT/mBpz6alC2xIt6QuBnkZ38IX4MXsLt1SgYvx5CTTTGe/+Wa+
      2QVAml76WemQqyAWaVh6y8KhCv0RFuEGgr3BVXV6VKJ+a2KJ2OFjVbRvCGWpkRjVkYa9yK1o2jVZd8Wnd1ly+5pQ
      VpUK12fF9mv7SQQqkUQL8nFAAn5FUuXa8VVKeENUmciXpNoG/NugQK1Cn+RZRhhXM27qcTtD+8n2QnBobXCE7SV0
      RhlHnh8iL3IctWIqaCLPfonwj6tqyel3AmFTWdf0XRd7ITLWBlQl02bt/tKFBt0cjM2BJdjPx7hurg398FnhJrIB
      ekB9INt2srhYkEKGc5qmRCzpAnulWHxvM5ZbwxNblFTvzUl6Y+xgM0Qxegx8F3F1tiw/l2aAByFGo8A3sRUFGC2v
      b5Dlo76A6BmdFTEntcL6if6Ll9dkPWlSj8bImiuF2oqleRV3ppTRt7kAfgP7V4el
      """;

  private static Body.Stored sample() throws SQLException {
    Policy policy =
        Policy.parse(
            "tables: {t: {a: [eq, sealed-order], z: plain}, u: {a: [eq]}}\njoins: [[t.a, u.a]]",
            "policy");
    SqlType type = new SqlType(Kind.ENUM, 5, 0, false, "utf8mb4_bin", 2, List.of("größe", "b"));
    Storage.Encrypted stored =
        new Storage.Encrypted(
            type,
            "key",
            new Encoding(type, Format.ONE),
            List.of(new Cell("a$det", Form.DET, false), new Cell("a$ope", Form.OPE, true)));
    Column column =
        new Column(
            "a",
            true,
            "'b'",
            false,
            false,
            false,
            true,
            stored,
            new Storage.Plain(type, "a"),
            "comment",
            "");
    Table table =
        new Table(
            "t",
            List.of(column, Column.plain("z", SqlType.BIGINT, false, "bigint NOT NULL")),
            List.of(
                new Table.Index(
                    "i",
                    Table.IndexKind.UNIQUE,
                    List.of(new Table.Part("a", false, 3, true, "a$det", "a$ope")),
                    "COMMENT 'x'",
                    true)),
            List.of(
                new Table.ForeignKey(
                    "f", List.of("a"), "u", List.of("b"), "CASCADE", "SET NULL", Table.Link.BOTH)),
            List.of(new Table.Check("c", "a > 1", false, true)),
            "marker",
            "hidden",
            "ENGINE=InnoDB",
            "utf8mb4_bin");
    Job job = new Job("migrate", true, List.of(new Job.Move("t", "a", stored)), Policy.EMPTY);
    Schema schema =
        new Schema(
            policy,
            List.of(table),
            List.of(new View("v", List.of("a"), "SELECT a FROM t")),
            List.of(new Procedure("p", "CREATE PROCEDURE p() DO 1")),
            job);
    Contents contents =
        new Contents(
            7,
            schema,
            new Pending(
                Schema.EMPTY.withFormat(Format.ONE),
                "t",
                "next",
                true,
                List.of("undo"),
                List.of("finish")),
            Map.of(),
            List.of(),
            List.of());
    return new Body.Stored(contents, null);
  }

  /** Stands for a feature of a later driver: it stores a row for each view. */
  private static SchemaField feature(boolean required) {
    return new SchemaField(
        "shouting",
        required,
        schema -> schema.views().stream().map(view -> List.of(view.name(), "LOUD")).toList(),
        (schema, row) -> schema.withProcedure(row.get(1), new Procedure(row.get(1), row.get(0))));
  }

  @Test
  void readsWhatItWritesAndWhatFormat1Wrote() throws SQLException {
    assertEquals(sample(), Body.decode(Body.encode(sample())));
    assertEquals(sample(), Body.decode(Base64.getMimeDecoder().decode(FORMAT_1)));
  }

  @Test
  void aCatalogWithoutNewFeaturesIsWrittenAsFormat1WroteIt() throws Exception {
    SchemaField unused =
        new SchemaField("unused", true, schema -> List.of(), (schema, row) -> schema);
    byte[] body = Body.encode(sample(), List.of(unused));
    assertThat(body[0]).isOne();
    assertThat(inflated(body)).isEqualTo(inflated(Base64.getMimeDecoder().decode(FORMAT_1)));
  }

  private static byte[] inflated(byte[] body) throws IOException {
    return new InflaterInputStream(new ByteArrayInputStream(body, 1, body.length)).readAllBytes();
  }

  @Test
  void anUnknownOptionalFieldIsKept() throws SQLException {
    List<SchemaField> later = List.of(feature(false));
    byte[] body = Body.encode(sample(), later);
    assertThat(body[0]).as("the first release still reads it").isOne();
    Body.Stored today = Body.decode(body);
    assertEquals(sample().contents().schema(), today.contents().schema());
    List<SchemaField> all = Stream.concat(SchemaField.ALL.stream(), later.stream()).toList();
    assertThat(Body.decode(Body.encode(today), all).contents().schema().procedure("LOUD"))
        .isPresent();
  }

  @Test
  void anUnknownRequiredFieldIsRefusedByName() throws SQLException {
    List<SchemaField> later = List.of(feature(true));
    byte[] body = Body.encode(sample(), later);
    assertThat(body[0]).as("the first release refuses it").isEqualTo((byte) 2);
    assertThatThrownBy(() -> Body.decode(body)).hasMessageContainingAll("'shouting'", "Upgrade");
    assertThat(Body.decode(body, later).contents().schema().procedure("LOUD")).isPresent();
  }

  @Test
  void aNewerFormatIsRefused() throws SQLException {
    byte[] body = Body.encode(sample());
    body[0] = 3;
    assertThatThrownBy(() -> Body.decode(body)).hasMessageContainingAll("format 3", "Upgrade");
  }
}
