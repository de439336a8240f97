package dev.cipolla.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.dialect.CatalogTable;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.jdbc.Settings;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Table;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A catalog of many tables is stored as a chain of changes, which every reader can follow. */
class LargeCatalogTest {
  private static final int TABLES = 165;

  private static Connection connect(String url, Policy policy) throws SQLException {
    return Connections.open(Settings.of(url, new Properties()), TestKeys.owner(), policy);
  }

  private static Schema seenByNewProcess(Connection raw) throws SQLException {
    Dialect dialect = Dialect.of(raw);
    CatalogTable table = dialect.schemas().catalogTable();
    return new Revisions(table, "PUBLIC", TestKeys.owner())
        .read(raw, table.stamp(raw, "PUBLIC").orElseThrow(), State.NONE)
        .orElseThrow()
        .schema();
  }

  @Test
  void eachChangeWritesLittleAndNothingCanBeLeftOut() throws SQLException {
    String url = "jdbc:h2:mem:" + UUID.randomUUID();
    Policy policy =
        Policy.parse(
            IntStream.range(0, TABLES)
                .mapToObj(i -> "t" + i + ": {a: [eq], b: []}")
                .collect(Collectors.joining(", ", "tables: {", "}")),
            "policy");
    try (Connection raw = DriverManager.getConnection(url);
        Connection connection = connect(url, policy)) {
      CatalogTable table = Dialect.of(raw).schemas().catalogTable();
      Revisions follower = new Revisions(table, "PUBLIC", TestKeys.owner());
      State followed = State.NONE;
      for (int i = 0; i < TABLES; i++) {
        Sql.execute(connection, "CREATE TABLE t" + i + " (id INT PRIMARY KEY, a INT, b INT)");
        if (i % 7 == 0) {
          followed =
              follower.read(raw, table.stamp(raw, "PUBLIC").orElseThrow(), followed).orElseThrow();
          assertThat(followed.schema().tables()).hasSize(i + 1);
        }
      }
      Sql.execute(connection, "CREATE VIEW v AS SELECT a FROM t3");
      Sql.execute(connection, "ALTER TABLE t5 ADD c INT");
      assertThat(seenByNewProcess(raw))
          .isEqualTo(Connections.session(connection).store().current().schema());
      List<Integer> sizes =
          Sql.column(raw, "SELECT OCTET_LENGTH(sealed) FROM cipolla_catalog ORDER BY revision")
              .stream()
              .map(Integer::valueOf)
              .toList();
      assertThat(sizes).hasSizeBetween(10, 101);
      assertThat(sizes.subList(1, sizes.size())).allMatch(size -> size < 2000);

      Sql.execute(connection, "DROP VIEW v");
      Sql.execute(connection, "ALTER TABLE t7 RENAME TO u7");
      Sql.execute(connection, "DROP TABLE t9");
      assertThat(seenByNewProcess(raw))
          .isEqualTo(Connections.session(connection).store().current().schema());
      State newest =
          follower.read(raw, table.stamp(raw, "PUBLIC").orElseThrow(), followed).orElseThrow();
      assertThat(newest.contents().retired()).extracting(Table::name).contains("T5", "T9");
      assertThat(State.storages(newest.schema()))
          .allMatch(storage -> newest.keyring().holds(storage.keyId()));

      Sql.execute(
          raw,
          "DELETE FROM cipolla_catalog WHERE revision = " + (newest.contents().revision() - 1));
      assertThatThrownBy(() -> seenByNewProcess(raw)).hasMessageContaining("a revision is missing");
    }
  }
}
