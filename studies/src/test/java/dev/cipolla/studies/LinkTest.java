package dev.cipolla.studies;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.jmeter.method.UsageException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LinkTest {
  @ParameterizedTest
  @CsvSource({
    "jdbc:mysql://127.0.0.2/shop?user=a@b, 3306, jdbc:mysql://LINK/shop?user=a@b",
    "jdbc:cipolla:mariadb://me:pw@127.0.0.2:7/shop, 7, jdbc:cipolla:mariadb://me:pw@LINK/shop",
    "jdbc:sqlserver://127.0.0.2:9;databaseName=a, 9, jdbc:sqlserver://LINK;databaseName=a",
    "jdbc:oracle:thin:me/pw@//127.0.0.2:8/FREE, 8, jdbc:oracle:thin:me/pw@//LINK/FREE",
    "jdbc:oracle:thin:@127.0.0.2:8:SID, 8, jdbc:oracle:thin:@LINK:SID"
  })
  void aUrlKeepsAllButItsServer(String url, int port, String routed) {
    assertThat(Link.serverOf(url)).isEqualTo(new InetSocketAddress("127.0.0.2", port));
    try (Link link = new Link(Link.serverOf(url), 0)) {
      assertThat(link.route(url).replaceFirst("127.0.0.1:\\d+", "LINK")).isEqualTo(routed);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:h2:mem:a",
        "jdbc:mysql://127.0.0.1:1,127.0.0.1:2/a",
        "jdbc:other://127.0.0.1/a"
      })
  void aUrlWithoutOneServerIsRefused(String url) {
    assertThatThrownBy(() -> Link.serverOf(url)).isInstanceOf(UsageException.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 20})
  void everyByteArrivesNoEarlierThanDueAndIsCounted(int roundTrip) throws Exception {
    byte[] message = new byte[30_000];
    new SplittableRandom(1).nextBytes(message);
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Link link = new Link((InetSocketAddress) server.getLocalSocketAddress(), roundTrip);
        Socket client = link.connect();
        Socket accepted = server.accept()) {
      long start = System.nanoTime();
      for (int i = 0; i < 3; i++) {
        client.getOutputStream().write(message);
        assertThat(accepted.getInputStream().readNBytes(message.length)).isEqualTo(message);
        accepted.getOutputStream().write(i);
        assertThat(client.getInputStream().read()).isEqualTo(i);
      }
      // A lower bound, which no slow machine can break.
      assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(3L * roundTrip * 1_000_000);
      assertThat(link.traffic()).isEqualTo(new Link.Traffic(3, 3 * (message.length + 1)));

      accepted.getOutputStream().write(9);
      accepted.shutdownOutput();
      assertThat(client.getInputStream().readAllBytes()).containsExactly(9);
    }
  }
}
