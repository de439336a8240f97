package dev.cipolla.studies.pope;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/** One side of the socket between POPE's client and server. Each message waits for the other's. */
final class Channel implements AutoCloseable {
  private static final int BUFFER = 1 << 16;

  private final Socket socket;
  private final DataInputStream in;
  private final DataOutputStream out;

  /** The first byte of a message. */
  enum Kind {
    INSERT,
    SEARCH,
    PLACE,
    SORT_AND_PLACE,
    PLACES,
    DONE
  }

  /** Every message has this one form, with the parts that it does not need left empty. */
  record Message(Kind kind, int[] numbers, List<byte[]> pivots, List<byte[]> items) {
    static Message of(Kind kind, List<byte[]> items, int... numbers) {
      return new Message(kind, numbers, List.of(), items);
    }
  }

  Channel(Socket socket) throws IOException {
    this.socket = socket;
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), BUFFER));
    out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), BUFFER));
  }

  /** Sends a message, and returns the next that comes. */
  Message exchange(Message message) throws IOException {
    out.writeByte(message.kind().ordinal());
    out.writeInt(message.numbers().length);
    for (int number : message.numbers()) {
      out.writeInt(number);
    }
    for (List<byte[]> cells : List.of(message.pivots(), message.items())) {
      out.writeInt(cells.size());
      for (byte[] cell : cells) {
        out.writeByte(cell.length);
        out.write(cell);
      }
    }
    out.flush();
    return receive();
  }

  Message receive() throws IOException {
    Kind kind = Kind.values()[in.readUnsignedByte()];
    int[] numbers = new int[in.readInt()];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = in.readInt();
    }
    return new Message(kind, numbers, cells(), cells());
  }

  private List<byte[]> cells() throws IOException {
    List<byte[]> cells = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      byte[] cell = new byte[in.readUnsignedByte()];
      in.readFully(cell);
      cells.add(cell);
    }
    return cells;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
