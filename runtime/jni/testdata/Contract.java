import java.net.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.Callable;

/** Prints what JNI does. The arguments are the libraries of contract.c, of plugin.c, and of that with a bad version. */
public class Contract {
    boolean ownZ; byte ownB; char ownC; short ownS; int ownI; long ownJ; float ownF; double ownD;
    static boolean sharedZ; static byte sharedB; static char sharedC; static short sharedS;
    static int sharedI; static long sharedJ; static float sharedF; static double sharedD;
    static volatile Object sink;

    boolean own(boolean v) { return v; }
    byte own(byte v) { return v; }
    char own(char v) { return v; }
    short own(short v) { return v; }
    int own(int v) { return v; }
    long own(long v) { return v; }
    float own(float v) { return v; }
    double own(double v) { return v; }
    static boolean shared(boolean v) { return v; }
    static byte shared(byte v) { return v; }
    static char shared(char v) { return v; }
    static short shared(short v) { return v; }
    static int shared(int v) { return v; }
    static long shared(long v) { return v; }
    static float shared(float v) { return v; }
    static double shared(double v) { return v; }
    @Override public String toString() { return "base"; }

    static native String invocation();
    static native void empty();
    static native int over_loaded(int value);
    static native int over_loaded(String[] value);
    static native int \u00e9t\u00e9$();
    static native boolean narrow(int value);
    static native String spill(boolean z, byte b, char c, short s, int i, long j, Object none, float f1, double d2,
        float f3, double d4, float f5, double d6, float f7, double d8, float f9, double d10);
    static native int registered();
    static native void bind(boolean on);
    static native String families(Contract object);
    static native Object name(Contract object, boolean virtual);
    static native Object reflect(Object member, boolean isField);
    static native Object superclass(Class<?> c);
    static native boolean assignable(Class<?> from, Class<?> to);
    static native Object module(Class<?> c);
    static native Object allocate(Class<?> c);
    static native Object construct(Class<?> c, String text);
    static native String strings(String text);
    static native String buffers(Object other);
    static native void fail(int how);
    static native String references();
    static native void increment(int[] array);
    static native void lock(Object object, boolean enter);
    static native void run(Runnable task);
    static synchronized native void runLocked(Runnable task);
    static native void runAttached(Runnable task);
    static native double mix(int i, float f, long j, double d, Object o, float g, byte b);
    native float half(float f, Object o);
    static native int peek(long address);
    synchronized native Object relay(Shape shape, String text, int[] numbers, int a, int b, int c, int d, long round);
    static native int signal();
    static native void crashOnThread();
    static native void misuse(int how);

    public static class Plugin {
        static native int calls();

        public static int load(String library) {
            System.load(library);
            return calls();
        }
    }

    static void show(Callable<Object> step) {
        String text;
        try {
            text = String.valueOf(step.call());
        } catch (Throwable e) {
            text = String.valueOf(e instanceof ReflectiveOperationException && e.getCause() != null ? e.getCause() : e);
        }
        System.out.println(text.replaceAll("@\\p{XDigit}+", "@"));
    }

    static void attempt(Runnable step) { show(() -> { step.run(); return "done"; }); }

    public static void main(String[] args) throws Exception {
        attempt(Contract::empty);
        System.load(args[0]);
        if (args.length == 2) {
            switch (args[1]) {
                case "compiled" -> { for (int i = 50_000; i >= 0; i--) peekAt(i == 0 ? 8 : 0); }
                case "attached" -> runAttached(() -> peekAt(8));
                case "alone" -> crashOnThread();
                default -> misuse(Integer.parseInt(args[1]));
            }
            return;
        }
        linking();
        hot();
        relays();
        show(Contract::signal);
        classes();
        for (String text : List.of("plain", "a\0\u00ff", "\u20ac\ud83d\ude00")) show(() -> strings(text).chars().boxed().toList());
        show(() -> buffers(ByteBuffer.allocate(1)));
        for (int i = 0; i <= 16; i++) {
            int how = i;
            attempt(() -> fail(how));
        }
        show(Contract::references);
        criticals();
        monitors();
        threads();
        libraries(args[1], args[2]);
    }

    static void linking() {
        show(Contract::invocation);
        show(() -> over_loaded(0) + " " + over_loaded(null) + " " + \u00e9t\u00e9$() + " " + narrow(256) + " " + narrow(2));
        show(() -> spill(true, (byte) -1, '\uffff', (short) -2, -3, -4L << 32, null, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
        bind(true);
        show(Contract::registered);
        bind(false);
        show(Contract::registered);
    }

    static int peekAt(long address) { return peek(address); }

    static double briefly(Contract object, int i) {
        Object maybe = i % 3 == 0 ? null : object;
        return mix(-i, i / 4f, (long) i << 20, i / 8.0, maybe, 1, (byte) i) + object.half(i, maybe) + (narrow(i) ? 1 : 0);
    }

    static int registeredOften() {
        int sum = 0;
        for (int i = 0; i < 30_000; i++) sum += registered();
        return sum;
    }

    static void hot() {
        Contract object = new Contract();
        double sum = 0;
        for (int i = 0; i < 30_000; i++) sum += briefly(object, i);
        System.out.println(sum);
        for (boolean on : new boolean[] {true, true, false}) {
            bind(on);
            show(Contract::registeredOften);
        }
    }

    interface Shape { Object step(Object[] parts, float f, int a, int b, int c, int d, long round); }

    /** What C constructs and calls. Now and then it needs more than compiled code can give. */
    static class Relayed implements Shape {
        static long total;
        Object link;
        final int size;

        Relayed(String text) {
            size = text.length();
            if (text.endsWith("777")) throw new IllegalArgumentException(text);
        }

        @Override public Object step(Object[] parts, float f, int a, int b, int c, int d, long round) {
            if (round % 1999 == 0) throw new IllegalStateException("round " + round);
            if (round % 3001 == 0) System.gc();
            sink = new byte[round % 100 == 0 ? 50_000 : 0];
            long sum = ((Relayed) parts[0]).size + parts[1].hashCode() + parts[2].hashCode() + ((byte[]) parts[3])[1];
            sum += ((ByteBuffer) parts[4]).capacity() + peek(0) + over_loaded(0) + (long) f + a + 2 * b + 3 * c + 4 * d;
            return round % 3 == 0 ? null : sum + (narrow(a) ? 1 : 0) + (link == parts ? 1 : 0);
        }
    }

    static long relayOften(Contract object) {
        Shape first = new Relayed(""), late = (parts, f, a, b, c, d, round) -> round;
        int[] numbers = {1, 2, 3};
        long hash = 0;
        for (int i = 0; i < 8000; i++) {
            String text = (i % 5 == 0 ? "\u20ac" : i % 7 == 0 ? "\u00e9" : "e") + i;
            try {
                hash = 31 * hash + Objects.hashCode(object.relay(i < 7900 ? first : late, text, numbers, i, -1, 2, -3, i));
            } catch (RuntimeException e) {
                hash += e.getMessage().hashCode();
            }
        }
        return hash + numbers[0];
    }

    /** Two threads contend for the native's monitor. */
    static void relays() throws Exception {
        Contract object = new Contract();
        var other = new java.util.concurrent.FutureTask<>(() -> relayOften(object));
        new Thread(other).start();
        System.out.println(relayOften(object) + " " + other.get() + " " + object.ownJ + " " + Relayed.total);
    }

    static void classes() {
        Contract derived = new Contract() { @Override public String toString() { return "derived"; } };
        show(() -> families(derived));
        show(() -> List.of(derived.ownB, +derived.ownC, derived.ownJ, derived.ownF, sharedZ, sharedS, sharedI, sharedD));
        show(() -> name(derived, true) + " " + name(derived, false));
        show(() -> reflect(Contract.class.getDeclaredField("ownI"), true));
        show(() -> reflect(Contract.class.getDeclaredMethod("own", int.class), false));
        show(() -> reflect(Contract.class.getConstructor(), false));
        for (Class<?> c : List.of(Integer.class, Object.class, List.class, int[].class, int.class)) {
            show(() -> superclass(c) + " " + assignable(c, Object.class) + " " + assignable(c, c) + " " + module(c));
        }
        for (Class<?> c : List.of(Contract.class, List.class, Number.class)) show(() -> allocate(c));
        show(() -> construct(StringBuilder.class, "built"));
        show(() -> construct(java.math.BigInteger.class, "x"));
    }

    static void criticals() throws InterruptedException {
        Thread churn = new Thread(() -> { for (int i = 0; i < 3000; i++) sink = new byte[30_000]; });
        churn.start();
        int wrong = 0;
        do {
            int[] array = new int[1000];
            increment(array);
            wrong += 1000 - Arrays.stream(array).sum();
        } while (churn.isAlive());
        System.out.println("elements lost in critical sections: " + wrong);
    }

    static void monitors() {
        Object outer = new Object(), inner = new Object();
        int held = 0;
        for (int i = 0; i < 20_000; i++) {
            synchronized (outer) {
                lock(inner, true);
            }
            if (Thread.holdsLock(inner) && !Thread.holdsLock(outer)) held++;
            synchronized (outer) {
                lock(inner, false);
            }
        }
        System.out.println(held + " " + Thread.holdsLock(inner));
        runLocked(() -> System.out.println(Thread.holdsLock(Contract.class)));
        attempt(() -> runLocked(() -> { throw new IllegalStateException("through C"); }));
        System.out.println(Thread.holdsLock(Contract.class));
    }

    static void recurse() { run(Contract::recurse); }

    static void threads() throws Exception {
        attempt(Contract::recurse);
        Thread[] attached = {null};
        runAttached(() -> {
            Thread self = attached[0] = Thread.currentThread();
            System.out.println(self.getName() + " " + self.isDaemon() + " " + self.getThreadGroup().getName());
            self.setUncaughtExceptionHandler((thread, e) -> System.out.println("uncaught " + e));
            throw new IllegalStateException("at detach");
        });
        synchronized (Contract.class) {
            System.out.println(attached[0].getState());
        }
        if (Runtime.version().feature() >= 21) {
            Runnable pinned = () -> {
                run(() -> java.util.concurrent.locks.LockSupport.parkNanos(1_000_000));
                Thread.yield();
                System.out.println("virtual " + name(new Contract(), true));
            };
            ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, pinned)).join();
        }
    }

    static Object loadPlugin(String library, List<Object> keep) throws Exception {
        URL classes = Contract.class.getProtectionDomain().getCodeSource().getLocation();
        Class<?> plugin = new URLClassLoader(new URL[] {classes}, null).loadClass("Contract$Plugin");
        keep.add(plugin);
        return plugin.getMethod("load", String.class).invoke(null, library);
    }

    static void libraries(String plugin, String tooNew) throws Exception {
        List<Object> keep = new ArrayList<>();
        show(() -> loadPlugin(plugin, keep));
        show(() -> loadPlugin(plugin, keep));
        keep.clear();
        while (System.getProperty("unloaded") == null) {
            System.gc();
            Thread.sleep(10);
        }
        show(() -> loadPlugin(plugin, keep));
        attempt(() -> System.load(tooNew));
        attempt(() -> System.load(plugin + ".absent"));
        final int elfClass = 4, machine = 18;
        for (int[] change : new int[][] {{machine, 21}, {machine, 3}, {machine, 99}, {elfClass, 1}}) {
            byte[] bytes = Files.readAllBytes(Path.of(plugin));
            bytes[change[0]] = (byte) change[1];
            String other = Files.write(Path.of(plugin + ".other"), bytes).toString();
            attempt(() -> System.load(other));
        }
    }
}
