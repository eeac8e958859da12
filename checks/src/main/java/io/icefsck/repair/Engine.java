package io.icefsck.repair;

/** Whose commands a plan prints. Where Trino has none for a step, Spark's stand in. */
public enum Engine {
  SPARK,
  TRINO
}
