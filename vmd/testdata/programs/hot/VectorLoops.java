// Counted loops that are vectorised or unrolled, at every length around a vector's, and on arrays that overlap.
import java.util.Arrays;

public class VectorLoops {
    static void ints(int[] to, int[] a, int[] b, int k, int from, int n) { for (int i = from; i < n; i++) to[i] = (a[i] * k + (b[i] >> 3) ^ a[i] << 5) - (b[i] >>> 7); }
    static void clamp(int[] a, int low, int high) { for (int i = 0; i < a.length; i++) a[i] = Math.min(high, Math.max(low, a[i])); }
    static void longs(long[] to, long[] a, long k) { for (int i = 0; i <= a.length - 1; i++) to[i] = (a[i] + k) >>> 3 | a[i] << 9; }
    static void bytes(byte[] to, byte[] a, int k) { for (int i = 0; i < a.length; i++) to[i] = (byte) (to[i] + a[i] ^ k); }
    static void halves(byte[] to, byte[] a) { for (int i = 0; i < a.length; i++) to[i] = (byte) (to[i] + a[i] >> 1); }
    static void chars(char[] a, int k) { for (int i = 0; i < a.length; i++) a[i] = (char) (a[i] * k - 7); }
    static void floats(float[] to, float[] a, float k) { for (int i = 0; i < a.length; i++) to[i] = to[i] / k + a[i] * a[i]; }
    static void doubles(double[] to, double[] a, double k) { for (int i = 0; i < a.length; i++) to[i] = Math.sqrt(a[i]) - k * to[i]; }
    static void shift(int[] to, int[] a, int by, int n) { for (int i = 0; i < n; i++) to[i + by] = a[i] + 1; }
    static void smooth(int[] to, int[] a) { for (int i = 1; i < a.length - 1; i++) to[i] = a[i - 1] + a[i + 1]; }
    static void relax(float[] a) { for (int i = 1; i < a.length - 1; i++) a[i] = 0.25f * (a[i - 1] + a[i + 1]); }
    static void carry(byte[] to, byte[] a, int less) { for (int i = 1; i < a.length - less; i++) { to[i] = (byte) (to[i - 1] + 200); a[i - 1] += to[i] / 2; } }
    static int most(int[] a, int less) { int sum = 0; for (int i = 0; i < a.length - less; i++) sum += a[i]; return sum; }
    static int dot(int[] a, int[] b, int at, int n) { int sum = 17; for (int i = 0; i < n; i++) sum += a[i + at] * b[i + 1]; return sum; }
    static long total(long[] a) { long sum = -1; for (long v : a) sum += v; return sum; }
    static int byteTotal(byte[] a) { int sum = 0; for (byte v : a) sum += v; return sum; }
    static int sumOfSums(int[] a) { int sum = 1, sums = 0; for (int v : a) { sum += v; sums += sum; } return sums * 31 + sum; }
    static double ordered(double[] a) { double sum = 0; for (double v : a) sum += v; return sum; }
    static int strided(int[] a) { int x = 1, y = 2; for (int i = 0; i < a.length; i += 3) { int t = x; x = y + a[i]; y = t; } return x * 31 + y; }
    static int nearTheEnd(int from) { int sum = 0; for (int i = from; i < Integer.MAX_VALUE; i++) sum = sum * 3 + i; return sum; }

    public static void main(String[] args) {
        long hash = 0, seed = 1;
        for (int round = 0; round < 6000; round++) {
            int n = round % 101 + 2;
            int[] a = new int[n], b = new int[n], c = new int[n];
            long[] l = new long[n];
            byte[] p = new byte[n], q = new byte[n];
            char[] h = new char[n];
            float[] f = new float[n], g = new float[n];
            double[] d = new double[n], e = new double[n];
            for (int i = 0; i < n; i++) {
                seed = seed * 6364136223846793005L + 1442695040888963407L;
                a[i] = (int) seed; b[i] = (int) (seed >> 32); l[i] = seed; p[i] = (byte) (seed >> 20); q[i] = (byte) (seed >> 40);
                h[i] = (char) (seed >> 30); f[i] = a[i]; g[i] = b[i] / 1e7f; d[i] = Math.abs(seed / 1e9); e[i] = b[i];
            }
            ints(c, a, b, round, round % 3, n); ints(a, a, b, 3, 0, n - round % 2); clamp(b, -round << 16, round << 17);
            longs(l, l, round); bytes(p, q, round); halves(q, p); chars(h, round); floats(f, g, round); doubles(e, d, 0.3);
            shift(c, round % 2 == 0 ? c : a, 1, n - 1); smooth(round % 2 == 0 ? b : c, b);
            relax(f); carry(p, round % 2 == 0 ? p : q, round % 4); hash += most(b, round % 5);
            hash = hash * 31 + dot(a, c, round % 2, n - 1) + total(l) + byteTotal(p) + sumOfSums(a) + Double.hashCode(ordered(e)) + strided(a) + nearTheEnd(Integer.MAX_VALUE - n);
            hash = hash * 31 + Arrays.deepHashCode(new Object[] {a, b, c, l, p, q, h, f, e});
            if (round % 1000 == 999) System.out.println(hash);
        }
    }
}
