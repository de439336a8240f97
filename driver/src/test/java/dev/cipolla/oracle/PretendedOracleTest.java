package dev.cipolla.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.databases.oracle.eval.OracleErrors;
import dev.cipolla.dialect.Alteration;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.Script;
import dev.cipolla.dialect.Sql;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.keys.QuickKeystore;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Table;
import dev.cipolla.value.SqlType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.Period;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import oracle.sql.TIMESTAMPTZ;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the driver sends to Oracle itself, and makes of its dictionary and of ojdbc's values. */
class PretendedOracleTest {
  private static final String STAFF =
      "CREATE TABLE staff (id NUMBER(6) PRIMARY KEY, name VARCHAR2(20), pay NUMBER(8,2), due DATE, desk NUMBER(3))";

  @TempDir static Path directory;
  private static Path keystore;
  private static String policy;
  private PretendedOracle oracle;

  @BeforeAll
  static void createKeys() throws Exception {
    keystore = directory.resolve("keys.p12");
    QuickKeystore.create(keystore, OracleSuite.PASSWORD.toCharArray());
    policy =
        Files.writeString(
                directory.resolve("policy.yaml"), "tables: {staff: {name: [eq], pay: []}}")
            .toString();
  }

  @BeforeEach
  void start() throws SQLException {
    oracle = new PretendedOracle();
  }

  @AfterEach
  void stop() throws SQLException {
    oracle.close();
  }

  private Connection connect(String account, String... settings) throws SQLException {
    Properties all = new Properties();
    all.setProperty("cipolla.keystore", keystore.toString());
    all.setProperty("cipolla.keystorePassword", OracleSuite.PASSWORD);
    for (int i = 0; i < settings.length; i += 2) {
      all.setProperty("cipolla." + settings[i], settings[i + 1]);
    }
    return Connections.open(oracle.url(account), all);
  }

  private Connection withStaff(String account) throws SQLException {
    Connection owner = connect(account, "policy", policy);
    Sql.execute(owner, STAFF);
    for (int id = 1; id <= 4; id++) {
      Sql.execute(
          owner,
          "INSERT INTO staff VALUES (%1$d, 'name %1$d', %1$d, DATE '2024-01-02', %1$d)"
              .formatted(id));
    }
    oracle.sent.clear();
    return owner;
  }

  private void inSource(String sql) throws SQLException {
    oracle.url("APP");
    oracle.execute("SET SCHEMA APP; " + sql + "; SET SCHEMA dict");
  }

  private String encrypt(int code, String... more) throws SQLException {
    Stream<String> usual =
        Stream.of(
            "encrypt", "--from", oracle.url("APP"), "--to", oracle.url("COPY"), "--policy", policy);
    return Commands.run(
        keystore, code, Stream.concat(usual, Stream.of(more)).toArray(String[]::new));
  }

  private void addSource(String type, String name, String text) throws SQLException {
    oracle.execute(
        "INSERT INTO all_source VALUES ('APP', '%s', '%s', 1, '%s')"
            .formatted(name, type, text.replace("'", "''")));
  }

  private void addTrigger(String name, String status, String rest) throws SQLException {
    addSource("TRIGGER", name, "TRIGGER " + name + " " + rest);
    oracle.execute(
        "INSERT INTO all_triggers VALUES ('APP', '%s', 'APP', 'STAFF', '%s', 'INSERT')"
            .formatted(name, status));
  }

  @Test
  void givesEachNullItsType() throws SQLException {
    try (Connection connection = withStaff("APP");
        PreparedStatement query =
            connection.prepareStatement(
                "SELECT name FROM staff WHERE NVL(?, due) > SYSDATE OR COALESCE(?, desk) = 1")) {
      query.setNull(1, Types.DATE);
      query.setNull(2, Types.NUMERIC);
      assertThat(query.executeQuery().next()).isTrue();
      assertThat(oracle.sent)
          .anyMatch(sql -> sql.matches(".*NVL\\(NULL, .*COALESCE\\(NULL, .*"))
          .noneMatch(sql -> sql.startsWith("NULL as"));
      Sql.execute(
          connection,
          "DECLARE d DATE; n NUMBER; BEGIN DELETE FROM staff WHERE name = 'x' AND NVL(d, due) > SYSDATE AND COALESCE(n, desk) = 1; END;");
      assertThat(oracle.sent)
          .anyMatch(
              sql ->
                  sql.matches(
                      "DELETE.*NVL\\(CAST\\(\\? AS DATE\\).*COALESCE\\(CAST\\(\\? AS NUMBER\\).*"));
    }
  }

  @Test
  void locksNoMoreRowsThanRownumAllows() throws SQLException {
    try (Connection connection = withStaff("APP")) {
      assertThat(
              Sql.column(
                  connection, "SELECT name FROM staff WHERE desk > 1 AND ROWNUM <= 1 FOR UPDATE"))
          .hasSize(1);
      assertThat(oracle.sent).anyMatch(sql -> sql.matches(".* WHERE .*ROWNUM <= .* FOR UPDATE"));
    }
  }

  @Test
  void joinsWhateverOrderThePartsComeIn() throws SQLException {
    try (Connection connection = withStaff("APP")) {
      assertThat(
              Sql.column(
                  connection, "SELECT a.id || b.id FROM staff a JOIN staff b ON a.pay = b.pay + 1"))
          .containsExactlyInAnyOrder("21", "32", "43");
      assertThat(oracle.sent).anyMatch(sql -> sql.contains(") UNION ALL SELECT * FROM ("));
    }
  }

  @Test
  void copiesAndReadsOraclesOwnTypes() throws SQLException {
    inSource(
        """
        CREATE TABLE staff (id NUMBER(6) PRIMARY KEY, name VARCHAR2(20), pay NUMBER(8,2), seen TIMESTAMP WITH TIME ZONE,
          pause INTERVAL DAY TO SECOND, term INTERVAL YEAR TO MONTH, ratio BINARY_DOUBLE);
        INSERT INTO staff VALUES (1, 'a', 1, '2024-05-06 07:08:09.5+02:00', INTERVAL '-1 2:03:04.5' DAY TO SECOND, INTERVAL '1-2' YEAR TO MONTH, 1E300);
        INSERT INTO staff (id) VALUES (2)""");
    encrypt(0);
    try (Connection copy = connect("COPY");
        ResultSet row =
            copy.createStatement()
                .executeQuery("SELECT seen, pause, term, ratio, name FROM staff ORDER BY pay")) {
      OffsetDateTime seen = OffsetDateTime.parse("2024-05-06T07:08:09.5+02:00");
      assertThat(row.next()).isTrue();
      assertThat(row.getString(1)).startsWith("2024-05-06 07:08:09.5");
      assertThat(row.getObject(1)).isInstanceOf(TIMESTAMPTZ.class);
      assertThat(row.getObject(1, OffsetDateTime.class)).hasToString(seen.toString());
      assertThat(row.getTimestamp(1).toInstant()).isEqualTo(seen.toInstant());
      assertThat(row.getObject(2, Duration.class)).isEqualTo(Duration.parse("-P1DT2H3M4.5S"));
      assertThat(row.getObject(3, Period.class)).isEqualTo(Period.of(1, 2, 0));
      assertThat(row.getString(3)).isEqualTo("1-2");
      assertThat(row.getDouble(4)).isEqualTo(1E300);
      assertThat(row.next()).isTrue();
      assertThat(row.getString(1)).isNull();
    }
  }

  @Test
  void describesWhatCopiesMustKeep() throws SQLException {
    inSource(
        STAFF
            + """
        ; CREATE SEQUENCE ids; CREATE TABLE scratch (n NUMBER(3));
        CREATE TABLE tags (id NUMBER(6), tag VARCHAR2(9), n NUMBER(3), CONSTRAINT tags_pk PRIMARY KEY (id));
        CREATE TABLE uses (tag NUMBER(6) CONSTRAINT uses_fk REFERENCES tags);
        CREATE UNIQUE INDEX tag_uk ON tags (tag); CREATE UNIQUE INDEX n_uk ON tags (n DESC)""");
    oracle.execute(
        """
        INSERT INTO notes VALUES ('SCRATCH', 'SYS$SESSION'), ('TAGS_PK', 'DEFERRED'), ('TAGS.ID', '"APP"."IDS"."NEXTVAL"');
        INSERT INTO all_ind_expressions VALUES ('APP', 'TAG_UK', 1, 'UPPER("TAG")'), ('APP', 'N_UK', 1, '"N"')""");
    addTrigger(
        "OFF",
        "DISABLED",
        "BEFORE INSERT ON app.staff FOR EACH ROW WHEN (new.id = 1) BEGIN NULL; END;");
    try (Connection raw = DriverManager.getConnection(oracle.url("APP"))) {
      assertThat(
              Dialect.of(raw).schemas().objects(raw).stream()
                  .map(object -> object.sql().replaceAll("\\s+", " ").replace("\"", "")))
          .containsSubsequence(
              "CREATE GLOBAL TEMPORARY TABLE SCRATCH ( N NUMBER(3,0) ) ON COMMIT PRESERVE ROWS",
              "CREATE TABLE TAGS ( ID NUMBER(6,0) DEFAULT IDS.NEXTVAL NOT NULL, TAG VARCHAR2(9 BYTE), N NUMBER(3,0) )",
              "CREATE UNIQUE INDEX N_UK ON TAGS (N DESC)",
              "CREATE UNIQUE INDEX TAG_UK ON TAGS ((UPPER(TAG)))",
              "CREATE TRIGGER OFF BEFORE INSERT ON staff FOR EACH ROW DISABLE WHEN (new.id = 1) BEGIN NULL; END;",
              "ALTER TABLE TAGS ADD CONSTRAINT TAGS_PK PRIMARY KEY (ID) DEFERRABLE INITIALLY DEFERRED",
              "ALTER TABLE USES ADD CONSTRAINT USES_FK FOREIGN KEY (TAG) REFERENCES TAGS (ID)");
    }
    assertThat(encrypt(0, "--dry-run")).doesNotContain("Cannot");
  }

  @Test
  void refusesToCopyWhatWouldChange() throws SQLException {
    inSource(STAFF + "; ALTER TABLE staff ADD CONSTRAINT name_uk UNIQUE (name)");
    oracle.execute("INSERT INTO notes VALUES ('NAME_UK', 'IMMEDIATE')");
    assertThat(encrypt(1)).contains("Cannot carry over", "NAME_UK");
    oracle.execute("UPDATE notes SET name = 'STAFF', note = 'SYS$TRANSACTION'");
    assertThat(encrypt(1)).contains("the global temporary table STAFF");
    oracle.execute("DELETE FROM notes; INSERT INTO all_mviews VALUES ('APP', 'TOTALS')");
    assertThat(encrypt(1)).contains("the materialized view TOTALS");
    assertThat(oracle.sent).noneMatch(sql -> sql.startsWith("CREATE"));
  }

  @Test
  void copiesProgramsIntoTheCatalogAndBack() throws SQLException {
    inSource(STAFF + "; INSERT INTO staff (id, name, pay) VALUES (1, 'a', 7)");
    addSource("PACKAGE", "PAYS", "PACKAGE pays AS FUNCTION most RETURN NUMBER; END;");
    addSource(
        "PACKAGE BODY",
        "PAYS",
        "PACKAGE BODY pays AS FUNCTION most RETURN NUMBER IS v NUMBER; BEGIN SELECT MAX(pay) INTO v FROM app.staff; RETURN v; END; END;");
    addSource(
        "FUNCTION",
        "DOUBLED",
        "FUNCTION doubled RETURN NUMBER IS BEGIN RETURN 2 * pays.most; END;");
    addTrigger(
        "OFF", "DISABLED", "BEFORE INSERT ON staff FOR EACH ROW BEGIN :new.name := 'off'; END;");
    addTrigger(
        "PAID", "ENABLED", "BEFORE INSERT ON staff FOR EACH ROW BEGIN :new.pay := doubled; END;");
    encrypt(0);
    try (Connection copy = connect("COPY")) {
      Sql.execute(copy, "INSERT INTO staff (id, name) VALUES (2, 'b')");
      assertThat(Sql.column(copy, "SELECT name || pay FROM staff WHERE id = 2"))
          .containsExactly("b14");
    }
    oracle.sent.clear();
    Commands.run(keystore, 0, "decrypt", "--from", oracle.url("COPY"), "--to", oracle.url("BACK"));
    assertThat(
            oracle.sent.stream()
                .filter(sql -> sql.matches("CREATE (FUNCTION|PACKAGE|TRIGGER).*"))
                .map(sql -> sql.split(" (AS|RETURN|BEFORE)")[0]))
        .containsExactlyInAnyOrder(
            "CREATE PACKAGE pays",
            "CREATE PACKAGE BODY pays",
            "CREATE FUNCTION doubled",
            "CREATE TRIGGER OFF",
            "CREATE TRIGGER PAID");
  }

  @Test
  void takesTheOtherRowTriggersAlong() throws SQLException {
    try (Connection connection = withStaff("APP")) {
      addTrigger(
          "SEAT", "ENABLED", "BEFORE INSERT ON staff FOR EACH ROW BEGIN :new.desk := 9; END;");
      addTrigger("HOURS", "ENABLED", "BEFORE INSERT ON staff BEGIN check_hours; END;");
      Sql.execute(
          connection,
          "CREATE TRIGGER paid BEFORE INSERT ON staff FOR EACH ROW BEGIN :new.pay := 5; END;");
      assertThat(oracle.sent)
          .anyMatch(sql -> sql.contains("DROP TRIGGER \"SEAT\""))
          .noneMatch(sql -> sql.contains("HOURS"));
      Sql.execute(connection, "INSERT INTO staff (id) VALUES (9)");
      assertThat(Sql.column(connection, "SELECT pay || desk FROM staff WHERE id = 9"))
          .containsExactly("59");
      Sql.execute(connection, "DROP TRIGGER paid");
      assertThat(oracle.sent)
          .anyMatch(sql -> sql.startsWith("CREATE TRIGGER SEAT"))
          .noneMatch(sql -> sql.contains(":new.pay"));
    }
  }

  @Test
  void runsTheServersFunctionsOnProtectedValues() throws SQLException {
    try (Connection connection = withStaff("APP")) {
      addSource(
          "FUNCTION",
          "GROSS",
          "FUNCTION gross (net NUMBER) RETURN NUMBER IS BEGIN RETURN net * 1.5; END;");
      assertThat(Sql.column(connection, "SELECT gross(pay) FROM staff WHERE id = 2"))
          .containsExactly("3");
    }
  }

  @Test
  void servesAnApplicationsOwnAccount() throws SQLException {
    String query = "SELECT pay FROM staff WHERE name = 'name 2'";
    try (Connection owner = withStaff("OWNER")) {
      Sql.execute(owner, "CREATE SYNONYM web.staff FOR owner.staff");
      assertThat(oracle.sent).contains("CREATE SYNONYM web.staff FOR owner.staff");
    }
    oracle.execute("INSERT INTO all_synonyms VALUES ('WEB', 'STAFF', 'OWNER', 'STAFF', NULL)");
    try (Connection bySynonym = connect("WEB");
        Connection bySetting = connect("OTHER", "schema", "OWNER");
        Connection empty = connect("OTHER", "policy", policy)) {
      assertThat(Sql.column(bySynonym, query)).containsExactly("2");
      assertThat(Sql.column(bySetting, query)).containsExactly("2");
      assertThat(empty.getSchema()).isEqualTo("OTHER");
    }
    oracle.execute("DELETE FROM session_privs");
    try (Connection byStatement = connect("OTHER")) {
      Sql.execute(byStatement, "ALTER SESSION SET CURRENT_SCHEMA = owner");
      byStatement.setSchema("OWNER");
      assertThat(Sql.column(byStatement, query.replace("staff", "owner.staff")))
          .containsExactly("2");
    }
  }

  @Test
  void sendsNothingThroughSynonymsOfOtherNames() throws SQLException {
    try (Connection owner = withStaff("OWNER")) {
      oracle.execute("CREATE SYNONYM public.people FOR owner.staff");
      assertThatThrownBy(
              () -> Sql.execute(owner, "INSERT INTO people (id, name) VALUES (9, 'SECRET')"))
          .hasMessageContaining("refuses");
      assertThat(oracle.sent).noneMatch(sql -> sql.contains("SECRET"));
    }
  }

  @Test
  void keepsKeysInForceWhileTheyMove() throws SQLException {
    Table before =
        Table.of("T", List.of(cell("old"), cell("new"), cell("cipolla_m_1")))
            .withIndexes(List.of(Table.Index.of("K", Table.IndexKind.PRIMARY, List.of("old"))));
    Table after =
        Table.of("T", List.of(cell("new"), cell("cipolla_m_2")))
            .withIndexes(List.of(Table.Index.of("K", Table.IndexKind.PRIMARY, List.of("new"))));
    try (Connection raw = DriverManager.getConnection(oracle.url("APP"))) {
      Script script =
          Dialect.of(raw)
              .schemas()
              .writer()
              .alter(
                  new Alteration(
                      before,
                      after,
                      Map.of("cipolla_m_1", "cipolla_m_2"),
                      Set.of(),
                      Map.of(),
                      List.of(),
                      false));
      assertThat(
              String.join(
                      "\n",
                      script.prepare().stream()
                          .map(step -> step.sql() + " / " + step.undo())
                          .toList())
                  .replace("\"", ""))
          .matches(
              """
              CREATE UNIQUE INDEX (cipolla_\\w+) ON T \\(new\\) / DROP INDEX \\1
              ALTER TABLE T DROP PRIMARY KEY DROP INDEX / ALTER TABLE T ADD CONSTRAINT K PRIMARY KEY \\(old\\)
              ALTER TABLE T ADD CONSTRAINT K PRIMARY KEY \\(new\\) / .*DROP PRIMARY KEY KEEP INDEX.*
              .*MODIFY \\(old NULL\\).* / .*MODIFY \\(old NOT NULL\\).*""");
      assertThat(script.finish().get(0)).matches("ALTER INDEX .* RENAME TO \"K\"");
    }
  }

  private static Column cell(String name) {
    return Column.plain(name, SqlType.BYTES, false, "RAW(16) NOT NULL");
  }

  @ParameterizedTest
  @ValueSource(
      ints = {
        1, 900, 904, 913, 918, 934, 937, 942, 947, 955, 957, 979, 1001, 1400, 1403, 1422, 1424,
        1425, 1426, 1427, 1428, 1436, 1438, 1465, 1476, 1722, 1727, 1730, 1789, 1791, 1821, 1839,
        1841, 1843, 2260, 2264, 2290, 2296, 2443, 4084, 4091, 6502, 6503, 6510, 6511, 6550, 6592,
        12899, 20000, 20999, 30001, 30004, 30483, 30926, 38104, 54013
      })
  void givesErrorsTheStatesOfOjdbc(int code) throws ReflectiveOperationException {
    Class<?> mapping = Class.forName("oracle.jdbc.driver.SQLStateMapping");
    Method all = mapping.getDeclaredMethod("getMappings");
    Method includes = mapping.getDeclaredMethod("isIncluded", int.class);
    Field state = mapping.getDeclaredField("sqlState");
    AccessibleObject.setAccessible(new AccessibleObject[] {all, includes, state}, true);
    Object expected = "99999";
    for (Object range : (Object[]) all.invoke(null)) {
      if ((boolean) includes.invoke(range, code)) {
        expected = state.get(range);
        break;
      }
    }
    assertThat(OracleErrors.error(code, "").getSQLState()).isEqualTo(expected);
  }
}
