/** A stack that overflows in compiled frames runs every finally block, frees every lock, and has a true trace. */
public class CompiledOverflow {
    static int entered, left;

    static int plain(int n) { return n == 0 ? 0 : inlined(n) + 1; }
    static int inlined(int n) { return plain(n - 1); }

    static long guarded(int n, Object lock, long a, double b, int c, int d, int e, Object f) {
        if (n == 0) return a + (long) b + c + d + e;
        synchronized (lock) {
            entered++;
            try {
                return guarded(n - 1, f, a + 1, b, d, e, c, lock) + 1;
            } finally {
                left++;
            }
        }
    }

    static int recovering(int n) {
        int[] local = {n, 1};
        try {
            return n == 0 ? 0 : recovering(n - 1) & local[1];
        } catch (StackOverflowError e) {
            return local[0] == n ? local[1] : -2;
        }
    }

    public static void main(String[] args) {
        Object first = new Object(), second = new Object();
        for (int round = 0; round < 3; round++) {
            long sum = 0;
            for (int i = 0; i < 3000; i++) sum += plain(10) + guarded(10, first, i, 0.5, 1, 2, 3, second) + recovering(10);
            try {
                plain(-1);
            } catch (StackOverflowError e) {
                StackTraceElement[] trace = e.getStackTrace();
                boolean alternates = true;
                for (int i = 1; i < trace.length; i++) alternates &= trace[i].getLineNumber() + trace[i - 1].getLineNumber() == 11 || i == 1;
                System.out.println(sum + " " + trace.length + " " + alternates);
            }
            try {
                guarded(-1, first, 0, 0, 0, 0, 0, second);
            } catch (StackOverflowError e) {
                System.out.println((entered == left) + " " + Thread.holdsLock(first) + " " + Thread.holdsLock(second));
            }
            System.out.println(recovering(-1));
        }
    }
}
