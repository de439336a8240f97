/**
 * What pgjdbc does its own way: the types of parameters, the conversions of results, and COPY.
 *
 * <p>Each object serves one connection, and no error holds a value.
 */
@NullMarked
package dev.cipolla.clients.pgjdbc;

import org.jspecify.annotations.NullMarked;
