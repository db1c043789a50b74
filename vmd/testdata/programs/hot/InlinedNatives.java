// What compiled code does in place of small natives, remainders and allocations of many dimensions.

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntToLongFunction;
import java.util.zip.CRC32;

public class InlinedNatives {
    static final double[] NUMBERS = {
        0, -0.0, 0.5, -0.5, 0.49999999999999994, 1.5, -2.5, 0.1, 0.3, 7.5, -360, 1e-320, -1e-30, 0x1p52 + 1, 0x1p53, 3e9, -1e19,
        Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN,
    };
    static final long[] FACTORS = {0, 1, -1, 3, 1L << 31, 1L << 32, -1L << 31, 3037000500L, Long.MIN_VALUE, Long.MAX_VALUE};
    static final Runnable LAMBDA = () -> {};
    static final Class<?>[] CLASSES = {Object.class, Integer.class, Runnable.class, int.class, int[].class, Runnable[].class, LAMBDA.getClass()};
    static final Object[] OBJECTS = {new int[3], new String[5], new byte[0][], new long[9]};
    static Object kept;

    static class Base { byte small; volatile long large; }

    static final class Sheep extends Base implements Cloneable {
        final String name;
        boolean shorn;
        double weight;

        Sheep(int i) { small = (byte) i; large = -i; name = "s" + i % 9; shorn = i % 2 == 0; weight = i / 3.0; }
        Sheep twin() { try { return (Sheep) clone(); } catch (CloneNotSupportedException e) { return null; } }
        long sum() { return small + 3 * large + name.hashCode() + (shorn ? 7 : 0) + (long) weight; }
    }

    static void run(String name, IntToLongFunction operation) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            try {
                sum = 31 * sum + operation.applyAsLong(i);
            } catch (RuntimeException e) {
                sum += e.getClass().getName().hashCode();
            }
        }
        System.out.println(name + " " + sum);
    }

    static double number(int i) { return NUMBERS[i % NUMBERS.length]; }
    static int bit(boolean truth) { return truth ? 1 : 0; }

    static int describe(Class<?> c) {
        Class<?> above = c.getSuperclass();
        return bit(c.isArray()) + 2 * bit(c.isPrimitive()) + 4 * bit(c.isInterface()) + 8 * bit(c.isHidden())
                + (above == null ? 0 : above.getName().hashCode());
    }

    public static void main(String[] args) {
        run("drem", i -> Double.doubleToLongBits(number(i) % number(i / NUMBERS.length)) ^ Double.doubleToLongBits(i * 0.1 % 0.1));
        run("frem", i -> Float.floatToIntBits((float) number(i) % (float) number(i / NUMBERS.length)) + Float.floatToIntBits(i % 2.5f));
        run("round", i -> Math.round(number(i)) + 3L * Math.round((float) number(i)) + Math.round(i / -4.0));
        run("exact", i -> Math.multiplyExact(FACTORS[i % 10], i < 19_800 ? i % 2 : FACTORS[i / 10 % 10]));
        run("reverse", i -> Short.reverseBytes((short) (i * 77)) * 100_000L + Character.reverseBytes((char) (i * 77)));
        CRC32 crc = new CRC32();
        run("crc", i -> { crc.update(i * 99); return crc.getValue(); });
        run("classes", i -> describe(CLASSES[i % CLASSES.length]) + describe(Integer.class) + describe(int[].class) + describe(Runnable.class));
        run("length", i -> Array.getLength(i < 19_990 ? OBJECTS[i % OBJECTS.length] : i % 2 == 0 ? "none" : null));
        run("clone", i -> {
            Sheep first = new Sheep(i), second = first.twin();
            second.weight++;
            if (i % 100 == 0) kept = second;
            return first.sum() + 5 * second.sum() + ((Sheep) kept).twin().sum();
        });
        run("matrix", i -> {
            int[][] matrix = new int[3][2];
            matrix[1][1] = i;
            if (i % 100 == 0) kept = matrix;
            return matrix[i % 3][1] + Arrays.deepHashCode((Object[]) kept);
        });
        run("cube", i -> {
            int last = i < 19_900 ? i % 3 : i % 3 - 1;
            long[][][] cube = new long[i % 5][2][last];
            String[][][] partial = new String[last][11][];
            return Arrays.deepHashCode(cube) + Arrays.deepHashCode(partial) + bit(cube.length > 1 && cube[0][0] == cube[1][0]);
        });
        var small = new AtomicInteger();
        var large = new AtomicLong();
        var reference = new AtomicReference<Object>(OBJECTS[0]);
        run("exchange", i -> small.compareAndExchange(i % 3, i % 5 % 3) + 5 * large.compareAndExchange((long) (i % 2) << 40, (long) (i % 7 % 2) << 40)
                + Array.getLength(reference.compareAndExchange(OBJECTS[i % 4], OBJECTS[i % 3])));
    }
}
