// flags: -XX:-OmitStackTraceInFastThrow
// What the compiler writes in place of a call or a branch: copies, short strings' equals, floating extremes and
// equality, choices between fields, and casts to an interface before a call.

import static helpers.Printing.*;

import java.util.*;

public class InlineOperations {
    static final double[] ODD = {0.0, -0.0, 1, -1, Double.NaN, Double.POSITIVE_INFINITY, Double.MIN_VALUE};
    static final String[] WORDS = {"", "a", "b", "a\0", "eightchr", "eightchs", "ninechars", "ninechart", "\u20ac"};

    interface Sized { int size(); }
    static final class Small implements Sized { public int size() { return 1; } }
    static final class Large implements Sized { public int size() { return 2; } }
    static final class Node { Node left, right; int key; }

    static long floating(double x, double y) {
        long bits = Double.doubleToLongBits(Math.min(x, y)) * 31 + Double.doubleToLongBits(Math.max(x, y));
        bits += Float.floatToIntBits(Math.min((float) x, (float) y)) - Float.floatToIntBits(Math.max((float) x, 0f));
        if (x == y) bits += 3;
        if ((float) x != (float) y) bits *= 5;
        return bits;
    }

    static int copy(short[] values, int from, int to, int count) {
        try {
            System.arraycopy(values, from, values, to, count);
            values[from & 31] += count;
            return values[to & 31];
        } catch (IndexOutOfBoundsException e) {
            return e.getMessage().hashCode();
        }
    }

    static int words(String x, String y) { return (x.equals(y) ? 1 : 0) + (x.equals("eightchr") ? 2 : 0); }
    static int keyOrZero(Node n) { return n != null ? n.key : 0; }
    static Object leftOrSelf(Object o) { return o instanceof Node ? ((Node) o).left : o; }
    static Node child(Node n, int key) { return key < n.key ? n.left : n.right; }
    static int sizeOf(Object o) { return ((Sized) o).size(); }

    public static void main(String[] args) {
        Random random = new Random(1);
        short[] values = new short[40];
        Node node = new Node();
        node.left = new Node();
        node.key = 1;
        Object small = new Small();
        long[] sums = new long[5];
        for (int i = 0; i < 300_000; i++) {
            int r = random.nextInt() >>> 1;
            int slack = i < 290_000 ? 0 : 8;
            sums[0] = sums[0] * 3 + floating(ODD[r % 7], ODD[r / 7 % 7]);
            sums[1] = sums[1] * 3 + copy(values, r % 20 - slack, r / 20 % 20 + slack, r / 400 % 20);
            sums[2] = sums[2] * 3 + words(new String(WORDS[r % 9].toCharArray()), WORDS[r / 9 % 9]);
            sums[3] += keyOrZero(child(node, r & 1)) + (leftOrSelf((r & 2) == 0 ? node : small) == small ? 1 : 0);
            sums[4] += sizeOf(i < 295_000 ? small : new Large());
        }
        p(Arrays.toString(sums));
        try {
            sizeOf(node);
        } catch (ClassCastException e) {
            p(e.getMessage());
        }
    }
}
