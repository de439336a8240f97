package dev.cipolla.jdbc;

import dev.cipolla.engine.Prepared;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.value.Value;
import java.sql.CallableStatement;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call of a stored procedure, which runs in the driver if it touches protected data. */
final class CipollaCallableStatement extends AbstractCallableStatement {
  private List<CallSignature.Parameter> signature = List.of();
  private @Nullable Prepared signatureOf;

  /** The list that the engine has put the last call's outputs into. */
  private List<Value> lastParameters = List.of();

  private @Nullable ResultSet outputs;

  CipollaCallableStatement(
      CipollaConnection connection, ResultOptions options, String sql, Preparer preparer)
      throws SQLException {
    super(connection, options, sql, preparer);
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
  List<Value> parameters() throws SQLException {
    for (int index = 1; index <= signature().size(); index++) {
      if (signature().get(index - 1).mode() == ParameterMetaData.parameterModeOut) {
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
    if (signature().get(index - 1).mode() == ParameterMetaData.parameterModeIn) {
      throw Misuse.argument("Parameter number " + index + " is not an OUT parameter");
    }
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
      for (int i = 0; i < row.length; i++) {
        row[i] = lastParameters.get(i).content();
        columns.add(
            new ResultColumn(
                signature().get(i).name(), signature().get(i).type(), true, null, true));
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
    for (int i = 0; name != null && !name.isEmpty() && i < signature().size(); i++) {
      if (signature().get(i).name().equalsIgnoreCase(name)) {
        return i + 1;
      }
    }
    throw Misuse.argument("No parameter named '" + name + "'");
  }

  @Override
  ParameterMetaData describeParameters() throws SQLException {
    return new ParameterDescriptions(
        signature().stream()
            .map(
                parameter ->
                    new ParameterDescriptions.Entry(
                        parameter.mode(), CallSignature.describe(parameter.type(), connection)))
            .toList());
  }

  private List<CallSignature.Parameter> signature() throws SQLException {
    if (signatureOf != prepared()) {
      signature = CallSignature.of(prepared(), connection);
      signatureOf = prepared();
    }
    return signature;
  }
}
