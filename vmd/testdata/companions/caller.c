// The native of CallerOfC.
#include <jni.h>
#include <sched.h>

JNIEXPORT jintArray JNICALL Java_CallerOfC_increment(JNIEnv *env, jobject self, jintArray numbers, jint times) {
    jmethodID copy = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, self), "copy", "([I)[I");
    while (times-- > 0 && !(*env)->ExceptionCheck(env)) {
        jsize length = (*env)->GetArrayLength(env, numbers);
        jint *elements = (*env)->GetPrimitiveArrayCritical(env, numbers, NULL);
        sched_yield(); // so that the program may ask for a collection now
        for (jsize i = 0; i < length; i++) {
            elements[i]++;
        }
        (*env)->ReleasePrimitiveArrayCritical(env, numbers, elements, 0);
        numbers = (*env)->CallObjectMethod(env, self, copy, numbers);
    }
    return numbers;
}
