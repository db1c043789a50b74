import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;

/** Folds the results of many seeded cases into one line for each kind of case. */
class Outcomes {
    static final Random RANDOM = new Random(7);
    /** Longer than the piece after which an intrinsic polls. */
    static final int LONG = (1 << 17) + 777;
    private static final Map<String, Long> SUMS = new TreeMap<>();

    static void note(String kind, long value) {
        SUMS.merge(kind, value, (sum, next) -> sum * 1_000_003 + next);
    }

    static void note(String kind, byte[] value) {
        var crc = new java.util.zip.CRC32();
        crc.update(value);
        note(kind, crc.getValue() + ((long) value.length << 32));
    }

    /** Notes a result, or the class of what is thrown in its place. */
    static void attempt(String kind, Callable<Object> action) {
        Object result;
        try {
            result = action.call();
        } catch (Exception e) {
            result = e.getClass().getName();
        }
        note(kind, result.hashCode());
    }

    static byte[] bytes(int length) {
        byte[] data = new byte[length];
        RANDOM.nextBytes(data);
        return data;
    }

    /** An index that is sometimes just outside 0..length. */
    static int around(int length) {
        return RANDOM.nextInt(length + 5) - 2;
    }

    static void print() {
        SUMS.forEach((kind, sum) -> System.out.println(kind + " " + sum));
    }
}
