package dev.cipolla.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.cipolla.dialect.Sql;
import dev.cipolla.engine.Session;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.jdbc.Settings;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Names;
import dev.cipolla.testkit.LocalMySql;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.ServerPrograms;
import dev.cipolla.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;

/** An application's open transaction on a real replica never holds up a change of the catalog. */
class ReplicaTest {
  private static Connection connect(String url, Policy policy) throws SQLException {
    return Connections.open(Settings.of(url, new Properties()), TestKeys.owner(), policy);
  }

  @Test
  void theApplierGoesOn() throws Exception {
    try (LocalMySql first = LocalMySql.create(ServerPrograms.mySql());
        LocalMySql second = LocalMySql.create(ServerPrograms.mySql())) {
      MySqlServer primary =
          first.start(
              "--log-bin=log", "--server-id=1", "--gtid-mode=ON", "--enforce-gtid-consistency");
      MySqlServer replica =
          second.start("--server-id=2", "--gtid-mode=ON", "--enforce-gtid-consistency");
      replica.execute(
          "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_USER = 'root', SOURCE_AUTO_POSITION = 1, SOURCE_PORT = "
              + primary.url().replaceAll(".*:(\\d+)/.*", "$1"));
      replica.execute("START REPLICA");
      TestDatabase database = primary.createDatabase();
      String url = replica.url().replace("/?", "/" + database.name() + "?");
      try (Connection owner =
              connect(
                  database.url(), Policy.parse("tables: {t: {a: [eq]}, u: {a: [eq]}}", "policy"));
          Connection watcher = DriverManager.getConnection(replica.url())) {
        Sql.execute(owner, "CREATE TABLE t (a INT)");
        Sql.execute(owner, "CREATE TABLE u (a INT)");
        awaitApplied(owner, watcher);
        for (String mode : List.of("DEFAULT", "'ANSI'")) {
          try (Connection reader = connect(url, null)) {
            Sql.execute(reader, "SET sql_mode = " + mode);
            reader.setAutoCommit(false);
            Sql.execute(reader, "SELECT * FROM t");
            changeTwiceUnder(Connections.session(reader), owner, watcher);
          }
        }
        // A connection that was handed to the driver cannot open another.
        replica.execute("SET GLOBAL read_only = ON");
        try (Connection raw = DriverManager.getConnection(url.replaceFirst(":(\\d+)/", ":0$1/"))) {
          Session session = Session.open(raw, TestKeys.owner(), null, Session.Options.DEFAULT);
          raw.setAutoCommit(false);
          change(owner, watcher);
          session.store().refresh(raw);
          change(owner, watcher);
          assertThat(
                  assertThrows(SQLException.class, () -> session.store().refresh(raw))
                      .getSQLState())
              .isEqualTo("40001");
          raw.rollback();
          assertThat(session.store().refresh(raw).schema())
              .isEqualTo(Connections.session(owner).store().current().schema());
        }
      }
    }
  }

  private static void changeTwiceUnder(Session reader, Connection owner, Connection watcher)
      throws SQLException {
    for (int i = 0; i < 2; i++) {
      change(owner, watcher);
      assertThat(reader.store().refresh(reader.raw()).schema())
          .isEqualTo(Connections.session(owner).store().current().schema());
    }
  }

  private static void change(Connection owner, Connection watcher) throws SQLException {
    Sql.execute(owner, "ALTER TABLE u ADD c" + Names.random(6) + " INT");
    awaitApplied(owner, watcher);
  }

  /** The wait is shorter than the applier's for a lock, so it ends only if there is none. */
  private static void awaitApplied(Connection owner, Connection watcher) throws SQLException {
    String written = Sql.column(owner, "SELECT @@gtid_executed").get(0);
    assertThat(Sql.column(watcher, "SELECT WAIT_FOR_EXECUTED_GTID_SET(?, 40)", written))
        .containsExactly("0");
  }
}
