/**
 * Measures column encryption beside the database's own transparent data encryption.
 *
 * <p>It must never change the MySQL installation that it starts a server from. The main thread runs
 * it, and one JMeter thread sends its requests.
 */
@NullMarked
package dev.cipolla.studies.tde;

import org.jspecify.annotations.NullMarked;
