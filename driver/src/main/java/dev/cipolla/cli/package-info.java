/**
 * The command line: options, prompts, output and exit codes.
 *
 * <p>The work itself belongs in {@code admin}. A command never prints a password or a URL that may
 * hold one. Each runs once, on the main thread.
 */
@NullMarked
package dev.cipolla.cli;

import org.jspecify.annotations.NullMarked;
