package dev.cipolla.jmeter.method;

import java.io.Serializable;

/**
 * One thing to measure: a mix on a target under a load.
 *
 * @param rate requests per second for an open load, or 0 for a closed loop
 */
public record Cell(String target, Mix mix, int threads, double rate) implements Serializable {
  public static Cell closed(String target, Mix mix, int threads) {
    return new Cell(target, mix, threads, 0);
  }

  public boolean isOpen() {
    return rate > 0;
  }

  public Subject subject() {
    return new Subject(target, mix);
  }
}
