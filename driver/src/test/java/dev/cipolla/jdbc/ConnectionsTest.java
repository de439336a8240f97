package dev.cipolla.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.MysqlDataSource;
import com.zaxxer.hikari.HikariDataSource;
import dev.cipolla.Cipolla;
import dev.cipolla.CipollaDataSource;
import dev.cipolla.policy.Policy;
import dev.cipolla.testkit.OnMariaDb;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import javax.sql.DataSource;
import javax.sql.XADataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(OnMariaDb.CONNECTOR_J)
class ConnectionsTest {
  private static Twins twins;

  @BeforeAll
  static void create() throws Exception {
    twins = new Twins(true, "secret");
    twins.execute(
        "CREATE TABLE secret (id INT PRIMARY KEY, name TEXT)",
        "INSERT INTO secret VALUES (1, 'Ada')",
        "CREATE TABLE open (id INT)");
  }

  @AfterAll
  static void drop() throws Exception {
    twins.close();
  }

  @Test
  void wrapsConnectionsDataSourcesAndPools() throws Exception {
    assertReads(Cipolla.wrap(DriverManager.getConnection(twins.serverUrl), twins.settings()));
    MysqlDataSource own = new MysqlDataSource();
    own.setUrl(twins.serverUrl);
    assertReads(Cipolla.wrap(own, twins.settings()).getConnection());
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(twins.serverUrl);
      pool.setMaximumPoolSize(1);
      DataSource wrapped = Cipolla.wrap(pool, twins.settings());
      assertReads(wrapped.getConnection());
      assertReads(wrapped.getConnection());
      assertThatThrownBy(() -> wrapped.unwrap(XADataSource.class))
          .isInstanceOf(SQLFeatureNotSupportedException.class);
    }
    CipollaDataSource bean = new CipollaDataSource();
    bean.setUrl(twins.serverUrl);
    bean.setKeystore(Twins.keystore().toString());
    bean.setKeystorePassword(twins.settings().getProperty("cipolla.keystorePassword"));
    assertReads(bean.getConnection());
    assertThatThrownBy(() -> Cipolla.wrap(bean, twins.settings()).getConnection())
        .hasMessageContaining("already");
  }

  @ParameterizedTest
  @ValueSource(strings = {"secret", "open"})
  void noRouteLeadsToTheWrappedConnection(String table) throws Exception {
    try (Connection connection = twins.encrypted("&cipolla.maxLocalRows=9")) {
      PreparedStatement statement =
          connection.prepareStatement("SELECT * FROM " + table, Statement.RETURN_GENERATED_KEYS);
      ResultSet rows = statement.executeQuery();
      assertThat(rows.unwrap(ResultSet.class).getStatement()).isSameAs(statement);
      assertThat(statement.getResultSet()).isSameAs(rows);
      assertThat(statement.getGeneratedKeys().getStatement()).isSameAs(statement);
      assertThat(statement.unwrap(Statement.class).getConnection().unwrap(Connection.class))
          .isSameAs(connection);
      DatabaseMetaData meta = connection.getMetaData();
      assertThat(meta.getConnection()).isSameAs(connection);
      assertThat(meta.getCatalogs().getStatement()).isNull();
      assertThat(meta.getColumns(connection.getCatalog(), null, table, null).getStatement())
          .isNull();
      assertThat(meta.getURL()).isEqualTo(twins.serverUrl);
      assertThat(connection.unwrap(JdbcConnection.class).getProperties().keySet())
          .noneMatch(key -> key.toString().startsWith("cipolla"));
    }
  }

  @Test
  void refusesAnotherDatabaseAndOptionsThatWouldChangeAnswers() throws Exception {
    try (Connection connection = twins.encrypted("")) {
      connection.setCatalog(connection.getCatalog());
      assertThatThrownBy(() -> connection.setCatalog("mysql"))
          .isInstanceOf(SQLFeatureNotSupportedException.class);
    }
    assertThatThrownBy(() -> twins.encrypted("&maxRows=5"))
        .isInstanceOf(SQLFeatureNotSupportedException.class)
        .hasMessageContaining("maxRows");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "&useServerPrepStmts=true"})
  void anOpenStatementFollowsTheCatalogWithItsParameters(String options) throws Exception {
    try (Connection connection = twins.encrypted(options);
        Connection other = twins.encrypted("")) {
      Statement change = other.createStatement();
      change.execute("CREATE TABLE names (id INT, name TEXT)");
      PreparedStatement insert = connection.prepareStatement("INSERT INTO names VALUES (?, ?)");
      insert.setInt(1, 1);
      insert.setString(2, "Grace");
      insert.addBatch();
      change.execute("DROP TABLE names");
      change.execute("CREATE VIEW names AS SELECT id, name FROM secret");
      PreparedStatement query = connection.prepareStatement("SELECT name FROM names WHERE id = ?");
      query.setInt(1, 1);
      assertThat(Transcript.show(query.executeQuery())).contains("Ada");

      change.execute("DROP VIEW names");
      change.execute("CREATE TABLE names (id INT, name TEXT)");
      assertThat(insert.executeBatch()).containsExactly(1);
      assertThat(Transcript.show(query.executeQuery())).contains("Grace");

      change.execute("DROP TABLE names");
      change.execute("CREATE VIEW names AS SELECT id, name FROM secret");
      assertThat(Transcript.show(query.executeQuery())).contains("Ada");
      change.execute("DROP VIEW names");
    }
  }

  @Test
  void aResultThatPassesThroughNeverShowsStoredForms() throws Exception {
    try (Twins others = new Twins(true, "unrelated");
        Connection stranger = others.encrypted("");
        Connection owner = twins.encrypted("")) {
      String sql = "SELECT * FROM " + owner.getCatalog() + ".secret";
      assertThatThrownBy(() -> stranger.createStatement().execute(sql))
          .isInstanceOf(SQLFeatureNotSupportedException.class)
          .hasMessageContaining("another database");
      assertThatThrownBy(() -> stranger.prepareStatement(sql).executeQuery())
          .isInstanceOf(SQLFeatureNotSupportedException.class);
    }
  }

  @Test
  void aChangedPolicyFileIsReadAgain(@TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("policy.yaml"), "tables: {a: {x: []}}");
    Policy first = PolicyFiles.read(file);
    assertThat(PolicyFiles.read(file)).isSameAs(first);
    assertThat(PolicyFiles.read(Files.writeString(file, "tables: {b: {x: []}}")))
        .isNotEqualTo(first);
  }

  @Test
  void largeObjectsCanBeReadSearchedAndChanged() throws Exception {
    twins.compare(
        "",
        (connection, seen) -> {
          ResultSet rows = connection.createStatement().executeQuery("SELECT name FROM secret");
          rows.next();
          Clob text = rows.getClob(1);
          Blob bytes = rows.getBlob(1);
          seen.note(
              "read",
              () ->
                  text.length()
                      + text.getSubString(2, 2)
                      + text.position("d", 1)
                      + Transcript.show(bytes.getBytes(2, 2)));
          seen.note("outside", () -> text.getSubString(0, 1));
          seen.note(
              "write", () -> text.setString(3, "am") + " " + bytes.setBytes(1, new byte[] {'E'}));
          seen.note("changed text", () -> text);
          seen.note("changed bytes", () -> bytes);
          text.truncate(2);
          bytes.truncate(1);
          seen.note("shortened", () -> Transcript.show(text) + Transcript.show(bytes));
          bytes.free();
          seen.note("freed", bytes::length);
        });
  }

  private static void assertReads(Connection connection) throws Exception {
    try (connection) {
      assertThat(
              Transcript.show(connection.createStatement().executeQuery("SELECT name FROM secret")))
          .isEqualTo("name=Ada:String | ");
    }
    assertThat(connection.isClosed()).isTrue();
  }
}
