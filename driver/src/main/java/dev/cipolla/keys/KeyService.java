package dev.cipolla.keys;

import java.sql.SQLException;

/** A kind of master key that comes in a jar of its own, and is found by {@code ServiceLoader}. */
public interface KeyService {
  String scheme();

  /**
   * Checks the URI, and asks nothing of the service: every connection calls this, also while the
   * service is down. Keys from equal URIs must be equal.
   */
  MasterKey open(KeyUri uri) throws SQLException;
}
