package dev.cipolla.jmeter.traffic;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The transactions, or lone statements, of one shape. */
final class Group {
  private static final int MOST_EXAMPLES = 20;
  private static final int LONGEST_LOOP = 4;

  private final List<List<Block>> examples = new ArrayList<>();
  private final Map<List<Integer>, IntSummaryStatistics> sizes = new HashMap<>();
  private final String isolation;
  private long count;
  private long rollbacks;

  /** Statements that ran once, or several times over. */
  record Block(List<List<Masked>> passes) {
    List<Masked> first() {
      return passes.get(0);
    }
  }

  Group(String isolation) {
    this.isolation = isolation;
  }

  /** Folds runs of the same few statements, so that orders of 3 and of 5 lines have one shape. */
  static List<Block> fold(List<Masked> statements) {
    List<String> keys = statements.stream().map(Masked::key).toList();
    List<Block> blocks = new ArrayList<>();
    for (int at = 0; at < keys.size(); ) {
      int length = 1;
      int passes = 1;
      for (int period = 1; period <= LONGEST_LOOP; period++) {
        int times = 1;
        while (at + (times + 1) * period <= keys.size()
            && keys.subList(at, at + period)
                .equals(keys.subList(at + times * period, at + (times + 1) * period))) {
          times++;
        }
        if (times > 1 && times * period > passes * length) {
          length = period;
          passes = times;
        }
      }
      List<List<Masked>> runs = new ArrayList<>();
      for (; runs.size() < passes; at += length) {
        runs.add(statements.subList(at, at + length));
      }
      blocks.add(new Block(runs));
    }
    return blocks;
  }

  void add(List<Block> blocks, boolean rolledBack) {
    count++;
    rollbacks += rolledBack ? 1 : 0;
    if (examples.size() < MOST_EXAMPLES) {
      examples.add(blocks);
    }
    for (int block = 0; block < blocks.size(); block++) {
      passes(block).accept(blocks.get(block).passes().size());
      List<Masked> statements = blocks.get(block).first();
      for (int statement = 0; statement < statements.size(); statement++) {
        List<Masked.Value> values = statements.get(statement).values();
        for (int place = 0; place < values.size(); place++) {
          if (values.get(place).items() > 0) {
            items(block, statement, place).accept(values.get(place).items());
          }
        }
      }
    }
  }

  IntSummaryStatistics passes(int block) {
    return sizes.computeIfAbsent(List.of(block), key -> new IntSummaryStatistics());
  }

  /** The lengths of an IN's list. */
  IntSummaryStatistics items(int block, int statement, int place) {
    return sizes.computeIfAbsent(
        List.of(block, statement, place), key -> new IntSummaryStatistics());
  }

  /** One place's values: for each example, those of each pass. */
  List<List<String>> logged(int block, int statement, int place) {
    return examples.stream()
        .map(
            example ->
                example.get(block).passes().stream()
                    .map(pass -> pass.get(statement).values().get(place).text())
                    .toList())
        .toList();
  }

  /** Whether a block is the rows of one INSERT. */
  boolean isBatch(int block) {
    return examples.stream()
        .anyMatch(
            example ->
                example.get(block).first().size() == 1
                    && example.get(block).first().get(0).rowOfMany());
  }

  List<Block> blocks() {
    return examples.get(0);
  }

  Stream<Masked> statements() {
    return blocks().stream().flatMap(block -> block.first().stream());
  }

  String isolation() {
    return isolation;
  }

  long count() {
    return count;
  }

  double rollbackShare() {
    return (double) rollbacks / count;
  }
}
