package dev.cipolla.differential;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.TestInstance;

/** Tests that share one pair of databases. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class TwinsSuite {
  Twins twins;

  /** {@code marker} is a protected value that the server must never get. */
  final void open(String policy, String marker) throws SQLException {
    twins = new Twins(policy, "", List.of(marker));
  }

  @AfterAll
  final void drop() throws SQLException {
    if (twins != null) {
      twins.close();
    }
  }
}
