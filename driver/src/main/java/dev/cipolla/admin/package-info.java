/** Jobs on whole databases: copying into and out of encryption, auditing, and grants. */
@NullMarked
package dev.cipolla.admin;

import org.jspecify.annotations.NullMarked;
