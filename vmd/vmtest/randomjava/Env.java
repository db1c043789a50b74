import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** The inputs and the heap of a method under test. Methods named opaque... are never compiled. */
final class Env {
    interface Subject { long call(int method, Env e); }

    interface Shape {
        int area(int x);
        default double scale(double x, float y) { return x * y; }
        default long many(int a, double b, long c, Box d, float e, int f, double g, Box h) { return a + (long) b + 3 * c + d.i + (int) e + 5 * f + (long) g + h.l; }
    }
    abstract static class Polygon implements Shape { int sides(int x) { return x + 1; } }
    static class Square extends Polygon {
        public int area(int x) { return x * x; }
        int sides(int x) { return x + 4; }
    }
    static final class Tile extends Square { public double scale(double x, float y) { return x - y; } }
    static final class Triangle extends Polygon { public int area(int x) { return 1000 / (x | 1); } }
    static final class Circle implements Shape {
        public int area(int x) { return failIf((x & 15) == 3, x); }
        public long many(int a, double b, long c, Box d, float e, int f, double g, Box h) { return h.i++ - d.l + f - a + (long) (g - b); }
    }

    static final class Oops extends RuntimeException {
        final int code;
        Oops(int code) { super(null, null, false, (code & 7) == 0); this.code = code; }
    }

    static final class Box {
        int i; long l; byte b; short s; char c; boolean z; float f; double d; Box next;
        Box(int i, long l) { this.i = i; this.l = l; }
        Box plus(Box other) { return new Box(i + other.i, l - other.l); }
        synchronized int lockedAdd(int x) { return i += x; }
        synchronized int lockedFailIf(boolean fail) { return failIf(fail, ++i); }
        long hash() { return i + 3 * l + 5 * b + 7 * s + 11 * c + (z ? 13 : 0) + Float.floatToIntBits(f) + Double.doubleToLongBits(d) + (next == null ? 0 : next.i); }
    }

    static final int[] TABLE = new java.util.Random(1).ints(64).toArray();
    static final int[] INTS = {0, 1, -1, 2, 31, 32, 63, 64, 65, -2, 255, 32768, Integer.MIN_VALUE, Integer.MIN_VALUE + 1, Integer.MAX_VALUE, Integer.MAX_VALUE - 1};
    static final long[] LONGS = {0, -1, Long.MIN_VALUE, Long.MAX_VALUE, 1L << 31, 1L << 32, -(1L << 31) - 1, (1L << 53) + 1};
    static final double[] DOUBLES = {0, -0d, Double.NaN, 1 / 0d, -1 / 0d, Double.MIN_VALUE, 0x1p31, -0x1p31 - 1, 0x1p63, -0x1p63, 0.5, -0.5, 2.5, 1e30, 0x1p-140, 16777217};
    static final VarHandle I;
    static int counter;

    static {
        try {
            I = MethodHandles.lookup().findVarHandle(Box.class, "i", int.class);
        } catch (ReflectiveOperationException x) {
            throw new AssertionError(x);
        }
    }

    int lo, hi, off, divisor, stride;
    volatile int flag;
    boolean rare, isChain;
    int[] ia, ib; long[] la; float[] fa; double[] da; byte[] ba; short[] sa; char[] ca; boolean[] za;
    int[][] grid;
    Box shared, other, chain;
    Shape shape;
    Shape[] shapes = {new Square(), new Tile(), new Triangle(), new Circle()};
    Polygon polygon;
    Object object, mixed;
    Object[] objects, mixtures;
    String text;
    IntUnaryOperator function = x -> x + 1;

    private long seed;
    private boolean wild, loadsLate;
    private int kinds;

    private int next(int bound) {
        seed = seed * 6364136223846793005L + 1442695040888963407L;
        return (int) ((seed >>> 33) % bound);
    }
    private boolean odd(int oneIn) { return wild && next(oneIn) == 0; }
    int i() { return odd(2) ? INTS[next(INTS.length)] : next(2000) - 500; }
    long l() { return odd(2) ? LONGS[next(LONGS.length)] : next(2) == 0 ? next(100) : seed; }
    double d() { return odd(2) ? DOUBLES[next(DOUBLES.length)] : (next(4000) - 1000) / 7d; }
    float f() { return (float) d(); }
    private int length() { return odd(16) ? next(40) : 64 + next(9); }

    private void fill() {
        ia = new int[length()]; ib = new int[length()]; la = new long[length()]; fa = new float[length()]; da = new double[length()];
        ba = new byte[length()]; sa = new short[length()]; ca = new char[length()]; za = new boolean[length()];
        grid = new int[][] {new int[64], new int[length()], ia, new int[length()]};
        for (int k = 0; k < ia.length; k++) ia[k] = i();
        for (int k = 0; k < ib.length; k++) ib[k] = (int) l();
        for (int k = 0; k < la.length; k++) la[k] = l();
        for (int k = 0; k < fa.length; k++) fa[k] = f();
        for (int k = 0; k < da.length; k++) da[k] = d();
        for (int k = 0; k < ba.length; k++) ba[k] = (byte) i();
        for (int k = 0; k < sa.length; k++) sa[k] = (short) l();
        for (int k = 0; k < ca.length; k++) ca[k] = (char) l();
        if (odd(3)) ib = ia;
        if (odd(12)) ib = null;
        if (odd(24)) da = null;
        shared = new Box(i(), l());
        other = odd(4) ? shared : new Box(i(), l());
        chain = new Box(1, 2);
        chain.next = new Box(3, 4);
        chain.next.next = new Box(5, 6);
        objects = odd(3) ? new Shape[8] : new Object[8];
        text = odd(4) ? "€".repeat(length()) : "ab".repeat(40);
    }

    private void vary() {
        lo = odd(8) ? i() : 1 + next(6);
        hi = odd(6) ? next(2) == 0 ? i() : 60 + next(14) : 7 + next(34);
        off = odd(8) ? i() : 1 + next(9);
        divisor = odd(6) ? next(2) - 1 : 1 + next(50);
        stride = odd(6) ? Integer.MAX_VALUE : 1 + next(3);
        rare = odd(3);
        shape = odd(20) ? null : shapes[next(wild ? 4 : kinds)];
        polygon = (Polygon) shapes[next(wild ? 3 : Math.min(3, kinds))];
        Object[] choices = {"text", 7, shape, other, ia, shapes, null, 2.5};
        isChain = next(2) == 0;
        mixed = isChain ? chain : new int[] {0x7ABCDEF0, 0x7ABCDEF0, 0x7ABCDEF0, 0x7ABCDEF0};
        mixtures = isChain ? new Box[] {chain} : new Object[] {mixed};
        object = choices[next(wild ? 8 : kinds)];
    }

    private long heapHash() {
        int arrays = Arrays.hashCode(new int[] {Arrays.hashCode(ia), Arrays.hashCode(ib), Arrays.hashCode(la), Arrays.hashCode(fa), Arrays.hashCode(da),
            Arrays.hashCode(ba), Arrays.hashCode(sa), Arrays.hashCode(ca), Arrays.hashCode(za), Arrays.deepHashCode(grid)});
        for (Object o : objects) arrays = 31 * arrays + (o == null ? 0 : o.getClass().getName().length());
        return arrays + shared.hash() + 3 * (other == null ? 0 : other.hash()) + chain.hash() + counter + flag;
    }

    static void run(String[] chosen, int methods, Subject subject) {
        for (int method = 0; method < methods; method++) {
            if (chosen.length > 0 && !Arrays.asList(chosen).contains(Integer.toString(method))) continue;
            Env e = new Env();
            e.seed = counter = method;
            e.kinds = 1 + method % 4;
            StringBuilder line = new StringBuilder("M").append(method);
            for (int phase = 0; phase < 4; phase++) line.append(' ').append(Long.toHexString(e.phase(phase, method, subject)));
            System.out.println(line);
        }
    }

    private long phase(int phase, int method, Subject subject) {
        long hash = 0;
        wild = phase % 2 == 1;
        for (int batch = 0; batch < (wild ? 8 : 4); batch++) {
            fill();
            for (int call = 0; call < (wild ? 6 : 25); call++) {
                vary();
                loadsLate = phase > 0 || batch == 3 && call > 20;
                try {
                    hash = hash * 31 + subject.call(method, this);
                } catch (RuntimeException x) {
                    hash = hash * 37 + describe(x);
                }
                if (Thread.holdsLock(this) || Thread.holdsLock(shared)) throw new AssertionError("a lock was left held");
            }
            hash = hash * 41 + heapHash();
        }
        return hash;
    }

    /** Hashes an exception's class and its line in the program. */
    static int describe(RuntimeException x) {
        int hash = x.getClass().getName().hashCode() + (x instanceof Oops ? ((Oops) x).code : 0);
        for (StackTraceElement frame : x.getStackTrace()) {
            if (frame.getClassName().contains("$M")) return hash + frame.getLineNumber();
        }
        return hash;
    }

    static long mix(int a, int b, int c, int d, int e, long f, long g, long h, float i, float j, double k, double l, double m, int n, boolean o) {
        long ints = (((((((a * 31L + b) * 31 + c) * 31 + d) * 31 + e) * 31 + f) * 31 + g) * 31 + h) * 31 + n + (o ? 1 : 0);
        return ints + 3L * Float.floatToIntBits(i) + 5L * Float.floatToIntBits(j) + 7 * Double.doubleToLongBits(k) + 11 * Double.doubleToLongBits(l) + 13 * Double.doubleToLongBits(m);
    }
    static boolean isBelow(int a, int b) { return a >= 0 && a < b; }
    static int recurse(int depth, int x) { return depth == 0 ? x : recurse(depth - 1, x * 3) - depth; }
    static int failIf(boolean fail, int x) {
        if (fail) throw new Oops(x);
        return x + 1;
    }
    static int opaqueFailIf(boolean fail, int x) { return failIf(fail, x); }
    static int opaqueHolds(Object o) { return Thread.holdsLock(o) ? 17 : 29; }
    static long opaqueMany(float a, int b, Box c, double d, long e, byte f, int g, Object h, double i, Box j, long k) {
        return mix(b, c.i++, f, g, j.i, e, k, new Box(b, e).hash(), a, a, d, i, d, 0, h instanceof String);
    }
    void opaqueChange() {
        counter++;
        shared = shared.plus(chain);
        if (ia.length > 5) ia[5]++;
    }

    /** Late in the warm-up, loads a subclass that overrides the object's method, while compiled callers are running. */
    Object opaqueLoad(Object base) {
        String name = base.getClass().getName();
        if (!loadsLate || name.endsWith("Late")) return base;
        try {
            return Class.forName(name.replace("Base", "Late")).getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException x) {
            throw new AssertionError(x);
        }
    }
}
