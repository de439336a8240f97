package dev.cipolla.jdbc;

import dev.cipolla.engine.Prepared;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.value.Value;
import java.sql.CallableStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A call of a stored procedure, which runs in the driver if it touches protected data. */
final class CipollaCallableStatement extends AbstractCallableStatement {
  private final Set<Integer> registered = new HashSet<>();

  /** The list that the engine has put the last call's outputs into. */
  private List<Value> lastParameters = List.of();

  private @Nullable ResultSet outputs;

  CipollaCallableStatement(
      CipollaConnection connection, ResultOptions options, Prepared prepared, Preparer preparer)
      throws SQLException {
    super(connection, options, prepared, preparer);
  }

  @Override
  @Nullable CallableStatement callable() throws SQLException {
    return (CallableStatement) passing();
  }

  @Override
  @Nullable CallableStatement callableByName() throws SQLException {
    CallableStatement call = callable();
    if (call != null) {
      forgetParameters();
    }
    return call;
  }

  @Override
  void register(int index) throws SQLException {
    checkIndex(index);
    registered.add(index);
  }

  @Override
  List<Value> parameters() throws SQLException {
    for (int index : registered) {
      if (!isSet(index)) {
        keep(index, null);
      }
    }
    outputs = null;
    lastParameters = super.parameters();
    return lastParameters;
  }

  @Override
  int output(int index) throws SQLException {
    checkIndex(index);
    return index;
  }

  @Override
  ResultSet outputs() throws SQLException {
    if (lastParameters.isEmpty()) {
      throw Misuse.state("No output parameters returned by procedure.");
    }
    if (outputs == null) {
      List<ResultColumn> columns = new ArrayList<>();
      @Nullable Object[] row = new Object[lastParameters.size()];
      for (Value value : lastParameters) {
        row[columns.size()] = value.content();
        columns.add(
            new ResultColumn("parameter " + (columns.size() + 1), value.type(), true, null, true));
      }
      outputs =
          new ValueResultSet(
              columns,
              new BufferedRows(Collections.singletonList(row)),
              connection.getters,
              connection,
              null);
      outputs.next();
    }
    return outputs;
  }

  @Override
  int indexOf(String name) throws SQLException {
    throw Misuse.unsupported("a parameter by name");
  }
}
