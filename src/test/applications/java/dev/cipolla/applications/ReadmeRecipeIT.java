package dev.cipolla.applications;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.Cipolla;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.loader.tools.Library;
import org.springframework.boot.loader.tools.LibraryScope;
import org.springframework.boot.loader.tools.Repackager;

/**
 * The README's lines for Spring Boot, on an application that is packaged as Boot's plugins do it.
 */
class ReadmeRecipeIT {
  /** H2 is there as in many sample projects, where Boot falls back on it if it knows no driver. */
  private static final Pattern LIBRARIES =
      Pattern.compile(
          "(spring-(boot|boot-autoconfigure|core|jcl|context|beans|aop|expression|jdbc|tx)|HikariCP|slf4j-api"
              + "|micrometer-(observation|commons)|mysql-connector-j|h2)-\\d.*\\.jar");

  private static final String PROGRAM =
      """
      package shop;

      import org.springframework.boot.SpringApplication;
      import org.springframework.boot.autoconfigure.SpringBootApplication;
      import org.springframework.jdbc.core.JdbcTemplate;

      @SpringBootApplication
      public class Shop {
        public static void main(String[] arguments) {
          try (var context = SpringApplication.run(Shop.class, arguments)) {
            JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
            jdbc.update("INSERT INTO purchase VALUES (?, ?)", "Marker ink", 4);
            System.out.println(jdbc.queryForList("SELECT item FROM purchase WHERE amount > 2 ORDER BY item"));
          }
        }
      }
      """;

  private static String readme() throws IOException {
    return Files.readString(Path.of(System.getProperty("project.root"), "README.md"));
  }

  @Test
  void theCoordinatesAreThoseOfThisRelease() throws Exception {
    String version = Cipolla.VERSION;
    assertThat(readme().replaceAll("\\s*\\\\?\\n\\s*", " "))
        .contains(
            "-Dfile=driver/target/cipolla-driver.jar -DgroupId=dev.cipolla -DartifactId=cipolla-driver -Dversion="
                + version,
            "<groupId>dev.cipolla</groupId> <artifactId>cipolla-driver</artifactId> <version>"
                + version
                + "</version>",
            "\"dev.cipolla:cipolla-driver:" + version + "\"");
  }

  @Test
  void aPackagedApplicationNeedsNothingElse(@TempDir Path folder) throws Exception {
    try (TestDatabase plain = MySqlServer.shared().createDatabase();
        TestDatabase encrypted = MySqlServer.shared().createDatabase();
        Connection source = plain.connect()) {
      source
          .createStatement()
          .execute("CREATE TABLE purchase (item VARCHAR(20), amount DECIMAL(5, 2))");
      source
          .createStatement()
          .execute("INSERT INTO purchase VALUES ('Marker pen', 2.5), ('Nib', 1)");
      Path policy =
          Files.writeString(
              folder.resolve("policy.yaml"), "tables: {purchase: {item: [], amount: [order]}}");
      String home = System.getProperty("java.home");
      Deployment.java(
          home,
          "-cp",
          Deployment.JAR + File.pathSeparator + Deployment.jarOf("com.mysql.cj.jdbc.Driver"),
          "dev.cipolla.cli.Main",
          "encrypt",
          "--from",
          plain.url(),
          "--to",
          encrypted.url(),
          "--policy",
          policy);

      Matcher recipe = Pattern.compile("(?s)```properties\\n(.*?)```").matcher(readme());
      assertThat(recipe.find()).isTrue();
      String properties =
          recipe
              .group(1)
              .replace(
                  "mysql://db.example.com:3306/shop", encrypted.url().substring("jdbc:".length()));
      assertThat(Deployment.java(home, "-jar", packaged(folder, properties)))
          .contains("[{item=Marker ink}, {item=Marker pen}]");
    }
  }

  private static Path packaged(Path folder, String properties) throws IOException {
    List<File> libraries = new ArrayList<>(List.of(Deployment.JAR.toFile()));
    Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .map(File::new)
        .filter(jar -> LIBRARIES.matcher(jar.getName()).matches())
        .forEach(libraries::add);
    Path classes = Files.createDirectory(folder.resolve("classes"));
    Files.writeString(classes.resolve("application.properties"), properties);
    Path jar = folder.resolve("shop.jar");
    String path =
        libraries.stream().map(File::toString).collect(Collectors.joining(File.pathSeparator));
    run(
        "javac",
        "-cp",
        path,
        "-d",
        classes,
        Files.writeString(folder.resolve("Shop.java"), PROGRAM));
    run("jar", "--create", "--file", jar, "-C", classes, ".");
    new Repackager(jar.toFile())
        .repackage(
            callback -> {
              for (File library : libraries) {
                callback.library(new Library(library, LibraryScope.RUNTIME));
              }
            });
    return jar;
  }

  private static void run(String tool, Object... arguments) {
    String[] words = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, words))
        .isZero();
  }
}
