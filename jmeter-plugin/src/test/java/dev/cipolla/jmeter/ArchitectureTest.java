package dev.cipolla.jmeter;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final List<String> TOP_DOWN =
      List.of(
          "cli",
          "bench",
          "traffic",
          "gui",
          "element",
          "web",
          "report",
          "results",
          "workload",
          "method");
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(
              location -> !location.matches(Pattern.compile(".*Test(\\$.*)?\\.class")))
          .importPackages("dev.cipolla.jmeter");

  private static String[] packages(List<String> names) {
    return names.stream().map(name -> "dev.cipolla.jmeter." + name).toArray(String[]::new);
  }

  @Test
  void packagesDependDownwardOnly() {
    for (int i = 1; i < TOP_DOWN.size(); i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(TOP_DOWN.subList(i, i + 1)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(TOP_DOWN.subList(0, i)))
          .check(CLASSES);
    }
  }

  @Test
  void theMethodKnowsNeitherJMeterNorJdbc() {
    noClasses()
        .that()
        .resideInAPackage("..method")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.jmeter..", "java.sql..")
        .check(CLASSES);
  }
}
