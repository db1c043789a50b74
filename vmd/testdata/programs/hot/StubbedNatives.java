import java.io.Serializable;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;

/** The natives that compiled code has its own paths for, at every short length and with bad arguments. */
public class StubbedNatives {
    static class A {} static class B extends A {} static class C extends B {} static class D extends C {} static class E extends D {}
    static class F extends E {} static class G extends F {} static class H extends G {} static class I extends H {} static class J extends I implements Serializable {}

    static final Random RANDOM = new Random(3);
    static final Class<?>[] CLASSES = {int.class, void.class, long.class, Object.class, A.class, I.class, J.class, Serializable.class, Cloneable.class,
        int[].class, Object[].class, A[].class, J[].class, Serializable[].class, int[][].class, Runnable.class, null};
    static final Object[] OBJECTS = {null, 1, new A(), new I(), new J(), new int[1], new J[1], new int[1][], new Runnable[0]};

    static <T> T any(T[] choices) { return choices[RANDOM.nextInt(choices.length)]; }

    static String text() {
        char[] chars = new char[RANDOM.nextInt(70)];
        Arrays.fill(chars, 'a');
        if (chars.length > 0) chars[RANDOM.nextInt(chars.length)] = "ab\0\u00ff\u0080a\u0161".charAt(RANDOM.nextInt(7));
        return new String(chars);
    }

    static int strings(String s, String t, int from) {
        byte[] bytes = s.getBytes(StandardCharsets.ISO_8859_1);
        return Arrays.hashCode(new int[] {s.hashCode(), s.compareTo(t), s.equals(t) ? 1 : 0, s.indexOf('b', from), s.indexOf(0xff, from), s.indexOf(0x161),
            s.indexOf(0), s.indexOf(-1), new String(bytes, from, bytes.length - from, StandardCharsets.UTF_8).hashCode()});
    }

    static int classes(Class<?> c, Class<?> other, Object o, int length) {
        return Arrays.hashCode(new boolean[] {c.isInstance(o), c.isAssignableFrom(other), c.isInterface(), c.isArray(), c.isPrimitive()})
            + c.getModifiers() + Array.newInstance(c, length).getClass().getName().length();
    }

    static int copy(Object from, Object to, int start, int end, int count) {
        System.arraycopy(from, start, to, end, count);
        return Arrays.deepHashCode(new Object[] {to});
    }

    public static void main(String[] args) {
        byte[] bytes = new byte[90];
        long[] longs = RANDOM.longs(40).toArray();
        Object[] arrays = {bytes, bytes, longs, longs.clone(), RANDOM.ints(40).boxed().toArray(), RANDOM.ints(40).boxed().toArray(Integer[]::new), "text", null};
        long[] sums = new long[4];
        for (int i = 0; i < 40_000; i++) {
            try {
                int hash = switch (i & 3) {
                    case 0 -> strings(text(), text(), RANDOM.nextInt(12) - 1);
                    case 1 -> classes(any(CLASSES), any(CLASSES), any(OBJECTS), RANDOM.nextInt(9) - 1);
                    case 2 -> {
                        int n = RANDOM.nextInt(arrays.length);
                        RANDOM.nextBytes(bytes);
                        yield copy(arrays[n], arrays[n ^ RANDOM.nextInt(2)], RANDOM.nextInt(12) - 1, RANDOM.nextInt(12) - 1, RANDOM.nextInt(n < 2 ? 85 : 35) - 1);
                    }
                    default -> Arrays.hashCode(Arrays.copyOf(bytes, i % 71).clone()) + Arrays.hashCode(Arrays.copyOf((Object[]) arrays[4], i % 23).clone());
                };
                sums[i & 3] = 31 * sums[i & 3] + hash;
            } catch (RuntimeException e) {
                sums[i & 3] += e instanceof IndexOutOfBoundsException ? 1 : e.getClass().getName().hashCode();
            }
        }
        System.out.println(Arrays.toString(sums));
    }
}
