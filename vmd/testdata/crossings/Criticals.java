import java.util.Arrays;
import java.util.Random;

/** C adds to arrays of all ages and sizes in critical sections, while the collector wants to move them. */
public class Criticals {
    static final int ARRAYS = 4000, LONGEST = 1 << 18;
    static volatile boolean isLoaded, isOver;

    static void keepAdding(int microseconds) {
        Random random = new Random(microseconds);
        int[] ones = new int[LONGEST];
        Arrays.fill(ones, 1);
        int[][] arrays = new int[ARRAYS][];
        int[] additions = new int[ARRAYS];
        while (!isOver) {
            int at = random.nextInt(ARRAYS);
            if (arrays[at] == null || isLoaded && random.nextInt(4) == 0) {
                arrays[at] = new int[at == 0 ? LONGEST : 1 + random.nextInt(200)];
                additions[at] = 0;
            }
            Tool.addInCritical(ones, arrays[at], microseconds);
            additions[at]++;
            for (int number : arrays[at]) {
                if (number != additions[at]) {
                    throw new AssertionError(number + " after " + additions[at] + " additions");
                }
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Thread[] adders = {Tool.start(false, () -> keepAdding(100)), Tool.start(true, () -> keepAdding(0))};
        byte[][] kept = new byte[32_000][];
        Random random = new Random(1);
        for (int i = 0; i < kept.length; i++) { // all of these survive, so G1 promotes them in place
            kept[i] = new byte[1000];
        }
        isLoaded = true;
        for (int i = 0; i < 15 * kept.length; i++) { // and these leave holes in the old regions
            kept[random.nextInt(kept.length)] = new byte[1000];
        }
        isOver = true;
        for (Thread adder : adders) {
            adder.join();
        }
        Tool.show("no addition was lost", true);
    }
}
