// Math's elementary functions at their edges, and the same result for the same argument however hot the caller is.

import java.util.HashSet;
import java.util.List;
import java.util.Set;

public class Elementary {
    static final double[] EDGES = {
        0.0, -0.0, 1, -1, 2, -2, 3, -3, 0.25, -0.25, 1075, -1075, 0x1p53, 0x1p63, -0x1p63, Double.MIN_VALUE, Double.MAX_VALUE, -Double.MAX_VALUE,
        709.7, 709.8, -740, -746, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN,
    };

    /** Leaves out the last bits, in which two correct results may differ. */
    static String rough(double x) { return Double.toHexString(x).replaceFirst("(\\.\\p{XDigit}{9})\\p{XDigit}+", "$1"); }

    static long bits(double x, double y) {
        long sum = 0;
        for (double result : new double[] {
            Math.sin(x), Math.cos(x), Math.tan(x), Math.exp(x), Math.log(x), Math.log10(x), Math.pow(x, y), Math.pow(y, -1), Math.pow(y, 3),
        }) {
            sum = 31 * sum + Double.doubleToLongBits(result);
        }
        return sum;
    }

    public static void main(String[] args) {
        for (double x : EDGES) {
            StringBuilder line = new StringBuilder();
            for (double y : new double[] {Math.sin(x), Math.cos(x), Math.tan(x), Math.exp(x), Math.log(x)}) line.append(rough(y)).append(' ');
            for (double y : EDGES) line.append(rough(Math.pow(x, y))).append(' ');
            System.out.println(line);
        }
        Set<List<Double>> results = new HashSet<>();
        for (int i = 0; i < 30_000; i++) {
            double x = i % 100 / 9.0;
            results.add(List.of(Math.sin(x), Math.cos(x), Math.tan(x), Math.exp(x), Math.log(x), Math.pow(x, 1.3)));
        }
        System.out.println(results.size());
        // The first round starts in the interpreter, and the last is compiled.
        double[] arguments = new java.util.Random(1).doubles(400, -1, 1).map(x -> Math.scalb(x, (int) (x * 1e6) % 12)).toArray();
        System.arraycopy(EDGES, 0, arguments, 0, EDGES.length);
        Set<Long> sums = new HashSet<>();
        for (int round = 0; round < 100; round++) {
            long sum = 0;
            for (int i = 0; i < arguments.length; i++) sum = 31 * sum + bits(arguments[i], arguments[(7 * i) % arguments.length]);
            sums.add(sum);
        }
        System.out.println(sums.size());
        int inexact = 0;
        for (int i = 1; i < 30_000; i++) {
            double x = i * 0.37;
            if (Math.pow(x, 0.5) != Math.sqrt(x) || Math.pow(x, 2) != x * x || Math.pow(x, 1) != x) inexact++;
        }
        System.out.println(inexact + " " + Math.pow(-0.0, 0.5) + " " + Math.pow(Double.NEGATIVE_INFINITY, 0.5) + " " + Math.pow(-1, 0.5));
    }
}
