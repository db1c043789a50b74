// A library that says when it comes and goes. VERSION is what it asks of JNI.
#include <jni.h>
#include <stdio.h>

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) { return VERSION; }

JNIEXPORT void JNI_OnUnload(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    jclass system = (*env)->FindClass(env, "java/lang/System");
    jstring key = (*env)->NewStringUTF(env, "unloaded");
    jmethodID set = (*env)->GetStaticMethodID(env, system, "setProperty",
                                              "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;");
    (*env)->CallStaticObjectMethod(env, system, set, key, key);
}

JNIEXPORT jint Java_Contract_00024Plugin_calls(JNIEnv *env, jclass self) {
    static int calls;
    return ++calls;
}
