package dev.cipolla.schema;

import java.util.List;

/**
 * A view over protected tables. It lives in the catalog alone.
 *
 * @param columns its column names, fixed when it was created
 * @param sql its query
 */
public record View(String name, List<String> columns, String sql) {}
