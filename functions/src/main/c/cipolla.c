/* Adds Paillier ciphertexts by multiplying them modulo n^2. Nothing here is secret. All numbers are
 * big-endian, and a ciphertext has exactly as many bytes as the modulus. */
#include <gmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "udf.h"

enum { MAX_WIDTH = 2048, WRONG_ARGUMENTS = 1210 };

/* Each server has its own name for the function that fails a statement, and lacks the other's. */
extern void mysql_message(unsigned int code, const char *text, int flags) __asm__("_Z10my_messagejPKci")
    __attribute__((weak));
extern void my_message(unsigned int code, const char *text, unsigned long flags) __attribute__((weak));

typedef struct {
  mpz_t product, factor, modulus;
  unsigned long width; /* 0 until there is a factor */
  bool malformed;
  char modulus_bytes[MAX_WIDTH];
  char result[MAX_WIDTH];
} product;

static bool start(udf_call *call, udf_args *args, unsigned int count, const char *usage, char *message) {
  bool fits = args->count == count;
  for (unsigned int i = 0; fits && i < count; i++) {
    fits = args->types[i] == UDF_STRING;
  }
  product *state = fits ? calloc(1, sizeof *state) : NULL;
  if (state == NULL) {
    snprintf(message, UDF_MESSAGE_SIZE, "%s", fits ? "out of memory" : usage);
    return true;
  }
  mpz_inits(state->product, state->factor, state->modulus, NULL);
  call->state = (char *) state;
  call->maybe_null = true;
  call->max_length = MAX_WIDTH;
  return false;
}

static void end(udf_call *call) {
  product *state = (product *) call->state;
  mpz_clears(state->product, state->factor, state->modulus, NULL);
  free(state);
}

static void clear(product *state) {
  state->width = 0;
  state->malformed = false;
}

/* Whole 64-bit words are read many times as fast as single bytes. */
static void read_number(mpz_t number, const char *bytes, unsigned long width) {
  size_t word = width % 8 == 0 ? 8 : 1;
  mpz_import(number, width / word, 1, word, 1, 0, bytes);
}

static bool multiply(product *state, const udf_args *args, unsigned int cell) {
  const char *modulus = args->values[args->count - 1];
  unsigned long width = args->lengths[args->count - 1];
  if (modulus == NULL || width == 0 || width > MAX_WIDTH || args->lengths[cell] != width) {
    return false;
  }
  if (state->width == 0) {
    state->width = width;
    memcpy(state->modulus_bytes, modulus, width);
    read_number(state->modulus, modulus, width);
    mpz_set_ui(state->product, 1);
  } else if (width != state->width || memcmp(state->modulus_bytes, modulus, width) != 0) {
    return false;
  }
  read_number(state->factor, args->values[cell], width);
  if (mpz_sgn(state->factor) == 0 || mpz_cmp(state->factor, state->modulus) >= 0) {
    return false;
  }
  mpz_mul(state->product, state->product, state->factor);
  mpz_mod(state->product, state->product, state->modulus);
  return true;
}

static char *finish(product *state, unsigned long *length, char *is_null) {
  *is_null = state->width == 0 && !state->malformed;
  *length = state->malformed ? 0 : state->width;
  if (state->malformed) {
    /* The convention's own error flag would only turn the result into NULL, which reads as an empty
     * sum. So the statement is failed, and the result is one that no decryption accepts. */
    const char *text = "Cipolla: an argument is no Paillier ciphertext under the given modulus";
    if (mysql_message != NULL) {
      mysql_message(WRONG_ARGUMENTS, text, 0);
    } else if (my_message != NULL) {
      my_message(WRONG_ARGUMENTS, text, 0);
    }
  } else if (!*is_null) {
    size_t used = mpz_sgn(state->product) == 0 ? 0 : (mpz_sizeinbase(state->product, 2) + 7) / 8;
    memset(state->result, 0, state->width);
    mpz_export(state->result + state->width - used, NULL, 1, 1, 1, 0, state->product);
  }
  return state->result;
}

bool cipolla_add_init(udf_call *call, udf_args *args, char *message) {
  return start(call, args, 3, "it takes two ciphertexts and the modulus, as binary strings", message);
}

char *cipolla_add(udf_call *call, udf_args *args, char *buffer, unsigned long *length, char *is_null, char *error) {
  (void) buffer;
  (void) error;
  product *state = (product *) call->state;
  clear(state);
  if (args->values[0] != NULL && args->values[1] != NULL) {
    state->malformed = !multiply(state, args, 0) || !multiply(state, args, 1);
  }
  return finish(state, length, is_null);
}

void cipolla_add_deinit(udf_call *call) {
  end(call);
}

bool cipolla_sum_init(udf_call *call, udf_args *args, char *message) {
  return start(call, args, 2, "it takes a ciphertext and the modulus, as binary strings", message);
}

void cipolla_sum_clear(udf_call *call, char *is_null, char *error) {
  (void) is_null;
  (void) error;
  clear((product *) call->state);
}

void cipolla_sum_add(udf_call *call, udf_args *args, char *is_null, char *error) {
  (void) is_null;
  (void) error;
  product *state = (product *) call->state;
  if (args->values[0] != NULL && !state->malformed) {
    state->malformed = !multiply(state, args, 0);
  }
}

char *cipolla_sum(udf_call *call, udf_args *args, char *buffer, unsigned long *length, char *is_null, char *error) {
  (void) args;
  (void) buffer;
  (void) error;
  return finish((product *) call->state, length, is_null);
}

void cipolla_sum_deinit(udf_call *call) {
  end(call);
}
