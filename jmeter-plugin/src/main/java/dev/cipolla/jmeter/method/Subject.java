package dev.cipolla.jmeter.method;

import java.util.List;

/** A query or mix on a target, under any load. */
public record Subject(String target, Mix mix) {
  public static Subject of(String target, String query) {
    return new Subject(target, Mix.of(query));
  }

  /** Every mix on every target, with the targets of one mix next to each other. */
  static List<Subject> all(List<Mix> mixes, List<String> targets) {
    return mixes.stream()
        .flatMap(mix -> targets.stream().map(target -> new Subject(target, mix)))
        .toList();
  }

  @Override
  public String toString() {
    return mix.label() + " on " + target;
  }
}
