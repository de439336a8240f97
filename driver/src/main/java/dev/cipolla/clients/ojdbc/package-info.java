/**
 * What Oracle's JDBC driver does its own way.
 *
 * <p>It must never put a value into a message. It runs on the thread that uses the connection.
 */
@NullMarked
package dev.cipolla.clients.ojdbc;

import org.jspecify.annotations.NullMarked;
