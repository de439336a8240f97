/** Runs plans: server statements, the operators that finish them, and writes. */
@NullMarked
package dev.cipolla.exec;

import org.jspecify.annotations.NullMarked;
