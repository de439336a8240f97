package dev.cipolla.jmeter.method;

/** A cell's slices, split at the end of the start-up transient. */
public record Measured(Cell cell, Series startUp, Series steady) {}
