package dev.cipolla.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.code_intelligence.jazzer.Jazzer;
import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import dev.cipolla.sql.Language;
import dev.cipolla.sql.Shape;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.bouncycastle.crypto.Digest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.snakeyaml.engine.v2.api.Load;

/** A short seeded round of Jazzer on {@link Targets}. {@code -Druns=5000000} makes it longer. */
class FuzzTest {
  /** Where the fuzzer starts. The first character chooses the target. */
  static Stream<String> seeds() {
    return Stream.of(
        "mSELECT DISTINCT a, t.*, -b + 1.5e3 AS 'c' FROM t LEFT JOIN (u, db.v w) ON a <=> 0x1F WHERE"
            + " b NOT IN (1, 'x') AND c LIKE N'a\\%' ESCAPE '!' GROUP BY 1 WITH ROLLUP LIMIT ?, 2",
        "mWITH RECURSIVE c (a) AS (SELECT 1 UNION ALL TABLE u) SELECT SUM(a) OVER w, CASE WHEN a"
            + " BETWEEN 1 AND 2 THEN CAST(a AS CHAR(3)) END FROM c WINDOW w AS (ROWS 1 PRECEDING)",
        "mINSERT INTO t (a) VALUES (DATE '2020-01-02', {fn now()}) AS n ON DUPLICATE KEY UPDATE a = n.a",
        "aUPDATE \"t\" USE INDEX (i) SET a = b || 'c' + INTERVAL 1 DAY /*!80000 WHERE @x */ -- y\n; DO 1",
        "dDELETE t.* FROM t NATURAL JOIN `u` /*M!100100 WHERE EXISTS (SELECT TRIM(a FROM b'1')) */",
        "hSELECT $$a$$, U&\"\\0061\", X'0a' FROM t FULL JOIN u USING (a) // b\n FETCH FIRST 1 ROW ONLY",
        "oSELECT q'[a]', :b, 1.5d FROM t MINUS SELECT SYSDATE FROM dual FOR UPDATE OF a WAIT 1",
        "m{call p(?, 1 + ?)}",
        "mSET @a := (SELECT 1), SESSION sql_mode = DEFAULT, @@global.b = ON; SET NAMES utf8mb4 COLLATE x",
        "mPREPARE s FROM 'SELECT ?'; EXECUTE s USING @a, @b; DEALLOCATE PREPARE s; EXPLAIN FORMAT=JSON TABLE t",
        "mLOAD DATA LOCAL INFILE 'f' REPLACE INTO TABLE t CHARACTER SET latin1 FIELDS TERMINATED BY ','"
            + " OPTIONALLY ENCLOSED BY '\"' LINES STARTING BY 'x' IGNORE 1 LINES (a, @b) SET c = @b",
        "mLOCK TABLES t AS u READ LOCAL, v WRITE; SHOW FULL COLUMNS FROM t LIKE 'a'; SHOW WARNINGS LIMIT 1;"
            + " GET DIAGNOSTICS CONDITION 1 @a = MESSAGE_TEXT; SELECT SQL_CALC_FOUND_ROWS a INTO @a FROM t",
        "mSELECT a->>'$.b', MATCH (a) AGAINST ('x' IN BOOLEAN MODE) FROM t, JSON_TABLE(a, '$[*]' COLUMNS"
            + " (n FOR ORDINALITY, b INT PATH '$' DEFAULT '1' ON EMPTY, NESTED PATH '$.c' COLUMNS (d JSON PATH '$'))) j",
        "mCREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW FOLLOWS h SET NEW.a = OLD.b",
        "mCREATE TABLE t (a INT(5) ZEROFILL AS (b + 1) STORED, KEY ((a + 1)), FOREIGN KEY (a) REFERENCES u (b))",
        "mDELIMITER //\nSELECT 1//\n",
        "mCREATE PROCEDURE p(OUT a DECIMAL(5,2), b ENUM('x')) l: BEGIN DECLARE c CURSOR FOR SELECT 1;"
            + " DECLARE EXIT HANDLER FOR 1062, NOT FOUND RESIGNAL; WHILE a DO FETCH c INTO a;"
            + " IF b THEN LEAVE l; ELSE SET a = 1; END IF; END WHILE; END",
        "ptables:\n  t:\n    a: [sealed-eq, order]\n    \"*\": plain\n  u: {b: &x [eq], c: *x}\n"
            + "joins:\n  - [u.b, u.c]\n",
        "csixteen bytes and more");
  }

  /** Inputs that once failed. */
  static Stream<String> findings() {
    return Stream.of(
        "hINSERT DELAYED n () VALUES ()",
        "hSELECT key FROM t",
        "ptables: {t: {\"" + "§".repeat(200) + "\": []}}");
  }

  @ParameterizedTest
  @MethodSource({"seeds", "findings"})
  void knownInputsPass(String input) throws SQLException {
    Targets.fuzzerTestOneInput(input.getBytes(StandardCharsets.UTF_8));
  }

  /** Jazzer scans its whole class path when it starts, so it gets only what it needs. */
  private static String classPath() throws URISyntaxException {
    StringJoiner path = new StringJoiner(File.pathSeparator);
    for (Class<?> member :
        List.of(
            Targets.class,
            Shape.class,
            Jazzer.class,
            FuzzedDataProvider.class,
            Load.class,
            Digest.class)) {
      path.add(
          Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI()).toString());
    }
    // The service files need not lie beside the classes.
    String service = "META-INF/services/" + Language.class.getName();
    URI file = Objects.requireNonNull(Language.class.getResource("/" + service)).toURI();
    if (file.getScheme().equals("file")) {
      path.add(Path.of(file.resolve("../..")).toString());
    }
    return path.toString();
  }

  private static Path dictionary(Path folder) throws IOException {
    Stream<String> words = seeds().flatMap(seed -> Stream.of(seed.substring(1).split("\\W+")));
    return Files.write(
        folder.resolve("words"), words.distinct().map(word -> "\" " + word + " \"").toList());
  }

  @Test
  void jazzerFindsNothing(@TempDir Path folder) throws Exception {
    Path corpus = Files.createDirectory(folder.resolve("corpus"));
    for (String seed : seeds().toList()) {
      Files.writeString(corpus.resolve("seed" + seed.hashCode()), seed);
    }
    Path log = folder.resolve("log");
    Process jazzer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath(),
                Jazzer.class.getName(),
                "--target_class=" + Targets.class.getName(),
                "--instrumentation_includes=dev.cipolla.**",
                "--custom_hook_includes=dev.cipolla.**",
                // These hooks slow each run down several times; the dictionary gives the keywords
                // instead.
                "--disabled_hooks=com.code_intelligence.jazzer.runtime.TraceCmpHooks",
                "--trace=cov",
                "-dict=" + dictionary(folder),
                "-seed=" + Integer.getInteger("seed", 1),
                "-runs=" + Integer.getInteger("runs", 5000),
                "-max_len=400",
                // It would count the peak size of this JVM, which a child inherits. -Xmx is the
                // bound.
                "-rss_limit_mb=0",
                corpus.toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertTrue(jazzer.waitFor(1, TimeUnit.HOURS));
    } finally {
      jazzer.destroyForcibly();
    }
    String output = new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
    String end = output.substring(Math.max(0, output.length() - 6000));
    assertEquals(0, jazzer.exitValue(), end);
    assertTrue(end.matches("(?s).*Done \\d+ runs.*"), end);
  }
}
