package dev.cipolla.plan;

import dev.cipolla.eval.Conversion;
import dev.cipolla.value.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * A column of a server result.
 *
 * @param position from 1, as in JDBC
 * @param type what to read it as
 * @param decoder decrypts what was read, unless that is NULL
 */
public record Fetched(int position, SqlType type, @Nullable Conversion decoder) {}
