// flags: --add-modules jdk.incubator.vector
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.LongSupplier;
import jdk.incubator.vector.*;

/** The warm cost of kernels in the Vector API. It prints a name and nanoseconds for each. Arguments select by name. */
public class Vectors {
    static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
    static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_PREFERRED;
    static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
    static List<String> only;
    static long sink;

    static float dot(float[] a, float[] b) {
        FloatVector sum = FloatVector.zero(FLOATS);
        int i = 0;
        for (; i < FLOATS.loopBound(a.length); i += FLOATS.length()) {
            sum = FloatVector.fromArray(FLOATS, a, i).fma(FloatVector.fromArray(FLOATS, b, i), sum);
        }
        float total = sum.reduceLanes(VectorOperators.ADD);
        for (; i < a.length; i++) total += a[i] * b[i];
        return total;
    }

    static int search(byte[] bytes, byte wanted) {
        int i = 0;
        for (; i < BYTES.loopBound(bytes.length); i += BYTES.length()) {
            VectorMask<Byte> found = ByteVector.fromArray(BYTES, bytes, i).eq(wanted);
            if (found.anyTrue()) return i + found.firstTrue();
        }
        for (; i < bytes.length; i++) if (bytes[i] == wanted) return i;
        return -1;
    }

    static int clamp(int[] from, int[] to) {
        for (int i = 0; i < INTS.loopBound(from.length); i += INTS.length()) {
            IntVector x = IntVector.fromArray(INTS, from, i);
            x.blend(0, x.lt(0)).mul(3).min(1 << 20).intoArray(to, i);
        }
        return to[7];
    }

    static void time(String name, LongSupplier operation) {
        if (!only.isEmpty() && !only.contains(name)) return;
        double best = Double.MAX_VALUE;
        long end = System.nanoTime() + 1_500_000_000L;
        for (int count = 1; System.nanoTime() < end || best == Double.MAX_VALUE; ) {
            long start = System.nanoTime();
            for (int i = 0; i < count; i++) sink += operation.getAsLong();
            long took = System.nanoTime() - start;
            if (took < 2_000_000) count *= 2; else best = Math.min(best, took / (double) count);
        }
        System.out.printf(Locale.ROOT, "%s %.1f%n", name, best);
    }

    public static void main(String[] args) {
        only = List.of(args);
        float[] a = new float[4099], b = new float[4099];
        byte[] bytes = new byte[16384];
        bytes[16000] = 1;
        int[] ints = new Random(1).ints(4096).toArray(), clamped = new int[4096];
        time("dot", () -> (long) dot(a, b));
        time("search", () -> search(bytes, (byte) 1));
        time("clamp", () -> clamp(ints, clamped));
    }
}
