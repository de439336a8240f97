package dev.cipolla.applications;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** The jar as an application gets it, in a JVM of its own. */
class ShippedJarIT {
  private static final String OTHER_JDK = "CIPOLLA_TEST_JAVA25_HOME";
  private static final String PROGRAM =
      """
      package shop;

      import java.sql.*;

      public class Main {
        public static void main(String[] arguments) throws Exception {
          try (Connection connection = DriverManager.getConnection("jdbc:cipolla:h2:mem:shop");
              Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE purchase (item VARCHAR(9), amount NUMERIC(5, 2))");
            statement.execute("INSERT INTO purchase VALUES ('Ink', 2.5), ('Nib', 4), ('Pen', 1)");
            ResultSet rows = statement.executeQuery("SELECT SUM(amount) FROM purchase WHERE amount > 2");
            rows.next();
            System.out.print(rows.getString(1));
          }
        }
      }
      """;

  @TempDir static Path folder;

  @BeforeAll
  static void compile() throws Exception {
    Path main = Files.writeString(folder.resolve("Main.java"), PROGRAM);
    Path module =
        Files.writeString(
            folder.resolve("module-info.java"),
            "module shop { requires java.sql; requires dev.cipolla; }");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-p",
                    Deployment.JAR.toString(),
                    "-d",
                    folder.resolve("shop").toString(),
                    main.toString(),
                    module.toString()))
        .isZero();
    Deployment.keystore();
  }

  @Test
  void isSmallAndBringsNothingUnderAnotherName() throws Exception {
    assertThat(Files.size(Deployment.JAR)).isLessThan(8_000_000);
    try (JarFile jar = new JarFile(Deployment.JAR.toFile())) {
      assertThat(
              jar.stream()
                  .filter(entry -> !entry.isDirectory())
                  .map(JarEntry::getName)
                  .filter(
                      name ->
                          !name.matches(
                              "dev/cipolla/.*|META-INF/services/dev\\.cipolla\\..*|META-INF/(?!services/).*(?<!\\.class)")))
          .containsExactlyInAnyOrder(
              "META-INF/services/java.sql.Driver",
              "META-INF/services/liquibase.database.Database",
              "META-INF/services/org.flywaydb.core.extensibility.Plugin");
    }
  }

  /** The build takes a list of BouncyCastle's classes, which a new use or version can outgrow. */
  @Test
  void holdsEveryClassOfBouncyCastleThatItsCodeCanReach() throws Exception {
    Pattern reference = Pattern.compile("dev/cipolla/shaded/bouncycastle/[\\w/$]+");
    try (JarFile jar = new JarFile(Deployment.JAR.toFile())) {
      Deque<String> waiting = new ArrayDeque<>();
      jar.stream()
          .map(JarEntry::getName)
          .filter(name -> name.matches("dev/cipolla/(?!shaded/).*\\.class"))
          .forEach(waiting::add);
      Set<String> reached = new TreeSet<>();
      while (!waiting.isEmpty()) {
        JarEntry entry = jar.getJarEntry(waiting.remove());
        if (entry != null) {
          reference
              .matcher(new String(jar.getInputStream(entry).readAllBytes(), ISO_8859_1))
              .results()
              .map(found -> found.group() + ".class")
              .filter(reached::add)
              .forEach(waiting::add);
        }
      }
      assertThat(reached).anyMatch(name -> name.endsWith("/Argon2BytesGenerator.class"));
      assertThat(reached).filteredOn(name -> jar.getJarEntry(name) == null).isEmpty();
    }
  }

  @Test
  void runsOnTheClassPathAloneAndBesideOtherVersionsOfItsLibraries() throws Exception {
    Path parser = Deployment.jarOf("net.sf.jsqlparser.JSQLParserException");
    Path crypto = Deployment.jarOf("org.bouncycastle.crypto.Digest");
    assertRuns(System.getProperty("java.home"), "-cp", path(), "shop.Main");
    assertRuns(System.getProperty("java.home"), "-cp", path(parser, crypto), "shop.Main");
  }

  @Test
  void runsOnTheModulePath() throws Exception {
    assertRuns(System.getProperty("java.home"), "-p", path(), "-m", "shop/shop.Main");
  }

  @Test
  @EnabledIfEnvironmentVariable(
      named = OTHER_JDK,
      matches = ".+",
      disabledReason = "No JDK 25. Set " + OTHER_JDK)
  void runsOnJava25() throws Exception {
    assertRuns(System.getenv(OTHER_JDK), "-cp", path(), "shop.Main");
    assertRuns(System.getenv(OTHER_JDK), "-p", path(), "-m", "shop/shop.Main");
  }

  /** The whole output is compared, so a warning of the JVM fails too. */
  private static void assertRuns(String home, Object... arguments) throws Exception {
    Object[] all =
        Stream.concat(Stream.of("-Dcipolla.policy=" + Deployment.policy()), Stream.of(arguments))
            .toArray();
    assertThat(Deployment.java(home, all)).isEqualTo("6.50");
  }

  private static String path(Path... first) throws Exception {
    return Stream.concat(
            Stream.of(first),
            Stream.of(folder.resolve("shop"), Deployment.JAR, Deployment.jarOf("org.h2.Driver")))
        .map(Path::toString)
        .collect(Collectors.joining(File.pathSeparator));
  }
}
