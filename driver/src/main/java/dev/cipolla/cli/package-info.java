/** The command line: options, prompts, output and exit codes. */
@NullMarked
package dev.cipolla.cli;

import org.jspecify.annotations.NullMarked;
