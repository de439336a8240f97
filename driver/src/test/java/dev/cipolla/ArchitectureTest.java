package dev.cipolla;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** From the top. A package may use those after it, and those that stand with it. */
  private static final List<String> LAYERS =
      List.of(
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
