import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;

/** Has one method's code given up again and again, while a frame of every third code is still running. */
public class Retiring {
    static final MemoryPoolMXBean CACHE = ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().startsWith("Code")).findAny().orElse(null);
    static final long[] CELLS = new long[16];
    static long most;
    static boolean fell;

    static long work(int phase, int round, java.util.function.LongSupplier inner) {
        long sum = phase * 1000L + round;
        if (phase > 0) sum += CELLS[0]++ / (round + 1) + CELLS[1]++ % (round + 2);
        if (phase > 1) sum += CELLS[2]++ / (round + 3) + CELLS[3]++ % (round + 4);
        if (phase > 2) sum += CELLS[4]++ / (round + 5) + CELLS[5]++ % (round + 6);
        if (phase > 3) sum += CELLS[6]++ / (round + 7) + CELLS[7]++ % (round + 8);
        if (phase > 4) sum += CELLS[8]++ / (round + 9) + CELLS[9]++ % (round + 10);
        if (phase > 5) sum += CELLS[10]++ / (round + 11) + CELLS[11]++ % (round + 12);
        if (phase > 6) sum += CELLS[12]++ / (round + 13) + CELLS[13]++ % (round + 14);
        if (phase > 7) sum += CELLS[14]++ / (round + 15) + CELLS[15]++ % (round + 16);
        return sum * 31 + inner.getAsLong();
    }

    static long from(int phase) {
        long sum = 0;
        for (int round = 0; round < 30_000; round++) sum += work(phase, round, () -> 1);
        long used = CACHE == null ? 0 : CACHE.getUsage().getUsed();
        fell |= used < most;
        most = Math.max(most, used);
        return sum + (phase == 8 ? 0 : phase % 3 == 0 ? work(phase, 0, () -> from(phase + 1)) : from(phase + 1));
    }

    public static void main(String[] args) {
        System.out.println(from(0));
        System.out.println("freed " + fell);
    }
}
