/** Single operations on every combination of open and sealed onions. */
@NullMarked
package dev.cipolla.jmeter.study.layouts;

import org.jspecify.annotations.NullMarked;
