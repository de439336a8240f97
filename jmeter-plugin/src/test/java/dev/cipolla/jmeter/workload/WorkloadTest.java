package dev.cipolla.jmeter.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.jmeter.method.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WorkloadTest {
  private static final String GOOD =
      """
      title: Café
      parameters:
        who: {csv: people.csv}
        price: {range: [1.00, 1.02]}
        id: {sequence: 7}
        mail: {text: "{who.name}{id}@example.org"}
      queries:
        short: SELECT 1
        long:
          weight: 3
          sql: SELECT ':no?', :who.zip, :who.age, :price, :mail, x::int -- :no
      """;

  @TempDir Path folder;

  @BeforeEach
  void writeCsv() throws IOException {
    Files.writeString(
        folder.resolve("people.csv"), "\uFEFFName;zip;Age\r\n\"Zoë; B\";01234;41\r\n\r\n");
  }

  private Workload read(byte[] bytes) throws IOException {
    return Workload.read(Files.write(folder.resolve("w.yaml"), bytes));
  }

  private static List<Object> values(Feed feed, SplittableRandom random) {
    Draw draw = feed.draw(random);
    return feed.query().sql().references().stream().map(draw::get).toList();
  }

  @Test
  void parametersAreBoundWithTheirTypes() throws IOException {
    Query query = read(GOOD.getBytes(UTF_8)).query("long");
    Feed feed = new Feeds().open(query, null);
    SplittableRandom random = new SplittableRandom(1);

    assertThat(query.weight()).isEqualTo(3);
    assertThat(query.sql().jdbc()).isEqualTo("SELECT ':no?', ?, ?, ?, ?, x::int -- :no");
    assertThat(query.sql().example(new Feeds().open(query, null).draw(random)))
        .startsWith("SELECT ':no?', '1111', 1, 1.00, '1111',");
    assertThat(values(feed, random)).startsWith("01234", 41L).endsWith("Zoë; B7@example.org");
    assertThat(Stream.generate(() -> values(feed, random).get(2).toString()).limit(50).distinct())
        .containsOnly("1.00", "1.01", "1.02");
  }

  @Test
  void loadMachinesNeverShareASequenceValue() {
    Query query = Workload.inline("q", "SELECT :id", "id: {sequence: 100}", folder);
    List<Object> seen = new ArrayList<>();
    for (int machine = 0; machine < 2; machine++) {
      Feeds feeds = new Feeds();
      feeds.setMachine(machine, 2);
      seen.addAll(values(feeds.open(query, null), new SplittableRandom()));
      seen.addAll(values(feeds.open(query.named("other"), null), new SplittableRandom()));
    }
    assertThat(seen).containsExactly(100L, 102L, 101L, 103L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void encodingsAndLineEndingsMakeNoDifference(String charset) throws IOException {
    Workload expected = read(GOOD.getBytes(UTF_8));

    assertThat(read(("\uFEFF" + GOOD.replace("\n", "\r\n")).getBytes(charset))).isEqualTo(expected);
    assertThat(read(("\uFEFF" + GOOD.replace("\n", "\r").strip()).getBytes(charset)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void aWideEncodingWithoutItsMarkIsNamedAsTheCause(String charset) {
    assertThatThrownBy(() -> read(GOOD.getBytes(charset)))
        .hasMessageContaining("save the file as UTF-8");
  }

  @Test
  void anUnknownEncodingIsNamedWithItsLine() {
    assertThatThrownBy(() -> read(("\n" + GOOD).getBytes("ISO-8859-1")))
        .hasMessageContaining("w.yaml:2: this is not UTF-8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          weight: 3         | wieght: 3          | w.yaml:10: unknown key wieght
          weight: 3         | weight: lots       | w.yaml:10: expected a number
          SELECT 1          | SELECT ?           | w.yaml:8: write parameters as :name
          SELECT 1          | SELECT :nobody     | w.yaml:8: :nobody is not among the parameters
          short:            | long:              | w.yaml:9: long is given twice
          1.00, 1.02        | 2, 1               | w.yaml:4: a range is
          1.00, 1.02        | 12                 | w.yaml:4: a range is
          {sequence: 7}     | {rows: 7}          | w.yaml:5: a parameter has exactly one of
          {sequence: 7}     | {text: x}          | is text that names other text
          people.csv        | nobody.csv         | There is no file
          {csv: people.csv} | {csv: people.csv   | w.yaml:4:
          """)
  void mistakesGiveFileLineAndCause(String good, String bad, String message) {
    assertThatThrownBy(() -> read(GOOD.replace(good, bad).getBytes(UTF_8)))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aSpreadsheetsExtrasAreIgnored() throws IOException {
    Workload expected = read(GOOD.getBytes(UTF_8));
    Files.writeString(
        folder.resolve("people.csv"), "sep=,\nname, zip, age,\nZoë; B, 01234, 41,\n,,,\n");

    assertThat(read(GOOD.getBytes(UTF_8))).isEqualTo(expected);
  }

  @Test
  void aDecimalCommaIsRefused() throws IOException {
    Files.writeString(folder.resolve("people.csv"), "name;zip;age\na;1;2\nb;1;12,5\n");

    assertThatThrownBy(() -> read(GOOD.getBytes(UTF_8)))
        .hasMessageContaining("people.csv:3: write the numbers in age like 1234.5");
  }

  @Test
  void aWordAmongNumbersGivesItsLine() throws IOException {
    Files.writeString(folder.resolve("people.csv"), "name,zip,age\na,1,2\nb,1,n/a\nc,1,3\n");

    assertThatThrownBy(() -> read(GOOD.getBytes(UTF_8)))
        .hasMessageContaining("people.csv:3: write the numbers in age");
  }

  @Test
  void aRaggedCsvGivesItsLine() throws IOException {
    Files.writeString(folder.resolve("people.csv"), "name,zip,age\na,1,2\nb,1\n");

    assertThatThrownBy(() -> read(GOOD.getBytes(UTF_8)))
        .hasMessageContaining("people.csv:3: 2 fields");
  }

  @Test
  void anUnknownColumnIsFoundBeforeMeasuring() throws IOException {
    Query query = read(GOOD.replace(":who.age", ":who.aeg").getBytes(UTF_8)).query("long");

    assertThatThrownBy(() -> new Feeds().open(query, null))
        .hasMessageContaining(":who.aeg names no column");
  }
}
