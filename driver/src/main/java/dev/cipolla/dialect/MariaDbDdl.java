package dev.cipolla.dialect;

import dev.cipolla.schema.Column;
import dev.cipolla.sql.Syntax;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where MariaDB defines tables otherwise than MySQL. */
final class MariaDbDdl extends MySqlDdl {
  MariaDbDdl(Syntax syntax) {
    super(syntax);
  }

  @Override
  public String definition(Column column, @Nullable String tableCollation) {
    return super.definition(column, tableCollation).replace(" /*!80023 INVISIBLE */", " INVISIBLE");
  }

  @Override
  String dropCheck(String name) {
    return "DROP CONSTRAINT " + quote(name);
  }

  @Override
  public String constraintName(String table, boolean foreignKey, List<String> others) {
    if (foreignKey) {
      return super.constraintName(table, true, others);
    }
    return Stream.iterate(1, n -> n + 1)
        .map(n -> "CONSTRAINT_" + n)
        .filter(name -> !others.contains(name))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public boolean honoursInlineReferences() {
    return true;
  }
}
