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

/** Finds the servers that tests start, and installs from conda-forge those that are missing. */
public final class ServerPrograms {
  private static final String VERSION = "8.4.2";
  private static final List<String> INSTALLERS = List.of("micromamba", "mamba", "conda");
  private static final String GET_MYSQL =
      "Put MySQL 8.4's mysqld on PATH, or micromamba, mamba or conda, which then installs it";

  private static @Nullable Optional<Path> mySql;

  private ServerPrograms() {}

  /** MySQL's server. The test is skipped if there is none to be had. */
  public static Path mySql() {
    return MissingServer.require(findMySql(), "No MySQL server program. " + GET_MYSQL);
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

  /** Vault, from PATH or else from conda-forge. The test is skipped if there is none to be had. */
  static Path vault() {
    return onPathOrCached("vault", "vault", "2.0.1");
  }

  static Path moto() {
    return onPathOrCached("moto_server", "moto", "5.1.22");
  }

  /** SoftHSM's PKCS #11 library, where Debian puts it. The test is skipped if there is none. */
  public static Path softHsm() {
    return MissingServer.require(
        Optional.of(Path.of("/usr/lib/softhsm/libsofthsm2.so")).filter(Files::exists),
        "No SoftHSM. Install softhsm2");
  }

  private static synchronized Path onPathOrCached(String program, String name, String version) {
    return MissingServer.require(
        onPath(program)
            .findFirst()
            .or(() -> cached(name + "-" + version, name + "=" + version, program)),
        "No "
            + program
            + ". Put it on PATH, or micromamba, mamba or conda, which then installs it");
  }

  /** The one on PATH, or else conda-forge's in the user's cache. */
  public static synchronized Optional<Path> findMySql() {
    if (mySql == null) {
      mySql =
          onPath("mysqld")
              .filter(program -> !isMariaDb(program))
              .findFirst()
              .or(() -> cached("mysql-" + VERSION, "mysql-server=" + VERSION, "mysqld"));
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

  private static Optional<Path> cached(String folder, String condaPackage, String program) {
    Path cache =
        Path.of(
            System.getenv()
                .getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache"),
            "cipolla");
    Path home = cache.resolve(folder);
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
          if (!install(condaPackage, home, cache.resolve("install.log"))) {
            return Optional.empty();
          }
          Files.createFile(complete);
        }
      }
      return Optional.of(home.resolve("bin").resolve(program)).filter(Files::isExecutable);
    } catch (IOException e) {
      System.err.println(condaPackage + " could not be put into " + cache + ": " + e);
      return Optional.empty();
    }
  }

  private static boolean install(String condaPackage, Path home, Path log) throws IOException {
    Optional<Path> installer = INSTALLERS.stream().flatMap(ServerPrograms::onPath).findFirst();
    if (installer.isEmpty()) {
      return false;
    }
    System.err.println("Installing " + condaPackage + " from conda-forge into " + home);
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
                condaPackage)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    if (process.onExit().join().exitValue() != 0) {
      System.err.println("Installing " + condaPackage + " failed. Read " + log);
      return false;
    }
    return true;
  }
}
