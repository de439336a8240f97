package dev.cipolla.benchmarks;

/** Runs a benchmark by name, from the project's root. */
public final class Main {
  private static final String USAGE =
      """
      usage: benchmarks/run ciphers
             benchmarks/run queries|scale|bulk-sum|sums|peer|trigger 'jdbc:mysql://127.0.0.1:3306/?user=root' [ROWS]
             benchmarks/run soak 'jdbc:mysql://127.0.0.1:3306/?user=root' [MINUTES]
             benchmarks/run tables 'jdbc:mysql://127.0.0.1:3306/?user=root' [TABLES]
      """;

  private Main() {}

  public static void main(String[] args) throws Exception {
    if (args.length == 1 && args[0].equals("ciphers")) {
      org.openjdk.jmh.Main.main(new String[] {Ciphers.class.getName()});
      return;
    }
    if (args.length < 2 || !args[1].contains("/?")) {
      System.err.print(USAGE);
      System.exit(2);
    }
    int rows =
        args.length > 2 ? Integer.parseInt(args[2]) : args[0].equals("scale") ? 1_000_000 : 100_000;
    try (Lab lab = new Lab(args[1])) {
      switch (args[0]) {
        case "queries" -> Queries.run(lab, rows);
        case "scale" -> Bulk.atScale(lab, rows);
        case "bulk-sum" -> Bulk.withSums(lab, rows / 10);
        case "sums" -> Sums.run(lab, rows);
        case "peer" -> Peer.run(lab, rows);
        case "tables" -> Tables.run(lab, args.length > 2 ? rows : 1000);
        case "trigger" -> Audit.run(lab, args.length > 2 ? rows : 1000);
        case "soak" -> Soak.run(lab, args.length > 2 ? rows : 20);
        default -> System.err.print(USAGE);
      }
    }
    // The peer leaves threads behind.
    System.exit(0);
  }
}
