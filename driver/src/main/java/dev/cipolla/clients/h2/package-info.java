/**
 * What H2's JDBC driver does its own way. A driver that no folder knows is treated alike.
 *
 * <p>It must never put a value into a message. It runs on the thread that uses the connection.
 */
@NullMarked
package dev.cipolla.clients.h2;

import org.jspecify.annotations.NullMarked;
