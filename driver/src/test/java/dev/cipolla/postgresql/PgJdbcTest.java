package dev.cipolla.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.testkit.PostgresServer;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import org.postgresql.core.BaseConnection;

/** What an application sees through JDBC, beside pgjdbc alone. */
@Tag(PostgresServer.TAG)
class PgJdbcTest {
  private static final String POLICY =
      "tables: {staff: {name: [eq, order], pay: [order], born: [eq], seen: [order], token: [eq], active: [eq], photo: [], notes: []}}";
  private static final UUID TOKEN = new UUID(7, 9);
  private static final String STAFF =
      "CREATE TABLE staff (id serial PRIMARY KEY, name varchar(20) NOT NULL UNIQUE, pay numeric(9,2) DEFAULT 5.00, born date, seen timestamptz, token uuid, active boolean, photo bytea, notes jsonb)";
  private PgTwins twins;

  @BeforeEach
  void fill() throws SQLException {
    twins = new PgTwins(POLICY, "Quillfeather", "73519");
    twins.run(STAFF, "INSERT INTO staff (name) VALUES ('Bo')");
    twins.same(
        "INSERT INTO staff VALUES (DEFAULT, ?, ?, ?, ?, ?, ?, ?, ?::jsonb)",
        "Quillfeather",
        new BigDecimal("73519.5"),
        LocalDate.of(1990, 5, 17),
        OffsetDateTime.parse("2024-03-31T02:30:00.5+05:30"),
        TOKEN,
        true,
        new byte[] {0, 1, -1},
        "{\"b\": 1, \"a\": [true]}");
  }

  @AfterEach
  void close() throws SQLException {
    twins.close();
  }

  @Test
  void bindsEachClassAsPgjdbcDoes() {
    List<Object> values =
        Arrays.asList(
            "Quillfeather",
            5,
            5L,
            73519.5,
            new BigDecimal("5.000"),
            true,
            TOKEN,
            Date.valueOf("1990-05-17"),
            LocalDate.of(1990, 5, 17),
            Timestamp.from(Instant.parse("2024-03-30T21:00:00.5Z")),
            LocalDateTime.of(1990, 5, 17, 0, 0),
            OffsetDateTime.parse("2024-03-30T21:00:00.5Z"),
            new byte[] {0, 1, -1},
            null);
    StringBuilder differences = new StringBuilder();
    for (String sql :
        List.of(
            "name = ?",
            "pay = ?",
            "pay > ?",
            "born = ?",
            "seen >= ?",
            "token = ?",
            "active = ?",
            "photo = ?",
            "id = ?")) {
      for (Object value : values) {
        PgTwins.Action action =
            PgTwins.statement("SELECT name FROM staff WHERE " + sql, new Object[] {value});
        String difference =
            twins.compare(PgTwins.seen(twins.plain, action), PgTwins.seen(twins.encrypted, action));
        differences.append(difference.isEmpty() ? "" : "\n" + sql + " " + value + difference);
      }
    }
    assertThat(differences).isEmpty();
    twins.same(
        "SELECT id FROM staff WHERE name = ANY(?)", (Object) new String[] {"Quillfeather", "x"});
    twins.same(
        "SELECT name FROM staff WHERE id <> ALL(?) ORDER BY pay LIMIT ? OFFSET ?",
        new int[] {7},
        1L,
        1);
    twins.same(
        "SELECT id FROM staff WHERE (? IS NULL OR name ILIKE ?) AND notes ?? 'a'", "x", "quill%");
  }

  @Test
  void gettersConvertAsPgjdbcDoes() {
    for (Class<?> type :
        List.of(
            String.class,
            Integer.class,
            BigDecimal.class,
            Boolean.class,
            LocalDate.class,
            OffsetDateTime.class,
            Timestamp.class,
            UUID.class)) {
      for (String column : List.of("name", "pay", "born", "seen", "token", "active", "notes")) {
        twins.same(
            connection -> {
              ResultSet row =
                  connection
                      .createStatement()
                      .executeQuery("SELECT " + column + " FROM staff WHERE id = 2");
              row.next();
              try {
                return column + row.getObject(1, type);
              } catch (ClassCastException asPgjdbcThrows) {
                throw new SQLException("Not a " + type, "22000", asPgjdbcThrows);
              }
            });
      }
    }
  }

  @Test
  void repeatedStatementsAndBatchesGiveTheirKeys() {
    assertThat(
            twins.same(
                connection -> {
                  List<Object> seen = new ArrayList<>();
                  for (String[] keys :
                      List.of(new String[] {"id"}, new String[] {"id", "name", "pay"})) {
                    try (PreparedStatement insert =
                        connection.prepareStatement("INSERT INTO staff (name) VALUES (?)", keys)) {
                      for (int i = 0; i < 8; i++) {
                        insert.setString(1, keys.length + "Quillfeather" + i);
                        if (i < 6) {
                          seen.add(
                              insert.executeUpdate()
                                  + PgTwins.rows(insert.getGeneratedKeys(), true));
                        } else {
                          insert.addBatch();
                        }
                      }
                      seen.add(
                          Arrays.toString(insert.executeBatch())
                              + PgTwins.rows(insert.getGeneratedKeys(), true));
                    }
                  }
                  Statement statement = connection.createStatement();
                  statement.executeUpdate(
                      "UPDATE staff SET pay = pay + 1 WHERE name = 'Quillfeather'",
                      Statement.RETURN_GENERATED_KEYS);
                  seen.add(PgTwins.rows(statement.getGeneratedKeys(), true));
                  for (int i = 0; i < 8; i++) {
                    seen.add(
                        PgTwins.statement("SELECT * FROM staff WHERE pay > ?", 6).on(connection));
                  }
                  return seen;
                }))
        .contains("73520.50");
  }

  @Test
  void aBatchThatFailsStoresNothing() {
    assertThat(
            twins.same(
                connection -> {
                  PreparedStatement insert =
                      connection.prepareStatement("INSERT INTO staff (name) VALUES (?)");
                  for (String name : List.of("x", "Bo", "y")) {
                    insert.setString(1, name);
                    insert.addBatch();
                  }
                  return insert.executeBatch();
                }))
        .startsWith("error 23505");
    twins.run("SELECT name FROM staff");
  }

  @Test
  void anErrorAbortsTheTransactionUpToASavepoint() {
    twins.same(
        connection -> {
          connection.setAutoCommit(false);
          return "";
        });
    twins.run(
        "UPDATE staff SET pay = pay + 1",
        "SAVEPOINT here",
        "error: UPDATE staff SET pay = pay * 1e9",
        "error: SELECT name FROM staff",
        "error: SELECT 1",
        "ROLLBACK TO here",
        "SELECT pay FROM staff",
        "ALTER TABLE staff DROP COLUMN born",
        "error: SELECT pay / 0 FROM staff");
    twins.same(
        connection -> {
          connection.rollback();
          return "";
        });
    twins.run("SELECT * FROM staff");
  }

  @Test
  void metaDataShowsTheLogicalSchema() {
    twins.run(
        "CREATE INDEX by_pay ON staff (pay)",
        "CREATE TABLE desks (id int PRIMARY KEY, owner int REFERENCES staff)",
        "CREATE VIEW rich AS SELECT name, pay FROM staff WHERE pay > 10");
    same(
        data -> data.getTables(null, "public", "%", new String[] {"TABLE", "VIEW"}),
        "TABLE_SCHEM",
        "TABLE_NAME",
        "TABLE_TYPE");
    for (String table : List.of("staff", "rich")) {
      same(
          data -> data.getColumns(null, "public", table, "%"),
          "COLUMN_NAME",
          "DATA_TYPE",
          "TYPE_NAME",
          "COLUMN_SIZE",
          "DECIMAL_DIGITS",
          "NULLABLE",
          "COLUMN_DEF",
          "ORDINAL_POSITION",
          "IS_AUTOINCREMENT");
    }
    same(data -> data.getPrimaryKeys(null, "public", "staff"), "COLUMN_NAME", "PK_NAME");
    same(
        data -> data.getIndexInfo(null, "public", "staff", false, true),
        "INDEX_NAME",
        "COLUMN_NAME",
        "ORDINAL_POSITION");
    same(
        data -> data.getExportedKeys(null, "public", "staff"),
        "FK_NAME",
        "FKCOLUMN_NAME",
        "PKCOLUMN_NAME");
  }

  private interface Listing {
    ResultSet of(DatabaseMetaData data) throws SQLException;
  }

  private void same(Listing listing, String... columns) {
    assertThat(
            twins.same(
                connection -> {
                  List<String> cells = new ArrayList<>();
                  for (ResultSet rows = listing.of(connection.getMetaData()); rows.next(); ) {
                    for (String column : columns) {
                      cells.add(rows.getString(column));
                    }
                  }
                  return cells;
                }))
        .startsWith("[")
        .isNotEqualTo("[]");
  }

  @Test
  void copyIsRefusedOnProtectedTablesAlone() throws IOException, SQLException {
    twins.run("CREATE TABLE desks (id int)");
    for (CopyManager copies :
        List.of(
            twins.encrypted.unwrap(PGConnection.class).getCopyAPI(),
            new CopyManager(twins.encrypted.unwrap(BaseConnection.class)),
            new CopyManager((BaseConnection) twins.encrypted.unwrap(PGConnection.class)))) {
      assertThat(copies.copyIn("COPY desks FROM STDIN", new StringReader("1\n"))).isOne();
      assertThatThrownBy(
              () ->
                  copies.copyIn("COPY staff (name) FROM STDIN", new StringReader("Quillfeather\n")))
          .isInstanceOf(SQLFeatureNotSupportedException.class)
          .hasMessageContaining("refuses COPY with the protected staff");
    }
  }

  @Test
  void eachSchemaHasItsOwnTables() {
    twins.run("CREATE SCHEMA other");
    twins.same(
        connection -> {
          connection.setSchema("other");
          return connection.getSchema();
        });
    twins.run(
        STAFF,
        "INSERT INTO staff (name) VALUES ('Quillfeather 2')",
        "SELECT name FROM other.staff",
        "refused: SELECT id FROM public.staff WHERE name = 'Quillfeather'",
        "SET search_path = public",
        "SELECT name FROM staff");
  }

  @Test
  void aClientFollowsAnotherOnesChange() throws SQLException {
    twins.run("SELECT * FROM staff");
    try (Connection other =
        twins.connect(
            twins.encryptedDatabase.url().replaceFirst(":(\\d+)/", ":0$1/"), PgTwins.KEYS)) {
      for (Connection connection : List.of(twins.plain, other)) {
        connection.createStatement().execute("ALTER TABLE staff ALTER pay TYPE numeric(12,3)");
      }
    }
    twins.same(
        connection -> {
          connection.setAutoCommit(false);
          return "";
        });
    twins.run("UPDATE staff SET pay = 1.234 WHERE id = 1", "SELECT * FROM staff");
  }

  @Test
  void textOfALanguageIsComparedButNotOrdered() throws SQLException {
    try (PgTwins english =
        new PgTwins(
            "LOCALE_PROVIDER icu ICU_LOCALE 'en'",
            "",
            POLICY.replace("[eq, order]", "[eq]"),
            List.of("Quillfeather"))) {
      english.run(
          STAFF,
          "INSERT INTO staff (name) VALUES ('Quillfeather'), ('bo'), ('Émile')",
          "SELECT id FROM staff WHERE name IN ('bo', 'Emile') OR name LIKE 'Q%'",
          "SELECT name, count(*) FROM staff GROUP BY name",
          "SELECT name FROM staff ORDER BY name COLLATE \"C\"",
          "refused: SELECT name FROM staff ORDER BY name");
    }
  }
}
