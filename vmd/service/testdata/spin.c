#include <stdint.h>

// It is not exported, so only the file's own symbols name it.
static __attribute__((noinline)) int64_t inner(int64_t rounds) {
    volatile int64_t sum = 0;
    for (int64_t i = 0; i < rounds; i++) sum += i;
    return sum;
}

int64_t Java_Shares_spin(void *env, void *class, int64_t rounds) { return inner(rounds) + 1; }
