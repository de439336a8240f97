package dev.cipolla.jmeter;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packages, unpacked far from the checkout. */
class PackagesIT {
  private static final String VERSION = System.getProperty("project.version");
  private static final String NAME = "cipolla-" + VERSION;
  private static final Path BUILT = Cipolla.ROOT.resolve("distribution/target");

  @TempDir Path folder;

  /** Keeps the permission to execute, as unzip does and the JDK's own reader does not. */
  private Path unpack(String kind, Path into) throws Exception {
    try (ZipFile zip = ZipFile.builder().setPath(BUILT.resolve(NAME + "-" + kind + ".zip")).get()) {
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        Path file = into.resolve(entry.getName());
        Files.createDirectories(entry.isDirectory() ? file : file.getParent());
        if (!entry.isDirectory()) {
          Files.copy(zip.getInputStream(entry), file);
          assertThat(file.toFile().setExecutable((entry.getUnixMode() & 0100) != 0)).isTrue();
        }
      }
    }
    return into;
  }

  private static List<String> entries(Path jar) throws Exception {
    try (ZipFile zip = ZipFile.builder().setPath(jar).get()) {
      return Collections.list(zip.getEntries()).stream().map(ZipEntry::getName).toList();
    }
  }

  @Test
  void theDistributionMeasuresFromAFolderWithASpace() throws Exception {
    Path home = unpack("bin", folder.resolve("my tools")).resolve(NAME);

    Cipolla.start(
            folder,
            List.of(home.resolve("cipolla").toString()),
            "bench --out out --employees 100 --targets encrypted --queries Q7"
                + " --seconds 0.03 --warm-up 0 --time-limit 0.1")
        .exitsWith(0);

    assertThat(
            Cipolla.results(folder.resolve("out"))
                .at("/targets/encrypted/queries/Q7/throughput")
                .asDouble())
        .isPositive();
    assertThat(home.resolve("cipolla.cmd")).content().contains("\r\n");
    assertThat(home.resolve("licences/driver.txt")).content().contains("bcprov", "picocli");
    assertThat(home.resolve("licences/jmeter.txt"))
        .content()
        .contains("ApacheJMeter_core", "xchart");
  }

  @Test
  void theStudiesAreInTheDistributionAndNotInThePlugin() throws Exception {
    Path home = unpack("bin", folder).resolve(NAME);

    Cipolla.start(
            folder,
            List.of(home.resolve("cipolla").toString()),
            "study order --out out --values 200 --photos 100 --payrolls 2 --seconds 0.01")
        .exitsWith(0);

    assertThat(Cipolla.results(folder.resolve("out")).get("study").asText()).isEqualTo("order");
    assertThat(entries(BUILT.resolve(NAME + "-jmeter-plugin.zip")))
        .noneMatch(name -> name.contains("stud"));
    assertThat(entries(home.resolve("jmeter/lib/ext/cipolla-jmeter.jar")))
        .noneMatch(name -> name.matches("(?i).*stud(y|ies).*"));
  }

  @Test
  void thePluginZipGivesAnotherJMeterThePlansAndTheDriver() throws Exception {
    Path jmeter = unpack("bin", folder).resolve(NAME).resolve("jmeter");
    Files.delete(jmeter.resolve("lib/ext/cipolla-jmeter.jar"));
    Files.copy(jmeter.resolveSibling("lib/h2.jar"), jmeter.resolve("lib/h2.jar"));
    unpack("jmeter-plugin", jmeter);
    Path stored = Cipolla.ROOT.resolve("driver/src/test/resources/format-1");
    Cipolla.start(
            folder,
            List.of(Cipolla.java()),
            "-cp",
            jmeter.resolve("lib") + "/*",
            "org.h2.tools.RunScript",
            "-url",
            "jdbc:h2:./db",
            "-script",
            stored.resolve("h2-encrypted.sql"))
        .exitsWith(0);
    Files.writeString(folder.resolve("w.yaml"), "queries:\n  total: SELECT * FROM totals\n");
    List<String> program =
        List.of(
            Cipolla.java(),
            "-XX:TieredStopAtLevel=1",
            "-Dcipolla.keystore=" + stored.resolve("keys.p12"),
            "-Dcipolla.keystorePassword=open sesame",
            "-jar",
            jmeter.resolve("bin/ApacheJMeter.jar").toString(),
            "-n",
            "-Jjmeterengine.nongui.port=0",
            "-Jcipolla.plain.url=jdbc:cipolla:h2:./db");

    Cipolla.start(
            folder,
            program,
            "-Jcipolla.workload=w.yaml -Jcipolla.findKnee=false -Jcipolla.seconds=0.02"
                + " -Jcipolla.warmUp=0 -Jcipolla.limit=0.1 -t",
            jmeter.resolve("cipolla/test-plans/workload.jmx"))
        .exitsWith(0);
    Cipolla.start(
            folder,
            program,
            "-l stock.jtl -t",
            Path.of("resources/stock-sampler.jmx").toAbsolutePath())
        .exitsWith(0);

    assertThat(
            Cipolla.results(folder.resolve("cipolla-results"))
                .at("/targets/plain/queries/total/samples")
                .asInt())
        .isPositive();
    assertThat(folder.resolve("stock.jtl")).content().contains("third,200,OK");
  }

  @Test
  void thePluginsManagersDescriptorNamesWhatIsBesideIt() throws Exception {
    Path repository = BUILT.resolve(NAME + "-plugins-manager");
    JsonNode plugin =
        new ObjectMapper().readTree(repository.resolve("plugins.json").toFile()).get(0);
    JsonNode release = plugin.get("versions").get(VERSION);
    List<String> classes =
        entries(repository.resolve(release.get("downloadUrl").asText().replaceAll(".*/", "")));

    assertThat(plugin.get("componentClasses"))
        .contains(plugin.get("markerClass"))
        .allSatisfy(
            name -> assertThat(classes).contains(name.asText().replace('.', '/') + ".class"));
    assertThat(release.get("libs"))
        .singleElement()
        .satisfies(
            url -> assertThat(repository.resolve(url.asText().replaceAll(".*/", ""))).exists());
  }

  @Test
  void theDriverHasSourcesJavadocAndItsLibrariesLicences() throws Exception {
    Path target = Cipolla.ROOT.resolve("driver/target");
    assertThat(entries(target.resolve("cipolla-driver-sources.jar")))
        .contains("dev/cipolla/Driver.java");
    assertThat(entries(target.resolve("cipolla-driver-javadoc.jar")))
        .anyMatch(name -> name.endsWith("dev/cipolla/KeyProvider.html"));
    assertThat(entries(target.resolve("cipolla-driver.jar")))
        .anyMatch(name -> name.matches("META-INF/licences/.*bcprov.*/LICENSE.*"));
  }
}
