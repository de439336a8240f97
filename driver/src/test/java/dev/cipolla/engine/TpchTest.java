package dev.cipolla.engine;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cipolla.differential.Outcome;
import dev.cipolla.differential.Probe;
import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.OnMariaDb;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The 22 TPC-H queries at scale 0.01, with every column encrypted. */
@Tag(OnMariaDb.CONNECTOR_J)
@Tag(OnMariaDb.OWN_DRIVER)
class TpchTest {
  private static final Map<String, String> KEYS =
      Map.of(
          "region", "PRIMARY KEY (r_regionkey)",
          "nation",
              "PRIMARY KEY (n_nationkey), FOREIGN KEY (n_regionkey) REFERENCES region (r_regionkey)",
          "supplier",
              "PRIMARY KEY (s_suppkey), FOREIGN KEY (s_nationkey) REFERENCES nation (n_nationkey)",
          "customer",
              "PRIMARY KEY (c_custkey), FOREIGN KEY (c_nationkey) REFERENCES nation (n_nationkey)",
          "part", "PRIMARY KEY (p_partkey)",
          "partsupp",
              "PRIMARY KEY (ps_partkey, ps_suppkey), FOREIGN KEY (ps_partkey) REFERENCES part (p_partkey),"
                  + " FOREIGN KEY (ps_suppkey) REFERENCES supplier (s_suppkey)",
          "orders",
              "PRIMARY KEY (o_orderkey), FOREIGN KEY (o_custkey) REFERENCES customer (c_custkey)",
          "lineitem",
              "PRIMARY KEY (l_orderkey, l_linenumber), FOREIGN KEY (l_orderkey) REFERENCES orders (o_orderkey),"
                  + " FOREIGN KEY (l_partkey, l_suppkey) REFERENCES partsupp (ps_partkey, ps_suppkey)");
  private static final List<String> TABLES =
      List.of("region", "nation", "supplier", "customer", "part", "partsupp", "orders", "lineitem");

  private static Twins twins;

  @BeforeAll
  static void load() throws SQLException {
    StringBuilder policy = new StringBuilder("tables:\n");
    for (String name : TABLES) {
      policy.append("  ").append(name).append(":\n    \"*\": [eq]\n");
      for (TpchColumn<?> column : TpchTable.getTable(name).getColumns()) {
        if (type(column).equals("DATE")) {
          policy.append("    ").append(column.getColumnName()).append(": [order]\n");
        }
      }
    }
    twins =
        new Twins(
            policy.toString(),
            "&rewriteBatchedStatements=true",
            List.of("GERMANY", "BUILDING", "Brand#23", "requests"));
    for (String name : TABLES) {
      load(TpchTable.getTable(name));
    }
  }

  private static <E extends TpchEntity> void load(TpchTable<E> table) throws SQLException {
    String name = table.getTableName();
    List<TpchColumn<E>> columns = table.getColumns();
    twins.run(
        columns.stream()
            .map(column -> column.getColumnName() + " " + type(column) + " NOT NULL")
            .collect(
                Collectors.joining(
                    ", ", "CREATE TABLE " + name + " (", ", " + KEYS.get(name) + ")")));
    String insert =
        "INSERT INTO "
            + name
            + " VALUES ("
            + String.join(", ", Collections.nCopies(columns.size(), "?"))
            + ")";
    for (Connection side : List.of(twins.plain(), twins.encrypted())) {
      try (PreparedStatement statement = side.prepareStatement(insert);
          Statement analyze = side.createStatement()) {
        for (E row : table.createGenerator(0.01, 1, 1)) {
          String[] values = row.toLine().split("\\|");
          for (int i = 0; i < columns.size(); i++) {
            statement.setString(i + 1, values[i]);
          }
          statement.addBatch();
        }
        statement.executeBatch();
        analyze.execute("ANALYZE TABLE " + name);
      }
    }
  }

  private static String type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER, INTEGER -> "INT";
      case DATE -> "DATE";
      case DOUBLE -> "DECIMAL(15,2)";
      case VARCHAR -> "VARCHAR(" + column.getType().getPrecision().orElseThrow() + ")";
    };
  }

  @AfterAll
  static void drop() throws SQLException {
    if (twins != null) {
      twins.close();
    }
  }

  static IntStream queries() {
    return IntStream.rangeClosed(1, 22);
  }

  @ParameterizedTest
  @MethodSource("queries")
  void givesThePlainAnswer(int number) throws IOException {
    try (InputStream in = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      String script =
          new String(in.readAllBytes(), StandardCharsets.UTF_8)
              .replaceAll("(?m)^--.*", "")
              // The queries are written for Trino, which types a literal in a way that MySQL does
              // not.
              .replaceAll("decimal '(.*?)'", "$1")
              // MariaDB takes no list of columns after a derived table.
              .replace("count(o_orderkey)", "count(o_orderkey) AS c_count")
              .replace("c_orders (c_custkey, c_count)", "c_orders");
      String[] statements = script.strip().split(";");
      twins.run(statements);
      assertTrue(
          Outcome.of(twins.plain(), Probe.of(statements[statements.length - 1])).lines().size() > 1,
          "no rows");
    }
  }
}
