import java.nio.ByteBuffer;
import java.util.Arrays;

public class ArrayLoops extends Outcomes {
    public static void main(String[] args) {
        for (int length = 0; length < 600; length += 1 + length / 40) {
            fills(length);
            mismatches(length, RANDOM.nextInt(length + 1));
        }
        fills(LONG);
        mismatches(LONG, LONG - 3);
        attempt("null", () -> { Arrays.fill((int[]) null, 1); return 0; });
        attempt("null", () -> Arrays.hashCode((byte[]) null));
        attempt("overflow", () -> { Arrays.fill(new int[4], 2, Integer.MIN_VALUE, 1); return 0; });
        print();
    }

    static void fills(int n) {
        int from = around(n / 3), to = around(n);
        long v = RANDOM.nextLong();
        attempt("boolean", () -> { var a = new boolean[n]; Arrays.fill(a, true); Arrays.fill(a, from, to, false); return Arrays.hashCode(a); });
        attempt("byte", () -> { var a = new byte[n]; Arrays.fill(a, (byte) -3); Arrays.fill(a, from, to, (byte) v); return Arrays.hashCode(a); });
        attempt("char", () -> { var a = new char[n]; Arrays.fill(a, '\uff01'); Arrays.fill(a, from, to, (char) v); return Arrays.hashCode(a); });
        attempt("short", () -> { var a = new short[n]; Arrays.fill(a, (short) -3); Arrays.fill(a, from, to, (short) v); return Arrays.hashCode(a); });
        attempt("int", () -> { var a = new int[n]; Arrays.fill(a, -3); Arrays.fill(a, from, to, (int) v); return Arrays.hashCode(a); });
        attempt("long", () -> { var a = new long[n]; Arrays.fill(a, -3); Arrays.fill(a, from, to, v); return Arrays.hashCode(a); });
        attempt("float", () -> { var a = new float[n]; Arrays.fill(a, -0f); Arrays.fill(a, from, to, v); return Arrays.hashCode(a); });
        attempt("double", () -> { var a = new double[n]; Arrays.fill(a, -0d); Arrays.fill(a, from, to, v); return Arrays.hashCode(a); });
    }

    static void mismatches(int n, int at) {
        byte[] b = bytes(n), otherB = b.clone();
        char[] c = new char[n], otherC = new char[n];
        long[] l = new long[n], otherL = new long[n];
        float[] f = new float[n], otherF = new float[n];
        if (at < n) {
            otherB[at] ^= 0x80;
            otherC[at] = 0x100;
            otherL[at] = Long.MIN_VALUE;
            otherF[at] = -0f;
            f[at / 2] = Float.intBitsToFloat(0x7fc00001); // equal to any other NaN
            otherF[at / 2] = Float.NaN;
        }
        note("mismatch", Arrays.mismatch(b, otherB));
        note("mismatch", Arrays.mismatch(c, otherC));
        note("mismatch", Arrays.mismatch(l, otherL));
        note("mismatch", Arrays.mismatch(f, otherF));
        note("compare", Arrays.compare(b, n / 7, n, otherB, n / 7, n));
        note("direct", ByteBuffer.allocateDirect(n).put(b).flip().mismatch(ByteBuffer.wrap(otherB)));
    }
}
