/**
 * H2 in its default mode: its SQL, types, dialect and copying. The layers below find it as
 * services, and never name it.
 */
@NullMarked
package dev.cipolla.databases.h2;

import org.jspecify.annotations.NullMarked;
