package dev.cipolla.keys;

import dev.cipolla.error.Errors;
import java.sql.SQLException;
import java.util.Optional;

/** Makes the key providers that settings name, one instance of each class. */
final class KeyProviders {
  private static final ClassValue<Holder> INSTANCES =
      new ClassValue<>() {
        @Override
        protected Holder computeValue(Class<?> type) {
          return new Holder();
        }
      };

  private KeyProviders() {}

  static MasterKey named(String className) throws SQLException {
    try {
      Class<? extends MasterKey> type = find(className).asSubclass(MasterKey.class);
      return INSTANCES.get(type).instance(type);
    } catch (ReflectiveOperationException | ClassCastException e) {
      SQLException error =
          Errors.setup(
              "Cannot make the key provider "
                  + className
                  + " ("
                  + e.getClass().getSimpleName()
                  + ")",
              "Put it on the class path, as a public class that implements dev.cipolla.KeyProvider"
                  + " and has a public constructor without parameters.");
      error.initCause(e);
      throw error;
    }
  }

  /** Does not initialise the class, because a URL may name any. */
  private static Class<?> find(String className) throws ClassNotFoundException {
    try {
      return Class.forName(className, false, Thread.currentThread().getContextClassLoader());
    } catch (ClassNotFoundException e) {
      return Class.forName(className, false, KeyProviders.class.getClassLoader());
    }
  }

  private static final class Holder {
    private Optional<MasterKey> instance = Optional.empty();

    synchronized MasterKey instance(Class<? extends MasterKey> type)
        throws ReflectiveOperationException {
      if (instance.isEmpty()) {
        instance = Optional.of(type.getConstructor().newInstance());
      }
      return instance.orElseThrow();
    }
  }
}
