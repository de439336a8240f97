package dev.cipolla.engine;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The tables of TPC-H at scale 0.01, a policy that encrypts every column, and the queries. */
public final class Tpch {
  public static final List<String> SECRETS = List.of("GERMANY", "BUILDING", "Brand#23", "requests");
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
  public static final List<String> TABLES =
      List.of("region", "nation", "supplier", "customer", "part", "partsupp", "orders", "lineitem");

  private Tpch() {}

  public static String policy() {
    StringBuilder policy = new StringBuilder("tables:\n");
    for (String name : TABLES) {
      policy.append("  ").append(name).append(":\n    \"*\": [eq]\n");
      for (TpchColumn<?> column : TpchTable.getTable(name).getColumns()) {
        if (type(column).equals("DATE")) {
          policy.append("    ").append(column.getColumnName()).append(": [order]\n");
        }
      }
    }
    return policy.toString();
  }

  public static String definition(String name) {
    return TpchTable.getTable(name).getColumns().stream()
        .map(column -> column.getColumnName() + " " + type(column) + " NOT NULL")
        .collect(
            Collectors.joining(", ", "CREATE TABLE " + name + " (", ", " + KEYS.get(name) + ")"));
  }

  /** Every value is given as text. */
  public static void fill(Connection connection, String name, Runnable afterBatch)
      throws SQLException {
    TpchTable<?> table = TpchTable.getTable(name);
    int width = table.getColumns().size();
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO " + name + " VALUES (?" + ", ?".repeat(width - 1) + ")")) {
      int rows = 0;
      for (TpchEntity row : table.createGenerator(0.01, 1, 1)) {
        String[] values = row.toLine().split("\\|");
        for (int i = 0; i < width; i++) {
          insert.setString(i + 1, values[i]);
        }
        insert.addBatch();
        if (++rows % 5000 == 0) {
          insert.executeBatch();
          afterBatch.run();
        }
      }
      insert.executeBatch();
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

  /** As it is written for Trino, without comments. */
  public static String query(int number) throws IOException {
    try (InputStream in = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .replaceAll("(?m)^--.*", "")
          .strip();
    }
  }
}
