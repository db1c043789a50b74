#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

void empty(void) {}
long larger(long a, long b) { return a > b ? a : b; }
long spin(volatile long *flag) { while (!*flag) {} return 1; }
int fail(int number) { errno = number; return -1; }

#define MIXED long a, double b, int c, float d, long e, long f, long g, long h, long i, long j, long k, \
	double l, double m, double n, double o, double p, double q, float r, double s
#define VALUES 1L, 2., 3, 4.f, 5L, 6L, 7L, 8L, 9L, 10L, 11L, 12., 13., 14., 15., 16., 17., 18.f, 19.
double weigh(MIXED) {
	return a + 2*b + 3*c + 4*d + 5*e + 6*f + 7*g + 8*h + 9*i + 10*j + 11*k
		+ 12*l + 13*m + 14*n + 15*o + 16*p + 17*q + 18*r + 19*s;
}
float call_mixed(float (*back)(MIXED)) { return back(VALUES); }
float call_variadic(float (*back)(int, ...)) { return back(0, VALUES); }
static float with_list(float (*back)(va_list), ...) {
	va_list list;
	va_start(list, back);
	float result = back(list);
	va_end(list);
	return result;
}
float call_list(float (*back)(va_list)) { return with_list(back, VALUES); }

struct longs { long a, b; };
struct doubles { double a, b; };
struct longs two_longs(void) { return (struct longs){1, 2}; }
struct doubles two_doubles(void) { return (struct doubles){3, 4}; }

long call(long (*back)(long), long argument) { return back(argument) + 1; }
void call_often(void (*back)(void), long count) { while (count--) back(); }
long on_thread(void *(*back)(void *), void *argument) {
	pthread_t thread;
	void *result;
	pthread_create(&thread, 0, back, argument);
	pthread_join(thread, &result);
	return (long)result;
}
long deep(long (*back)(long), long size) {
	volatile char room[size];
	for (long i = size - 1; i >= 0; i -= 1024) room[i] = 1;
	return back(0) + room[size - 1];
}
int nap(long milliseconds) { return nanosleep(&(struct timespec){0, milliseconds * 1000000}, 0); }

static volatile int caught;
static void note(int signal) { caught = signal; }
int handler_is_on_stack(int by_signal) {
	struct sigaction action = {.sa_handler = note};
	if (by_signal) signal(SIGUSR1, note); else sigaction(SIGUSR1, &action, 0);
	caught = 0;
	raise(SIGUSR1);
	sigaction(SIGUSR1, 0, &action);
	signal(SIGUSR1, SIG_DFL);
	return caught == SIGUSR1 && action.sa_flags & SA_ONSTACK;
}
int blocks(int signal) {
	sigset_t all, before, during;
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	sigprocmask(SIG_SETMASK, &before, &during);
	return sigismember(&during, signal);
}
int forks(void) {
	int status;
	pid_t child = fork();
	if (!child) { signal(SIGPIPE, SIG_DFL); _exit(7); }
	waitpid(child, &status, 0);
	return WEXITSTATUS(status);
}

static struct rlimit tasks;
static void *relent(void *unused) {
	for (struct rlimit now = tasks; now.rlim_cur != 1; nap(1)) getrlimit(RLIMIT_NPROC, &now);
	nap(400);
	setrlimit(RLIMIT_NPROC, &tasks);
	return 0;
}
void refuses_threads(void) {
	pthread_t thread;
	getrlimit(RLIMIT_NPROC, &tasks);
	pthread_create(&thread, 0, relent, 0);
	if (!getuid()) setuid(65534); // the limit does not bind root
	setrlimit(RLIMIT_NPROC, &(struct rlimit){1, tasks.rlim_max});
}

static void goodbye(void) { printf(" and goodbye"); }
void buffers(void) { printf("hello"); atexit(goodbye); }
void aborts(void) { abort(); }
static __attribute__((noinline)) void *hidden(void *address) { *(volatile int *)address = 1; return 0; }
void faults(void) { hidden((void *)24); }
void faults_on_thread(void) { on_thread(hidden, (void *)24); }
