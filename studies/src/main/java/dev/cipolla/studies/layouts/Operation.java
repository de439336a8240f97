package dev.cipolla.studies.layouts;

/** The measured statements, named as in layouts.jmx. */
enum Operation {
  INSERT(10),
  EQUAL(10),
  RANGE(5),
  SUM(1),
  ALL(2);

  private final int perRound;

  Operation(int perRound) {
    this.perRound = perRound;
  }

  int perRound() {
    return perRound;
  }

  String step() {
    return this == INSERT ? name() : "SELECT " + name();
  }
}
