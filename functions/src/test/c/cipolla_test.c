/* Calls the functions as a server does, under the address sanitizer. Each argument has a heap block
 * of exactly its length, so that a read past it is caught. */
#include <assert.h>
#include <gmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "udf.h"

static int errors;
static int types[3];
static char *values[3];
static unsigned long lengths[3];
static char message[UDF_MESSAGE_SIZE];

void my_message(unsigned int code, const char *text, unsigned long flags) {
  assert(code == 1210 && text != NULL && flags == 0);
  errors++;
}

/* A random argument whose first byte is `top`; a negative length makes it NULL. */
static void set(int index, long length, int top) {
  free(values[index]);
  values[index] = length < 0 ? NULL : malloc(length);
  lengths[index] = length < 0 ? 0 : length;
  for (long i = 0; i < length; i++) {
    values[index][i] = (char) (i == 0 ? top : rand());
  }
}

static void read_number(mpz_t number, const char *bytes, unsigned long length) {
  mpz_import(number, length, 1, 1, 1, 0, bytes);
}

static void sums_are_products(void) {
  udf_args args = {2, types, values, lengths};
  udf_call call = {0};
  mpz_t expected, factor, modulus;
  mpz_inits(expected, factor, modulus, NULL);
  assert(!cipolla_sum_init(&call, &args, message));
  for (int group = 0; group < 300; group++) {
    long width = group % 2 ? 768 : 1 + rand() % 2048;
    char is_null = 0, error = 0;
    unsigned long length;
    int cells = 0;
    cipolla_sum_clear(&call, &is_null, &error);
    set(1, width, 0xF0);
    read_number(modulus, values[1], width);
    mpz_set_ui(expected, 1);
    for (int row = rand() % 5; row > 0; row--) {
      set(0, rand() % 4 ? width : -1, 1 + rand() % 0xE0);
      cipolla_sum_add(&call, &args, &is_null, &error);
      if (values[0] != NULL) {
        read_number(factor, values[0], width);
        mpz_mul(expected, expected, factor);
        cells++;
      }
    }
    char *result = cipolla_sum(&call, &args, NULL, &length, &is_null, &error);
    assert(is_null == (cells == 0) && errors == 0);
    if (cells > 0) {
      read_number(factor, result, length);
      mpz_mod(expected, expected, modulus);
      assert(length == (unsigned long) width && mpz_cmp(factor, expected) == 0);
    }
  }
  cipolla_sum_deinit(&call);
  mpz_clears(expected, factor, modulus, NULL);
}

static void malformed_input_is_an_error(void) {
  static const long widths[] = {-1, 0, 1, 7, 8, 768, 2048, 2049, 70000};
  udf_args args = {3, types, values, lengths};
  udf_call call = {0};
  assert(!cipolla_add_init(&call, &args, message));
  for (int i = 0; i < 9 * 9 * 9 * 2; i++) {
    long a = widths[i % 9], b = widths[i / 9 % 9], width = widths[i / 81 % 9];
    bool too_large = i >= 9 * 9 * 9;
    char is_null = 0, error = 0;
    unsigned long length;
    int before = errors;
    set(0, a, 1);
    set(1, b, too_large ? 0xFF : 2);
    set(2, width, 0x80);
    cipolla_add(&call, &args, NULL, &length, &is_null, &error);
    bool good = a == width && b == width && width > 0 && width <= 2048 && !too_large;
    assert(is_null == (a < 0 || b < 0));
    assert(errors - before == (!is_null && !good));
    assert(length == (good ? (unsigned long) width : 0));
  }
  cipolla_add_deinit(&call);
}

static void wrong_arguments_are_rejected(void) {
  udf_call call = {0};
  assert(cipolla_add_init(&call, &(udf_args){2, types, values, lengths}, message) && strstr(message, "modulus"));
  assert(cipolla_sum_init(&call, &(udf_args){2, (int[]){2, 0}, values, lengths}, message));
}

int main(void) {
  srand(1);
  sums_are_products();
  malformed_input_is_an_error();
  wrong_arguments_are_rejected();
  puts("The server functions pass under the sanitizers.");
  return 0;
}
