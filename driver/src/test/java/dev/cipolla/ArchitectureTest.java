package dev.cipolla;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.cipolla.error.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** From the top. A package may use those after it, and those that stand with it. */
  private static final List<String> LAYERS =
      List.of(
          "clients",
          "databases",
          "cli",
          "(public)",
          "admin",
          "jdbc",
          "engine",
          "routine ddl",
          "change",
          "exec",
          "plan",
          "catalog",
          "dialect",
          "eval",
          "schema",
          "sql",
          "keys policy",
          "onion",
          "crypto value",
          "error cache");

  private static final List<String> PLUG_INS = List.of("clients", "databases");

  private static final String PRODUCTS =
      "mysql|mariadb|h2|oracle|ojdbc|connector_?j|pl_?sql|postgres";
  private static final Pattern PRODUCT = Pattern.compile("(?i)" + PRODUCTS);
  private static final Pattern PRODUCT_STRING =
      Pattern.compile("(?i)\"(jdbc:\\S*)?(" + PRODUCTS + ")(:\\S*| Connector)?\"");

  /** H2 databases have stored this name, so it cannot move. */
  private static final String STORED = "crypto.H2Functions";

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .importUrl(Driver.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void packagesDependDownwardOnly() {
    List<String> upward = new ArrayList<>();
    for (JavaClass user : CLASSES) {
      user.getDirectDependenciesFromSelf().stream()
          .filter(use -> use.getTargetClass().getPackageName().startsWith("dev.cipolla"))
          .filter(use -> layer(use.getTargetClass()) < layer(user))
          .forEach(use -> upward.add(use.getDescription()));
    }
    assertThat(CLASSES).hasSizeGreaterThan(100);
    assertThat(upward).isEmpty();
  }

  @Test
  void packagesOfOneLayerFormNoCycle() {
    slices().matching("dev.cipolla.(*)..").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void onlyTheirOwnFoldersNameADatabaseOrAWrappedDriver() {
    Set<String> naming = new TreeSet<>();
    for (JavaClass type : CLASSES) {
      Stream<String> names =
          Stream.concat(
              Stream.of(type.getName()), type.getMembers().stream().map(JavaMember::getName));
      if (!isPlugIn(type)
          && (names.anyMatch(PRODUCT.asPredicate())
              || type.getDirectDependenciesFromSelf().stream()
                  .anyMatch(use -> isPlugIn(use.getTargetClass())))) {
        naming.add(outermost(type));
      }
    }
    assertThat(naming).containsExactly(STORED);
  }

  /** Help texts and remedies may mention a product, but no string is just its name or its URL. */
  @Test
  void nothingElseComparesTheNameOfAProduct() throws IOException {
    // Collations holds names that catalogs have stored.
    assertThat(sharedFilesWith(PRODUCT_STRING)).containsExactly("Collations.java");
  }

  /** No error is made with, or compared to, a number, and no known code stands as one. */
  @Test
  void onlyFaultSpellsAnErrorCode() throws IOException {
    String known =
        Stream.of(Fault.values())
            .filter(fault -> fault.code() != 0)
            .map(fault -> String.valueOf(fault.code()))
            .collect(Collectors.joining("|"));
    Pattern code =
        Pattern.compile(
            "\"[0-9A-Z]{5}\",\\s*[1-9]\\d{3}|getErrorCode\\(\\)\\s*[=!]=\\s*[1-9A-Z]"
                + ("|(?<![\\w.-])(" + known + ")\\b"));
    assertThat(sharedFilesWith(code)).containsExactly("Fault.java");
  }

  /**
   * The JDBC layer makes the application's own statements, and the commands and the clients'
   * folders use the driver or the wrapped one as an application does.
   */
  @Test
  void theDriversOwnStatementsAreMadeInOnePlace() {
    Set<String> making = new TreeSet<>();
    for (JavaClass type : CLASSES) {
      if (type.getMethodCallsFromSelf().stream()
          .anyMatch(
              call ->
                  call.getTargetOwner().isAssignableTo(Connection.class)
                      && call.getName().matches("createStatement|prepare(Statement|Call)"))) {
        making.add(outermost(type));
      }
    }
    making.removeIf(name -> name.matches("(jdbc|cli|clients|admin\\.(check|train))\\..*"));
    assertThat(making).containsExactly("dialect.Sql");
  }

  private static List<String> sharedFilesWith(Pattern pattern) throws IOException {
    Path root = Path.of("src/main/java/dev/cipolla");
    List<String> found = new ArrayList<>();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(Files::isRegularFile).map(root::relativize).toList()) {
        if (!PLUG_INS.contains(file.getName(0).toString())
            && pattern.matcher(Files.readString(root.resolve(file))).find()) {
          found.add(file.getFileName().toString());
        }
      }
    }
    return found;
  }

  private static boolean isPlugIn(JavaClass type) {
    return PLUG_INS.stream()
        .anyMatch(name -> type.getPackageName().startsWith("dev.cipolla." + name));
  }

  private static String outermost(JavaClass type) {
    return type.getName().replaceAll("^dev\\.cipolla\\.|\\$.*", "");
  }

  private static int layer(JavaClass type) {
    String[] path = type.getPackageName().split("\\.");
    String name = path.length == 2 ? "(public)" : path[2];
    return IntStream.range(0, LAYERS.size())
        .filter(i -> List.of(LAYERS.get(i).split(" ")).contains(name))
        .findFirst()
        .orElseThrow(
            () -> new AssertionError("The package " + name + " has no place in the order"));
  }
}
