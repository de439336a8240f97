package dev.cipolla.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.admin.Database;
import dev.cipolla.admin.PlainDatabase;
import dev.cipolla.admin.check.Checker;
import dev.cipolla.admin.check.Finding;
import dev.cipolla.admin.check.Verdict;
import dev.cipolla.engine.Session;
import dev.cipolla.exec.Control;
import dev.cipolla.policy.Policy;
import dev.cipolla.sql.Masking;
import dev.cipolla.sql.Shape;
import dev.cipolla.testkit.OnMariaDb;
import dev.cipolla.value.Value;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A check on the plain database must foretell what the driver does with the generator's statements.
 */
@Tag(OnMariaDb.CONNECTOR_J)
class VerdictsTest {
  /** These two are raised for a row that is read, so no plan tells of them. */
  private static final Pattern BY_STORED_VALUE =
      Pattern.compile("a number of more than 15 digits|a time that has more decimals");

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void verdictsAreWhatTheDriverDoes(int seed) throws SQLException {
    Dice dice = new Dice(seed + Integer.getInteger("seedOffset", 0));
    RandomSchema schema = new RandomSchema(dice);
    RandomExpressions expressions = new RandomExpressions(dice, schema);
    RandomQueries queries = new RandomQueries(dice, schema, expressions);
    RandomWrites writes = new RandomWrites(dice, schema, expressions);
    Policy policy = Policy.parse(schema.policy(), "policy");
    List<String> wrong = new ArrayList<>();
    Set<Verdict> seen = EnumSet.noneOf(Verdict.class);
    try (Twins twins = new Twins(schema.policy(), "", Domain.MARKERS)) {
      schema.setup.forEach(twins::run);
      try (PlainDatabase plain = PlainDatabase.open(new Database(twins.plainUrl()))) {
        Session session = plain.session();
        for (String sql : schema.setup.stream().filter(sql -> sql.startsWith("SET ")).toList()) {
          session.run(sql, List.of(), Control.defaults());
        }
        Checker checker = new Checker(session, policy, plain.objects(policy, notice -> {}));
        twins.encrypted().setAutoCommit(false);
        for (int i = 0; i < 250; i++) {
          Probe probe =
              dice.oneIn(4)
                  ? queries.probe(writes.next(dice.pick(schema.tables)), false, false)
                  : queries.next();
          Finding told =
              checker.judge(probe.sql(), probe.parameters().stream().map(Value::of).toList());
          String done = whatHappens(twins.encrypted(), probe);
          seen.add(told.verdict());
          boolean right =
              switch (done) {
                case "refused" -> told.verdict() == Verdict.REFUSED;
                case "refused for a value" -> !told.fails();
                case "whole table" -> told.verdict() == Verdict.WHOLE_TABLE;
                case "error" -> told.verdict() != Verdict.REFUSED;
                default -> told.verdict().compareTo(Verdict.WHOLE_TABLE) < 0 && !told.fails();
              };
          if (!right) {
            wrong.add(probe + ": " + done + ", but told " + told.verdict() + " " + told.reason());
          }
          // Without its values, a statement that ran must still be one that can be judged.
          String recorded =
              Masking.withoutValues(
                  Shape.split(probe.sql(), session.environment().syntax()).get(0));
          Finding blind = checker.judge(recorded);
          if (!done.equals("error")
              && !done.startsWith("refused")
              && (blind.fails() || blind.verdict() == Verdict.REFUSED)) {
            wrong.add(recorded + ": " + done + ", but told " + blind.reason());
          }

          twins.encrypted().rollback();
        }
      }
    }
    assertThat(wrong).isEmpty();
    assertThat(seen).contains(Verdict.SERVER, Verdict.DRIVER, Verdict.WHOLE_TABLE);
  }

  private static String whatHappens(Connection connection, Probe probe) {
    try (PreparedStatement statement = connection.prepareStatement(probe.sql())) {
      for (int i = 0; i < probe.parameters().size(); i++) {
        statement.setObject(i + 1, probe.parameters().get(i));
      }
      statement.execute();
      for (SQLWarning each = statement.getWarnings(); each != null; each = each.getNextWarning()) {
        if (each.getMessage().contains("all of the table")) {
          return "whole table";
        }
      }
      return "answer";
    } catch (SQLException e) {
      if (!"0A000".equals(e.getSQLState())) {
        return "error";
      }
      return BY_STORED_VALUE.matcher(e.getMessage()).find() ? "refused for a value" : "refused";
    }
  }
}
