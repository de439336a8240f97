package dev.cipolla.studies;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/**
 * A relay on loopback that stands for the network to a server. It delays what passes by half a
 * round trip each way, without limiting the bandwidth, and counts it. It runs threads of its own.
 */
public final class Link implements AutoCloseable {
  private static final int CHUNK = 1 << 16;
  private static final int MOST_CHUNKS_UNDER_WAY = 4096;
  private static final Pattern SERVER =
      Pattern.compile(
          "(?://|@)(?![^/?;]*@)(\\[[\\p{XDigit}:.]+]|[\\w.-]++)(?::(\\d{1,5}))?+(?=[/;?:]|$)");
  private static final Map<String, Integer> PORTS =
      Map.of(
          "mysql",
          3306,
          "mariadb",
          3306,
          "postgresql",
          5432,
          "sqlserver",
          1433,
          "oracle",
          1521,
          "h2",
          9092);

  private final InetSocketAddress server;
  private final long delayNanos;
  private final ServerSocket listener;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final AtomicLong roundTrips = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();

  /**
   * What has passed, in both directions.
   *
   * @param roundTrips how often a client spoke first, or after the server
   */
  public record Traffic(long roundTrips, long bytes) {}

  /** No bytes stand for the end. */
  private record Chunk(byte[] bytes, long due) {}

  public Link(InetSocketAddress server, double roundTripMillis) {
    this.server = server;
    this.delayNanos = Math.round(roundTripMillis * 1e6 / 2);
    try {
      listener = new ServerSocket(0, 0, InetAddress.getByName("127.0.0.1"));
    } catch (IOException e) {
      throw new RunFailure("Cannot listen on loopback", e);
    }
    background(this::accept);
  }

  /** The one server that a JDBC URL names. */
  static InetSocketAddress serverOf(String url) {
    Matcher address = SERVER.matcher(url);
    Integer usual = PORTS.get(url.replaceFirst("(?s)^jdbc:(?:cipolla:)?(\\w+):.*", "$1"));
    if (!address.find() || (address.group(2) == null && usual == null)) {
      throw new UsageException(
          "The study stands between the client and the server, so it needs URLs with one host and a port");
    }
    return new InetSocketAddress(
        address.group(1),
        address.group(2) == null
            ? Objects.requireNonNull(usual)
            : Integer.valueOf(address.group(2)));
  }

  /** The same URL by way of this link. */
  String route(String url) {
    return SERVER
        .matcher(url)
        .replaceFirst(
            found ->
                (found.group().startsWith("@") ? "@" : "//")
                    + "127.0.0.1:"
                    + listener.getLocalPort());
  }

  public Socket connect() throws IOException {
    Socket socket = new Socket(listener.getInetAddress(), listener.getLocalPort());
    socket.setTcpNoDelay(true);
    return socket;
  }

  public Traffic traffic() {
    return new Traffic(roundTrips.get(), bytes.get());
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(listener);
    sockets.forEach(IOUtils::closeQuietly);
  }

  private void accept() {
    while (!listener.isClosed()) {
      Socket far = new Socket();
      Socket near = null;
      try {
        near = listener.accept();
        far.connect(server);
        AtomicBoolean answered = new AtomicBoolean(true);
        relay(near, far, () -> roundTrips.addAndGet(answered.getAndSet(false) ? 1 : 0));
        relay(far, near, () -> answered.set(true));
      } catch (IOException e) {
        // The client finds its connection closed, and says so.
        IOUtils.closeQuietly(near, far);
      }
    }
  }

  /** Counts before it passes on, so that whoever has an answer finds it counted. */
  private void relay(Socket from, Socket to, Runnable count) throws IOException {
    sockets.add(from);
    to.setTcpNoDelay(true);
    BlockingQueue<Chunk> underWay = new ArrayBlockingQueue<>(MOST_CHUNKS_UNDER_WAY);
    background(
        () -> {
          byte[] buffer = new byte[CHUNK];
          for (int length = 1; length > 0; ) {
            length = read(from, buffer);
            if (length > 0) {
              count.run();
              bytes.addAndGet(length);
            }
            Chunk chunk = new Chunk(Arrays.copyOf(buffer, length), System.nanoTime() + delayNanos);
            if (delayNanos == 0) {
              deliver(chunk, to);
            } else {
              underWay.put(chunk);
            }
          }
        });
    if (delayNanos > 0) {
      background(
          () -> {
            Chunk chunk;
            do {
              chunk = underWay.take();
              deliver(chunk, to);
            } while (chunk.bytes().length > 0);
          });
    }
  }

  /** A broken connection ends like a closed one. */
  private static int read(Socket from, byte[] buffer) {
    try {
      return Math.max(0, from.getInputStream().read(buffer));
    } catch (IOException e) {
      return 0;
    }
  }

  private void deliver(Chunk chunk, Socket to) {
    while (chunk.due() - System.nanoTime() > 0) {
      LockSupport.parkNanos(chunk.due() - System.nanoTime());
    }
    boolean open = chunk.bytes().length > 0;
    try {
      to.getOutputStream().write(chunk.bytes());
    } catch (IOException e) {
      open = false;
    }
    if (!open) {
      IOUtils.closeQuietly(to);
      sockets.remove(to);
    }
  }

  private interface Work {
    void run() throws InterruptedException;
  }

  private static void background(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
              }
            },
            "link");
    thread.setDaemon(true);
    thread.start();
  }
}
