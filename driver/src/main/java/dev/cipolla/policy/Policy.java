package dev.cipolla.policy;

/** What the server may learn about each column. */
public record Policy() {}
