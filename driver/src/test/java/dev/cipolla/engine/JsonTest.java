package dev.cipolla.engine;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.OnMariaDb;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** JSON in whole statements. The functions' edge values are in MySqlSemanticsTest. */
@Tag(OnMariaDb.CONNECTOR_J)
class JsonTest {
  private static final String POLICY =
      "tables: {person: {name: [eq], pay: [order], born: [], doc: []}, slip: {amount: [], memo: []}}";

  private static Twins open(String options) throws SQLException {
    Twins twins = new Twins(POLICY, options, List.of("Quillfeather", "Tromso", "Graz"));
    twins.run(
        "CREATE TABLE person (id INT PRIMARY KEY, name VARCHAR(30), pay DECIMAL(8,2), born DATE, doc JSON, open JSON)",
        "CREATE TABLE slip (id INT PRIMARY KEY, person_id INT, amount DECIMAL(8,2), memo TEXT)",
        """
        INSERT INTO person VALUES
          (1, 'Quillfeather', 10.5, '1990-01-02', '{"city": "Tromso", "kids": 2, "ok": true, "tags": ["a", "b"], "jobs": [{"at": "x", "years": [1, 2]}, {"at": "y"}]}', '{"k": [1, 2]}'),
          (2, 'Marrow', 20, NULL, '{"city": "Graz", "kids": 10, "ok": false, "tags": [], "jobs": []}', '{"k": [3]}'),
          (3, 'Oak', NULL, '1980-03-04', '{"city": "Graz", "kids": 0.5, "tags": ["b"]}', NULL),
          (4, 'Elm', 5, NULL, NULL, '[]')""",
        "INSERT INTO slip VALUES (1, 1, 10, 'first'), (2, 1, 20.5, 'say \"b\"'), (3, 2, NULL, NULL)");
    return twins;
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "&useServerPrepStmts=true"})
  void readsBuildsAndChangesDocuments(String options) throws SQLException {
    try (Twins twins = open(options)) {
      twins.run(
          "SELECT id, JSON_EXTRACT(doc, '$.tags'), JSON_UNQUOTE(JSON_EXTRACT(doc, '$.city')), JSON_LENGTH(doc) FROM person ORDER BY id",
          "SELECT id FROM person WHERE JSON_EXTRACT(doc, '$.city') = 'Tromso' OR JSON_EXTRACT(doc, '$.kids') > 5 ORDER BY id",
          "SELECT id FROM person WHERE JSON_CONTAINS(doc, '\"b\"', '$.tags') ORDER BY id",
          "SELECT id FROM person WHERE JSON_EXTRACT(doc, '$.ok') = TRUE ORDER BY id",
          "SELECT id FROM person ORDER BY JSON_EXTRACT(doc, '$.kids') DESC, id",
          "SELECT JSON_EXTRACT(doc, '$.city') c, COUNT(*), SUM(JSON_VALUE(doc, '$.kids')) FROM person GROUP BY c ORDER BY c",
          "SELECT id FROM (SELECT id, JSON_EXTRACT(doc, '$.city') c FROM person) p WHERE c = 'Graz' ORDER BY id",
          "SELECT JSON_OBJECT('name', name, 'pay', pay, 'born', born, 'rich', pay > 10, 'doc', doc) FROM person ORDER BY id",
          "SELECT name, JSON_OBJECT('id', id, 'yes', TRUE, 'odd', id % 2 = 1), JSON_EXTRACT(open, '$.k') FROM person ORDER BY id",
          "SELECT JSON_ARRAYAGG(id) FROM person WHERE name LIKE '%arro%'",
          "SELECT JSON_OBJECTAGG(name, pay) FROM person WHERE id = 1",
          "SELECT JSON_ARRAYAGG(name) FROM person WHERE id = 9",
          "SELECT DISTINCT JSON_ARRAY(pay) a FROM person WHERE id = 1",
          "SELECT JSON_ARRAY(pay) a FROM person WHERE id = 1 UNION ALL SELECT name FROM person WHERE id = 2",
          "UPDATE person SET doc = JSON_SET(doc, '$.pay', pay, '$.born', born) WHERE doc IS NOT NULL",
          "UPDATE person SET doc = JSON_ARRAY_APPEND(doc, '$.tags', name), name = JSON_VALUE(doc, '$.city') WHERE id = 1",
          "UPDATE person SET doc = JSON_MERGE_PATCH(doc, '{\"kids\": null, \"city\": \"Tromso\"}') WHERE id = 2",
          "UPDATE person SET open = JSON_SET(open, '$.n', id), pay = pay + 1 WHERE id = 2",
          "SELECT doc, open, JSON_TYPE(JSON_EXTRACT(doc, '$.pay')), JSON_TYPE(JSON_EXTRACT(doc, '$.born')), LENGTH(doc) FROM person ORDER BY id",
          "SELECT doc FROM person GROUP BY id ORDER BY id",
          "SELECT doc INTO @doc FROM person WHERE id = 1",
          "SELECT @doc",
          "DELETE FROM person WHERE JSON_CONTAINS_PATH(doc, 'one', '$.jobs') = 0");
      twins.same(
          "SELECT id FROM person WHERE JSON_UNQUOTE(JSON_EXTRACT(doc, ?)) = ? ORDER BY id",
          "$.city",
          "Tromso");
      twins.same(
          "UPDATE person SET doc = JSON_SET(doc, '$.a', ?, '$.b', ?, '$.c', ?)",
          "Graz",
          7,
          new BigDecimal("1.50"));
      twins.same("SELECT * FROM person ORDER BY id");
    }
  }

  @Test
  void nestsRowsAsQueryBuildersDo() throws SQLException {
    try (Twins twins = open("")) {
      twins.run(
          "SELECT id, (SELECT COALESCE(JSON_MERGE_PRESERVE('[]', CONCAT('[', GROUP_CONCAT(JSON_ARRAY(s.amount, s.memo) ORDER BY s.id SEPARATOR ','), ']')), JSON_ARRAY()) FROM slip s WHERE s.person_id = p.id) FROM person p ORDER BY id",
          "SELECT JSON_OBJECT('n', name, 's', (SELECT JSON_ARRAYAGG(JSON_OBJECT('a', amount)) FROM slip WHERE person_id = p.id)) FROM person p ORDER BY id",
          "SELECT id, JSON_EXTRACT(doc, '$.city') c FROM person HAVING c = 'Graz' ORDER BY id");
    }
  }

  @Test
  void makesTablesOfDocuments() throws SQLException {
    try (Twins twins = open("")) {
      twins.run(
          "SELECT name, t.* FROM person, JSON_TABLE(doc, '$.tags[*]' COLUMNS (n FOR ORDINALITY, tag VARCHAR(5) PATH '$')) t ORDER BY id, n",
          "SELECT name, v FROM person p LEFT JOIN JSON_TABLE(p.open, '$.k[*]' COLUMNS (v INT PATH '$')) t ON v > 1 ORDER BY id, v",
          "SELECT id, t.* FROM person JOIN JSON_TABLE(doc, '$' COLUMNS (kids DECIMAL(4,1) PATH '$.kids', ok INT EXISTS PATH '$.ok', tags JSON PATH '$.tags', size INT PATH '$.size' DEFAULT '7' ON EMPTY, bad INT PATH '$.tags' DEFAULT '8' ON ERROR,"
              + " NESTED PATH '$.jobs[*]' COLUMNS (place TEXT PATH '$.at', NESTED PATH '$.years[*]' COLUMNS (y BIGINT PATH '$')), NESTED PATH '$.tags[*]' COLUMNS (tag CHAR(1) PATH '$'))) t ORDER BY id, place, y, tag",
          "SELECT tag, COUNT(*) FROM person, JSON_TABLE(doc, '$.tags[*]' COLUMNS (tag VARCHAR(5) PATH '$')) t WHERE tag <> 'A' GROUP BY tag",
          "SELECT id FROM person WHERE 0 < (SELECT COUNT(*) FROM JSON_TABLE(doc, '$.tags[*]' COLUMNS (tag VARCHAR(5) PATH '$')) t WHERE tag = 'b') ORDER BY id",
          "INSERT INTO slip SELECT n + 10, 1, n, city FROM JSON_TABLE('[\"Tromso\", \"Graz\"]', '$[*]' COLUMNS (n FOR ORDINALITY, city VARCHAR(9) PATH '$')) t",
          "UPDATE person JOIN JSON_TABLE('[{\"id\": 2, \"to\": \"Tromso\"}]', '$[*]' COLUMNS (k INT PATH '$.id', v VARCHAR(9) PATH '$.to')) t ON id = k SET name = v",
          "SELECT p.id, tag FROM person p, slip s JOIN JSON_TABLE(p.doc, '$.tags[*]' COLUMNS (tag TEXT PATH '$')) t ON s.id = 1 ORDER BY 1, 2",
          "CREATE VIEW tagged AS SELECT id, tag FROM person, JSON_TABLE(doc, '$.tags[*]' COLUMNS (tag VARCHAR(5) PATH '$')) t",
          "SELECT * FROM tagged ORDER BY id, tag",
          "SELECT * FROM slip ORDER BY id");
      twins.same(
          "SELECT id FROM person WHERE name IN (SELECT v FROM JSON_TABLE(?, '$[*]' COLUMNS (v VARCHAR(30) PATH '$')) t) ORDER BY id",
          "[\"Quillfeather\", \"Tromso\"]");
      if (MySqlServer.isMariaDb()) {
        twins.same(
            "SELECT * FROM JSON_TABLE((SELECT doc FROM person WHERE name = 'Quillfeather'), '$.tags[*]' COLUMNS (tag VARCHAR(5) PATH '$')) t");
      }
      twins.refused(
          "INSERT INTO person (id, open) SELECT 9, v FROM person, JSON_TABLE(doc, '$' COLUMNS (v JSON PATH '$')) t WHERE id = 1");
    }
  }

  @Test
  void hasMySqlsOwnOperators() throws SQLException {
    assumeFalse(MySqlServer.isMariaDb(), "MySQL's alone");
    try (Twins twins = open("")) {
      twins.run(
          "SELECT id, (SELECT COALESCE(JSON_ARRAYAGG(JSON_ARRAY(t.v0, t.v1)), JSON_ARRAY()) FROM (SELECT amount v0, memo v1 FROM slip WHERE person_id = p.id) t) FROM person p ORDER BY id",
          "SELECT id, doc->>'$.city', doc->'$.tags[last]' FROM person WHERE 'b' MEMBER OF (doc->'$.tags') ORDER BY id",
          "SELECT JSON_VALUE(doc, '$.kids' RETURNING DECIMAL(4,1) DEFAULT -1 ON EMPTY) k, JSON_VALUE(open, '$.k[0]' RETURNING SIGNED DEFAULT 0 ON EMPTY) FROM person ORDER BY k",
          "SELECT id, JSON_ARRAYAGG(pay) OVER (ORDER BY id) FROM person ORDER BY id",
          "SELECT a.id, b.id FROM person a JOIN person b ON a.doc->'$.city' = b.doc->'$.city' ORDER BY 1, 2",
          "SELECT id FROM person WHERE name IN (SELECT doc->>'$.city' FROM person) OR doc = CAST('{}' AS JSON)");
    }
  }

  @Test
  void knowsWhereAConditionIsStillTrueOrFalse() throws SQLException {
    try (Twins twins = open("")) {
      twins.run(
          "SELECT JSON_ARRAY(rich, yes) FROM (SELECT id, pay > 10 rich, TRUE yes FROM person) p ORDER BY id",
          "SELECT JSON_ARRAY(rich, yes) FROM (SELECT id, pay > 10 rich, TRUE yes FROM person LIMIT 9) p ORDER BY id",
          "SELECT JSON_ARRAY((SELECT pay > 10 FROM person WHERE id = 1))",
          "SELECT JSON_ARRAY(MAX(pay > 10)) FROM person");
    }
  }

  @Test
  void keepsADecimalFromBecomingADoubleInAPlainColumn() throws SQLException {
    assumeFalse(MySqlServer.isMariaDb(), "MySQL's alone");
    String copy =
        "INSERT INTO person (id, name, open) SELECT id + 10, name, JSON_ARRAY(%s, id) FROM person WHERE pay > 10";
    try (Twins twins = open("")) {
      String message =
          assertThrows(
                  SQLException.class,
                  () -> twins.encrypted().createStatement().execute(copy.formatted("1.50")))
              .getMessage();
      assertTrue(message.contains("a document with a DECIMAL"), message);
      twins.run(copy.formatted("1.25"), "SELECT * FROM person ORDER BY id");
    }
  }

  @Test
  void blamesTheFunctionThatItDoesNotKnow() throws SQLException {
    try (Twins twins = open("")) {
      String sql = "SELECT CONCAT('[', GROUP_CONCAT(JSON_STORAGE_SIZE(doc)), ']') FROM person";
      String message =
          assertThrows(SQLException.class, () -> twins.encrypted().createStatement().execute(sql))
              .getMessage();
      assertTrue(
          message.startsWith(
              "Cipolla refuses JSON_STORAGE_SIZE(person.doc): the policy protects person.doc"),
          message);
    }
  }
}
