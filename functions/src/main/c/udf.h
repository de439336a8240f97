/* The calling convention for loadable functions, which MySQL and MariaDB share. Declaring it here
 * lets one library serve both, and be built without either server's headers. */
#ifndef CIPOLLA_UDF_H
#define CIPOLLA_UDF_H

#include <stdbool.h>

enum { UDF_STRING = 0, UDF_MESSAGE_SIZE = 512 };

typedef struct {
  unsigned int count;
  int *types;
  char **values;
  unsigned long *lengths;
  /* The servers' further members are not used. */
} udf_args;

typedef struct {
  bool maybe_null;
  unsigned int decimals;
  unsigned long max_length;
  char *state;
  bool constant;
} udf_call;

/* CIPOLLA_ADD(a, b, modulus): the ciphertext of the sum of two values; NULL if one is NULL. */
bool cipolla_add_init(udf_call *call, udf_args *args, char *message);
char *cipolla_add(udf_call *call, udf_args *args, char *buffer, unsigned long *length, char *is_null, char *error);
void cipolla_add_deinit(udf_call *call);

/* CIPOLLA_SUM(cell, modulus): the ciphertext of the sum of a group; NULL if it has no value. */
bool cipolla_sum_init(udf_call *call, udf_args *args, char *message);
void cipolla_sum_clear(udf_call *call, char *is_null, char *error);
void cipolla_sum_add(udf_call *call, udf_args *args, char *is_null, char *error);
char *cipolla_sum(udf_call *call, udf_args *args, char *buffer, unsigned long *length, char *is_null, char *error);
void cipolla_sum_deinit(udf_call *call);

#endif
