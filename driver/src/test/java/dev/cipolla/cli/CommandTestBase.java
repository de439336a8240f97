package dev.cipolla.cli;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

abstract class CommandTestBase {
  Terminal terminal;

  @BeforeEach
  void openTerminal(@TempDir Path folder) {
    terminal = new Terminal(folder);
  }

  @AfterEach
  void closeTerminal() throws Exception {
    terminal.close();
  }
}
