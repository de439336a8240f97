package dev.cipolla.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** Finds what the folders of the databases and of the wrapped drivers provide. */
public final class Services {
  private Services() {}

  /**
   * Asks the driver's own class loader, since a thread's may not see the driver, or see another
   * copy.
   */
  public static <T> List<T> load(Class<T> service) {
    List<T> found = new ArrayList<>();
    ServiceLoader.load(service, service.getClassLoader()).forEach(found::add);
    if (found.isEmpty()) {
      throw new IllegalStateException(
          "Cipolla's jar lacks META-INF/services/"
              + service.getName()
              + ". Keep its service files when you repackage it.");
    }
    return List.copyOf(found);
  }
}
