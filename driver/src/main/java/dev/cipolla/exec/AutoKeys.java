package dev.cipolla.exec;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.plan.Write;
import dev.cipolla.schema.TableOptions;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The AUTO_INCREMENT values of an INSERT that is sent row by row. The server would reserve those of
 * all its rows at once, and lose what is left over. So this uses up as many, and later rows get the
 * keys that they would have got.
 */
final class AutoKeys {
  private final Write.InsertByRow insert;
  private final Execution execution;
  private final long rows;
  private final List<BigInteger> generated = new ArrayList<>();
  private @Nullable BigInteger lastGiven;
  private boolean overtaken;

  /**
   * How many rows have asked for a key, how many keys the server has handed out, and how many it
   * would have.
   */
  private long wanted;

  private long used;
  private long reached;

  /** A row that asks for a key. */
  private CommandBuilder.@Nullable Part sample;

  /** {@code rows} is how many the statement lists. */
  AutoKeys(Write.InsertByRow insert, Execution execution, long rows) {
    this.insert = insert;
    this.execution = execution;
    this.rows = rows;
  }

  /** Notes a row that the server would now try to insert. */
  void attempt(CommandBuilder.Part row, boolean wantsKey) {

    if (wantsKey) {
      wanted++;
      reached = generated.size() + 1L;
      sample = row;
    }
  }

  /** Notes that the server has handed out a key for a row that it then rejected. */
  void lost() {
    used++;
  }

  void generated(BigInteger key) {
    generated.add(key);
    used++;
  }

  /** Notes the key of a row that brought its own, or that the new one has updated. */
  void given(BigInteger key) {
    lastGiven = key;
    overtaken |= !generated.isEmpty() && key.compareTo(generated.get(generated.size() - 1)) > 0;
  }

  @Nullable BigInteger firstGenerated() {
    return generated.isEmpty() ? null : generated.get(0);
  }

  /** As the wrapped driver counts them out from the one key that the server reports. */
  List<BigInteger> reported(long count) {
    BigInteger first = generated.isEmpty() ? lastGiven : generated.get(0);
    if (first == null || first.signum() == 0 || generated.size() == count) {
      return generated;
    }
    return LongStream.range(0, count).mapToObj(i -> first.add(BigInteger.valueOf(i))).toList();
  }

  void useUpReserved() throws SQLException {
    // For a query, the server reserves one key, then two, then four.
    // A key of the application's beyond those makes it start afresh.
    long reserved =
        overtaken ? wanted : insert.fromQuery() ? 2 * Long.highestOneBit(reached) - 1 : rows;
    CommandBuilder.Part row = sample;
    if (row == null
        || !execution.host().server().dialect().queries().has(QueryTrait.REMEMBERS_INSERT_ID)
        || TableOptions.lackTransactions(insert.row().table().options())
        || reserved <= used
        || !execution.fitsOneStatement((reserved - used) * (row.size() + 4))) {
      return;
    }
    CommandBuilder sql =
        new CommandBuilder().add(insert.head().replaceFirst("^(REPLACE|INSERT IGNORE)", "INSERT"));
    for (long i = used; i < reserved; i++) {
      sql.add(i == used ? " VALUES (" : ", (").add(row).add(")");
    }
    used = reserved;
    Host host = execution.host();
    host.transactions()
        .rehearse(
            () -> {
              try {
                execution
                    .control()
                    .aside(() -> sql.build(true).run(host.server(), execution.control()));
              } catch (SQLException e) {
                // A row that is rejected has reserved the keys all the same.
                if (RowInserter.endsTransaction(e)) {
                  throw e;
                }
              }
            });
  }
}
