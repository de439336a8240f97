/** Database servers for tests. */
@NullMarked
package dev.cipolla.testkit;

import org.jspecify.annotations.NullMarked;
