package dev.cipolla.schema;

import dev.cipolla.onion.Cell;
import dev.cipolla.onion.Encoding;
import dev.cipolla.onion.Form;
import dev.cipolla.onion.Granularity;
import dev.cipolla.value.SqlType;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where and how a column's values are stored. */
public sealed interface Storage {
  SqlType type();

  /** The physical columns. */
  List<String> names();

  /** Whether it is read only beside its row's key. */
  default boolean isBound() {
    return this instanceof Encrypted stored && stored.cells().stream().anyMatch(Cell::bound);
  }

  record Plain(SqlType type, String name) implements Storage {
    @Override
    public List<String> names() {
      return List.of(name);
    }
  }

  /** Cells of the same form compare with each other on the server if their key ids are equal. */
  record Encrypted(SqlType type, String keyId, Encoding encoding, List<Cell> cells)
      implements Storage {
    /** The cell of this form, if the server can use it. */
    public Optional<Cell> open(Form form) {
      return cells.stream().filter(cell -> cell.form() == form && !cell.sealed()).findFirst();
    }

    /** The open cell that narrows down a range, if there is one. */
    public Optional<Cell> rangeCell() {
      return open(Form.OPE).or(() -> open(Form.BUCKET));
    }

    public @Nullable Granularity granularity() {
      return Cell.granularityOf(cells);
    }

    /** The cell that values are read from. */
    public Cell readable() {
      return open(Form.RND).or(() -> open(Form.DET)).orElseThrow();
    }

    @Override
    public List<String> names() {
      return cells.stream().map(Cell::name).toList();
    }

    public Encrypted withCells(List<Cell> newCells) {
      return new Encrypted(type, keyId, encoding, List.copyOf(newCells));
    }
  }
}
