package dev.cipolla.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.cli.Main;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.TestDatabase;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Properties;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparkIT {
  private static final int ROWS = 20_000;
  private static final String TABLE =
      "CREATE TABLE staff (id INT PRIMARY KEY, name VARCHAR(30), pay DECIMAL(8,2), hired DATE)";

  @Test
  void theStockSinkEncryptsAndTheStockSourceDecrypts(@TempDir Path folder) throws Exception {
    String keystore = folder.resolve("keys.p12").toString();
    System.setProperty("cipolla.keystore", keystore);
    System.setProperty("cipolla.keystorePassword", "for this test");
    cipolla("keygen", "--keystore", keystore);
    Path policy =
        Files.writeString(
            folder.resolve("policy.yaml"),
            "tables: {staff: {name: [eq], pay: [order], hired: []}}");

    try (TestDatabase plain = MySqlServer.shared().createDatabase();
        TestDatabase encrypted = MySqlServer.shared().createDatabase();
        SparkSession spark = localSpark(folder)) {
      fill(plain);
      try (Connection connection =
          DriverManager.getConnection(encrypted.cipollaUrl() + "&cipolla.policy=" + policy)) {
        connection.createStatement().execute(TABLE);
      }
      Properties driver = new Properties();
      String url = encrypted.url().replace("://", ":cipolla://") + "&rewriteBatchedStatements=true";

      Dataset<Row> source =
          spark.read().jdbc(plain.url(), "staff", "id", 1, ROWS, 4, new Properties());
      source.write().mode("append").jdbc(url, "staff", driver);

      Dataset<Row> copy = spark.read().jdbc(url, "staff", "id", 1, ROWS, 4, driver);
      assertThat(copy.sort("id").collectAsList())
          .hasSize(ROWS)
          .isEqualTo(source.sort("id").collectAsList());
      assertThat(copy.where("pay > 1000.005").count())
          .isPositive()
          .isEqualTo(source.where("pay > 1000.005").count());
      assertThat(copy.where("name = 'Zoë 5'").sort("hired").limit(3).collectAsList())
          .isEqualTo(source.where("name = 'Zoë 5'").sort("hired").limit(3).collectAsList());
      assertThat(cipolla("audit", "--db", encrypted.url(), "--verify"))
          .contains("staff.pay: [order]", "Verified 100,000 cells: 0 damaged");
    }
  }

  private static SparkSession localSpark(Path folder) {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.ui.enabled", false)
        .config("spark.log.level", "WARN")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", 4)
        .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString())
        .getOrCreate();
  }

  private static void fill(TestDatabase plain) throws Exception {
    try (Connection connection = plain.connect();
        Statement statement = connection.createStatement()) {
      statement.execute(TABLE);
      statement.execute("SET cte_max_recursion_depth = " + ROWS);
      statement.execute(
          "INSERT INTO staff WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < "
              + ROWS
              + ") SELECT i, CONCAT('Zoë ', i % 97), NULLIF(i % 5000, 0) * 1.01, '2000-01-01' + INTERVAL i DAY FROM n");
    }
  }

  private static String cipolla(String... arguments) {
    StringWriter output = new StringWriter();
    PrintWriter writer = new PrintWriter(output);
    assertThat(Main.run(writer, writer, arguments)).as(output::toString).isZero();
    return output.toString();
  }
}
