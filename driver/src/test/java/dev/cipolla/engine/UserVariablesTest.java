package dev.cipolla.engine;

import com.mysql.cj.jdbc.JdbcConnection;
import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.OnMariaDb;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(OnMariaDb.CONNECTOR_J)
class UserVariablesTest {
  @ParameterizedTest
  @ValueSource(strings = {"", "&useServerPrepStmts=true"})
  void keepTheirTypesInTheDriverAndOnTheServer(String options) throws SQLException {
    Clients.check(
        options,
        """
        SET @a = 1/3, @c = (SELECT AVG(owed) FROM clients), @d = 1.50, @i = 5, @f = 1.5e0, @b = x'4142', @n = NULL, @u = 18446744073709551615, @t = DATE '2020-01-02'
        SELECT @a, @c, @d, @i, @f, @b, @n, @u, @t, @never
        SELECT ROUND(@d + 1, 30), CONCAT(@d), @i / 2, ROUND(@c, 2)
        SELECT name, owed + @n FROM clients WHERE owed > @c OR since > @t
        SET @e = '', @w = 'é😀', @big = 1e300, @whole = 123456789012345678901234567890, @minus = -0.50
        SELECT @e, @w, @big, @whole, @minus, COLLATION(@w) FROM regions
        SELECT @a, @d, @i, @f, @b, @n, @u, @t FROM regions
        SELECT @a, @d, @i, @f, @b, @n, @u, @t
        SELECT name FROM clients WHERE owed > @d * 100
        """);
  }

  @Test
  void stayOffTheServerUntilPlainDataNeedsThem() throws SQLException {
    Clients.check(
        """
        SET @Who = 'Marrowby', @old = @who
        SELECT @WHO, @`who`, @'who', @old
        SET @x := CONCAT('Quill', 'feather')
        SELECT id FROM clients WHERE name IN (@x, @who)
        INSERT INTO clients (name) VALUES (@x)
        SET @id = LAST_INSERT_ID()
        SELECT name FROM clients WHERE id = @id
        SET @x = (SELECT MAX(code) FROM regions)
        SELECT title INTO @who FROM regions WHERE code = 'at'
        SELECT @x, @who
        SELECT @q := 'Marrowby'
        SELECT id FROM clients WHERE name = @q
        SET @z = 'Marrowby', foreign_key_checks = 0, @y = @@foreign_key_checks, @mode = 'ANSI_QUOTES'
        SET @old = @@sql_mode, sql_mode = @mode
        SELECT "name", @y FROM clients WHERE name = @z
        SET sql_mode = @old
        error: SET @z = 1, nonsense = 2
        SELECT @z
        """);
  }

  @Test
  void takeARowAndNeverGiveItAway() throws SQLException {
    Clients.check(
        """
        SELECT name INTO @w FROM clients WHERE id = 99
        SHOW WARNINGS
        error: SELECT name INTO @w FROM clients ORDER BY id
        error: SELECT name, id INTO @w FROM clients WHERE id = 1
        error: SELECT name INTO nobody FROM clients
        SELECT name, since, id FROM clients WHERE id = 2 INTO @w, @s, @i
        SELECT ROW_COUNT(), @w, @s, @i
        UPDATE regions SET n = @i
        SELECT code FROM regions WHERE LENGTH(@w) > 2
        DO @w
        refused: INSERT INTO regions VALUES ('xx', @w, 1)
        refused: SET sql_mode = @w
        refused: SHOW TABLES WHERE @w = 1
        SET @copy = UPPER(@w)
        refused: UPDATE regions SET title = @copy
        SET @w = 'plain'
        INSERT INTO regions VALUES ('xx', @w, 1)
        """);
  }

  @Test
  void reachTheTriggersAndRoutinesThatUseThem() throws SQLException {
    Clients.check(
        """
        CREATE FUNCTION actor() RETURNS TEXT NO SQL RETURN @actor
        CREATE TRIGGER stamp BEFORE UPDATE ON regions FOR EACH ROW SET NEW.title = actor(), @seen = @seen + 1
        SET @actor = 'bob', @seen = 0, @other = 'Marrowby'
        UPDATE regions SET n = 1
        SELECT @seen
        SET @actor = 'eve'
        UPDATE regions r JOIN clients c ON c.region = r.code SET r.n = 2 WHERE c.name = @other
        CREATE PROCEDURE twice(INOUT v INT) SET v = v * 2
        SET @v = 4
        CALL twice(@v)
        SELECT @v
        SELECT name INTO @actor FROM clients WHERE id = 1
        refused: UPDATE regions SET n = 3
        SELECT * FROM regions
        """);
  }

  @Test
  void areAssignedRowByRow() throws SQLException {
    Clients.check(
        """
        SET @n = 0, @t = 0.00, @prev = '', @rank = 0, @p = 0
        SELECT @n := @n + 1 AS rn, name FROM clients ORDER BY name
        SELECT @r := @r + 1 AS rn, name FROM clients, (SELECT @r := 0) i ORDER BY owed DESC LIMIT 1, 2
        SELECT name, ROUND(@t := @t + owed, 2) AS total FROM clients ORDER BY id
        SELECT @m := MAX(owed) FROM clients
        SELECT name, @n, @t FROM clients WHERE owed = @m
        SELECT * FROM (SELECT @n := @n + 1 AS rn, name FROM (SELECT name FROM clients ORDER BY name LIMIT 9) c) x WHERE rn > 6
        SELECT name, @rank := IF(@prev = region, @rank + 1, 1) AS pos, @prev := region AS r FROM clients ORDER BY region, owed
        UPDATE clients SET owed = (@p := @p + 1) ORDER BY name
        SELECT @p
        SET @i = -1
        SELECT AVG(owed) FROM (SELECT @i := @i + 1 AS i, owed FROM clients ORDER BY owed) d WHERE i IN (FLOOR(@i / 2), CEIL(@i / 2))
        refused: SELECT name FROM clients WHERE (@n := @n + 1) % 2
        refused: SELECT region, @n := @n + 1 FROM clients GROUP BY region ORDER BY SUM(owed)
        refused: UPDATE clients SET region = @prev, name = (@prev := name)
        """);
  }

  @Test
  void takeParametersAndEndWithTheSession() throws SQLException {
    try (Twins twins = Clients.open("")) {
      twins.same("SET @who = ?, @owed = ?", "Marrowby", new BigDecimal("2.50"));
      twins.run(
          "UPDATE clients SET owed = @owed WHERE name = @who",
          "PREPARE s FROM 'SELECT * FROM clients'");
      for (Connection connection : List.of(twins.plain(), twins.encrypted())) {
        connection.unwrap(JdbcConnection.class).ping();
      }
      twins.run("SELECT @who", "EXECUTE s");
      for (Connection connection : List.of(twins.plain(), twins.encrypted())) {
        connection.unwrap(JdbcConnection.class).resetServerState();
      }
      twins.run("SELECT @who", "error: EXECUTE s", "SELECT * FROM clients");
    }
  }
}
