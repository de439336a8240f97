/**
 * What MySQL's Connector/J does its own way. It is no dependency of ours, so it is reached only by
 * reflection.
 *
 * <p>It must never put a value into a message. It runs on the thread that uses the connection.
 */
@NullMarked
package dev.cipolla.clients.connectorj;

import org.jspecify.annotations.NullMarked;
