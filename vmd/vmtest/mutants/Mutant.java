import java.io.*;

/** Runs each class in a file of seeds and length-prefixed classes, and prints a line of outcomes for each. */
public class Mutant implements Runnable {
    public boolean a; public byte b; public char c; public short d; public int e; public long f; public float g; public double h;
    public Object i; public Mutant j = this; public Runnable k; public Runnable[] l; public int[] m; public boolean[] n;

    static long hash;
    static int calls, tosses;
    static Object garbage;

    public long run(int x, long y, Object z) { return 0; }
    @Override public void run() { e++; }
    public int step(int x) { return e += x; }

    public static int fuel() { return ++calls > 60 ? 1 : 30; }
    public static byte toss() { return (byte) ((tosses = tosses * 1103515245 + 12345) >> 30); }
    public static int allocate() { garbage = new int[3]; return 7; }
    public static int mayThrow(int x) {
        if (toss() == 0) throw new IllegalStateException();
        return x;
    }

    public static void see(long x) { hash = hash * 31 + x; }
    public static void see(int x) { see((long) x); }
    public static void see(float x) { see(Float.floatToIntBits(x)); }
    public static void see(double x) { see(Double.doubleToLongBits(x)); }
    public static void see(Object x) {
        if (x instanceof Mutant o) see((o.a ? 1 : 0) + o.b + o.c + o.d + o.e + o.f);
        else if (x instanceof int[] ints) see(java.util.Arrays.hashCode(ints));
        else if (x instanceof boolean[] flags) see(java.util.Arrays.hashCode(flags));
        else see(x == null ? 0 : x.getClass().getName().hashCode());
    }

    static String outcome(Mutant mutant, int round) {
        hash = calls = 0;
        tosses = round;
        Object[] arguments = {new Mutant(), "text", new int[4], mutant, null};
        try {
            see(mutant.run(round * 3 - 7, 0x123456789L * round, arguments[round % 5]));
            return Long.toHexString(hash);
        } catch (RuntimeException | Error e) {
            e.getMessage(); // for a null pointer, this analyses the method
            return e.getClass().getSimpleName() + ":" + Long.toHexString(hash);
        }
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    public static void main(String[] args) throws IOException {
        try (var in = new DataInputStream(new BufferedInputStream(new FileInputStream(args[0])))) {
            while (in.available() > 0) {
                System.out.print(in.readLong()); // at once, to show which one a crash is from
                var line = new StringBuilder();
                try {
                    var mutant = (Mutant) new Loader().define(in.readNBytes(in.readInt())).getConstructor().newInstance();
                    for (int round = 0; round < 16; round++) line.append(' ').append(outcome(mutant, round));
                } catch (LinkageError | ReflectiveOperationException | ClassCastException e) {
                    line.append(" refused");
                }
                System.out.println(line);
            }
        }
    }
}
