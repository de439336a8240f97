/** Changes what the server stores, in steps that survive a crash and live traffic. */
@NullMarked
package dev.cipolla.change;

import org.jspecify.annotations.NullMarked;
