import java.util.Arrays;

/** Keeps calling caller.c. It is an agent only in order to start without the program's help. */
public class CallerOfC extends Companion {
    private static final int LENGTH = 2000;
    static CallerOfC running;

    private CallerOfC() {
        super("caller of C");
    }

    public static void premain(String library) throws Exception {
        System.load(library);
        running = new CallerOfC();
        running.begin();
    }

    /** Adds 1 to each element in a critical section, so many times, and has each result replaced by copy. */
    private native int[] increment(int[] numbers, int times);

    private int[] copy(int[] numbers) {
        return numbers.clone();
    }

    @Override
    void work(int round) {
        int[] numbers = new int[LENGTH];
        Arrays.fill(numbers, round);
        for (int number : increment(numbers, 10)) {
            if (number != round + 10) {
                throw new AssertionError(number);
            }
        }
    }
}
