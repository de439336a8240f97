package dev.cipolla.studies.pope;

import dev.cipolla.studies.Link;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Times one store's requests of one kind, and counts what passes its link meanwhile. */
final class Meter {
  private final Link link;
  private final List<Double> millis = new ArrayList<>();
  private long roundTrips;
  private long bytes;

  interface Request {
    void send() throws IOException, SQLException;
  }

  /** The means of one request. */
  record Cost(int requests, double millis, double roundTrips, double bytes) {}

  Meter(Link link) {
    this.link = link;
  }

  void measure(Request request) throws IOException, SQLException {
    Link.Traffic before = link.traffic();
    long start = System.nanoTime();
    request.send();
    millis.add((System.nanoTime() - start) / 1e6);
    roundTrips += link.traffic().roundTrips() - before.roundTrips();
    bytes += link.traffic().bytes() - before.bytes();
  }

  Cost cost() {
    int count = millis.size();
    return new Cost(count, mean(0, count), (double) roundTrips / count, (double) bytes / count);
  }

  /** The mean time in each of so many equal parts of the run. */
  List<Double> stages(int parts) {
    return IntStream.range(0, parts)
        .mapToObj(i -> mean(i * millis.size() / parts, (i + 1) * millis.size() / parts))
        .toList();
  }

  private double mean(int from, int to) {
    return millis.subList(from, to).stream()
        .mapToDouble(Double::doubleValue)
        .average()
        .orElseThrow();
  }
}
