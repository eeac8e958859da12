package io.icefsck.cost;

/** Requests to storage that are expected, and so need not be whole. */
public record Requests(double lists, double gets, double heads) {
  public static final Requests NONE = new Requests(0, 0, 0);

  public Requests plus(Requests other) {
    return new Requests(lists + other.lists, gets + other.gets, heads + other.heads);
  }

  public Requests times(double factor) {
    return new Requests(lists * factor, gets * factor, heads * factor);
  }
}
