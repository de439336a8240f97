/** The command {@code cipolla study}, which only chooses a study. It runs on the main thread. */
@NullMarked
package dev.cipolla.studies.cli;

import org.jspecify.annotations.NullMarked;
