import java.lang.invoke.MethodHandles;
import java.util.*;
import java.util.function.IntUnaryOperator;

/** Uses many times more code than the cache holds, each method for a while, and one method all along. */
public class Evicting {
    static int sum;

    public static class Kernel implements IntUnaryOperator {
        public int applyAsInt(int x) {
            for (int i = 0; i < 2; i++) x = x / (x % 7 + 9) + x / (x % 5 + 8) + x / (x % 3 + 7) + x / (x % 11 + 20) + i;
            return x;
        }
    }

    static int steady(int x) { return x * 31 + 7; }

    static int late(int x) { return x * 17 + 3; }

    public static void main(String[] args) throws Exception {
        byte[] bytes = Evicting.class.getResourceAsStream("Evicting$Kernel.class").readAllBytes();
        List<IntUnaryOperator> kept = new ArrayList<>();
        for (int copy = 0; copy < 400; copy++) {
            Class<?> kernel = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
            kept.add((IntUnaryOperator) kernel.getConstructor().newInstance());
            for (int i = 0; i < 5000; i++) sum = steady(sum + kept.get(copy).applyAsInt(i));
        }
        for (int i = 0; i < 1_000_000; i++) sum = late(sum);
        for (IntUnaryOperator kernel : kept) sum += kernel.applyAsInt(sum);
        System.out.println("sum " + sum);
    }
}
