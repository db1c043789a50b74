import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.SplittableRandom;

/** The arrays of a kernel under test. Tame ones are long enough and distinct; wild ones may be short, shared or null. */
final class Columns {
    interface Subject { long call(int method, Columns e); }

    byte[] ba, bb; short[] sa, sb; char[] ca, cb; int[] ia, ib; long[] la, lb; float[] fa, fb; double[] da, db;
    boolean[] za;
    final ByteBuffer direct = ByteBuffer.allocateDirect(20000).order(ByteOrder.LITTLE_ENDIAN);
    int lo, hi, off;
    boolean rare;
    Object kept;

    private SplittableRandom random;
    private boolean wild;
    private int size;

    private boolean odd(int oneIn) { return wild && random.nextInt(oneIn) == 0; }
    int i() { return odd(4) ? Env.INTS[random.nextInt(Env.INTS.length)] : random.nextInt() >> random.nextInt(32); }
    long l() { return odd(4) ? Env.LONGS[random.nextInt(Env.LONGS.length)] : random.nextLong() >> random.nextInt(64); }
    double d() { return odd(20) ? Env.DOUBLES[random.nextInt(Env.DOUBLES.length)] : random.nextInt(-3000, 3000) / 7d; }
    private int length() { return odd(20) ? random.nextInt(size) : 2 * size + 160 + random.nextInt(9); }

    private byte[] bytes() { byte[] a = new byte[length()]; random.nextBytes(a); return a; }
    private short[] shorts() { short[] a = new short[length()]; for (int k = 0; k < a.length; k++) a[k] = (short) i(); return a; }
    private char[] chars() { char[] a = new char[length()]; for (int k = 0; k < a.length; k++) a[k] = (char) i(); return a; }
    private int[] ints() { int[] a = new int[length()]; for (int k = 0; k < a.length; k++) a[k] = i(); return a; }
    private long[] longs() { long[] a = new long[length()]; for (int k = 0; k < a.length; k++) a[k] = l(); return a; }
    private float[] floats() { float[] a = new float[length()]; for (int k = 0; k < a.length; k++) a[k] = (float) d(); return a; }
    private double[] doubles() { double[] a = new double[length()]; for (int k = 0; k < a.length; k++) a[k] = d(); return a; }

    private void fill() {
        ba = bytes(); bb = odd(2) ? ba : bytes();
        sa = shorts(); sb = odd(2) ? sa : shorts();
        ca = chars(); cb = odd(2) ? ca : chars();
        ia = ints(); ib = odd(2) ? ia : odd(16) ? null : ints();
        la = longs(); lb = odd(2) ? la : longs();
        fa = floats(); fb = odd(2) ? fa : floats();
        da = doubles(); db = odd(2) ? da : doubles();
        za = new boolean[length()];
        for (int k = 0; k < za.length; k++) za[k] = random.nextBoolean();
        direct.put(0, ba);
    }

    private long heapHash() {
        return Arrays.deepHashCode(new Object[] {ba, bb, sa, sb, ca, cb, ia, ib, la, lb, fa, fb, da, db, za})
            + 31L * direct.slice(0, 8 * (size + 160)).hashCode() + String.valueOf(kept).hashCode();
    }

    static void run(String[] chosen, int methods, Subject subject) {
        for (int method = 0; method < methods; method++) {
            if (chosen.length > 0 && !Arrays.asList(chosen).contains(Integer.toString(method))) continue;
            Columns e = new Columns();
            e.random = new SplittableRandom(method);
            StringBuilder line = new StringBuilder("M").append(method);
            for (int phase = 0; phase < 3; phase++) line.append(' ').append(Long.toHexString(e.phase(phase, method, subject)));
            System.out.println(line);
        }
    }

    private long phase(int phase, int method, Subject subject) {
        long hash = 0;
        wild = phase > 0;
        for (int size : new int[] {300, 90, 20, 700}) {
            this.size = size;
            fill();
            for (int call = 0; call < 5; call++) {
                lo = odd(30) ? -1 : random.nextInt(9);
                hi = odd(20) ? size + 200 : size - random.nextInt(size / 3);
                off = random.nextInt(call % 2 == 0 ? 5 : 70);
                rare = odd(4);
                try {
                    hash = hash * 31 + subject.call(method, this);
                } catch (RuntimeException x) {
                    hash = hash * 37 + x.getClass().getName().hashCode();
                }
                hash = hash * 41 + (call % 2 == 0 ? heapHash() : 0);
            }
        }
        return hash;
    }

    static long mix(int a, int b, long c, long d, float e, double f) {
        return (((a * 31L + b) * 31 + c) * 31 + d) * 31 + 3L * Float.floatToIntBits(e) + 5 * Double.doubleToLongBits(f);
    }
    static int opaque(int x) { return x + 1; }
}
