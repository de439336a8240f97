package dev.cipolla.keys;

/** What a connection unlocks the catalog with. */
public interface KeySource {}
