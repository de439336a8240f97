package dev.cipolla.eval;

import dev.cipolla.sql.Syntax;
import java.util.Set;

/**
 * The session settings that plans depend on. It is part of a plan's cache key.
 *
 * @param modes the words of sql_mode
 * @param collation the connection's, which text constants have
 * @param divisionScale MySQL's div_precision_increment
 */
public record Environment(
    Syntax syntax, Set<String> modes, String collation, int divisionScale, long groupConcatLimit) {}
