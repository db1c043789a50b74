// The native of Checksum.java:
// cc -shared -fPIC -I$JAVA_HOME/include -I$JAVA_HOME/include/linux -o libchecksum.so checksum.c
#include <jni.h>

enum { MODULUS = 65521 };

JNIEXPORT jlong JNICALL Java_Checksum_adler32(JNIEnv *env, jclass checksum, jbyteArray data) {
    jsize length = (*env)->GetArrayLength(env, data);
    unsigned char *bytes = (*env)->GetPrimitiveArrayCritical(env, data, NULL);
    if (bytes == NULL) return 0;
    jint low = 1, high = 0;
    for (jsize i = 0; i < length; i++) {
        low = (low + bytes[i]) % MODULUS;
        high = (high + low) % MODULUS;
    }
    (*env)->ReleasePrimitiveArrayCritical(env, data, bytes, JNI_ABORT);

    jmethodID join = (*env)->GetStaticMethodID(env, checksum, "join", "(II)J");
    if (join == NULL) return 0;
    return (*env)->CallStaticLongMethod(env, checksum, join, high, low);
}
