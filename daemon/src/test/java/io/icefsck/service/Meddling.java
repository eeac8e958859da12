package io.icefsck.service;

import io.icefsck.catalog.Catalog;
import io.icefsck.storage.Location;
import io.icefsck.storage.Storage;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** A real catalog whose storage calls a hook first, which may throw or hang. */
final class Meddling {
  private Meddling() {}

  static UnaryOperator<Catalog> before(Consumer<String> hook) {
    return catalog -> wrap(Catalog.class, catalog, hook);
  }

  static Catalog beforeListing(Catalog catalog, Runnable hook) {
    return wrap(
        Catalog.class,
        catalog,
        call -> {
          if (call.equals("tables")) {
            hook.run();
          }
        });
  }

  private static <T> T wrap(Class<T> type, T real, Consumer<String> hook) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, args) -> {
              if (args != null && args[0] instanceof Location place) {
                hook.accept(method.getName() + " " + place.text());
              } else if (method.getName().equals("tables")) {
                hook.accept("tables");
              }
              try {
                Object result = method.invoke(real, args);
                return result instanceof Storage more ? wrap(Storage.class, more, hook) : result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
