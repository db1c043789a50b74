// The natives of Contract.java.
#include <dirent.h>
#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NATIVE(type, name, ...) JNIEXPORT type Java_Contract_##name(JNIEnv *env, jclass self, ##__VA_ARGS__)
#define JNI(function, ...) (*env)->function(env __VA_OPT__(,) __VA_ARGS__)
#define STRING "Ljava/lang/String;"

jint JNI_GetCreatedJavaVMs(JavaVM **, jsize, jsize *);

static JavaVM *vm;
static jclass contract;

static jstring format(JNIEnv *env, const char *pattern, ...) {
    char text[1000];
    va_list values;
    va_start(values, pattern);
    vsnprintf(text, sizeof text, pattern, values);
    va_end(values);
    return JNI(NewStringUTF, text);
}

JNIEXPORT jint JNI_OnLoad(JavaVM *loader, void *reserved) {
    JNIEnv *env;
    vm = loader;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    contract = JNI(NewGlobalRef, JNI(FindClass, "Contract"));
    return JNI_VERSION_1_8;
}

NATIVE(jstring, invocation) {
    JavaVM *created, *own;
    jsize count;
    void *other;
    JNI_GetCreatedJavaVMs(&created, 1, &count);
    JNI(GetJavaVM, &own);
    return format(env, "version %x, %d VM, same %d, bad version %d, detach %d", JNI(GetVersion), count,
                  created == vm && own == vm, (*vm)->GetEnv(vm, &other, 7), (*vm)->DetachCurrentThread(vm));
}

NATIVE(void, empty) {}
NATIVE(jint, over_1loaded__I, jint value) { return 1; }
NATIVE(jint, over_1loaded___3Ljava_lang_String_2, jobject value) { return 2; }
NATIVE(jint, _000e9t_000e9_00024) { return 3; }
NATIVE(jboolean, narrow, jint value) { return value; }

NATIVE(jstring, spill, jboolean z, jbyte b, jchar c, jshort s, jint i, jlong j, jobject none, jfloat f1, jdouble d2,
       jfloat f3, jdouble d4, jfloat f5, jdouble d6, jfloat f7, jdouble d8, jfloat f9, jdouble d10) {
    return format(env, "%d %d %d %d %d %ld %d %g %g %g %g %g %g %g %g %g %g", z, b, c, s, i, j, none == NULL, f1, d2,
                  f3, d4, f5, d6, f7, d8, f9, d10);
}

static jint seven(JNIEnv *env, jclass self) { return 7; }

NATIVE(void, bind, jboolean on) {
    if (on) JNI(RegisterNatives, self, &(JNINativeMethod){"registered", "()I", seven}, 1);
    else JNI(UnregisterNatives, self);
}

// Every function of the families for one primitive type. The sum shows whether each gave the value back.
#define FAMILY(Type, type, letter, member, value) \
    static type list##Type(JNIEnv *env, int how, jobject object, jmethodID id, ...) { \
        va_list values; \
        va_start(values, id); \
        type result = how == 0 ? JNI(Call##Type##MethodV, object, id, values) \
                    : how == 1 ? JNI(CallNonvirtual##Type##MethodV, object, contract, id, values) \
                               : JNI(CallStatic##Type##MethodV, contract, id, values); \
        va_end(values); \
        return result; \
    } \
    static int all##Type(JNIEnv *env, jobject object) { \
        jmethodID own = JNI(GetMethodID, contract, "own", "(" letter ")" letter); \
        jmethodID shared = JNI(GetStaticMethodID, contract, "shared", "(" letter ")" letter); \
        jfieldID field = JNI(GetFieldID, contract, "own" letter, letter); \
        jfieldID common = JNI(GetStaticFieldID, contract, "shared" letter, letter); \
        type v = value, out[2] = {0}; \
        jvalue array = {.member = v}; \
        int right = 0; \
        COUNT(JNI(Call##Type##Method, object, own, v)); \
        COUNT(JNI(Call##Type##MethodA, object, own, &array)); \
        COUNT(JNI(CallNonvirtual##Type##Method, object, contract, own, v)); \
        COUNT(JNI(CallNonvirtual##Type##MethodA, object, contract, own, &array)); \
        COUNT(JNI(CallStatic##Type##Method, contract, shared, v)); \
        COUNT(JNI(CallStatic##Type##MethodA, contract, shared, &array)); \
        for (int how = 0; how < 3; how++) COUNT(list##Type(env, how, object, how < 2 ? own : shared, v)); \
        JNI(Set##Type##Field, object, field, v); \
        COUNT(JNI(Get##Type##Field, object, field)); \
        JNI(SetStatic##Type##Field, contract, common, v); \
        COUNT(JNI(GetStatic##Type##Field, contract, common)); \
        jarray values = JNI(New##Type##Array, 3); \
        JNI(Set##Type##ArrayRegion, values, 1, 1, &v); \
        type *elements = JNI(Get##Type##ArrayElements, values, NULL); \
        elements[2] = elements[1]; \
        JNI(Release##Type##ArrayElements, values, elements, JNI_COMMIT); \
        elements[2] = 0; \
        JNI(Release##Type##ArrayElements, values, elements, JNI_ABORT); \
        JNI(Get##Type##ArrayRegion, values, 1, 2, out); \
        COUNT(out[1]); \
        JNI(DeleteLocalRef, values); \
        return right; \
    }
#define COUNT(call) right += (call) == v && !JNI(ExceptionCheck)

FAMILY(Boolean, jboolean, "Z", z, 1)
FAMILY(Byte, jbyte, "B", b, -100)
FAMILY(Char, jchar, "C", c, 60000)
FAMILY(Short, jshort, "S", s, -30000)
FAMILY(Int, jint, "I", i, -2000000000)
FAMILY(Long, jlong, "J", j, -(5L << 40))
FAMILY(Float, jfloat, "F", f, 1.25f)
FAMILY(Double, jdouble, "D", d, 1e-200)

NATIVE(jstring, families, jobject o) {
    return format(env, "%d %d %d %d %d %d %d %d", allBoolean(env, o), allByte(env, o), allChar(env, o),
                  allShort(env, o), allInt(env, o), allLong(env, o), allFloat(env, o), allDouble(env, o));
}

NATIVE(jobject, name, jobject object, jboolean virtual) {
    jmethodID name = JNI(GetMethodID, self, "toString", "()" STRING);
    return virtual ? JNI(CallObjectMethod, object, name) : JNI(CallNonvirtualObjectMethod, object, self, name);
}

NATIVE(jobject, reflect, jobject member, jboolean isField) {
    if (isField) return JNI(ToReflectedField, self, JNI(FromReflectedField, member), JNI_FALSE);
    return JNI(ToReflectedMethod, self, JNI(FromReflectedMethod, member), JNI_FALSE);
}

NATIVE(jobject, superclass, jclass c) { return JNI(GetSuperclass, c); }
NATIVE(jboolean, assignable, jclass from, jclass to) { return JNI(IsAssignableFrom, from, to); }
NATIVE(jobject, module, jclass c) { return JNI(GetModule, c); }
NATIVE(jobject, allocate, jclass c) { return JNI(AllocObject, c); }

NATIVE(jobject, construct, jclass c, jstring text) {
    return JNI(NewObject, c, JNI(GetMethodID, c, "<init>", "(" STRING ")V"), text);
}

NATIVE(jstring, strings, jstring text) {
    char part[20];
    jchar two[2];
    const char *utf = JNI(GetStringUTFChars, text, NULL);
    const jchar *chars = JNI(GetStringChars, text, NULL);
    JNI(GetStringUTFRegion, text, 1, 2, part);
    JNI(GetStringRegion, text, 1, 2, two);
    jstring result = format(env, "%s %d %d %s %d %d", utf, JNI(GetStringLength, text), JNI(GetStringUTFLength, text),
                            part, two[1], chars[0]);
    JNI(ReleaseStringChars, text, chars);
    JNI(ReleaseStringUTFChars, text, utf);
    return result;
}

NATIVE(jstring, buffers, jobject other) {
    static char bytes[5];
    jobject buffer = JNI(NewDirectByteBuffer, bytes, sizeof bytes);
    return format(env, "%d %ld, %d %ld", JNI(GetDirectBufferAddress, buffer) == bytes,
                  JNI(GetDirectBufferCapacity, buffer), JNI(GetDirectBufferAddress, other) == NULL,
                  JNI(GetDirectBufferCapacity, other));
}

NATIVE(void, fail, jint how) {
    jint value;
    jchar c;
    jobjectArray strings = JNI(NewObjectArray, 1, JNI(FindClass, "[" STRING), NULL);
    switch (how) {
    case 0: JNI(ThrowNew, JNI(FindClass, "java/io/IOException"), NULL); break;
    case 1: JNI(FindClass, "java.lang.String"); break;
    case 2: JNI(GetMethodID, self, "shared", "(I)I"); break;
    case 3: JNI(GetStaticMethodID, self, "own", "(I)I"); break;
    case 4: JNI(GetFieldID, self, "sharedI", "I"); break;
    case 5: JNI(GetStaticFieldID, self, "ownI", "I"); break;
    case 6: JNI(GetIntArrayRegion, JNI(NewIntArray, 2), 2, 1, &value); break;
    case 7: JNI(SetIntArrayRegion, JNI(NewIntArray, 2), 0, -1, &value); break;
    case 8: JNI(NewByteArray, -1); break;
    case 9: JNI(GetObjectArrayElement, strings, 1); break;
    case 10: JNI(SetObjectArrayElement, strings, 0, self); break;
    case 11: JNI(GetStringRegion, format(env, "a"), 1, 1, &c); break;
    case 12: JNI(MonitorExit, strings); break;
    case 13: JNI(RegisterNatives, self, &(JNINativeMethod){"absent", "(J)V", seven}, 1); break;
    case 14: JNI(RegisterNatives, self, &(JNINativeMethod){"own", "(I)I", seven}, 1); break;
    case 15: JNI(ThrowNew, JNI(FindClass, "java/util/EmptyStackException"), "no such constructor"); break;
    case 16: JNI(DefineClass, "Short", NULL, (jbyte *)"\xca\xfe", 2); break;
    }
}

static void collect(JNIEnv *env) {
    jclass system = JNI(FindClass, "java/lang/System");
    JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "gc", "()V"));
    JNI(ExceptionCheck);
}

NATIVE(jstring, references) {
    jobject local = format(env, "local"), dying = format(env, "dying"), held = format(env, "global");
    jobject global = JNI(NewGlobalRef, held), weak = JNI(NewWeakGlobalRef, held), dead = JNI(NewWeakGlobalRef, dying);
    JNI(DeleteLocalRef, held);
    JNI(DeleteLocalRef, dying);
    for (int i = 0; i < 100000; i++) JNI(DeleteLocalRef, JNI(NewLocalRef, global));
    JNI(PushLocalFrame, 4);
    jobject inner = JNI(PopLocalFrame, format(env, "inner!!"));
    collect(env);
    jstring result = format(env, "lengths %d %d %d, weak %d, dead %d, types %d %d %d %d %d, capacity %d",
                            JNI(GetStringLength, local), JNI(GetStringLength, global), JNI(GetStringLength, inner),
                            JNI(IsSameObject, weak, global), JNI(IsSameObject, dead, NULL),
                            JNI(GetObjectRefType, NULL), JNI(GetObjectRefType, self), JNI(GetObjectRefType, local),
                            JNI(GetObjectRefType, global), JNI(GetObjectRefType, weak), JNI(EnsureLocalCapacity, -1));
    JNI(DeleteGlobalRef, global);
    JNI(DeleteWeakGlobalRef, weak);
    JNI(DeleteWeakGlobalRef, dead);
    return result;
}

NATIVE(void, increment, jintArray array) {
    jsize length = JNI(GetArrayLength, array);
    jint *values = JNI(GetPrimitiveArrayCritical, array, NULL);
    usleep(100);
    jint *again = JNI(GetPrimitiveArrayCritical, array, NULL);
    for (int i = 0; i < length; i++) values[i]++;
    JNI(ReleasePrimitiveArrayCritical, array, again, JNI_ABORT);
    JNI(ReleasePrimitiveArrayCritical, array, values, 0);
}

NATIVE(void, lock, jobject object, jboolean enter) {
    if (enter) JNI(MonitorEnter, object);
    else JNI(MonitorExit, object);
}

NATIVE(void, run, jobject task) {
    JNI(CallVoidMethod, task, JNI(GetMethodID, JNI(FindClass, "java/lang/Runnable"), "run", "()V"));
}

NATIVE(void, runLocked, jobject task) { Java_Contract_run(env, self, task); }

static pthread_key_t detacher;

static void detach(void *unused) { (*vm)->DetachCurrentThread(vm); }

static void *visit(void *task) {
    JNIEnv *env;
    (*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&env, NULL);
    pthread_setspecific(detacher, env);
    JNI(MonitorEnter, contract);
    Java_Contract_run(env, contract, task);
    return NULL;
}

NATIVE(void, runAttached, jobject task) {
    pthread_t thread;
    task = JNI(NewGlobalRef, task);
    pthread_key_create(&detacher, detach);
    pthread_create(&thread, NULL, visit, task);
    pthread_join(thread, NULL);
    JNI(DeleteGlobalRef, task);
}

// These are brief: compiled code calls them without leaving to Go.
NATIVE(jdouble, mix, jint i, jfloat f, jlong j, jdouble d, jobject o, jfloat g, jbyte b) {
    return (env != NULL) + 2 * (self != NULL) + 4 * (o != NULL) + 8.0 * i + 16 * f + 32.0 * j + 64 * d + g + b;
}
NATIVE(jfloat, half, jfloat f, jobject o) { return self != NULL && o == NULL ? f / 2 : 0; }
NATIVE(jint, peek, jlong address) { return address ? *(jint *) address : 0; }

// Uses the functions that have shortcuts, and calls Java in each form.
NATIVE(jobject, relay, jobject shape, jstring text, jintArray numbers, jint a, jint b, jint c, jint d, jlong round) {
    static jclass relayed, object;
    static jmethodID constructor, step;
    static jfieldID link, total, own;
    static char memory[16];
    if (!relayed) {
        relayed = JNI(NewWeakGlobalRef, JNI(FindClass, "Contract$Relayed"));
        object = JNI(NewGlobalRef, JNI(FindClass, "java/lang/Object"));
        constructor = JNI(GetMethodID, relayed, "<init>", "(" STRING ")V");
        step = JNI(GetMethodID, JNI(FindClass, "Contract$Shape"), "step", "([Ljava/lang/Object;FIIIIJ)Ljava/lang/Object;");
        link = JNI(GetFieldID, relayed, "link", "Ljava/lang/Object;");
        total = JNI(GetStaticFieldID, relayed, "total", "J");
        own = JNI(GetFieldID, contract, "ownJ", "J");
    }
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    JNI(PushLocalFrame, 20);
    jobject made = round % 2 ? JNI(NewObject, relayed, constructor, text)
                             : JNI(NewObjectA, relayed, constructor, &(jvalue){.l = text});
    if (!made) return JNI(PopLocalFrame, NULL);

    jchar region[2];
    char plain[4] = {0};
    const char *utf = JNI(GetStringUTFChars, text, NULL);
    const jchar *chars = JNI(GetStringChars, text, NULL);
    JNI(GetStringRegion, text, 0, 2, region);
    JNI(GetStringUTFRegion, text, 1, 1, plain);
    jbyteArray bytes = JNI(NewByteArray, 3);
    JNI(SetByteArrayRegion, bytes, 1, 1, (jbyte *)plain);
    jobject buffer = JNI(NewDirectByteBuffer, memory, round % 16);
    jobject all[] = {made, JNI(NewStringUTF, utf), JNI(NewString, chars, JNI(GetStringLength, text)), bytes, buffer};
    JNI(ReleaseStringUTFChars, text, utf);
    JNI(ReleaseStringChars, text, chars);
    jobjectArray parts = JNI(NewObjectArray, 5, object, NULL);
    for (int i = 0; i < 5; i++) JNI(SetObjectArrayElement, parts, i, all[i]);
    if (JNI(IsInstanceOf, shape, relayed)) JNI(SetObjectField, shape, link, parts);

    jint *elements = JNI(GetIntArrayElements, numbers, NULL);
    elements[0] += region[0] + JNI(GetStringUTFLength, text) + JNI(GetDirectBufferCapacity, buffer);
    JNI(ReleaseIntArrayElements, numbers, elements, round % 4 ? 0 : JNI_ABORT);
    JNI(SetLongField, self, own, JNI(GetLongField, self, own) + (JNI(GetDirectBufferAddress, buffer) == memory));
    JNI(SetStaticLongField, relayed, total, JNI(GetStaticLongField, relayed, total) + round);
    return JNI(PopLocalFrame, JNI(CallObjectMethod, shape, step, parts, 1.5f, a, b, c, d, round));
}

static volatile int handled;

static void handleWithMuchStack(int number) {
    volatile char room[200000];
    for (int i = sizeof room - 1; i >= 0; i -= 8) room[i] = 1;
    handled++;
}

static void *raiseAfterCallback(void *unused) {
    (*vm)->DetachCurrentThread(vm);
    raise(SIGUSR1);
    return NULL;
}

static int hasBlocked(const char *task, int number) {
    char line[300];
    unsigned long long mask = -1;
    snprintf(line, sizeof line, "/proc/self/task/%s/status", task);
    FILE *status = fopen(line, "r");
    while (status && fgets(line, sizeof line, status)) sscanf(line, "SigBlk: %llx", &mask);
    if (status) fclose(status);
    return mask >> (number - 1) & 1;
}

// A signal for the process may land on any thread, so each gets one. It may end first.
static void signalEachThread(void) {
    DIR *tasks = opendir("/proc/self/task");
    for (struct dirent *task; (task = readdir(tasks));) {
        int before = handled, id = atoi(task->d_name);
        if (id == 0 || hasBlocked(task->d_name, SIGUSR1) || syscall(SYS_tgkill, getpid(), id, SIGUSR1) != 0) continue;
        while (handled == before && !hasBlocked(task->d_name, SIGUSR1)) usleep(100);
    }
    closedir(tasks);
}

NATIVE(jint, signal) {
    pthread_t thread;
    signal(SIGUSR1, handleWithMuchStack);
    handled = 0;
    raise(SIGUSR1);
    kill(getpid(), SIGUSR1);
    while (handled < 2) usleep(1000);
    pthread_create(&thread, NULL, raiseAfterCallback, NULL);
    pthread_join(thread, NULL);
    int result = handled;
    signalEachThread();
    return result;
}

static void *crashAlone(void *unused) { return (void *) (strlen((char *) unused + 8) + 1); }

NATIVE(void, crashOnThread) {
    pthread_t thread;
    pthread_create(&thread, NULL, crashAlone, NULL);
    pthread_join(thread, NULL);
}

NATIVE(void, misuse, jint how) {
    jintArray array = JNI(NewIntArray, 1);
    jint *elements;
    switch (how) {
    case 0: JNI(DeleteLocalRef, array); JNI(GetArrayLength, array); break;
    case 1: JNI(GetStringLength, array); break;
    case 2: JNI(GetLongArrayElements, array, NULL); break;
    case 3: JNI(GetStaticLongField, self, JNI(GetStaticFieldID, self, "sharedI", "I")); break;
    case 4: JNI(DeleteGlobalRef, array); break;
    case 5: JNI(FindClass, "Absent"); JNI(GetArrayLength, array); JNI(ExceptionClear); break;
    case 6: JNI(CallStaticIntMethod, self, JNI(GetStaticMethodID, self, "shared", "(I)I"), 1); JNI(GetVersion); break;
    case 7:
        elements = JNI(GetPrimitiveArrayCritical, array, NULL);
        JNI(GetArrayLength, array);
        JNI(ReleasePrimitiveArrayCritical, array, elements, 0);
        break;
    case 8:
        elements = JNI(GetIntArrayElements, array, NULL);
        elements[1] = 1;
        JNI(ReleaseIntArrayElements, array, elements, 0);
        break;
    case 9: JNI(FatalError, "given up");
    }
}
