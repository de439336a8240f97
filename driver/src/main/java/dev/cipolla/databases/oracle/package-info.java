/**
 * Oracle, and H2 in the mode that stands in for it: its SQL, types, dialect and definitions. The
 * layers below find it as services, and never name it.
 *
 * <p>It works on the caller's thread and connection, and never sends a protected value.
 */
@NullMarked
package dev.cipolla.databases.oracle;

import org.jspecify.annotations.NullMarked;
