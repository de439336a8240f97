package dev.cipolla.testkit;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the database servers that tests start, and installs MySQL where it is missing. */
public final class ServerPrograms {
  private static final String VERSION = "8.4.2";
  private static final List<String> INSTALLERS = List.of("micromamba", "mamba", "conda");
  private static final String GET_MYSQL =
      "Put MySQL 8.4's mysqld on PATH, or micromamba, mamba or conda, which then installs it";

  private static @Nullable Optional<Path> mySql;
  private static String whyNoMySql = "No MySQL server program. " + GET_MYSQL;

  private ServerPrograms() {}

  /** MySQL's server. The test is skipped if there is none to be had. */
  public static Path mySql() {
    Optional<Path> program = findMySql();
    return MissingServer.require(program, whyNoMySql);
  }

  /** MariaDB's server, also where Debian puts it. The test is skipped if there is none. */
  public static Path mariaDb() {
    return MissingServer.require(
        Stream.concat(onPath("mariadbd"), Stream.of(Path.of("/usr/sbin/mariadbd")))
            .filter(Files::isExecutable)
            .filter(server -> onPath("mariadb-install-db").findAny().isPresent())
            .findFirst(),
        "No MariaDB. Install mariadb-server, or set CIPOLLA_TEST_MARIADB_URL");
  }

  /** The one on PATH, or else conda-forge's in the user's cache. */
  public static synchronized Optional<Path> findMySql() {
    if (mySql == null) {
      mySql =
          onPath("mysqld")
              .filter(program -> !isMariaDb(program))
              .findFirst()
              .or(ServerPrograms::cached);
    }
    return mySql;
  }

  /** MariaDB installs a link named {@code mysqld} too. */
  static boolean isMariaDb(Path program) {
    try {
      return program.toRealPath().endsWith("mariadbd");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Stream<Path> onPath(String name) {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable);
  }

  private static Optional<Path> cached() {
    Path cache =
        Path.of(
            System.getenv()
                .getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache"),
            "cipolla");
    Path home = cache.resolve("mysql-" + VERSION);
    // It is written last, so that an installation which was cut off is made again.
    Path complete = home.resolve("complete");
    try {
      Files.createDirectories(cache);
      try (FileChannel lock =
          FileChannel.open(
              cache.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        // Several test JVMs may get here at once.
        lock.lock();
        if (Files.notExists(complete)) {
          if (!install(home, cache.resolve("install.log"))) {
            return Optional.empty();
          }
          Files.createFile(complete);
        }
      }
      return Optional.of(home.resolve("bin/mysqld")).filter(Files::isExecutable);
    } catch (IOException e) {
      whyNoMySql = "MySQL could not be put into " + cache + " (" + e + "). " + GET_MYSQL;
      return Optional.empty();
    }
  }

  private static boolean install(Path home, Path log) throws IOException {
    Optional<Path> installer = INSTALLERS.stream().flatMap(ServerPrograms::onPath).findFirst();
    if (installer.isEmpty()) {
      return false;
    }
    System.err.println("Installing MySQL " + VERSION + " from conda-forge into " + home);
    LocalMySql.deleteTree(home);
    Process process =
        new ProcessBuilder(
                installer.get().toString(),
                "create",
                "--yes",
                "--prefix",
                home.toString(),
                "--override-channels",
                "--channel",
                "conda-forge",
                "mysql-server=" + VERSION)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    if (process.onExit().join().exitValue() != 0) {
      whyNoMySql = "Installing MySQL failed. Read " + log + ", or put MySQL 8.4's mysqld on PATH";
      return false;
    }
    return true;
  }
}
