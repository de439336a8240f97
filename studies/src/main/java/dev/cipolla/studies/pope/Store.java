package dev.cipolla.studies.pope;

import dev.cipolla.studies.Link;
import java.io.IOException;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;

/** One way to keep the photos, and to find those in a range. */
interface Store extends AutoCloseable {
  void insert(int id, int[] values) throws IOException, SQLException;

  /** The ids of the photos that are in all the ranges, each once. */
  BitSet find(List<Album.Range> ranges) throws IOException, SQLException;

  Link link();

  /** The pairs of a dimension's values of which the server cannot tell which is the greater. */
  Pairs unordered(int dimension, int[] values);

  @Override
  void close() throws IOException, SQLException;
}
