/**
 * What MySQL's Connector/J does its own way. It is no dependency of ours, so it is reached only by
 * reflection.
 */
@NullMarked
package dev.cipolla.clients.connectorj;

import org.jspecify.annotations.NullMarked;
