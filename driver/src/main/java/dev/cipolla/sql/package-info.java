/**
 * Reads SQL text into the driver's own tree. What has no node here is refused.
 *
 * <p>It never talks to a server. A tree does not change once it is built, so threads share it; a
 * lexer or parser is for one thread.
 */
@NullMarked
package dev.cipolla.sql;

import org.jspecify.annotations.NullMarked;
