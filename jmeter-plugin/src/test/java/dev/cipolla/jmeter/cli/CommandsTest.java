package dev.cipolla.jmeter.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
  private static final String TABLE_1 =
      "Q7=600 Q8=308 Q9=587 Q10=172 Q11=592 Q12=663 Q13=43 Q14=45 Q15=18";

  /** The paper's Table 2 above its diagonal, row by row. */
  private static final int[] TABLE_2 = {
    407, 593, 267, 596, 629, 80, 83, 35, 404, 220, 405, 420, 75, 78, 34, 266, 589, 622, 80, 83, 35,
    266, 273, 68, 71, 33, 625, 80, 83, 35, 80, 84, 36, 44, 25, 26
  };

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private int run(String line) {
    return Main.commandLine()
        .setOut(new PrintWriter(out, true))
        .setErr(new PrintWriter(err, true))
        .execute(line.split(" "));
  }

  private JsonObject json(String line) {
    assertThat(run(line + " --json")).isZero();
    return JsonParser.parseString(out.toString()).getAsJsonObject();
  }

  @Test
  void predictGivesThePapersTable2FromItsTable1() {
    List<JsonElement> pairs = json("predict " + TABLE_1).getAsJsonArray("pairs").asList();

    assertThat(pairs).hasSize(TABLE_2.length);
    assertThat(pairs.get(0)).hasToString("{\"a\":\"Q7\",\"b\":\"Q8\",\"expected\":407.05}");
    for (int i = 0; i < TABLE_2.length; i++) {
      assertThat(pairs.get(i).getAsJsonObject().get("expected").getAsDouble())
          .isCloseTo(TABLE_2[i], within(1.0));
    }
  }

  @Test
  void predictTakesAnyWeights() {
    assertThat(
            json("predict A=600 B=200 C=1 --mix A=0.75,B=0.25")
                .getAsJsonObject("mix")
                .get("expected")
                .getAsDouble())
        .isEqualTo(400);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          predict Q7=600                      | two or more
          predict Q7=600 Q8=0                 | above 0
          predict Q7=600 Q8=fast              | not Q8=fast
          predict Q7=600 Q7=1                 | Q7 is given twice
          predict Q7=1 Q8=2 --mix Q9=1        | names Q9
          report no-such-folder               | There is no file
          bench --employees 5                 | number of employees
          bench --employees many              | --employees
          bench --targets secret              | --targets takes
          bench --workload w.yaml             | go together
          bench --workload w --db jdbc:h2:x   | go together
          bench --suite tpch                  | hr or orders
          bench --warehouses 2                | with --suite orders
          bench --pin --db jdbc:mysql://h/    | under taskset
          bench --workload w --target a=b     | NAME=jdbc:
          bench --bd jdbc:x://h/?password=pw1 | password=***
          """)
  void aMistakeGetsOneClearMessageAndExitCode2(String line, String message) {
    assertThat(run(line)).isEqualTo(2);
    assertThat(err.toString())
        .startsWith("cipolla: ")
        .contains(message)
        .doesNotContain("Exception", "pw1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"bench", "predict", "report", "workload"})
  void helpHasAnExample(String command) {
    assertThat(run(command + " --help")).isZero();
    assertThat(out.toString()).contains("Example", "  cipolla " + command);
  }

  @Test
  void passwordsAreTakenOffJMetersCommandLine() {
    Properties system = new Properties();
    assertThat(
            JMeterArguments.withoutSecrets(
                List.of(
                    "-n",
                    "-Jcipolla.keystorePassword=a b",
                    "-J",
                    "cipolla.plain.url=jdbc:x://h/?password=c",
                    "-Jcipolla.seconds=1"),
                system))
        .containsExactly("-n", "-Jcipolla.seconds=1");
    assertThat(system)
        .containsEntry("cipolla.keystorePassword", "a b")
        .containsEntry("cipolla.plain.url", "jdbc:x://h/?password=c");
    assertThatThrownBy(
            () -> JMeterArguments.withoutSecrets(List.of("-Gcipolla.password=pw1"), system))
        .hasMessageContaining("CIPOLLA_DB_PASSWORD")
        .hasMessageNotContaining("pw1");
  }
}
