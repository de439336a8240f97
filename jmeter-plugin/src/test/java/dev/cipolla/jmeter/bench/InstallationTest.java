package dev.cipolla.jmeter.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InstallationTest {
  static final class Echo {
    public static void main(String[] arguments) {
      System.out.print(String.join("|", arguments));
    }
  }

  @Test
  void hiddenArgumentsArriveWholeAndStayOffTheCommandLine(@TempDir Path folder) throws IOException {
    String[] arguments = {
      "jdbc:mysql://h/db?password=hunter2%26+\\n",
      "jdbc:oracle:thin:me/\"hunter2\"@//h:1521/x",
      "SELECT 'a' # b\r\n\tFROM t \\",
      "@file",
      ""
    };
    ProcessBuilder builder =
        new Installation(folder)
            .javaWithHiddenArguments(
                List.of(), Echo.class.getName(), folder.resolve("arguments"), arguments);

    assertThat(builder.command()).noneMatch(part -> part.contains("hunter2"));
    assertThat(builder.start().getInputStream())
        .asString(StandardCharsets.UTF_8)
        .isEqualTo(String.join("|", arguments));
  }
}
