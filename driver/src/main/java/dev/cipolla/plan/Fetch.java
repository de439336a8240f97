package dev.cipolla.plan;

import java.util.List;

/**
 * All that a plan reads from the server, in one statement and so from one snapshot. Several reads
 * are the parts of a UNION ALL, whose first column tells them apart.
 *
 * @param reads each read's columns
 * @param streamed the read that comes last and is used as it arrives, or -1
 * @param locks statements to run first
 */
public record Fetch(ServerSql sql, List<List<Fetched>> reads, int streamed, List<String> locks) {}
