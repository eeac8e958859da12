package io.icefsck.spark;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * A value as bytes, for the way between driver and executors. Any record can travel, and so can a
 * {@link ByteBuffer}, which neither of Spark's serializers allows.
 */
final class Parcel<T> implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A record's class, and the values of its components. */
  private record Parts(Class<?> type, Object values) implements Serializable {}

  private record Buffer(Object bytes) implements Serializable {}

  private record Shape(Constructor<?> constructor, List<Method> accessors) {}

  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          RecordComponent[] parts = type.getRecordComponents();
          Method[] accessors =
              Arrays.stream(parts).map(RecordComponent::getAccessor).toArray(Method[]::new);
          AccessibleObject.setAccessible(accessors, true);
          try {
            Constructor<?> constructor =
                type.getDeclaredConstructor(
                    Arrays.stream(parts).map(RecordComponent::getType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return new Shape(constructor, List.of(accessors));
          } catch (NoSuchMethodException e) {
            throw new IllegalStateException(type + " has no canonical constructor.", e);
          }
        }
      };

  private final byte[] bytes;

  Parcel(T value) {
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new Packer(written)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw new IllegalArgumentException("A value cannot be sent: " + e, e);
    }
    bytes = written.toByteArray();
  }

  @SuppressWarnings("unchecked") // The constructor wrote a T.
  T open() {
    try (ObjectInputStream in = new Unpacker(bytes)) {
      return (T) in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("A value cannot be received: " + e, e);
    }
  }

  private static final class Packer extends ObjectOutputStream {
    Packer(ByteArrayOutputStream out) throws IOException {
      super(out);
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object value) throws IOException {
      if (value instanceof ByteBuffer buffer) {
        byte[] content = new byte[buffer.remaining()];
        buffer.duplicate().get(content);
        return new Buffer(content);
      }
      if (!(value instanceof Record) || value instanceof Serializable) {
        return value;
      }
      List<Method> accessors = SHAPES.get(value.getClass()).accessors();
      Object[] values = new Object[accessors.size()];
      try {
        for (int i = 0; i < values.length; i++) {
          values[i] = accessors.get(i).invoke(value);
        }
      } catch (ReflectiveOperationException e) {
        throw new InvalidObjectException(value.getClass() + ": " + e);
      }
      return new Parts(value.getClass(), values);
    }
  }

  private static final class Unpacker extends ObjectInputStream {
    Unpacker(byte[] bytes) throws IOException {
      super(new ByteArrayInputStream(bytes));
      enableResolveObject(true);
    }

    @Override
    protected Object resolveObject(Object value) throws IOException {
      if (value instanceof Buffer buffer) {
        return ByteBuffer.wrap((byte[]) buffer.bytes());
      }
      if (!(value instanceof Parts parts)) {
        return value;
      }
      try {
        return SHAPES.get(parts.type()).constructor().newInstance((Object[]) parts.values());
      } catch (ReflectiveOperationException e) {
        throw new InvalidObjectException(parts.type() + ": " + e);
      }
    }
  }
}
