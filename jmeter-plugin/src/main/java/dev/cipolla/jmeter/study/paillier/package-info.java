/**
 * The speed of Paillier variants. They are for comparison only, and the driver has none of them.
 */
@NullMarked
package dev.cipolla.jmeter.study.paillier;

import org.jspecify.annotations.NullMarked;
