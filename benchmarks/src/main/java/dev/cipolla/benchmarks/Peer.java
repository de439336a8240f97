package dev.cipolla.benchmarks;

import dev.cipolla.jmeter.workload.Feed;
import dev.cipolla.jmeter.workload.NamedSql;
import dev.cipolla.jmeter.workload.Query;
import dev.cipolla.jmeter.workload.Script;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Cipolla against ShardingSphere-JDBC on selects that both can run. Its AES encryptor is
 * deterministic and has no order or search, so these have equalities alone. It encrypts the same
 * columns, with the same indexes.
 */
final class Peer {
  private static final Map<String, List<String>> COLUMNS =
      Map.of(
          "departments", List.of("department_id", "department_name", "manager_id", "location_id"),
          "employees",
              List.of(
                  "employee_id",
                  "first_name",
                  "last_name",
                  "email",
                  "phone_number",
                  "hire_date",
                  "job_id",
                  "salary",
                  "commission_pct",
                  "manager_id",
                  "department_id"));
  private static final Map<String, String> KEYS =
      Map.of(
          "departments",
          "PRIMARY KEY (department_id_c), KEY (department_name_c)",
          "employees",
          "PRIMARY KEY (employee_id_c), UNIQUE (email_c), KEY (manager_id_c, job_id_c, salary_c), KEY (department_id_c),"
              + " KEY (job_id_c, department_id_c, salary_c), KEY (first_name_c, job_id_c), KEY (last_name_c, department_id_c)");
  private static final Map<String, String> LOOK_UPS =
      new TreeMap<>(
          Map.of(
              "by key", "SELECT * FROM employees WHERE employee_id = :e.employee_id",
              "by name and job",
                  "SELECT * FROM employees WHERE first_name = :e.first_name AND job_id = :e.job_id"));

  private Peer() {}

  static void run(Lab lab, int employees) throws Exception {
    String plain = lab.hr(employees);
    String encrypted = lab.database();
    lab.encrypt(plain, encrypted, Lab.ENCRYPTED);
    Lab.analyse(encrypted);
    String peer = load(lab, plain);
    Feed join = Queries.feeds(plain, Stream.of("Q11")).get(0);
    List<Feed> feeds = new ArrayList<>(List.of(join));
    LOOK_UPS.forEach(
        (name, sql) ->
            feeds.add(
                new Feed(
                    Query.of(name, Script.of(NamedSql.parse(sql)), false, join.query().sources()),
                    join.sources())));
    try (Race race =
        new Race(
            List.of(
                new Race.Side(Lab.withServerPrepares(plain), false),
                new Race.Side(Lab.withServerPrepares(Lab.throughDriver(encrypted)), false),
                new Race.Side(peer, false)))) {
      for (Feed feed : feeds) {
        race.shares(feed);
        double[] shares = race.shares(feed);
        Lab.print(
            "%s: Cipolla %.2f of plain, ShardingSphere %.2f; %.2f times its throughput",
            feed.query().name(), shares[1], shares[2], shares[1] / shares[2]);
      }
    }
  }

  private static String load(Lab lab, String plain) throws Exception {
    String stored = lab.database();
    StringBuilder settings =
        new StringBuilder(
            """
        dataSources:
          hr:
            dataSourceClassName: com.zaxxer.hikari.HikariDataSource
            jdbcUrl: "URL"
            username: "USER"
        rules:
        - !SINGLE
          tables: ["*.*"]
        - !ENCRYPT
          encryptors:
            aes: {type: AES, props: {aes-key-value: "KEY", digest-algorithm-name: SHA-1}}
          tables:
        """
                .replace("URL", Lab.withServerPrepares(stored))
                .replace("USER", stored.replaceFirst(".*[?&]user=([^&]*).*", "$1"))
                .replace("KEY", UUID.randomUUID().toString()));
    for (Map.Entry<String, List<String>> table : COLUMNS.entrySet()) {
      Lab.execute(
          stored,
          table.getValue().stream()
              .map(column -> column + "_c VARCHAR(64) CHARACTER SET ascii COLLATE ascii_bin")
              .collect(
                  Collectors.joining(
                      ", ",
                      "CREATE TABLE " + table.getKey() + " (",
                      ", " + KEYS.get(table.getKey()) + ")")));
      settings.append("    ").append(table.getKey()).append(":\n      columns:\n");
      table
          .getValue()
          .forEach(
              column ->
                  settings.append(
                      "        "
                          + column
                          + ": {cipher: {name: "
                          + column
                          + "_c, encryptorName: aes}}\n"));
    }
    String url = "jdbc:shardingsphere:absolutepath:" + lab.write("peer.yaml", settings.toString());
    try (Connection source = DriverManager.getConnection(plain);
        Connection target = DriverManager.getConnection(url)) {
      target.setAutoCommit(false);
      for (Map.Entry<String, List<String>> table : COLUMNS.entrySet()) {
        String columns = String.join(", ", table.getValue());
        Bulk.copyRows(
            source,
            "SELECT " + columns + " FROM " + table.getKey(),
            target,
            "INSERT INTO " + table.getKey() + " (" + columns + ")");
      }
    }
    Lab.execute(stored, "ANALYZE TABLE employees, departments");
    return url;
  }
}
