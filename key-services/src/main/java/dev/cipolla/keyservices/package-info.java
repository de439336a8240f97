/** The master keys that need a cloud's own library, which is too large for the driver's jar. */
@NullMarked
package dev.cipolla.keyservices;

import org.jspecify.annotations.NullMarked;
