/** The policy file: what the server may learn about each column. */
@NullMarked
package dev.cipolla.policy;

import org.jspecify.annotations.NullMarked;
