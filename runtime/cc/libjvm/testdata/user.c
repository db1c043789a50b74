#include <stddef.h>

int JVM_Answer(int);
int JVM_Absent(void);
int jio_snprintf(char *, size_t, const char *, ...);

int answer(void) { return JVM_Answer(40); }
int absent(void) { return JVM_Absent(); }
int print(char *to, size_t size) { return jio_snprintf(to, size, "%s %d %.1f", "a", 1, 2.5); }
