package dev.cipolla.jmeter.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourcesTest {
  private static final int DRAWS = 20_000;

  @TempDir Path folder;

  private List<Object> drawn(String source, String use) {
    Feed feed =
        new Feeds().open(Workload.inline("q", "SELECT " + use, "p: " + source, folder), null);
    SplittableRandom random = new SplittableRandom(1);
    return Stream.generate(() -> feed.draw(random).get(feed.query().sql().references().get(0)))
        .limit(DRAWS)
        .toList();
  }

  private double share(String source, long upTo) {
    return drawn(source, ":p").stream().filter(value -> (Long) value <= upTo).count()
        / (double) DRAWS;
  }

  @Test
  void skewsFavourTheFirstValuesAsTheyShould() {
    assertThat(share("{range: [1, 4], zipf: 1}", 1)).isCloseTo(12 / 25.0, within(0.015));
    assertThat(share("{range: [1, 100], hot: {values: 0.1, requests: 0.9}}", 10))
        .isCloseTo(0.9, within(0.01));
    // Only 0 | 4 is a multiple of 4: one of the sixteen pairs.
    assertThat(share("{values: [1, 2, 3, 4], nurand: 3}", 1)).isCloseTo(1 / 16.0, within(0.01));
  }

  @Test
  void aSpanGivesBothEnds() {
    assertThat(drawn("{range: [2024-02-28, 2024-02-28], span: 2d}", ":p.to"))
        .containsOnly(LocalDate.of(2024, 3, 1));
    assertThat(drawn("{range: [2024-01-01 23:59:59, 2024-01-02 00:00:00], span: 1h}", ":p.to"))
        .containsOnly(LocalDateTime.of(2024, 1, 2, 0, 59, 59), LocalDateTime.of(2024, 1, 2, 1, 0));
    assertThat(drawn("{values: [5], span: 10}", ":p.to")).containsOnly(15L);
    assertThatThrownBy(() -> drawn("{range: [2024-01-01, 2024-12-31], span: 7}", ":p.to"))
        .hasMessageContaining("its unit");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a;1 b;#DIV/0! c;3             | 3: write the numbers in v
      a;1 b;$12.5                   | 3: write the numbers in v
      a;$1 b;$12.5                  | 2: write the numbers in v
      a;5% b;6%                     | 2: write the numbers in v
      a;x b;#N/A                    | 3: v holds a spreadsheet
      a;01/02/2025 b;13/01/2025     | 2: say how the dates in v are written
      a;13_Jan_2025 b;Feb_1,_2025   | 2: say how the dates in v are written
      a;2025-01-13 b;2025-02-30     | 3: write the dates in v like 2025-01-31
      a;1 b;2 Total;3               | 4: this is a row of totals
      a;1 b;2 c;4 ;7                | 5: this is a row of totals
      """)
  void aStrayInACsvFileIsNamedByItsLine(String rows, String message) throws IOException {
    Files.writeString(folder.resolve("f.csv"), "k;v\n" + rows.replace(' ', '\n').replace('_', ' '));
    assertThatThrownBy(() -> drawn("{csv: f.csv}", ":p.v"))
        .hasMessageContaining("f.csv:" + message);
  }

  @Test
  void declaredTypesSettleTheDoubt() throws IOException {
    Files.writeString(folder.resolve("f.csv"), "day,code,n\n13/01/2025,1,007\n13/01/2025,$2,\n");
    String source = "{csv: f.csv, types: {Day: date dd/MM/yyyy, code: text, n: number}}";
    assertThat(drawn(source, ":p.day")).containsOnly(LocalDate.of(2025, 1, 13));
    assertThat(drawn(source, ":p.code")).containsOnly("1", "$2");
    assertThat(drawn(source, ":p.n")).containsOnly(7L, null);
    assertThatThrownBy(() -> drawn(source.replace("n: number", "m: number"), ":p.n"))
        .hasMessageContaining("names the column m");
    assertThatThrownBy(() -> drawn(source.replace("dd/MM", "MM/dd"), ":p.n"))
        .hasMessageContaining("f.csv:2: write the dates in day like 01/31/2025");
  }
}
