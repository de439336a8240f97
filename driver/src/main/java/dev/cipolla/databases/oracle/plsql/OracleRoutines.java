package dev.cipolla.databases.oracle.plsql;

import dev.cipolla.databases.oracle.OracleLanguage;
import dev.cipolla.databases.oracle.OracleTypes;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Runner;
import dev.cipolla.routine.RoutineLanguage;
import dev.cipolla.routine.Signature;
import dev.cipolla.routine.Step;
import dev.cipolla.routine.Units;
import dev.cipolla.sql.Language;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Oracle's procedures and blocks, in PL/SQL. */
public final class OracleRoutines implements RoutineLanguage {
  @Override
  public boolean serves(Language language) {
    return language instanceof OracleLanguage;
  }

  @Override
  public Reader reader(Runner runner) {
    return procedure ->
        PackageSource.isPackage(procedure)
            ? PlSqlParser.declarations(procedure, runner)
            : PlSqlParser.parse(procedure.sql(), runner);
  }

  @Override
  public Signature signature(Tokens in, @Nullable String collation) throws SQLException {
    return PlSqlTypes.head(in, anchor -> SqlType.OPAQUE).signature();
  }

  @Override
  public SqlType type(String text, @Nullable String collation) {
    return OracleTypes.parse(text);
  }

  @Override
  public @Nullable String qualifier(Connection raw) throws SQLException {
    return raw.getSchema();
  }

  @Override
  public void checkCallToServer(Step.Call call) throws SQLException {
    throw Errors.refusal(
        "PL/SQL on protected tables that calls "
            + String.join(".", call.name())
            + ", which the server runs",
        "Call it in a statement of its own.");
  }

  @Override
  public Optional<Blocks> blocks() {
    return Optional.of(new PlSql());
  }

  @Override
  public Optional<Units> units() {
    return Optional.of(new OracleUnits());
  }
}
