package dev.cipolla.value;

import dev.cipolla.error.Errors;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * The weights of every code point, as runs in which only the last weight moves, by a fixed step.
 */
public final class WeightTable {
  private static final int FORMAT = 1;

  private record Run(int start, int step, char[] weights) {}

  private final List<Run> runs;
  private final int[] starts;
  private final char[] singles = new char[Character.MAX_VALUE + 1];

  private WeightTable(List<Run> runs) {
    this.runs = runs;
    starts = new int[runs.size()];
    for (int i = 0; i < starts.length; i++) {
      Run run = runs.get(i);
      starts[i] = run.start;
      int end = i + 1 < starts.length ? runs.get(i + 1).start : singles.length;
      for (int c = run.start; run.weights.length == 1 && c < Math.min(end, singles.length); c++) {
        singles[c] = (char) (run.weights[0] + run.step * (c - run.start));
      }
    }
    Arrays.fill(singles, Character.MIN_SURROGATE, Character.MAX_SURROGATE + 1, (char) 0);
  }

  /** The weight of a character that has exactly one, else 0. */
  char single(char unit) {
    return singles[unit];
  }

  void append(int codePoint, StringBuilder weights) {
    int index = Arrays.binarySearch(starts, codePoint);
    Run run = runs.get(index >= 0 ? index : -index - 2);
    int last = run.weights.length - 1;
    if (last >= 0) {
      weights.append(run.weights, 0, last);
      weights.append((char) (run.weights[last] + run.step * (codePoint - run.start)));
    }
  }

  /** A format byte, then deflated 16-bit differences between each run and the one before. */
  byte[] write() {
    ByteBuffer plain =
        ByteBuffer.allocate(runs.stream().mapToInt(run -> 6 + 2 * run.weights.length).sum());
    Run before = new Run(0, 0, new char[0]);
    for (Run run : runs) {
      plain.putInt(run.start - before.start).put((byte) run.step).put((byte) run.weights.length);
      for (int i = 0; i < run.weights.length; i++) {
        plain.putChar((char) (run.weights[i] - weightOrZero(before, i)));
      }
      before = run;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(FORMAT);
    try (DeflaterOutputStream out = new DeflaterOutputStream(bytes)) {
      out.write(plain.array());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static WeightTable read(byte[] pinned) throws SQLException {
    if (pinned.length == 0 || pinned[0] != FORMAT) {
      throw Errors.setup("A stored collation has an unknown format", "Use a newer driver.");
    }
    try (InflaterInputStream in =
        new InflaterInputStream(new ByteArrayInputStream(pinned, 1, pinned.length - 1))) {
      ByteBuffer plain = ByteBuffer.wrap(in.readAllBytes());
      List<Run> runs = new ArrayList<>();
      Run before = new Run(0, 0, new char[0]);
      while (plain.hasRemaining()) {
        Run run = new Run(before.start + plain.getInt(), plain.get(), new char[plain.get()]);
        for (int i = 0; i < run.weights.length; i++) {
          run.weights[i] = (char) (plain.getChar() + weightOrZero(before, i));
        }
        runs.add(run);
        before = run;
      }
      return new WeightTable(runs);
    } catch (IOException e) {
      throw Errors.tampered("A stored collation");
    }
  }

  private static int weightOrZero(Run run, int index) {
    return index < run.weights.length ? run.weights[index] : 0;
  }

  /** Takes weights in rising order of code points, from 0. A gap continues the run before it. */
  public static final class Builder {
    private final List<Run> runs = new ArrayList<>();
    private Run open = new Run(-1, 0, new char[0]);

    public void add(int codePoint, char[] weights, int from, int count) {
      int distance = codePoint - open.start;
      if (open.start >= 0 && count == open.weights.length && samePrefix(weights, from)) {
        int rise = count == 0 ? 0 : weights[from + count - 1] - open.weights[count - 1];
        if (rise == open.step * distance) {
          return;
        } else if (distance == 1 && Math.abs(rise) <= 1) {
          open = new Run(open.start, rise, open.weights);
          runs.set(runs.size() - 1, open);
          return;
        }
      }
      open = new Run(codePoint, 0, Arrays.copyOfRange(weights, from, from + count));
      runs.add(open);
    }

    private boolean samePrefix(char[] weights, int from) {
      for (int i = 0; i < open.weights.length - 1; i++) {
        if (open.weights[i] != weights[from + i]) {
          return false;
        }
      }
      return true;
    }

    public void add(int codePoint, String weights) {
      add(codePoint, weights.toCharArray(), 0, weights.length());
    }

    public WeightTable table() {
      return new WeightTable(List.copyOf(runs));
    }

    public Collation build(String name) throws SQLException {
      return new LearnedCollation(name, table());
    }
  }
}
