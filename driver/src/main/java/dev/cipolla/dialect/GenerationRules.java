package dev.cipolla.dialect;

import dev.cipolla.schema.Column;
import dev.cipolla.schema.Generation;
import dev.cipolla.schema.Table;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * What a database demands of generated columns and of expressions in keys. It never sees those that
 * read protected data, so each method raises its error for it.
 */
public interface GenerationRules {
  /** For a generated column of the table. */
  void check(Table table, Column column, Generation generation) throws SQLException;

  /** For an expression in an index, before its type is known. */
  void check(Table table, Table.Index index, String expression) throws SQLException;

  void checkTypeOfKeyPart(SqlType type) throws SQLException;

  /** For a column that is redefined. Either generation is null if there is none. */
  void checkChange(@Nullable Generation before, @Nullable Generation after) throws SQLException;

  /** For a column that an expression reads, and that is dropped or else renamed. */
  void checkLoss(String column, boolean dropped, boolean inKey) throws SQLException;

  /** For a foreign key that has this generated column, or a column from which it is made. */
  void checkForeignKey(Table.ForeignKey key, Generation generation, boolean ofSource)
      throws SQLException;
}
