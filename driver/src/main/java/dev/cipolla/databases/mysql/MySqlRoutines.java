package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.Sql;
import dev.cipolla.exec.Runner;
import dev.cipolla.routine.Routine;
import dev.cipolla.routine.RoutineLanguage;
import dev.cipolla.routine.Signature;
import dev.cipolla.sql.Language;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The procedures of MySQL and MariaDB, which are written in the standard's SQL/PSM. */
public final class MySqlRoutines implements RoutineLanguage {
  @Override
  public boolean serves(Language language) {
    return language instanceof MySqlFamily;
  }

  @Override
  public Reader reader(Runner runner) throws SQLException {
    Syntax syntax = runner.environment().syntax().standard();
    String collation = databaseCollation(runner);
    return procedure -> Routine.parse(procedure, syntax, collation);
  }

  @Override
  public Signature signature(Tokens in, @Nullable String collation) throws SQLException {
    return Signature.read(in, collation);
  }

  @Override
  public SqlType type(String text, @Nullable String collation) {
    return MySqlTypes.parse(text, collation);
  }

  @Override
  public @Nullable String qualifier(Connection raw) throws SQLException {
    return raw.getCatalog();
  }

  @Override
  public boolean sumsRowCounts(Syntax syntax) {
    return MySqlFamily.isMariaDb(syntax);
  }

  @Override
  public boolean keepsConditionsOverAssignments(Syntax syntax) {
    return MySqlFamily.isMariaDb(syntax);
  }

  private static String databaseCollation(Runner runner) throws SQLException {
    return Sql.column(runner.raw(), "SELECT @@collation_database").get(0);
  }
}
