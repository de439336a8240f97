package dev.cipolla.onion;

/**
 * A physical column that holds one form.
 *
 * @param sealed under an outer random layer, so that the server can do nothing with it
 */
public record Cell(String name, Form form, boolean sealed) {}
