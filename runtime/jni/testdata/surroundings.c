// The natives of Surroundings.java. The test names this library like one of the JDK's.
#define _GNU_SOURCE
#include <fenv.h>
#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#define NATIVE(type, name, ...) JNIEXPORT type Java_Surroundings_##name(JNIEnv *env, jclass self, ##__VA_ARGS__)
#define JNI(function, ...) (*env)->function(env __VA_OPT__(,) __VA_ARGS__)

// As the start-up code of -ffast-math does.
__attribute__((constructor)) static void spoilFloats(void) { fesetround(FE_UPWARD); }

static void run(JNIEnv *env, jobject task) {
    JNI(CallVoidMethod, task, JNI(GetMethodID, JNI(GetObjectClass, task), "run", "()V"));
}

NATIVE(jboolean, runRoundingUp, jobject task) {
    fesetround(FE_UPWARD);
    run(env, task);
    volatile double one = 1, tiny = 1e-30, sum = one + tiny;
    fesetround(FE_TONEAREST);
    return sum > one;
}

NATIVE(void, runInLargeFrame, jobject task) {
    volatile char frame[16 << 10];
    frame[0] = 0;
    run(env, task);
    frame[0]++;
}

static JavaVM *vm;

static void *runAttached(void *task) {
    JNIEnv *env;
    (*vm)->AttachCurrentThread(vm, (void **)&env, NULL);
    run(env, task);
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

NATIVE(void, runOnThread, jobject task, jint stackSize) {
    pthread_attr_t attributes;
    pthread_t thread;
    JNI(GetJavaVM, &vm);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stackSize);
    pthread_create(&thread, &attributes, runAttached, JNI(NewGlobalRef, task));
    pthread_join(thread, NULL);
}

// The specification forbids this, but java serves it.
NATIVE(void, allocateInCritical, jintArray array) {
    void *elements = JNI(GetPrimitiveArrayCritical, array, NULL);
    JNI(NewByteArray, 16 << 10);
    JNI(ReleasePrimitiveArrayCritical, array, elements, 0);
}

static volatile sig_atomic_t isUrgent;

static void onUrgent(int number) { isUrgent = 1; }

NATIVE(jboolean, hearsUrgentSignals) {
    if (signal(SIGURG, onUrgent) != SIG_DFL) return JNI_FALSE;
    raise(SIGURG);
    int heardOwn = isUrgent;
    isUrgent = 0;
    kill(getpid(), SIGURG);
    for (int i = 0; i < 10000 && !isUrgent; i++) usleep(1000);
    return heardOwn && isUrgent && signal(SIGURG, SIG_DFL) == onUrgent;
}

static jlong answer(JNIEnv *env, jobject self) { return 42; }

NATIVE(void, replaceMaxMemory, jboolean replaces) {
    JNINativeMethod method = {"maxMemory", "()J", answer};
    jclass runtime = JNI(FindClass, "java/lang/Runtime");
    if (replaces) JNI(RegisterNatives, runtime, &method, 1);
    else JNI(UnregisterNatives, runtime);
}
