package dev.cipolla.differential;

import com.mysql.cj.conf.PropertySet;
import com.mysql.cj.protocol.StandardSocketFactory;
import dev.cipolla.testkit.MySqlServer;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import javax.net.SocketFactory;

/** A socket factory for Connector/J that keeps what the opening thread's connections send. */
public final class WireTap extends StandardSocketFactory {
  public static final String OPTION =
      "&socketFactory="
          + (MySqlServer.isMariaDbConnector() ? ForMariaDb.class : WireTap.class).getName();
  static final ThreadLocal<ByteArrayOutputStream> SENT =
      ThreadLocal.withInitial(ByteArrayOutputStream::new);

  @Override
  protected Socket createSocket(PropertySet properties) {
    return tapped();
  }

  /** The same for MariaDB's driver, which connects the socket itself. */
  public static final class ForMariaDb extends SocketFactory {

    @Override
    public Socket createSocket() {
      return tapped();
    }

    @Override
    public Socket createSocket(String host, int port) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
      throw new UnsupportedOperationException();
    }
  }

  private static Socket tapped() {
    ByteArrayOutputStream copy = SENT.get();
    return new Socket() {
      @Override
      public OutputStream getOutputStream() throws IOException {
        return new FilterOutputStream(super.getOutputStream()) {
          @Override
          public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
          }

          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            copy.write(bytes, offset, length);
            out.write(bytes, offset, length);
          }
        };
      }
    };
  }

  /** The markers that this thread has sent since the last call. */
  public static List<String> leaked(List<String> markers) {
    String sent = SENT.get().toString(StandardCharsets.ISO_8859_1);
    SENT.get().reset();
    return Spellings.found(markers, sent);
  }
}
