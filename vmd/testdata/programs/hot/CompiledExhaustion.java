// flags: -Xmx16m

/** Hot code that runs out of heap frees its locks, and its handlers find their locals as they were. */
public class CompiledExhaustion {
    static final Object LOCK = new Object();
    static Object kept;
    static int finished;

    static int allocate(int length) {
        int[] steps = {length, 0};
        try {
            synchronized (LOCK) {
                steps[1]++;
                kept = new long[length];
                steps[1]++;
                kept = new int[2][length];
            }
            return steps[1];
        } catch (OutOfMemoryError e) {
            return steps[0] == length ? -steps[1] : 0;
        } finally {
            finished++;
        }
    }

    public static void main(String[] args) {
        for (int round = 0; round < 3; round++) {
            int sum = 0;
            for (int i = 0; i < 20_000; i++) sum += allocate(i & 7);
            System.out.println(sum + " " + allocate(1 << 27) + " " + allocate(Integer.MAX_VALUE) + " " + Thread.holdsLock(LOCK) + " " + finished);
        }
    }
}
