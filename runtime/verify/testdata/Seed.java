import java.io.*;
import java.util.*;

/** Code with every kind of instruction and join, for the tests to damage. It needs nothing newer than Java 5. */
public class Seed extends FilterInputStream implements Cloneable {
    static final long BIG = 1L << 40;
    static final String TEXT = "h\u00e9\0\u20ac";
    static double total;
    private final List<String> names = new ArrayList<String>();
    long count;

    Seed(InputStream in, boolean buffer) { super(buffer ? new BufferedInputStream(in) : in); }
    Seed() { this(null, false); }

    static double arithmetic(int i, long l, float f, double d) {
        i += 300; i++;
        l = l << i ^ -l / 3 | BIG;
        f = f % i + (float) d;
        return total += l > i && f < d ? (byte) i * d : (char) l - f;
    }

    long arrays(int n, Object o) {
        long[][] grid = new long[n][2];
        byte[] bytes = {1}; boolean[] flags = {true}; char[] chars = {'a'}; short[] shorts = {2};
        float[] floats = {1}; double[] doubles = {2}; int[] ints = new int[n].clone();
        Object[] objects = n > 0 ? new String[n] : new Integer[n];
        objects[0] = o instanceof int[] ? (int[]) o : flags[0] ? grid : TEXT;
        Serializable any = ints;
        ints[0] = bytes[0]++ + chars[0] + shorts[0] + (int) (floats[0] + doubles[0]++);
        return grid[0][1]++ + count++ + objects.length + any.hashCode();
    }

    static Number choose(int n) {
        AbstractList<String> list = null;
        switch (n) {
            case 1: list = new ArrayList<String>(); break;
            case 2: list = new LinkedList<String>(); break;
            case 3: list = new Vector<String>();
        }
        switch (list.size()) {
            case -5: return Integer.valueOf(n);
            case 1000: return Long.valueOf(n);
            default: return list == null ? null : (Number) Double.valueOf(n);
        }
    }

    @Override public synchronized int read() throws IOException {
        int sum = 0;
        try {
            for (String name : names) synchronized (name) { sum += in.read() + super.read(); }
            return clone() == this ? sum : 0;
        } catch (CloneNotSupportedException e) {
            throw new IOException(TEXT + sum, e);
        } catch (RuntimeException e) {
            return -1;
        } finally {
            count = sum;
        }
    }

    @Deprecated static native <T extends Comparable<T>> T outside(T value, Seed other);
}
