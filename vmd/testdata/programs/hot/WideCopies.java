/** A loop whose body copies longs and doubles deep in the operand stack is entered while it runs. */
public class WideCopies {
    static long mix(long a, double b, long c, double d, long e, double f, long g, long h) { return a + c + e + g + h + (long) (b + d + f); }

    public static void main(String[] args) {
        long count = 1, sum = 0;
        double real = args.length;
        for (int i = 0; i < 100_000; i++) sum ^= mix(count, real, sum, real, count, real, sum, count++ % (i | 1L)) + (sum = count++) + (long) (real += 1);
        System.out.println(sum + " " + count + " " + real);
    }
}
