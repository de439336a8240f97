# Needs a C compiler and GMP (Debian: build-essential libgmp-dev).
CFLAGS ?= -O2
STRICT = -std=c11 -Wall -Wextra -Werror -Isrc/main/c
SOURCES = src/main/c/cipolla.c src/main/c/udf.h

target/cipolla.so: $(SOURCES)
	mkdir -p target
	$(CC) $(STRICT) $(CFLAGS) -shared -fPIC -o $@ $< -lgmp

target/cipolla_test: src/test/c/cipolla_test.c $(SOURCES)
	mkdir -p target
	$(CC) $(STRICT) -g -fsanitize=address,undefined -fno-sanitize-recover=all -o $@ $(filter %.c,$^) -lgmp

check: target/cipolla.so target/cipolla_test
	target/cipolla_test

.PHONY: check
