import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;

/** What the programs do to themselves: as a Java agent, and through tool.c as a debugger and a C library. */
public class Tool {
    /** The constant that redefine changes. A class has to use it for that. */
    static final int FIRST = 1_000_001;

    static Instrumentation instrumentation;
    static volatile IntConsumer atBreakpoint = bci -> {}, atStep = bci -> {};
    /** Holds from keepTracing until a trace has seen a call. */
    static volatile boolean awaitsTrace;
    private static Object[] ballast;

    public static void premain(String library, Instrumentation given) {
        instrumentation = given;
        System.load(library);
    }

    /** Results have a mark, which tells them from the VM's logs. */
    static void show(String what, Object value) {
        System.out.print("= " + what + ": " + value + "\n");
    }

    static void check(int error) {
        if (error != 0) {
            throw new AssertionError("JVMTI error " + error);
        }
    }

    static Method method(Class<?> owner, String name) {
        for (Method method : owner.getDeclaredMethods()) {
            if (method.getName().equals(name)) {
                return method;
            }
        }
        throw new AssertionError(name);
    }

    static byte[] bytesOf(String name) throws Exception {
        try (var file = Tool.class.getResourceAsStream(name + ".class")) {
            return file.readAllBytes();
        }
    }

    /** Gives a class a version that has another number in place of FIRST. */
    static void redefine(Class<?> target, int number) throws Exception {
        ByteBuffer file = ByteBuffer.wrap(bytesOf(target.getName()));
        int at = 0;
        while (file.get(at) != 3 || file.getInt(at + 1) != FIRST) { // 3 is the tag of an int
            at++;
        }
        instrumentation.redefineClasses(new ClassDefinition(target, file.putInt(at + 1, number).array()));
    }

    /** Defines a copy of a class in a loader of its own. */
    static Class<?> copyOf(String name) throws Exception {
        byte[] file = bytesOf(name);
        return new ClassLoader() {
            final Class<?> copy = defineClass(name, file, 0, file.length);
        }.copy;
    }

    interface Work {
        void run() throws Exception;
    }

    /** Starts a thread whose failure ends the program. It is a virtual one if that is wanted and the JDK has those. */
    static Thread start(boolean wantsVirtual, Work work) throws Exception {
        Runnable body = () -> {
            try {
                work.run();
            } catch (Throwable e) {
                ballast = null;
                e.printStackTrace();
                Runtime.getRuntime().halt(1);
            }
        };
        if (wantsVirtual && Runtime.version().feature() >= 21) {
            return (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, body);
        }
        Thread thread = new Thread(null, body, "worker", 512 << 10);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void await(BooleanSupplier condition) throws Exception {
        while (!condition.getAsBoolean()) {
            Thread.sleep(1);
        }
    }

    /** Has one trace of a method follow another, if the property gojstack names that tool. */
    static void keepTracing(String method) throws Exception {
        String gojstack = System.getProperty("gojstack"), pid = "" + ProcessHandle.current().pid();
        if (gojstack == null) {
            return;
        }
        awaitsTrace = true;
        start(false, () -> {
            while (true) {
                Process tool = new ProcessBuilder(gojstack, "-trace", method, "-format", "json", "200ms", pid).start();
                String report = new String(tool.getInputStream().readAllBytes());
                awaitsTrace &= !report.matches("(?s).*\"calls\": *\"?[1-9].*");
            }
        });
    }

    /** Leaves the heap with no room, until emptyHeap. */
    static void fillHeap() {
        ballast = new Object[] {OutOfMemoryError.class}; // which could not be resolved later
        for (int length = 1 << 16; length > 0; length /= 4) {
            try {
                while (true) {
                    Object[] more = new Object[length];
                    more[0] = ballast;
                    ballast = more;
                }
            } catch (OutOfMemoryError e) {
                continue;
            }
        }
    }

    static void emptyHeap() {
        ballast = null;
    }

    private static void onBreakpoint(int bci) {
        atBreakpoint.accept(bci);
    }

    private static void onStep(int bci) {
        atStep.accept(bci);
    }

    /** Comes before the debugger's functions. Those return JVMTI's error, or else -1 or null for one. */
    static native int attach();

    /** The line is counted among those of the method. */
    static native int setBreakpoint(Method method, int lineIndex, boolean isSet);

    static native int setStepping(Thread thread, boolean steps);

    static native int suspend(Thread thread);

    static native int resume(Thread thread);

    static native int popFrame(Thread thread);

    static native int depthOf(Thread thread, Method method);

    static native int getInt(Thread thread, int depth, int slot);

    static native Object getObject(Thread thread, int depth, int slot);

    static native int setInt(Thread thread, int depth, int slot, int value);

    static native int setObject(Thread thread, int depth, int slot, Object value);

    static native void callBack(Runnable runnable);

    static native void addInCritical(int[] from, int[] to, int microseconds);
}
