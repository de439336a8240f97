package dev.cipolla.ddl;

import dev.cipolla.error.Errors;
import dev.cipolla.keys.Keyring;
import dev.cipolla.onion.Cell;
import dev.cipolla.onion.Encoding;
import dev.cipolla.onion.Form;
import dev.cipolla.onion.Format;
import dev.cipolla.policy.Policy;
import dev.cipolla.policy.Rule;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Storage;
import dev.cipolla.value.Collations;
import dev.cipolla.value.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Makes the storage that a policy asks for. */
final class Storages {
  private Storages() {}

  /** With a key and cells of its own. */
  static Storage.Encrypted create(Policy policy, String table, Column column, Format format)
      throws SQLException {
    requireEncryptable(table, column);
    return with(
        policy,
        table,
        column,
        Keyring.newKeyId(),
        Encoding.of(column.type()).in(format),
        List.of());
  }

  /** Under the present key, and with those of the present cells that the policy still wants. */
  static Storage.Encrypted adapt(
      Policy policy, String table, Column column, Storage.Encrypted stored) throws SQLException {
    return with(policy, table, column, stored.keyId(), stored.encoding(), stored.cells());
  }

  private static Storage.Encrypted with(
      Policy policy,
      String table,
      Column column,
      String keyId,
      Encoding encoding,
      List<Cell> present)
      throws SQLException {
    if (encoding.format() == Format.ONE && policy.rule(table, column.name()).needsFormatTwo()) {
      throw Schema.needsUpgrade(table);
    }
    List<Cell> cells = new ArrayList<>();
    for (Cell cell :
        policy.cells(
            table, column.name(), encoding, form -> Names.cell(column.name(), form.name()))) {
      String collation = column.type().collation();
      if (cell.form() != Form.RND && collation != null && !Collations.supports(collation)) {
        throw Errors.refusal(
            "'"
                + Rule.word(cell.form(), cell.sealed())
                + "' on "
                + table
                + "."
                + column.name()
                + " under the collation "
                + collation,
            "Use utf8mb4_0900_ai_ci, utf8mb4_general_ci, utf8mb4_unicode_ci or a _bin collation.");
      }
      cells.add(present.stream().filter(cell::isLike).findFirst().orElse(cell));
    }
    return new Storage.Encrypted(column.type(), keyId, encoding, List.copyOf(cells));
  }

  /** The same forms under another key, and so in new cells. */
  static Storage.Encrypted rekey(
      String column, Storage.Encrypted stored, String keyId, Encoding encoding) {
    List<Cell> cells =
        stored.cells().stream()
            .map(cell -> cell.withName(Names.cell(column, cell.form().name())))
            .toList();
    return new Storage.Encrypted(stored.type(), keyId, encoding, cells);
  }

  static void requireEncryptable(String table, Column column) throws SQLException {
    String what =
        column.autoIncrement()
            ? "the AUTO_INCREMENT column "
            : column.type().kind() == Kind.OPAQUE
                    || column.type().kind() == Kind.INTERVAL
                    || column.type().zeroFilled()
                ? "the type of "
                : null;
    if (what != null) {
      throw Errors.refusal(
          "to encrypt " + what + table + "." + column.name(),
          "Make the column plain in the policy.");
    }
  }
}
