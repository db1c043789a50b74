// The C side of the tests of the foreign linker.
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

void empty(void) {}
int increment(int x) { return x + 1; }
double scale(int a, float b, long c, double d, int e, int f, double g) { return a + 2 * b + 4 * c + 8 * d + e - f * g; }
int8_t narrow(int8_t b, int16_t s, uint16_t c, _Bool z) { return b + s + c + z; }

// More arguments of each kind than there are registers.
#define MANY int a, double b, long c, float d, int e, double f, long g, float h, int i, double j, long k, float l, \
    int m, double n, long o, float p, int q, double r, long s, float t
double many(MANY) {
    double all[] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t}, sum = 0;
    for (int x = 0; x < 20; x++) sum = 2 * sum + all[x];
    return sum;
}
double many_back(double (*back)(MANY), MANY) { return back(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t); }

// Each struct goes through C and Java and back, early among the arguments and once the registers are used up.
#define STRUCT(name, fields) \
    typedef struct { fields } name; \
    name name##_early(name (*back)(name), name value) { return back(value); } \
    name name##_late(name (*back)(MANY, name), MANY, name value) { \
        return back(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, value); \
    } \
    long name##_hash(name value) { \
        unsigned char bytes[sizeof value]; \
        memcpy(bytes, &value, sizeof value); \
        unsigned long hash = 0; \
        for (unsigned x = 0; x < sizeof value; x++) hash = 31 * hash + bytes[x]; \
        return hash; \
    }
STRUCT(bytes3, char a[3];)
STRUCT(bytes13, char a[13];)
STRUCT(float1, float a;)
STRUCT(floats3, float a; float b; float c;)
STRUCT(longs2, long a; long b;)
STRUCT(doubles2, double a; double b;)
STRUCT(doubles4, double a; double b; double c; double d;)
STRUCT(longDouble, long a; double b;)
STRUCT(doubleInts, double a; int b; float c;)
STRUCT(longs9, long a[9];)

double variadic(int pairs, ...) {
    va_list list;
    va_start(list, pairs);
    double sum = 0;
    while (pairs--) {
        sum = 2 * sum + va_arg(list, int);
        sum = 2 * sum + va_arg(list, double);
    }
    va_end(list);
    return sum;
}

int fail(int code) { errno = code; return -1; }
long fill(char *bytes, long count, int value) {
    memset(bytes, value, count);
    errno = value;
    return count;
}

int call(int (*back)(int), int x) { return back(x); }

// Says that it has begun, and waits to be let go.
void hold(int *state) {
    __atomic_store_n(state, 1, __ATOMIC_SEQ_CST);
    while (__atomic_load_n(state, __ATOMIC_SEQ_CST) == 1) usleep(1000);
}

static void *thrice(void *back) {
    long sum = 0;
    for (int x = 0; x < 3; x++) sum += ((int (*)(int)) back)(x);
    return (void *) sum;
}
long on_threads(void *back, int count) {
    pthread_t threads[count];
    long sum = 0;
    for (int x = 0; x < count; x++) pthread_create(&threads[x], 0, thrice, back);
    for (int x = 0; x < count; x++) {
        void *part;
        pthread_join(threads[x], &part);
        sum += (long) part;
    }
    return sum;
}
