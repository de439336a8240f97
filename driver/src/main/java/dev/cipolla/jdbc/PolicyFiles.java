package dev.cipolla.jdbc;

import dev.cipolla.cache.BoundedMap;
import dev.cipolla.policy.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.util.Arrays;

/** Spares each further connection the parsing of a policy file that has not changed. */
final class PolicyFiles {
  private record Known(byte[] content, Policy policy) {}

  private static final int MOST = 64;
  private static final BoundedMap<Path, Known> BY_FILE = new BoundedMap<>(MOST);

  private PolicyFiles() {}

  static Policy read(Path file) throws SQLException {
    Known known = BY_FILE.get(file);
    try {
      if (known != null
          && Files.size(file) == known.content().length
          && Arrays.equals(Files.readAllBytes(file), known.content())) {
        return known.policy();
      }
      FileTime before = Files.getLastModifiedTime(file);
      Policy policy = Policy.read(file);
      byte[] content = Files.readAllBytes(file);
      if (before.equals(Files.getLastModifiedTime(file))) {
        BY_FILE.put(file, new Known(content, policy));
      }
      return policy;
    } catch (IOException e) {
      return Policy.read(file); // It words the error.
    }
  }
}
